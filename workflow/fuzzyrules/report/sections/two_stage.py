"""The paper's experiment: its Table 3 both ways, its Figure 2, and what each stage contributes."""

from functools import partial

import pandas as pd

from fuzzyrules.report import published
from fuzzyrules.report.document import Block, Cell, Chart, Fold, Gallery, Section, Table
from fuzzyrules.report.plots import lines
from fuzzyrules.report.published import dataset_title, method_title
from fuzzyrules.report.sections.caveats import missing_notes
from fuzzyrules.report.sections.comparison import accuracy_cell
from fuzzyrules.report.wording import amount, count, number, percent, spread
from fuzzyrules.results import grid
from fuzzyrules.results.folder import Results

_STAGES = ["stage1_accuracy", "majority_accuracy", "test_accuracy"]
_SECONDS = ["stage1_seconds", "stage2_seconds"]


def optimism(results: Results, ways: pd.DataFrame) -> str:
    """How much choosing N on the test rows adds."""
    by_set = ways.xs("accuracy", axis=1, level=1).groupby("dataset").mean()
    flattered, fair = by_set["best_on_test"], by_set["chosen_on_training"]
    if results.grid["n_clusters"].nunique() == 1:
        return f"With N fixed, the two-stage method scores {percent(fair.mean())}% on average."
    gain = flattered - fair
    most = f", and {percent(gain.max())} on {dataset_title(results, gain.idxmax())}"
    way = ", as the paper does," if published.paper_sets(results) else ""
    return (
        f"The two-stage method scores {percent(fair.mean())}% with its number of clusters, N, "
        f"chosen on the training rows. Choosing N on the test rows{way} gives "
        f"{percent(flattered.mean())}%, which flatters it by {percent(gain.mean())} points"
        + (f" on average{most}." if len(gain) > 1 else ".")
    )


def _published_table3(results: Results, index: pd.MultiIndex) -> pd.DataFrame:
    keys = [(f"{method}-de", dataset) for dataset, method in index]
    printed = published.cells(3).reindex(pd.MultiIndex.from_tuples(keys, names=[0, 1]))
    printed = printed.set_axis(index)
    cells = pd.DataFrame({"accuracy": printed["accuracy"] / 100, "n_clusters": printed["rules"]})
    return cells[index.get_level_values("dataset").isin(published.paper_sets(results))]


def _method_cell(results: Results, table: Table, dataset: str, method: str) -> Cell:
    failed = grid.n_failed(results, dataset, method)
    note = f"Without {count(failed, 'fit')} that failed; failures.csv has the causes."
    return Cell(method_title(method), mark=table.footnote(note if failed else None))


def _table3_cells(table: Table, rows: pd.DataFrame, key: tuple[str, str], way: str) -> list[Cell]:
    row, best = rows.loc[key, way], rows[way, "accuracy"].max()
    if way != "published":
        text = spread(row["accuracy"], row["accuracy_sd"])
        return [accuracy_cell(row["accuracy"], best, text), Cell(number(row["n_clusters"]))]
    slip = published.SLIPS["bkm-de", "iris"] if key == ("iris", "bkm") else ""
    accuracy = Cell(number(100 * row["accuracy"], 2), row["accuracy"] == best, table.footnote(slip))
    return [accuracy, Cell(number(row["n_clusters"], 0))]


