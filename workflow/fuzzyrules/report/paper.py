"""The paper's tables and figures one at a time, each from no more results than it needs.

Each function writes its files whatever has failed or is missing, so a rule can declare them.
"""

from pathlib import Path

from fuzzyrules.report.files import write_files
from fuzzyrules.report.sections import provenance, table4, two_stage
from fuzzyrules.results import grid
from fuzzyrules.results.folder import Results
from fuzzyrules.results.standings import Standings


def write_table2(results: Results) -> list[Path]:
    """tables/table2.{csv,md,tex}, from the records of the data sets."""
    return write_files(provenance.table2(results), results.outdir)


def write_table3(results: Results) -> list[Path]:
    """tables/table3.{csv,md,tex}, from the grid and its failures."""
    return write_files(two_stage.table3(results, grid.both_ways(results)), results.outdir)


def write_table4(results: Results) -> list[Path]:
    """tables/table4.{csv,md,tex}, from the grid and the comparison."""
    standings = Standings(results)
    ours = table4.measured(standings, grid.both_ways(results))
    return write_files(table4.table4(standings, ours), results.outdir)


def write_accuracy_vs_n(results: Results, dataset: str) -> list[Path]:
    """figures/accuracy_vs_n_<dataset>.{png,pdf}, from that data set's part of the grid."""
    return write_files(two_stage.accuracy_vs_n(results, dataset), results.outdir)
