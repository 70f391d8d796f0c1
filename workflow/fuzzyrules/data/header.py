"""Telling the header from the titles above it and the data below it.

The rows further down show what each column holds. Each top row is then weighed against that.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from fuzzyrules.data.cells import (
    is_date,
    is_missing,
    is_missing_number,
    is_number,
    key_of,
    quoted,
    readings,
    split_unit,
)
from fuzzyrules.data.grid import Grid
from fuzzyrules.data.names import LABEL_NAMES
from fuzzyrules.data.options import ReadOptions
from fuzzyrules.errors import InputError

_TOP_ROWS = 200
_EDGE_COLUMNS = 50


class Expected(NamedTuple):
    """Column names, and cells of data, that the reader has been told to expect."""

    names: Collection[str] = ()
    cells: Collection[str] = ()


NOTHING = Expected()


@dataclass(frozen=True)
class Header:
    """The grid's `row` of names, if there is one. Titles end at `top`; data begins at `start`."""

    row: int | None
    top: int
    start: int
    names: list[str]
    units: list[str]
    text_columns: list[int]


class Evidence(NamedTuple):
    """A row's filled cells, and how many of them fit their columns or do not."""

    filled: int
    numbers: int
    """Numbers or dates, in columns of such."""
    known: int
    """Words that other rows have too."""
    words: int
    """New words in columns of numbers."""
    novel: int
    """New words in columns of a few categories."""


def find_header(grid: Grid, rows: np.ndarray, options: ReadOptions, expected: Expected) -> Header:
    """Find the header among `rows`, which are neither blank nor skipped."""
    if options.header_row:
        rows = rows[rows >= options.header_row - 1]
        if not len(rows) or rows[0] != options.header_row - 1:
            raise InputError(f"the option 'header_row' is {options.header_row}, an empty row")
    top = _Top(grid, rows[:_TOP_ROWS], expected)
    first = next(filter(top.is_data, range(len(top.rows))), len(top.rows) - 1)
    if options.header_row or options.header is False:
        index = 0 if options.header_row else None
    else:
        index = top.best_names_above(first)
        if index is None:
            index = first if options.header else top.names_that_look_like_data(first)
    if index is None:
        start = rows[next((i for i in range(first) if top.is_detail(i) is False), first)]
        return Header(None, start, start, [], [], top.text_columns)
    end = index + 1
    while end < min(len(top.rows) - 1, index + 4) and top.continues_header(end):
        end += 1
    names = top.names(index)
    above = rows[index - (names != grid.row(rows[index]))]
    under = [cell.strip("()[]") for cell in grid.row(rows[index + 1])] if end == index + 2 else []
    units = [split_unit(f"1 {cell}")[1] for cell in under]
    return Header(rows[index], above, rows[end - 1] + 1, names, units, top.text_columns)


def is_comment(cell: str) -> bool:
    """`#12` is an id, and `#N/A` a missing value."""
    return cell.startswith("#") and not cell[1:].isalnum() and not is_missing(cell)


