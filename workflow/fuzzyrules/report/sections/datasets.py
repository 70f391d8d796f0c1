"""Each data set by itself: all its scores, and each learner's rules and confusion matrix."""

import pandas as pd

from fuzzyrules.export.escaping import spreadsheet_text
from fuzzyrules.report.document import Block, Cell, Fold, Section, Table, Verbatim
from fuzzyrules.report.published import dataset_title
from fuzzyrules.report.sections.caveats import home_ground
from fuzzyrules.report.sections.comparison import MOST_SETS_SIDE_BY_SIDE, trade_off_gallery
from fuzzyrules.report.sections.significance import p_cells
from fuzzyrules.report.wording import amount, count, number, percent
from fuzzyrules.results.folder import Results
from fuzzyrules.results.schema import model_path
from fuzzyrules.results.standings import Standings

_MOST_CLASSES_SHOWN = 12
_MOST_CHARACTERS_SHOWN = 12_000


def _score_table(standings: Standings, dataset: str) -> Table:
    results = standings.results
    interval = standings.intervals[dataset]
    means = standings.means.loc[dataset].loc[interval.index]
    tests = standings.behind_leader(dataset)[["p", "p_holm"]]
    data = means.join(interval[["low", "high"]].add_prefix("accuracy_")).join(tests)
    metrics = [name for name in results.run.metrics if name in means and means[name].notna().any()]
    columns = ["Learner", "Accuracy", "95% interval", *(["p", "Adjusted p"] if len(tests) else [])]
    caption = "Means over the splits; accuracy, balanced accuracy and F1 are in per cent."
    if len(tests):
        caption += (
            f" p is from the corrected paired t-test against {interval.index[0]}, before and after "
            "Holm’s adjustment for all pairs."
        )
    table = Table(
        f"scores_{dataset}",
        f"Scores on {dataset_title(results, dataset)}",
        caption,
        [*columns, "Rules", "Conditions", "Balanced", "Macro F1", *metrics],
        data.rename_axis("learner").reset_index(),
    )
    for name, row in data.to_dict("index").items():
        table.add(
            Cell(name, mark=table.footnote(home_ground(results, name, [dataset]))),
            percent(row["accuracy"]),
            f"{percent(row['accuracy_low'])}–{percent(row['accuracy_high'])}",
            *(p_cells(row["p"], row["p_holm"]) if len(tests) else []),
            amount(row["rules"]),
            amount(row["conditions"]),
            percent(row["balanced_accuracy"]),
            percent(row["macro_f1"]),
            *(number(row[metric], 3) for metric in metrics),
        )
    table.notes += [
        Cell(f"{learner} failed: {cause}")
        for (name, learner), cause in standings.causes.items()
        if name == dataset
    ]
    return table


def _confusion(counts: dict[tuple[str, str], int], classes: list[str]) -> Block:
    if len(classes) > _MOST_CLASSES_SHOWN:
        return f"The confusion matrix has {len(classes)} classes; it is in confusion.csv."
    table = Table(
        "",
        "Confusion matrix",
        "Test rows, summed over the splits.",
        ["Actual", *classes],
        groups=[("", 1), ("Predicted", len(classes))],
    )
    stored = list(map(spreadsheet_text, classes))
    for label, actual in zip(classes, stored, strict=True):
        cells = [Cell(f"{counts.get((actual, name), 0):,}", name == actual) for name in stored]
        table.add(label, *cells)
    return table


def _rules(results: Results, dataset: str, learner: str) -> list[Block]:
    path = model_path(results.outdir, dataset, learner).with_suffix(".txt")
    if not path.exists():
        return []
    text = path.read_text(encoding="utf-8").rstrip()
    if len(text) <= _MOST_CHARACTERS_SHOWN:
        return [Verbatim(text)]
    shown = text[:_MOST_CHARACTERS_SHOWN].rsplit("\n", 1)[0]
    rest = count(text[len(shown) :].count("\n"), "more line")
    return [Verbatim(shown), f"{rest}: see {path.relative_to(results.outdir).as_posix()}."]


def _learner_folds(standings: Standings, dataset: str, confusion: pd.DataFrame) -> list[Block]:
    results = standings.results
    matrices: dict[str, dict[tuple[str, str], int]] = {}
    for learner, actual, predicted, n in confusion[
        ["learner", "actual", "predicted", "count"]
    ].to_numpy():
        matrices.setdefault(learner, {})[actual, predicted] = n
    means = standings.means.loc[dataset].to_dict("index")
    folds: list[Block] = []
    is_first_with_rules = True
    for name in standings.by_split[dataset]:
        rules = _rules(results, dataset, name)
        classes = results.datasets[dataset].classes
        blocks = rules + ([_confusion(matrices[name], classes)] if name in matrices else [])
        aside = f"{percent(means[name]['accuracy'])}%"
        if pd.notna(means[name]["conditions"]):
            aside += f", {count(means[name]['conditions'], 'condition')} on average"
        is_open = is_first_with_rules and bool(rules) and results.learners[name].kind != "baseline"
        is_first_with_rules &= not is_open
        if blocks:
            folds.append(Fold(name, blocks, aside, is_open))
    return folds


def datasets_section(standings: Standings) -> Section:
    results, n_sets = standings.results, len(standings.datasets)
    blocks: list[Block] = []
    for name in standings.datasets:
        confusion = results.confusion[results.confusion["dataset"] == name]
        inner: list[Block] = [_score_table(standings, name)]
        if 1 < n_sets <= MOST_SETS_SIDE_BY_SIDE:
            inner += trade_off_gallery(standings, name)
        inner += _learner_folds(standings, name, confusion)
        best = standings.intervals[name]["mean"]
        aside = f"{best.index[0]}, {percent(best.iloc[0])}%"
        blocks += [Fold(dataset_title(results, name), inner, aside)] if n_sets > 1 else inner
    intro = (
        "Scores come from the test splits. The rules shown were then refitted on all rows, and are "
        "saved under models/; their size may differ from the mean."
    )
    return Section("Scores and rules", [intro, *blocks] if blocks else [])
