import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

from fuzzyrules.evaluation.baselines import make_baseline
from fuzzyrules.evaluation.splits import kfold
from fuzzyrules.learners.registry import BASELINES
from fuzzyrules.model.features import encode
from fuzzyrules.model.inference import decide
from tests.support import PAPER_SETS, mixed_table, paper_set, shared_file


@pytest.mark.parametrize("name", BASELINES)
def test_takes_categories_gaps_offsets_and_a_class_of_one_row(name):
    (X, y), (new_X, new_y) = mixed_table(), mixed_table(seed=1)
    y[0], new_X.loc[0, "colour"] = "lone", "never seen"
    for table in (X, new_X):
        table["weight (g)"] = table["weight (g)"] / 100 + 1e9
    model = make_baseline(name, random_state=0).fit(X, y)
    accuracy = model.score(new_X, new_y)
    assert accuracy == pytest.approx(1 / 3) if name == "majority" else accuracy > 0.9
    np.testing.assert_allclose(model.predict_proba(new_X).sum(axis=1), 1)


def test_a_trees_size_is_counted_like_a_rule_bases():
    X = pd.DataFrame({"x": range(9), "constant": 1})
    tree = make_baseline("cart").fit(X, list("aaabbbaaa"))
    assert (tree.n_rules_, tree.n_conditions_) == (3, 3)
    assert not hasattr(make_baseline("logistic").fit(X, list("aaabbbaaa")), "n_rules_")


def test_logistic_regression_agrees_with_its_recorded_accuracy():
    peers = pd.read_csv(shared_file("reference/peers.csv")).set_index(["learner", "dataset"])
    for name in PAPER_SETS:
        X, y = paper_set(name)
        ours = cross_val_score(make_baseline("logistic"), X, y, cv=kfold(y, 10)).mean()
        assert ours == pytest.approx(peers.accuracy["logistic_scaled", name], abs=0.005)


def test_a_trees_rules_predict_what_it_does():
    X, y = mixed_table()
    tree = make_baseline("cart", random_state=0).fit(X, y.sample(frac=1, random_state=0))
    rules, (new_X, _) = tree.tree_rules(), mixed_table(seed=1)
    predicted = decide(rules, encode(new_X, rules.features)).predicted
    assert list(tree.classes_[predicted]) == list(tree.predict(new_X))
    assert "colour is red" in str(tree)
