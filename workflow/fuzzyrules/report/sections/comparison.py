"""All learners side by side: the headline table, the trade-off plot and the intervals."""

from functools import partial

import pandas as pd

from fuzzyrules.report.document import Block, Cell, Chart, Gallery, Section, Table
from fuzzyrules.report.plots import ranking
from fuzzyrules.report.plots.trade_off import pareto_front, trade_off, with_conditions
from fuzzyrules.report.published import dataset_title
from fuzzyrules.report.sections.caveats import home_ground, missing_notes
from fuzzyrules.report.wording import ABSENT, amount, count, listing, number, percent
from fuzzyrules.results.standings import Standings

MOST_SETS_SIDE_BY_SIDE = 6


def accuracy_cell(accuracy: float, best: float, text: str | None = None) -> Cell:
    """A cell that is bold if it shows the same figure as the best."""
    return Cell(
        text or percent(accuracy), pd.notna(accuracy) and percent(accuracy) == percent(best)
    )


def _set_cell(standings: Standings, table: Table, scores: pd.Series, learner: str) -> Cell:
    if cause := standings.causes.get((str(scores.name), learner)):
        return Cell("failed", mark=table.footnote(cause))
    return accuracy_cell(scores[learner], scores.max())


def headline_table(standings: Standings) -> Table:
    results, overall = standings.results, standings.overall
    accuracy = standings.by_set("accuracy")
    several = len(accuracy) > 1
    shown = standings.datasets if len(accuracy) <= MOST_SETS_SIDE_BY_SIDE else []
    columns = [dataset_title(results, name) for name in shown] + ["Mean"] * several
    data = overall.join(accuracy.T.add_prefix("accuracy_on_"))
    table = Table(
        "comparison",
        "Accuracy and size of every learner",
        "Means over the test splits, with the best accuracy of each column in bold."
        + " Size and CPU seconds a fit are means over the data sets too." * several,
        ["Learner", *columns, "Rules", "Conditions", "Seconds"],
        data.rename_axis("learner").reset_index(),
        groups=[("", 1), ("Accuracy (%)", len(columns)), ("", 3)],
        notes=missing_notes(results),
    )
    for name, row in overall.iterrows():
        cells = [_set_cell(standings, table, accuracy.loc[dataset], name) for dataset in shown]
        if several:
            cells.append(accuracy_cell(row["accuracy"], overall["accuracy"].max()))
            if not shown and (failed := accuracy[name].isna().sum()):
                cells[-1] = Cell(f"failed on {failed}")
        label = Cell(name, mark=table.footnote(home_ground(results, name, standings.datasets)))
        seconds = number(row["fit_seconds"], 3)
        table.add(label, *cells, amount(row["rules"]), amount(row["conditions"]), seconds)
    if several and overall["accuracy"].isna().any():
        table.notes.append(Cell(f"A learner that failed on a data set has no means ({ABSENT})."))
    return table


def _kinds(standings: Standings) -> dict[str, str]:
    return {name: standings.results.learners[name].kind for name in standings.overall.index}


def trade_off_gallery(standings: Standings, dataset: str | None = None) -> list[Block]:
    """The trade-off plot of one data set or of the means over all, if any model has a size."""
    learners = standings.overall.drop(index=standings.guessers)
    name, title, where = "trade_off", "", ""
    if dataset:
        learners = standings.means.loc[dataset].reindex(learners.index)
        name, title = f"trade_off_{dataset}", dataset_title(standings.results, dataset)
    elif len(standings.datasets) > 1:
        where = f"Means over {count(len(standings.datasets), 'data set')}. "
    if with_conditions(learners).empty:
        return []
    caption = (
        f"{where}Up and to the left is better. On the Pareto front, where nothing is both smaller "
        f"and more accurate: {listing(pareto_front(learners))}."
    )
    if (learners["conditions"].isna() & learners["accuracy"].notna()).any():
        caption += " Level lines are the best models that have no conditions to count."
    if failed := list(learners.index[learners["accuracy"].isna()]):
        caption += f" Left out for failed fits: {listing(failed)}."
    draw = partial(trade_off, learners, _kinds(standings), title)
    return [Gallery("Accuracy against size", caption, [Chart(name, "Accuracy against size", draw)])]


def _interval_gallery(standings: Standings) -> Gallery:
    # Guessing scores so far below the rest that it would squeeze them into a corner.
    kinds = _kinds(standings)
    guessers = [name for name in kinds if name in standings.guessers and len(kinds) > 2]
    names = [name for name in kinds if name not in guessers]
    kinds = {name: kinds[name] for name in names[: ranking.MOST_LEARNERS]}
    panels = {
        dataset_title(standings.results, name): table for name, table in standings.intervals.items()
    }
    caption = "Mean test accuracy with its 95% interval; the dotted line marks the best."
    splits = [len(scores) for scores in standings.by_split.values()]
    if max(splits) > 1:
        caption += " Intervals allow for the training rows that splits share (Nadeau and Bengio)."
    if min(splits) == 1:
        caption += " With a single test set, the interval is Wilson’s."
    if guessers:
        caption += f" Left out for scale: {listing(guessers)}."
    if len(kinds) < len(names):
        caption += f" The {len(kinds)} most accurate learners are shown."
    chart = Chart("intervals", "Accuracy with intervals", partial(ranking.intervals, panels, kinds))
    return Gallery("How sure the accuracies are", caption, [chart])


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
            blocks.append(_interval_gallery(standings))
    return Section("Accuracy and size", blocks + _failures(standings))


def _failures(standings: Standings) -> list[Block]:
    failures = standings.results.failures
    if failures.empty:
        return []
    by_cause = failures.groupby(["dataset", "learner", "cause"], sort=False, dropna=False)
    data = by_cause["split"].agg(splits="count", fits="size").reset_index()
    table = Table(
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
        table.add(
            dataset_title(standings.results, row.dataset),
            row.learner,
            listing(where),
            str(row.cause),
        )
    return [table]
