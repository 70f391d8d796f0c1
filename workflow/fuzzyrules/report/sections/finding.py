"""What the run found, in a few sentences."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from fuzzyrules.evaluation.statistics import ALPHA
from fuzzyrules.report.document import Claim
from fuzzyrules.report.published import PAPER, dataset_title
from fuzzyrules.report.sections import caveats, significance, sweep
from fuzzyrules.report.sections.claims import PARTLY, SUPPORTED, UNSUPPORTED, UNTESTED
from fuzzyrules.report.sections.two_stage import optimism
from fuzzyrules.report.wording import count, listing, percent
from fuzzyrules.results.standings import Standings

_NEARLY = 0.01


def _with_size(row: pd.Series) -> str:
    sizes = [count(row[f"{noun}s"], noun) for noun in ("rule", "condition") if row[f"{noun}s"] > 0]
    return f"{percent(row['accuracy'])}%" + (f" with {listing(sizes)}" if sizes else "")


def _leader(standings: Standings) -> str:
    overall, sets = standings.overall, standings.datasets
    where = (
        f"Over {len(sets)} data sets"
        if len(sets) > 1
        else f"On {dataset_title(standings.results, sets[0])}"
    )
    finished = overall["accuracy"].dropna().round(10)
    if finished.empty:
        return f"{where}, no learner finished every set; {standings.ranks.index[0]} ranks best."
    leader, *equals = finished.index[finished == finished.max()]
    score = _with_size(overall.loc[leader])
    if len(finished) == 1:
        return f"{where}, {leader} has an accuracy of {score}."
    field = f"{len(finished)} learners" + " that finished" * (len(finished) < len(overall))
    tie = f", level with {listing(equals, 3)}" if equals else ""
    return f"{where}, {leader} is the most accurate of {field}{tie}, at {score}."


def _readable(standings: Standings) -> list[str]:
    """The best rule learner, and the smallest that is nearly as good."""
    readable, top = standings.rule_learners, standings.overall.iloc[0]
    if readable.empty:
        return []
    best, sentences = readable.iloc[0], []
    if best.name != top.name:
        gap = percent(top["accuracy"] - best["accuracy"])
        place = "level with it" if gap == "0.0" else f"{gap} points behind"
        sentences.append(f"The best rule learner, {best.name}, is {place}: {_with_size(best)}.")
    near = readable[readable["accuracy"] >= best["accuracy"] - _NEARLY]
    if (smallest := near["conditions"].idxmin()) != best.name:
        sentences.append(
            f"The smallest within a point of {best.name} is {smallest}: "
            f"{_with_size(near.loc[smallest])}."
        )
    return sentences


def _no_better_than_guessing(standings: Standings) -> str:
    hopeless = [
        dataset_title(standings.results, name)
        for name, tests in standings.paired_tests.items()
        for guesser in standings.guessers[:1]
        if guesser in standings.by_split[name]
        and not (tests["p"][tests.index.isin([guesser], level="second")] < ALPHA).any()
    ]
    if not hopeless:
        return ""
    return f"On {listing(hopeless)}, no learner clearly beats always guessing the commonest class."


def _claims(claims: Sequence[Claim]) -> str:
    tally = Counter(claim.verdict for claim in claims)
    if tally[UNTESTED] == len(claims):
        return ""
    parts = [
        f"{tally[verdict]} {'is' if tally[verdict] == 1 else 'are'} {verdict.lower()}"
        for verdict in (SUPPORTED, PARTLY, UNSUPPORTED, UNTESTED)
        if tally[verdict]
    ]
    return f"Of the five claims of {PAPER}, {listing(parts)} here."


def _troubles(standings: Standings) -> list[str]:
    results = standings.results
    sentences = [
        caveats.home_ground(results, name, standings.datasets) for name in standings.learners
    ]
    if standings.datasets and results.learners[standings.overall.index[0]].sweep:
        sentences.append(
            "The best variant of a sweep is picked by its test score, which flatters it."
        )
    if not (failures := results.failures).empty:
        sentences.append(
            f"{count(len(failures), 'fit')} failed ({listing(failures['learner'].unique())}); "
            "failures.csv has the causes."
        )
    return [*dict.fromkeys(sentences), *caveats.missing_sets(results)]


def finding(standings: Standings, ways: pd.DataFrame | None, claims: Sequence[Claim]) -> list[str]:
    """Paragraphs: who won, how sure that is, what holds of the two-stage method, and caveats."""
    paragraphs = []
    if standings.datasets:
        paragraphs.append([_leader(standings), *_readable(standings)])
        certainty = significance.across_sets(standings) or significance.within_sets(standings)
        paragraphs.append([_no_better_than_guessing(standings), certainty])
    paragraphs.append(sweep.effects(standings))
    paragraphs.append(["" if ways is None else optimism(standings.results, ways), _claims(claims)])
    paragraphs.append(_troubles(standings))
    texts = [" ".join(filter(None, sentences)) for sentences in paragraphs]
    return list(filter(None, texts)) or ["This run has no results to compare."]
