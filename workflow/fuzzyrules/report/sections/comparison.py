"""All learners side by side: the headline table, the trade-off plot and the intervals."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import groupby

import pandas as pd

from fuzzyrules.report.document import Block, Cell, Chart, Gallery, ReportTable, Section
from fuzzyrules.report.learner_names import full_name
from fuzzyrules.report.measures import ACCURACY, AS_READ, Measure, ranking_measure
from fuzzyrules.report.plots import ranking
from fuzzyrules.report.plots.trade_off import pareto_front, trade_off, with_conditions
from fuzzyrules.report.published import dataset_title
from fuzzyrules.report.sections.caveats import direction, missing_notes, positive_classes
from fuzzyrules.report.sections.cells import learner_cell, score_cell
from fuzzyrules.report.wording import ABSENT, amount, capitalised, count, join_names, number
from fuzzyrules.results.standings import Standings

MOST_SETS_SIDE_BY_SIDE = 6
AS_READ_MEANING = "“As read” is the accuracy when each condition is taken as simply true or false."

# A column of the headline table: the heading above it, its own, and each learner's cell.
Column = tuple[str, str, list[Cell]]


def _best_in_bold(measure: Measure, scores: pd.Series) -> list[Cell]:
    best = measure.best(scores)
    return [score_cell(measure, value, best) for value in scores]


def _score_columns(standings: Standings, table: ReportTable) -> list[Column]:
    """The metric to rank by: on each set if they are few, and its mean."""
    overall, measure = standings.overall, ranking_measure(standings.results)
    scores = standings.by_set(measure.column)[overall.index]
    is_side_by_side = len(scores) <= MOST_SETS_SIDE_BY_SIDE
    columns: list[Column] = []
    for dataset in standings.datasets if is_side_by_side else []:
        cells = _best_in_bold(measure, scores.loc[dataset])
        for position, learner in enumerate(scores):
            if cause := standings.causes.get((dataset, learner)):
                cells[position] = Cell("failed", mark=table.footnote(cause))
        columns.append((measure.title, dataset_title(standings.results, dataset), cells))
    if len(scores) > 1:
        cells = _best_in_bold(measure, overall[measure.column])
        for position, learner in enumerate([] if is_side_by_side else scores):
            if failed := sum((dataset, learner) in standings.causes for dataset in scores.index):
                cells[position] = Cell(f"failed on {failed}")
        columns.append((measure.title, "Mean", cells))
    return columns


def _further_columns(standings: Standings) -> list[Column]:
    overall = standings.overall

    def column(group: str, title: str, name: str, show: Callable[[float], str]) -> list[Column]:
        cells = [Cell(show(value)) for value in overall[name]]
        return [(group, title, cells)] if overall[name].notna().any() else []

    columns: list[Column] = []
    if standings.rank_by != "accuracy":
        columns += column(ACCURACY.title, "Test", "accuracy", ACCURACY.text)
    columns += column(ACCURACY.title, "As read", AS_READ.column, AS_READ.text)
    if min(standings.merits.shape) > 1:
        columns += column("", "Rank", "mean_rank", number)
    columns += column("", "Rules", "rules", amount) + column("", "Conditions", "conditions", amount)
    seconds = partial(number, digits=3)
    if overall["recorded_fit_seconds"].isna().all():
        return columns + column("", "Seconds", "fit_seconds", seconds)
    columns += column("Seconds", "This run", "fit_seconds", seconds)
    return columns + column("Seconds", "Recorded", "recorded_fit_seconds", seconds)


def headline_table(standings: Standings) -> ReportTable:
    results, overall = standings.results, standings.overall
    measure, several = ranking_measure(results), len(standings.datasets) > 1
    usual = [standings.rank_by, "accuracy", "rules", "conditions", "fit_seconds", "mean_rank"]
    occasional = overall[[AS_READ.column, "recorded_fit_seconds"]].dropna(axis=1, how="all")
    data = overall[list(dict.fromkeys(usual))].join(occasional)
    for name in dict.fromkeys([standings.rank_by, "accuracy"]):
        data = data.join(standings.by_set(name).T.add_prefix(f"{name}_on_"))
    table = ReportTable(
        "comparison",
        f"{capitalised(measure.noun)} and size of every learner",
        f"Means over the test splits, with the best of each column in bold.{direction(measure)}"
        + f" {positive_classes(results)}" * measure.is_of_one_class
        + f" {AS_READ_MEANING}" * (AS_READ.column in data)
        + " Seconds are the CPU time of a fit."
        + " Columns that name no data set are means over them all." * several,
        [],
        data.rename_axis("learner").reset_index(),
        notes=missing_notes(results),
    )
    names = [
        replace(learner_cell(standings, table, name), detail=full_name(results.learners[name]))
        for name in overall.index
    ]
    columns = [("", "Learner", names), *_score_columns(standings, table)]
    groups, table.columns, cells = zip(*columns, *_further_columns(standings), strict=True)
    table.groups = [(title, len(list(span))) for title, span in groupby(groups)]
    for row in zip(*cells, strict=True):
        table.add(*row)
    if several and overall[standings.rank_by].isna().any():
        table.notes.append(
            Cell(f"A learner without a score on a data set has no means ({ABSENT}).")
        )
    if "recorded_fit_seconds" in data:
        table.notes.append(
            Cell("Recorded times are another machine’s, and cannot be compared with this run’s.")
        )
    return table


def _kinds(standings: Standings) -> dict[str, str]:
    return {name: standings.results.learners[name].kind for name in standings.overall.index}


def trade_off_gallery(
    standings: Standings, dataset: str | None = None, as_read: bool = False
) -> list[Block]:
    """The trade-off plot of one data set or of the means over all, if any model has a size."""
    means = standings.overall.drop(index=standings.guessers)
    measure = AS_READ if as_read else ranking_measure(standings.results)
    name, place, where = "trade_off" + "_as_read" * as_read, "", ""
    if dataset:
        means = standings.means.loc[dataset].reindex(means.index)
        name, place = f"trade_off_{dataset}", dataset_title(standings.results, dataset)
    elif len(standings.datasets) > 1:
        where = f"Means over {count(len(standings.datasets), 'data set')}. "
    learners = means[["conditions"]].assign(score=means[measure.column])
    is_unsized = learners["conditions"].isna()
    if as_read:  # a model without rules cannot be read, and stands for what reading costs
        learners["score"] = learners["score"].mask(is_unsized, means["accuracy"])
    if with_conditions(learners).empty:
        return []
    caption = (
        f"{where}{'Up' if measure.higher_is_better else 'Down'} and to the left is better. On the "
        "Pareto front, where nothing is both smaller and better: "
        f"{join_names(pareto_front(learners, measure.higher_is_better), 8)}."
    )
    if (is_unsized & learners["score"].notna()).any():
        caption += " Level lines are the best models that have no conditions to count"
        caption += ", at their usual accuracy." if as_read else "."
    if standings.simplified:
        caption += " A thin line joins a learner to its simplified form."
    if absent := list(learners.index[learners["score"].isna()]):
        caption += f" Left out, having no score on some data set: {join_names(absent)}."
    title = f"{capitalised(measure.noun)} against size"
    draw = partial(trade_off, learners, _kinds(standings), measure, standings.simplified, place)
    return [Gallery(title, caption, [Chart(name, title, draw)])]


def _interval_gallery(standings: Standings) -> list[Block]:
    measure, tables = ranking_measure(standings.results), standings.intervals
    if all(table["low"].isna().all() for table in tables.values()):
        return []
    # Guessing scores so far from the rest that it would squeeze them into a corner.
    kinds = _kinds(standings)
    guessers = [name for name in kinds if name in standings.guessers and len(kinds) > 2]
    names = [name for name in kinds if name not in guessers]
    kinds = {name: kinds[name] for name in names[: ranking.MOST_LEARNERS]}
    panels = {
        dataset_title(standings.results, name): measure.within_range(table)
        for name, table in tables.items()
    }
    caption = f"Mean test {measure.noun} with its 95% interval; the dotted line marks the best."
    splits = [len(scores) for scores in standings.by_split.values()]
    if max(splits) > 1:
        caption += " Intervals allow for the training rows that splits share (Nadeau and Bengio)."
    if min(splits) == 1 and standings.rank_by == "accuracy":
        caption += " With a single test set, the interval is Wilson’s."
    if guessers:
        caption += f" Left out for scale: {join_names(guessers)}."
    if len(kinds) < len(names):
        caption += f" The best {len(kinds)} learners are shown."
    draw = partial(ranking.intervals, panels, kinds, measure)
    title = "How sure the scores are"
    return [Gallery(title, caption, [Chart("intervals", title, draw)])]


def _protocol(standings: Standings) -> str:
    protocols = {standings.results.datasets[name].protocol for name in standings.datasets}
    shared = f" ({protocols.pop()})" if len(protocols) == 1 and all(protocols) else ""
    return (
        f"Every learner was trained and tested on the same splits{shared}, and made all its "
        "choices on the training rows. A model’s size is its number of conditions: one for each "
        "feature that a rule restricts."
    )


def comparison_section(standings: Standings) -> Section:
    blocks: list[Block] = []
    if standings.datasets:
        blocks += [_protocol(standings), headline_table(standings), *trade_off_gallery(standings)]
        if len(standings.datasets) <= MOST_SETS_SIDE_BY_SIDE:
            blocks += _interval_gallery(standings)
    title = f"{capitalised(ranking_measure(standings.results).noun)} and size"
    return Section(title, blocks + _failures(standings))


def _failures(standings: Standings) -> list[Block]:
    failures = standings.results.failures
    if failures.empty:
        return []
    by_cause = failures.groupby(["dataset", "learner", "cause"], sort=False, dropna=False)
    data = by_cause["split"].agg(splits="count", fits="size").reset_index()
    table = ReportTable(
        "failures",
        "Fits that failed",
        "A learner that failed on any split of a data set has no score on that set, and ranks "
        "last.",
        ["Data set", "Learner", "Where", "Cause"],
        data,
        text_columns=4,
    )
    for row in data.itertuples():
        where = [count(row.splits, "split")] if row.splits else []
        if row.fits > row.splits:
            where.append("the refit")
        title = dataset_title(standings.results, row.dataset)
        table.add(title, row.learner, join_names(where), str(row.cause))
    return [table]
