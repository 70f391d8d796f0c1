"""Whether the differences between learners are more than chance."""

from functools import partial

import pandas as pd

from fuzzyrules.evaluation import statistics
from fuzzyrules.evaluation.statistics import ALPHA
from fuzzyrules.report.document import Block, Cell, Chart, Export, Fold, Gallery, Section, Table
from fuzzyrules.report.plots import ranking
from fuzzyrules.report.sections.caveats import home_ground, missing_notes
from fuzzyrules.report.wording import ABSENT, count, listing, number, p_clause, p_value
from fuzzyrules.results.standings import Standings


def p_cells(p: float, adjusted: float) -> list[Cell]:
    """A p-value and its adjusted value, which is bold if it is significant."""
    return [Cell(p_value(p)), Cell(p_value(adjusted), adjusted < ALPHA)]


def within_sets(standings: Standings) -> str:
    """What the corrected paired tests say of each set's most accurate learner."""
    if not standings.paired_tests:
        single = any(scores.shape[1] > 1 for scores in standings.by_split.values())
        return "With a single split, no test can tell the learners apart." if single else ""
    tests = pd.concat([standings.behind_leader(name) for name in standings.paired_tests])
    found = tests.index[tests["p_holm"] < ALPHA]
    method = "(corrected paired t-tests, Holm-adjusted, at 5%)"
    lenient = (tests["p"] < ALPHA).sum() - len(found)
    more = f" Without the adjustment, {count(lenient, 'more gap')} would count." if lenient else ""
    if len(standings.datasets) == 1:
        leader = standings.by_split[standings.datasets[0]].columns[0]
        if found.empty:
            return f"No learner is significantly behind {leader} {method}.{more}"
        rest = "; the other gaps may be chance" if len(found) < len(tests) else ""
        return f"The lead of {leader} is significant over {listing(found)} {method}{rest}.{more}"
    often = f", most often over {listing(found.value_counts().index[:3])}" if len(found) else ""
    return (
        f"Within the data sets, the most accurate learner’s lead is significant in {len(found)} of "
        f"{count(len(tests), 'comparison')} {method}{often}.{more}"
    )


def across_sets(standings: Standings) -> str:
    """What Wilcoxon's tests say of the best-ranked learner, or that they can say nothing."""
    n_sets, n_learners = len(standings.datasets), len(standings.learners)
    if min(n_sets, n_learners) < 2:
        return ""
    if n_sets < (needed := statistics.sets_needed(n_learners)):
        return (
            f"With {n_learners} learners, {n_sets} data sets are too few for Wilcoxon’s test to "
            f"find any difference across sets: even a clean sweep would need {needed}."
        )
    leader = standings.ranks.index[0]
    tests = standings.signed_rank_tests.xs(leader)
    beaten = tests.index[(tests["p_holm"] < ALPHA) & (tests["wins"] > tests["losses"])]
    level = tests.index[tests["p_holm"] >= ALPHA]
    return (
        f"Across the sets, {leader} has the best mean rank, and is significantly better than "
        f"{len(beaten)} of {count(len(tests), 'other learner')} (Wilcoxon, Holm-adjusted, at 5%)"
        + (f"; it cannot be told from {listing(level)}." if len(level) else ".")
    )


def _friedman(scores: pd.DataFrame) -> str:
    if scores.shape[1] < 3:
        return ""
    statistic, p = statistics.friedman_test(scores)
    result = f"χ² = {number(statistic)}, {scores.shape[1] - 1} degrees of freedom, {p_clause(p)}"
    verdict = "a" if p < ALPHA else "no"
    rough = " With ten sets or fewer, this p-value is a rough one." if len(scores) <= 10 else ""
    return f"Friedman’s test finds {verdict} significant difference in rank ({result}).{rough}"


def _rank_table(standings: Standings) -> Table:
    leader = standings.ranks.index[0]
    data = standings.ranks.to_frame("mean_rank").join(standings.signed_rank_tests.xs(leader))
    table = Table(
        "ranks",
        "Ranks across the data sets",
        f"Rank 1 is the most accurate. The other columns give the sets on which {leader} wins, "
        "ties and loses against each learner, and Wilcoxon’s signed-rank test, before and after "
        "Holm’s adjustment for all pairs.",
        ["Learner", "Mean rank", "Win/tie/loss", "p", "Adjusted p"],
        data.rename_axis("learner").reset_index(),
        notes=missing_notes(standings.results),
    )
    for name, row in data.iterrows():
        record = ABSENT if name == leader else "{wins:.0f}/{ties:.0f}/{losses:.0f}".format(**row)
        caveat = home_ground(standings.results, name, standings.datasets)
        label = Cell(name, mark=table.footnote(caveat))
        table.add(label, number(row["mean_rank"], 2), record, *p_cells(row["p"], row["p_holm"]))
    return table


def _diagram(standings: Standings) -> Gallery:
    scores = standings.by_set("accuracy")
    n_sets, n_learners = scores.shape
    gap = statistics.critical_difference(n_learners, n_sets)
    caption = (
        f"Mean ranks over {n_sets} data sets, the best on the left. A bar joins learners less than "
        f"{number(gap)} ranks apart, whom Nemenyi’s test cannot tell apart at 5%."
    )
    if gap > n_learners - 1:
        caption += " That is more than any two can differ: there are too few sets for this test."
    if n_learners > ranking.MOST_LEARNERS:
        caption += f" The best {ranking.MOST_LEARNERS} of {n_learners} learners are shown."
    kinds = {name: record.kind for name, record in standings.results.learners.items()}
    title = "Critical-difference diagram"
    draw = partial(ranking.critical_difference, scores, kinds)
    return Gallery(title, caption, [Chart("critical_difference", title, draw)])


def significance_section(standings: Standings) -> Section:
    blocks: list[Block] = []
    if standings.paired_tests:
        pairs = pd.concat(standings.paired_tests, names=["dataset"]).reset_index()
        blocks.append(Export("pairs_within_sets", pairs.rename(columns={"mean": "difference"})))
    scores = standings.by_set("accuracy")
    if min(scores.shape) < 2:
        return Section("Significance", blocks)
    blocks += [
        f"{within_sets(standings)} An insignificant gap may still be real.".strip(),
        f"{_friedman(scores)} {across_sets(standings)}".strip(),
        _diagram(standings),
        Fold("Ranks, wins and losses", [_rank_table(standings)]),
        Export("pairs_across_sets", standings.signed_rank_tests.reset_index()),
    ]
    return Section("Significance", blocks)
