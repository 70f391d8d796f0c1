"""Cells that several tables have."""

import pandas as pd

from fuzzyrules.evaluation.statistics import ALPHA
from fuzzyrules.report.document import Cell, ReportTable
from fuzzyrules.report.measures import Measure
from fuzzyrules.report.sections import caveats
from fuzzyrules.report.wording import p_value
from fuzzyrules.results.standings import Standings


def learner_cell(
    standings: Standings, table: ReportTable, name: str, dataset: str | None = None
) -> Cell:
    """A learner's name, with its footnotes. It links to its rules, on `dataset` if one is given."""
    results, datasets = standings.results, [dataset] if dataset else standings.datasets
    notes = caveats.recorded(results, name), caveats.home_ground(results, name, datasets)
    mark = ",".join(filter(None, map(table.footnote, notes)))
    return Cell(name, mark=mark, link=(name, dataset) if dataset else (name,))


def score_cell(measure: Measure, value: float, best: float, deviation: float | None = None) -> Cell:
    """A score, which is bold if it shows the same figure as the best."""
    is_best = pd.notna(value) and measure.text(value) == measure.text(best)
    return Cell(measure.spread(value, deviation), is_best)


def p_cells(p: float, adjusted: float) -> list[Cell]:
    """A p-value and its adjusted value, which is bold if it is significant."""
    return [Cell(p_value(p)), Cell(p_value(adjusted), adjusted < ALPHA)]
