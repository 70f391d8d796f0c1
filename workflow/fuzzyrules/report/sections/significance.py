"""Whether the differences between learners are more than chance."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

import pandas as pd

from fuzzyrules.evaluation import statistics
from fuzzyrules.evaluation.statistics import ALPHA
from fuzzyrules.report.document import Block, Chart, Export, Gallery, ReportTable, Section
from fuzzyrules.report.measures import ranking_measure
from fuzzyrules.report.plots import ranking
from fuzzyrules.report.sections import certainty
from fuzzyrules.report.sections.caveats import missing_notes
from fuzzyrules.report.sections.cells import learner_cell, p_cells
from fuzzyrules.report.wording import ABSENT, number, p_clause
from fuzzyrules.results.standings import Standings


def _friedman(scores: pd.DataFrame) -> str:
    if scores.shape[1] < 3:
        return ""
    statistic, p = statistics.friedman_test(scores)
    result = f"χ² = {number(statistic)}, {scores.shape[1] - 1} degrees of freedom, {p_clause(p)}"
    verdict = "a" if p < ALPHA else "no"
    rough = " With ten sets or fewer, this p-value is a rough one." if len(scores) <= 10 else ""
    return f"Friedman’s test finds {verdict} significant difference in rank ({result}).{rough}"


def ranges(numbers: Sequence[int]) -> str:
    """Ascending numbers, with each unbroken run as a range.

    >>> ranges([1, 2, 3, 5, 7, 8])
    '1–3, 5, 7–8'
    """
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda x: x[1] - x[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _undecided(standings: Standings, name: str) -> str:
    """The places of the learners that Wilcoxon's test cannot tell from this one."""
    tests = standings.tests_across_sets(name)
    places = standings.ranks.index.get_indexer(tests.index[tests["p_holm"] >= ALPHA]) + 1
    return ranges(sorted(places)) or ABSENT


def _rank_table(standings: Standings) -> ReportTable:
    reference, measure = (
        standings.control or standings.ranks.index[0],
        ranking_measure(standings.results),
    )
    tests = standings.signed_rank_tests.xs(reference)
    data = standings.ranks.to_frame("mean_rank").join(tests)
    of_all_pairs = certainty.has_enough_sets(standings) and not standings.control
    table = ReportTable(
        "ranks",
        "Ranks across the data sets",
        f"On each set, rank 1 is the {measure.superlative} {measure.noun}. Win/tie/loss counts the "
        f"sets on which {reference} wins, ties and loses against each learner. p is from "
        f"Wilcoxon’s signed-rank test against {reference}, as it stands and "
        f"{certainty.adjustment(standings)}."
        + " The last column gives the places of all learners from which each cannot be told."
        * of_all_pairs
        + " A difference that is not significant may still be real.",
        ["Learner", "Place", "Mean rank", "Win/tie/loss", "p", "Adjusted p"]
        + ["Cannot be told from"] * of_all_pairs,
        data.rename_axis("learner").reset_index(),
        notes=missing_notes(standings.results),
    )
    for place, (name, row) in enumerate(data.iterrows(), start=1):
        table.add(
            learner_cell(standings, table, name),
            str(place),
            number(row["mean_rank"], 2),
            ABSENT if name == reference else "{wins:.0f}/{ties:.0f}/{losses:.0f}".format(**row),
            *p_cells(row["p"], row["p_holm"]),
            *([_undecided(standings, name)] if of_all_pairs else []),
        )
    return table


def _diagram(standings: Standings) -> Gallery:
    n_sets, n_learners = standings.merits.shape
    gap = statistics.critical_difference(n_learners, n_sets)
    caption = (
        f"Mean ranks by {ranking_measure(standings.results).noun} over {n_sets} data sets, the "
        f"best on the left. A bar joins learners less than {number(gap)} ranks apart, whom "
        "Nemenyi’s test of all pairs cannot tell apart at 5%."
    )
    if gap > n_learners - 1:
        caption += " That is more than any two can differ: there are too few sets for this test."
    elif certainty.has_enough_sets(standings):
        caption += " It can disagree with Wilcoxon’s test, which looks at two learners alone."
    if n_learners > ranking.MOST_LEARNERS:
        caption += f" The best {ranking.MOST_LEARNERS} of {n_learners} learners are shown."
    kinds = {name: record.kind for name, record in standings.results.learners.items()}
    title = "Critical-difference diagram"
    draw = partial(ranking.critical_difference, standings.merits, kinds)
    return Gallery(title, caption, [Chart("critical_difference", title, draw)])


def significance_section(standings: Standings) -> Section:
    blocks: list[Block] = []
    if min(standings.merits.shape) > 1:
        verdict = f"{_friedman(standings.merits)} {certainty.across_sets(standings)}".strip()
        pairs = standings.signed_rank_tests.reset_index()
        blocks += [verdict, _diagram(standings), _rank_table(standings)]
        blocks.append(Export("pairs_across_sets", "Each pair’s test across the data sets", pairs))
    if standings.paired_tests:
        pairs = pd.concat(standings.paired_tests, names=["dataset"]).reset_index()
        pairs = pairs.rename(columns={"mean": "difference"})
        blocks.append(certainty.within_sets(standings))
        blocks.append(Export("pairs_within_sets", "Each pair’s test on each data set", pairs))
    return Section("Significance", [block for block in blocks if block != ""])
