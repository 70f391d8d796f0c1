from pathlib import Path

import pandas as pd
import pytest

from fuzzyrules import load


def test_it_saves_a_smaller_model_and_reports_both(cli):
    out = cli("simplify model.json fruit.csv -o small.json").out
    sizes = [load(name).rule_base_.n_conditions for name in ("model.json", "small.json")]
    assert sizes[1] < sizes[0] / 2
    assert [int(line.split()[2]) for line in out.splitlines()[-2:]] == sizes
    assert str(load("small.json").rule_base_) in out


def test_a_step_can_be_taken_alone(cli):
    cli("simplify model.json fruit.csv --step merge --tolerance 0 -o small.json")
    assert load("small.json").rule_base_.n_rules == load("model.json").rule_base_.n_rules


def test_evaluate_still_knows_the_training_rows(cli):
    cli("fit fruit.csv -t fruit --learner wang-mendel --folds 2 -o fitted.json")
    cli("simplify fitted.json fruit.csv -o small.json")
    base = load("small.json").rule_base_
    columns = [base.features[j].name for j in base.used_features]
    pd.read_csv("fruit.csv")[[*columns, "fruit"]][:100].to_csv("part.csv", index=False)
    assert "own training rows" in "".join(cli("evaluate small.json part.csv")[1:])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o model.json", "is the input"),
        ("--tolerance 5 -o small.json", "0.01 is one point"),
        ("--step prune -o small.json", "merge, join, drop"),
        ("--target nothing -o small.json", "nothing"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(cli, options, message):
    (line,) = cli(f"simplify model.json fruit.csv {options}", fails=True).err.splitlines()
    assert message in line
    assert not Path("small.json").exists()
