"""Columns of numbers: their decimal mark and unit, and values that cannot be meant."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzyrules.data.cells import (
    CURRENCIES,
    MISSING,
    abridged,
    is_missing_number,
    readings,
    split_unit,
)
from fuzzyrules.data.grid import TEXT, Column
from fuzzyrules.data.notation import Notation
from fuzzyrules.data.source import Source

_MISSING = pa.array(MISSING, TEXT)
_NULL = pa.scalar(None, TEXT)
_INFINITY = re.compile(r"[-+]?(inf|infinity|∞)", re.I)
_CODE = re.compile(r"-?(9+[789](\.9+)?|777+|888+)|-9")
_FAR = 30
_ADVICE = "List a false value under the option 'gaps', or a sound column under the option 'keep'"


class Numbers(NamedTuple):
    """A column's values, and how they were written."""

    values: np.ndarray
    notation: Notation


class Scan(NamedTuple):
    """A column's distinct cells, sorted into numbers and words. The rest are missing values."""

    numbers: dict[str, dict[str, float]]
    words: list[str]
    unit: str = ""


def plain_numbers(column: Column, source: Source, told: Notation) -> Numbers | None:
    """The values of a column of plain numbers, fast; None if it needs a closer look."""
    missing = pa.array([*MISSING, *told.markers], TEXT) if told.markers else _MISSING
    is_missing = pc.is_in(column.cells, missing)
    cells = pc.if_else(is_missing, _NULL, column.cells) if is_missing.true_count else column.cells
    mark, numbers = ".", _floats(cells)
    if numbers is None and not pc.match_substring(cells, ".").true_count:
        mark, numbers = ",", _floats(pc.replace_substring(cells, ",", "."))
    if numbers is None:
        return None
    marked = cells[:50].to_pylist() if source.grid.typed != () or mark == "," else []
    if not any(mark in cell and len(readings(cell)) == 1 for cell in filter(None, marked)):
        if not marked or not pc.match_substring(cells, mark).true_count:
            mark = ""
        elif source.grid.typed is not None or _assumed_mark(source, told, set()) != mark:
            return None
    is_typed = mark == "," or source.grid.typed is None
    return _finished(numbers, replace(told, decimal=mark * is_typed, unit=column.unit), told)


def _floats(cells: pa.Array) -> np.ndarray | None:
    try:
        cells[:20].cast(pa.float64())  # Arrow would word a complaint about every cell
        numbers = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    values = numbers.to_numpy(zero_copy_only=False, writable=True)
    return values if np.isfinite(values).sum() == len(values) - cells.null_count else None


def _finished(values: np.ndarray, found: Notation, told: Notation) -> Numbers:
    for marker in told.marker_numbers:
        values[values == marker] = np.nan
    return Numbers(values, found)


def scan(column: Column, told: Notation) -> Scan:
    """Sort a column's cells. A unit counts only if every number carries it."""
    cells = [c for c in column.counts if c not in told.markers and not is_missing_number(c)]
    numbers = {cell: found for cell in cells if (found := readings(cell))}
    split = {cell: split_unit(cell) for cell in cells if cell not in numbers}
    measured = {word: found for word in split if (found := readings(split[word][0]))}
    units = {split[word][1] for word in measured}
    if len(units) == 1 and (not numbers or units < {*CURRENCIES, told.unit}):
        return Scan(numbers | measured, [w for w in split if w not in measured], units.pop())
    return Scan(numbers, list(split))


