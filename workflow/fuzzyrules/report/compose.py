"""Which sections a run's report has, and in what order."""

from dataclasses import dataclass

from fuzzyrules.report import published
from fuzzyrules.report.document import Claim, Section, Table, walk
from fuzzyrules.report.sections import table4
from fuzzyrules.report.sections.claims import judge_claims
from fuzzyrules.report.sections.comparison import comparison_section, headline_table
from fuzzyrules.report.sections.datasets import datasets_section
from fuzzyrules.report.sections.finding import finding
from fuzzyrules.report.sections.provenance import provenance_section, table2
from fuzzyrules.report.sections.significance import significance_section
from fuzzyrules.report.sections.sweep import sweep_section
from fuzzyrules.report.sections.two_stage import table3, two_stage_section
from fuzzyrules.report.wording import count, listing
from fuzzyrules.results import grid
from fuzzyrules.results.folder import Results
from fuzzyrules.results.standings import Standings


@dataclass(frozen=True)
class Report:
    title: str
    scope: str
    finding: list[str]
    headline: Table
    sections: list[Section]


def _title(results: Results) -> str:
    names = [published.dataset_title(results, name) for name in results.datasets]
    subject = listing(names) if 0 < len(names) <= 2 else count(len(names), "data set")
    return f"Fuzzy rule classifiers on {subject}"


def _scope(results: Results) -> str:
    sizes = {
        "learner": len(results.learners),
        "comparison fit": len(results.comparison),
        "grid fit": len(results.grid),
    }
    return " · ".join(count(n, noun) for noun, n in sizes.items() if n)


def compose(results: Results) -> Report:
    standings = Standings(results)
    ways = None if results.grid.empty else grid.both_ways(results)
    sweep = sweep_section(standings)  # what its run was for, so it comes before all else
    sections = [sweep, comparison_section(standings), significance_section(standings)]
    if ways is not None:
        sections.append(two_stage_section(results, ways))
    claims: list[Claim] = []
    if published.paper_sets(results):
        ours = table4.measured(standings, ways)
        if ways is not None or not ours.empty:
            claims = judge_claims(results, ways, ours)
            sections.append(
                Section("The paper’s claims", [*claims, table4.table4(standings, ours)])
            )
    sections += [datasets_section(standings), provenance_section(results)]
    by_setting = [block for block in walk(sweep.blocks) if isinstance(block, Table)]
    if by_setting and all(record.sweep for record in results.run.learners):
        headline = by_setting[0]
    elif standings.datasets:
        headline = headline_table(standings)
    else:
        headline = table2(results) if ways is None else table3(results, ways)
    return Report(
        _title(results), _scope(results), finding(standings, ways, claims), headline, sections
    )