class _Top:
    """The first rows of a grid, and what its columns hold."""

    def __init__(self, grid: Grid, rows: np.ndarray, expected: Expected) -> None:
        self.grid, self.places = grid, rows
        body = rows[len(rows) // 2 :]
        self.width = Counter(grid.widths[body].tolist()).most_common(1)[0][0]
        self.fill = np.median(grid.counts[body])
        # Labels and names stand at the edges of a wide table.
        widest = grid.extents[rows].max()
        columns = [i for i in range(widest) if min(i, widest - i) <= _EDGE_COLUMNS]
        self.rows = list(zip(*(grid.at(rows, i).to_pylist() for i in columns), strict=True))
        below = list(zip(*self.rows[len(rows) // 2 :][:40], strict=True))
        self.units = [split_unit(max(cells, key=len))[1] for cells in below]
        self.numeric = [self._holds_numbers(i, cells) for i, cells in enumerate(below)]
        self.text_columns = [place for i, place in enumerate(columns) if not self.numeric[i]]
        folded = [tuple(map(str.casefold, row)) for row in self.rows]
        self.counts = [Counter(cells) for cells in zip(*folded, strict=True)]
        # A header that is printed again on each page does not make its own words known.
        self.distinct_counts = [Counter(cells) for cells in zip(*set(folded), strict=True)]
        self.expected_names = set(map(key_of, expected.names))
        self.expected_cells = set(map(key_of, expected.cells))
        self.evidence = cache(self._weigh)

    def _holds_numbers(self, column: int, cells: tuple[str, ...]) -> bool:
        present = [cell for cell in cells if not is_missing_number(cell)]
        return 2 * sum(self._is_quantity(cell, column) for cell in present) > len(present)

    def _is_quantity(self, cell: str, column: int) -> bool:
        """A date, or a number that is bare or in its column's unit. `400nm` may be a name."""
        if is_number(cell) or is_date(cell):
            return True
        number, unit = split_unit(cell)
        return bool(unit and self.units[column]) and is_number(number)

    def _weigh(self, index: int) -> Evidence:
        found: Counter[str] = Counter()
        for i, cell in enumerate(self.rows[index]):
            counts, folded = self.counts[i], cell.casefold()
            if is_missing_number(cell) if self.numeric[i] else is_missing(cell):
                continue
            if self.numeric[i] and self._is_quantity(cell, i):
                found["numbers"] += 1
            elif self.distinct_counts[i][folded] > 1 or key_of(cell) in self.expected_cells:
                found["known"] += 1
            elif self.numeric[i]:
                found["words"] += 1
            elif counts[folded] == 1 and len(counts) - 3 <= (len(self.rows) - 5) / 3:
                found["novel"] += len(self.rows) > 5
        filled = sum(map(bool, self.rows[index]))
        return Evidence(filled, *(found[kind] for kind in Evidence._fields[1:]))

    def is_data(self, index: int) -> bool:
        return not self._is_names(index) and not self.is_detail(index)

    def _is_names(self, index: int) -> bool:
        _, numbers, known, words, novel = self.evidence(index)
        if numbers:
            return words >= numbers and not known
        return words > known or words + novel > 3 * known

    def is_detail(self, index: int) -> bool:
        """Whether a row is like `Trial 3`, `Exported:,2024` or `# a comment`."""
        lead, count = next(filter(None, self.rows[index]), ""), self.grid.counts[self.places[index]]
        if is_comment(lead):
            return True
        is_short = count <= max(2, self.fill / 2) and count < self.fill
        is_word = not (is_number(lead) or is_missing_number(lead) or self.evidence(index).known)
        return bool(is_word and (is_short or lead.endswith(":")))

    def names(self, index: int) -> list[str]:
        """A row's names. A survey spreads them over two rows, and the lower one has blanks."""
        own = self.grid.row(self.places[index])
        above = self.grid.row(self.places[index - 1]) if index else []
        if len(above) != len(own) or sum(map(bool, above)) < 3 or own[0] or not above[0]:
            return own
        # A name with blanks on its right spans several columns, which have names of their own.
        spans = [not cell for cell in [*above[1:], "end"]]
        return [
            upper if upper and not (span and lower) else lower
            for upper, lower, span in zip(above, own, spans, strict=True)
        ]

    def _hits(self, index: int) -> int:
        return len(self.expected_names.intersection(map(key_of, self.names(index))))

    def best_names_above(self, first: int) -> int | None:
        """Group names above a header, and units below it, have fewer distinct cells than it."""

        def merit(index: int) -> tuple[int, ...]:
            row, evidence = self.places[index], self.evidence(index)
            fits = abs(self.grid.widths[row] - self.width) <= 1
            new = len(set(self.names(index)) - {""}) - evidence.numbers - evidence.known
            return fits, self._hits(index), new, row - index  # last: the blank rows above it

        return max(filter(self._could_be_header, range(first)), key=merit, default=None)

    def _could_be_header(self, index: int) -> bool:
        if not self.is_detail(index):
            return True
        row, (lead, *_) = self.places[index], self.rows[index]
        count, spare = self.grid.counts[row], self.grid.widths[row] - self.width
        if is_comment(lead) or lead.endswith(":"):
            return bool(count >= self.fill and spare in (0, 1) and self._is_names(index))
        is_set_off = self.places[index + 1] > row + 1
        is_named = count > 1 or (self.width == 2 and not lead)  # pandas heads one column so
        return bool(is_named and spare in (0, -1) and not is_set_off and self._is_names(index))

    def names_that_look_like_data(self, first: int) -> int | None:
        """A header of numbers, of text above text, or under a row that numbers the columns."""
        row, (_, numbers, known, words, novel) = self.rows[first], self.evidence(first)
        telling = LABEL_NAMES | self.expected_names
        new = [cell for i, cell in enumerate(row) if self.distinct_counts[i][cell.casefold()] == 1]
        if any(key_of(cell) in telling and not is_number(cell) for cell in new):
            return first
        if 1 < len(self.expected_names) == self._hits(first):
            return first
        for later in range(first + 1, min(first + 5, len(self.rows) // 2)):
            if self._is_names(later) and self.evidence(later).words > max(1, self.fill / 2):
                if self._hits(later):
                    return later
                raise self._doubt(later, "has words where the rows around it have numbers")
        if not any(self.numeric):
            is_alone = len(self.rows) == 1 and bool(self.expected_names)
            return None if known or is_alone else first
        values = [found.popitem()[1] for cell in row if (found := readings(cell))]
        steps = set(np.diff(values[:_EDGE_COLUMNS]).round(9))
        is_series = len(values) > 2 and not known and (min(steps) > 0 or max(steps) < 0)
        is_even = len(steps) == 1 and (len(values) > 5 or (steps == {1} and values[0] in (0, 1)))
        if is_series and is_even and len(new) > 1 and len(self.rows) > 4:
            return first  # years, wavelengths, or pandas's 0, 1, 2
        if (words and numbers and not known) or (is_series and novel):
            word = next(cell for cell in new if cell and not is_number(cell))
            raise self._doubt(first, f"has {quoted(word)} among numbers")
        return None

    def _doubt(self, index: int, sign: str) -> InputError:
        row = self.places[index]
        return InputError(
            f"{self.grid.row_word} {self.grid.lines[row]} {sign}, so it may be a header or a "
            f"slip; correct it, or set the option 'header' or the option 'header_row' ({row + 1})"
        )

    def continues_header(self, index: int) -> bool:
        """Units, types or questions. A word or two beside other cells may be slips in the data."""
        filled, numbers, known, words, novel = self.evidence(index)
        bracketed = all(cell[:1] in "([" for cell in self.rows[index])
        return not (numbers or known) and (words + novel >= min(filled, 3) or bracketed)