def table3(results: Results, ways: pd.DataFrame) -> Table:
    titles = {
        "best_on_test": "Best N on test rows",
        "chosen_on_training": "N chosen on training rows",
    }
    source = "The best N on the test rows overstates what new rows would get."
    if not (printed := _published_table3(results, ways.index).dropna()).empty:
        ways = pd.concat({"published": printed}, axis=1).reindex(ways.index).join(ways)
        titles = {"published": "Published", **titles}
        source = (
            f"Published figures are from Table 3 of {published.PAPER}. The best N on the test rows "
            "is the paper’s way, and overstates what new rows would get."
        )
    n_splits = results.grid.groupby("dataset")["seed"].nunique().unique()
    splits = count(n_splits[0], "split") if len(n_splits) == 1 else "each data set’s splits"
    table = Table(
        "table3",
        "Accuracy of each clustering method" + " (the paper’s Table 3)" * (not printed.empty),
        f"Test accuracy (%) and N. Measured figures are means over {splits}, ± the standard "
        f"deviation. {source} Each data set’s best is in bold.",
        ["Method", *["Accuracy", "N"] * len(titles)],
        ways.set_axis(["_".join(column) for column in ways], axis=1).reset_index(),
        groups=[("", 1), *((title, 2) for title in titles.values())],
        notes=missing_notes(results),
    )
    for dataset, rows in ways.groupby("dataset", sort=False):
        table.rows.append(dataset_title(results, dataset))
        for key in rows.index:
            cells = [cell for way in titles for cell in _table3_cells(table, rows, key, way)]
            table.add(_method_cell(results, table, *key), *cells)
    return table


def _stage_table(results: Results) -> Table:
    fits = grid.fair_fits(results).merge(results.timings, how="left")
    means = grid.in_order(results, fits.groupby(["dataset", "method"])[_STAGES + _SECONDS].mean())
    table = Table(
        "stages",
        "Before and after differential evolution",
        "Means over the splits and every N from the number of classes up. Stage 1 answers with its "
        "clusters’ arbitrary numbers; the control answers with each cluster’s majority class.",
        ["Method", "Stage 1", "Control", "After DE", "Stage 1", "DE"],
        means.reset_index(),
        groups=[("", 1), ("Test accuracy (%)", 3), ("CPU milliseconds", 2)],
        notes=missing_notes(results),
    )
    for dataset, rows in means.groupby("dataset", sort=False):
        table.rows.append(dataset_title(results, dataset))
        for key, row in rows.iterrows():
            times = map(amount, 1000 * row[_SECONDS])
            table.add(_method_cell(results, table, *key), *map(percent, row[_STAGES]), *times)
    return table


def _method_titles(results: Results) -> dict[str, str]:
    return {method: method_title(method) for method in grid.methods(results)}


def accuracy_vs_n(results: Results, dataset: str) -> Chart:
    fits, title = results.grid[results.grid["dataset"] == dataset], dataset_title(results, dataset)
    n_classes = len(results.datasets[dataset].classes) if len(fits) else 0
    draw = partial(lines.accuracy_against_n, fits, title, n_classes, _method_titles(results))
    return Chart(f"accuracy_vs_n_{dataset}", f"Accuracy against N on {title}", draw)


def _figure2(results: Results) -> Gallery:
    charts = [accuracy_vs_n(results, name) for name in grid.datasets(results)]
    caption = "Lines are means over the splits, and bands one standard deviation."
    if not grid.has_enough_clusters(results).all():
        caption += " A dotted line marks the number of classes."
    if published.paper_sets(results):
        caption += " This is the paper’s Figure 2, measured."
    return Gallery("Accuracy against the number of clusters", caption, charts)


def two_stage_section(results: Results, ways: pd.DataFrame) -> Section:
    labels = _method_titles(results)
    before, control, after = grid.fair_fits(results).groupby("dataset")[_STAGES].mean().mean()
    blocks: list[Block] = [
        "The method clusters the training rows, makes one rule of each cluster, and then tunes the "
        f"rules by differential evolution (DE). {optimism(results, ways)}",
        table3(results, ways),
        _figure2(results),
        f"Mean test accuracy is {percent(before)}% before differential evolution and "
        f"{percent(after)}% after it. Giving each cluster its majority class, with no search, "
        f"scores {percent(control)}%.",
        Fold("Each stage’s accuracy and time", [_stage_table(results)]),
    ]
    if not results.convergence.empty:
        title = "Convergence of differential evolution"
        chart = Chart("convergence", title, partial(lines.convergence, results.convergence, labels))
        caption = (
            "Means over the data sets and N; bands are one standard deviation over the splits."
        )
        blocks.append(Gallery(title, caption, [chart]))
    return Section("The two-stage method", blocks)
