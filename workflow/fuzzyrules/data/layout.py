"""Finding the table among a file's rows. Each step of `lay_out` takes some rows away."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from fuzzyrules.data.cells import abridged, is_missing_number, is_number, key_of, quoted
from fuzzyrules.data.grid import Column, Declared, Grid
from fuzzyrules.data.header import NOTHING, Expected, Header, find_header, is_comment
from fuzzyrules.data.names import column_names
from fuzzyrules.data.options import ReadOptions
from fuzzyrules.errors import InputError

SKIPPED = "listed under 'skip_rows'"
_TOTAL = r"(?:grand |sub[ -]?|zwischen)?(?:totals?|sum|summe|gesamt|mean|mittelwert|avg|overall)"
_STATISTIC = (
    r"average|median|min(?:imum)?|max(?:imum)?|count|sd|std\.?(?: ?dev)?|standard deviation"
)
_SUMMARY = rf"(?i)\b(?:{_TOTAL}|{_STATISTIC})\b"
_FOOTNOTE = re.compile(r"^\*|: |[:.)]$")
_LONGEST_FOOTER = 30


@dataclass
class Layout:
    """The table's columns, and the file's other lines by the reason that they were left out."""

    columns: list[Column]
    has_header: bool
    left_out_rows: dict[str, list[int]]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def lay_out(
    grid: Grid, options: ReadOptions, expected: Expected = NOTHING, every_row: bool = False
) -> Layout:
    """Find the table. For `every_row`, a row that might be data stays, though it be blank."""
    sieve = _Sieve(grid, options, every_row)
    sieve.leave_out(np.isin(sieve.every + 1, options.skip_rows), SKIPPED)
    if grid.names is not None and (sieve.kept.any() or (every_row and len(sieve.every))):
        rows = sieve.every[sieve.kept | (grid.counts == 0)]
        return Layout(_columns(grid, grid.names, [], rows), True, sieve.left_out)
    if not sieve.kept.any():
        raise InputError("the file holds no rows")
    header = find_header(grid, sieve.without_comment_blocks(), options, expected)
    sieve.leave_out_header(header)
    sieve.leave_out_notes(header)
    sieve.leave_out_summaries(header, expected)
    names = sieve.checked_names(header)
    is_blank = (grid.counts == 0) & (grid.widths >= max(len(names), 2))
    rows = sieve.every[sieve.kept | (is_blank & every_row & (sieve.every >= header.start))]
    if not len(rows):
        raise InputError("the table has a header but no rows")
    columns = _columns(grid, names, header.units, rows)
    if header.row is not None:
        columns = [each for each in columns if each.is_named or any(each.factorized[1])]
    return Layout(columns, header.row is not None, sieve.left_out)


def _columns(grid: Grid, header: list[str], units: list[str], rows: np.ndarray) -> list[Column]:
    lines, units = grid.lines[rows], units + [""] * len(header)
    return [
        Column(
            name,
            grid.at(rows, i),
            lines,
            grid.row_word,
            is_named=bool(header[i]),
            declared=grid.declared.get(i, Declared()),
            unit=units[i],
        )
        for i, name in enumerate(column_names(header))
    ]


class _Sieve:
    """A grid's rows, narrowed step by step to those that hold data."""

    def __init__(self, grid: Grid, options: ReadOptions, every_row: bool) -> None:
        self.grid, self.options, self.every_row = grid, options, every_row
        self.every = np.arange(len(grid.widths))
        self.kept = grid.counts > 0
        self.left_out: dict[str, list[int]] = {}
        self.leads = grid.at(self.every, grid.indents)
        self.is_comment = pc.starts_with(self.leads, "#").to_numpy(zero_copy_only=False)
        self.is_comment[self.is_comment] = [
            is_comment(cell) for cell in self.leads.filter(self.is_comment).to_pylist()
        ]

    def leave_out(self, rows: np.ndarray | list[int], reason: str) -> None:
        chosen = self.every[rows]
        chosen = chosen[self.kept[chosen] & ~np.isin(chosen + 1, self.options.keep_rows)]
        if len(chosen):
            self.left_out.setdefault(reason, []).extend(self.grid.lines[chosen].tolist())
            self.kept[chosen] = False

    def without_comment_blocks(self) -> np.ndarray:
        """The rows, with only the last of the comments at the top, which may be the header."""
        rows = self.every[self.kept]
        return (
            rows if self.options.header_row else rows[max(self.is_comment[rows].argmin() - 1, 0) :]
        )

    def _usual_width(self) -> int:
        widths = self.grid.widths[self.kept & (self.grid.counts > 1) & ~self.is_comment]
        return int(np.bincount(widths).argmax()) if len(widths) else 1

    def leave_out_header(self, header: Header) -> None:
        """Titles, the header with its further rows, and the header again further down."""
        self.leave_out(self.every < header.top, "title")
        if header.row is None:
            return
        self.kept[header.row] = False
        self.leave_out(self.every < header.start, "second header row")
        names = [key_of(cell) for cell in self.grid.row(header.row) if cell]
        if all(map(is_number, names)):
            return
        lower = pc.utf8_lower(self.leads)
        alike = self.kept & pc.equal(lower, lower[header.row]).to_numpy(zero_copy_only=False)
        repeats = [
            row
            for row in self.every[alike]
            if names == [key_of(cell) for cell in self.grid.row(row) if cell]
        ]
        self.leave_out(repeats, "header repeated")
        if len(names) > 2:
            self.leave_out([row - 1 for row in repeats if self.grid.counts[row - 1] == 1], "note")

    def leave_out_notes(self, header: Header) -> None:
        """Comments, footnotes, and lone words that head a section."""
        grid, width = self.grid, self._usual_width()
        self.leave_out(self.is_comment & ((grid.widths != width) | (grid.counts == 1)), "note")
        is_short = (grid.widths < width) | (grid.counts <= width / 2)
        short = self.every[self.kept & is_short]
        leads = dict(zip(short, self.leads.take(short).to_pylist(), strict=True))
        elsewhere = set(
            pc.unique(self.leads.filter(self.kept & ~is_short)).to_pylist() if leads else ()
        )
        copies = Counter(leads.values())
        prose = {
            row
            for row, cell in leads.items()
            if copies[cell] == 1
            and cell not in elsewhere
            and not (is_number(cell) or is_missing_number(cell))
        }
        for row in self.every[self.kept][:0:-1][:_LONGEST_FOOTER]:
            if row in prose and (grid.widths[row] == 1 or _FOOTNOTE.search(leads[row])):
                self.leave_out([row], "note")
            elif grid.counts[row] > 1:
                break
        # Among rows to predict, a lone word in a column of names is a case with no values.
        if width > 2 and not (self.every_row and 0 in header.text_columns):
            is_lone = (grid.extents == 1) & (grid.widths >= width)
            self.leave_out(sorted(row for row in prose if is_lone[row]), "note")

    def leave_out_summaries(self, header: Header, expected: Expected) -> None:
        """Totals and means. One that may as well be a class, such as "Average", is not guessed."""
        kept = {key_of(str(key)) for key in (*self.options.keep, *self.options.categorical)}
        for column in sorted({0, *header.text_columns}):
            rows = self.every[self.kept]
            found = self._summaries(rows, column, expected)
            name = key_of(header.names[column]) if column < len(header.names) else ""
            if not found or not kept.isdisjoint([name, str(column + 1)]):
                continue
            places = sorted(place for each in found.values() for place in each)
            is_last = places[-1] == len(rows) - 1
            is_footer = is_last and len(places) == len(found) == len(rows) - places[0]
            is_bare = all(map(self._holds_only_numbers, rows[places]))
            is_gappy = self.grid.counts[rows[places]].max() < np.median(self.grid.counts[rows])
            is_total = any(re.search(_TOTAL, word) for word in found)
            if column not in header.text_columns or (
                is_bare and (is_footer or is_gappy) and not found.keys() < {"max", "min"}
            ):
                self.leave_out(rows[places], "total or other summary")
            elif (
                not self.every_row
                and len(places) <= len(rows) / 5
                and (
                    (is_last and (is_total or len(places) > 1))
                    or (is_total and is_bare and len(places) < 10)
                )
            ):
                raise InputError(
                    f"{abridged(found, 3)} in column {column + 1} may mark totals or be data; list "
                    f"rows {abridged((rows[places] + 1).tolist())} under the option 'skip_rows', "
                    "or the column under the option 'keep'"
                )

    def _summaries(self, rows: np.ndarray, column: int, expected: Expected) -> dict[str, list[int]]:
        """Where cells such as "Mean" or "setosa Total" stand, unless some stand side by side."""
        cells = self.grid.at(rows, column)
        places = np.flatnonzero(pc.match_substring_regex(cells, _SUMMARY).to_numpy(False))
        if not len(places):
            return {}
        values = {"", *map(key_of, pc.unique(cells).to_pylist())}
        found = defaultdict(list)
        for place, cell in zip(places, cells.take(places).to_pylist(), strict=True):
            rest = re.sub(rf"{_SUMMARY}|\b(of|for)\b", "", cell).strip(" :.-()")
            if key_of(rest) in values and cell not in expected.cells:
                found[cell.casefold()].append(place)
        return {} if any(1 in np.diff(each) for each in found.values()) else found

    def _holds_only_numbers(self, row: int) -> bool:
        return sum(not (is_number(c) or is_missing_number(c)) for c in self.grid.row(row)) == 1

    def checked_names(self, header: Header) -> list[str]:
        """The header's cells, one a column, once every row is known to be as wide as the table."""
        grid, rows, names = self.grid, self.every[self.kept], header.names
        if not len(rows):
            return names
        usual = int(np.bincount(grid.widths[rows]).argmax())
        used = grid.extents[rows][grid.widths[rows] == usual].max()
        if names[:1] == ["#"] and len(names) == usual + 1:  # NumPy writes "# a b c"
            names = names[1:]
        elif names and len(names) + 1 == used and self._has_row_names(rows):
            names = ["", *names]
        named = max((i + 1 for i, name in enumerate(names) if name), default=0)
        if header.row is not None and not (used <= len(names) and named <= usual):
            if (grid.widths[rows] == len(names)).sum() < max(1, len(rows) / 2):
                raise self._malformed(header.row, usual, is_header=True)
            usual = used = len(names)
        # Rows may differ in trailing separators, but in nothing else.
        used, widths, extents = max(used, named), grid.widths[rows], grid.extents[rows]
        fits = (
            (widths == usual)
            | (extents == used)
            | ((widths >= len(names or [""] * usual)) & (extents <= used))
        )
        if not fits.all():
            raise self._malformed(rows[fits.argmin()], usual, is_header=False)
        return [*names, *[""] * usual][:usual]

    def _has_row_names(self, rows: np.ndarray) -> bool:
        """R writes each row's name first, and nothing for it in the header."""
        first = self.grid.at(rows, 0).to_pylist()
        if set(first) == {str(number + 1) for number in range(len(rows))}:
            return True
        # The extra cell may also come from a decimal comma without quotes.
        has_points = any("." in cell for row in rows[:50] for cell in self.grid.row(row))
        numbers = list(filter(is_number, first))
        return (
            len(set(first)) == len(rows)
            and (has_points or not self.grid.format.startswith("comma"))
            and (not numbers or (len(rows) >= 5 and all(map(str.isdecimal, numbers))))
        )

    def _malformed(self, row: int, usual: int, *, is_header: bool) -> InputError:
        grid, width = self.grid, int(self.grid.widths[row])
        hint = f"; correct it, or list row {row + 1} under the option 'skip_rows'"
        if grid.format.startswith("comma") and (width < usual) == is_header:
            hint += "; a cell with a comma in it, a decimal comma too, needs quotation marks"
        return InputError(
            f"{grid.row_word} {grid.lines[row]}{', the header,' if is_header else ''} has {width} "
            f"cell{'s' * (width != 1)} where the table has {usual} ({grid.format}): "
            f"{quoted(' | '.join(grid.row(row)))}{hint}"
        )