def read_numbers(column: Column, source: Source, told: Notation, found: Scan) -> Numbers:
    """The values of a column that must hold numbers; anything else in it is refused."""
    for word in found.words[:1]:
        retype = ", or the column under the option 'categorical' or the option 'ignore'"
        raise column.fault(
            word,
            f"is {'infinite' if _INFINITY.fullmatch(word) else 'not a number'}; correct it, or "
            f"list it under the option 'gaps'{retype * (told.unit is None)}",
        )
    was_typed = source.grid.was_typed
    proved = {
        m for c, each in found.numbers.items() if len(each) == 1 and was_typed(c) for m in each
    }
    value_of = {cell: next(iter(each.values())) for cell, each in found.numbers.items()}
    doubtful = [
        c for c, each in found.numbers.items() if len({*each.values()}) > 1 and was_typed(c)
    ]
    mark = _assumed_mark(source, told, proved) if doubtful or proved else ""
    for cell in doubtful:
        by_mark = found.numbers[cell]
        # That a mark is the file's custom is no reason to make 1234 of 1,234.
        if not mark or not (mark in cell or proved or _settled_mark(source, told)):
            raise column.fault(
                cell,
                f"may be {by_mark['.']:g} or {by_mark[',']:g}; "
                "set the option 'decimal' to '.' or ','",
            )
        value_of[cell] = by_mark[mark]
    if doubtful and mark not in doubtful[0] and not (proved or source.options.decimal):
        source.note(
            column,
            f"read {doubtful[0]} as {value_of[doubtful[0]]:g}, going by the decimal mark of "
            f"{'the other columns' if source.decimal_marks else 'the training table'}; "
            "the option 'decimal' overrules that",
        )
    codes, distinct = column.factorized
    for cell in filter(lambda cell: np.isinf(value_of[cell]), value_of):
        raise column.fault(cell, "is too large to compute with")
    values = np.array([value_of.get(cell, np.nan) for cell in distinct], dtype=float)[codes]
    return _finished(values, replace(told, decimal=mark, unit=found.unit or column.unit), told)


def _assumed_mark(source: Source, told: Notation, proved: set[str]) -> str:
    """The decimal mark for cells such as 1.234, or "" if that is open."""
    if proved and not source.options.decimal:
        return min(proved) * (len(proved) == 1)
    return _settled_mark(source, told) or source.grid.decimal * (not source.decimal_marks)


def _settled_mark(source: Source, told: Notation) -> str:
    if source.options.decimal:
        return source.options.decimal
    return min(source.decimal_marks) if len(source.decimal_marks) == 1 else told.decimal


def check_extremes(column: Column, source: Source, values: np.ndarray) -> None:
    """Refuse a code such as -999 that nobody declared, and point out cells far from the rest."""
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) < 3:
        return
    tenth = max(len(distinct) // 10, 1)
    for end in (distinct[0], distinct[-1]):
        if _CODE.fullmatch(f"{end:.15g}") and _stands_apart(end, distinct, values):
            raise column.fault(
                column.cells[int(np.argmax(values == end))].as_py(),
                "lies far from the other values, like a code for a missing one; list it under the "
                "option 'gaps', or, if it is real, the column under the option 'keep'",
            )
    lacks_zero = distinct[1] > 0 or (distinct[1] == 0 and (distinct % 1).any())
    if distinct[0] == -1 and len(distinct) > 10 and lacks_zero and (values == -1).sum() > 2:
        source.note(column, f"-1 is its only negative value. {_ADVICE}")
    distance = np.abs(values - distinct[len(distinct) // 2])
    far = distance > _FAR * (distinct[-tenth - 1] - distinct[tenth])
    # A long tail thins out by degrees; a slip stands alone.
    if len(distinct) > 10 and far.any() and distance[far].min() > 10 * np.nanmax(distance[~far]):
        cells, lines = column.cells.filter(far).to_pylist(), column.lines[far].tolist()
        where = f"{abridged(cells, 5)} in {column.row_word} {abridged(lines, 5)}"
        source.note(column, f"far from the other values, which can spoil a fit: {where}. {_ADVICE}")


def _stands_apart(code: float, distinct: np.ndarray, values: np.ndarray) -> bool:
    others = distinct[
        [not _CODE.fullmatch(f"{each:.15g}") or abs(each) < abs(code) / 2 for each in distinct]
    ]
    if len(others) < 2 or (abs(code) < 100 and (values == code).sum() < 2):
        return False
    gap = np.abs(others - code).min()
    return bool(gap > 2 * np.ptp(others) or code < 0 <= others[0])
