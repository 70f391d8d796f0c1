"""Text whose cells are separated by a character, or aligned with spaces or tabs."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzyrules.data import limits
from fuzzyrules.data.cells import is_number
from fuzzyrules.data.grid import TEXT, Grid, stack_rows
from fuzzyrules.data.options import ReadOptions
from fuzzyrules.errors import InputError

_SAMPLE_LINES = 300
_SAMPLE_CHARACTERS = 200_000
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*', re.I)
_SINGLE_QUOTED = re.compile(r"(?:^|[,;\t]) ?'[^'\n]*'(?=[,;\t]|$)", re.M)
_STILL_JOINED = re.compile(r"[,;\t|]|\d +[-+.]?\d")
_DECORATION = re.compile(r"```\w*|(?=.*---)[-=+|: ]+")
NumberedRows = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Separated:
    """One character between cells, so that two in a row enclose a blank cell."""

    name: str
    separator: str
    quote: str = '"'

    def rows(self, lines: Iterable[str], *, strict: bool) -> NumberedRows:
        reader = csv.reader(
            (line + "\n" for line in lines),
            delimiter=self.separator,
            quotechar=self.quote,
            skipinitialspace=self.separator != " ",
            strict=strict,
        )
        start = 1
        try:
            for row in reader:
                yield start, row
                start = reader.line_num + 1
        except csv.Error as error:
            if strict:
                raise InputError(
                    f"line {start} has a misplaced quotation mark or an overlong cell ({error})"
                ) from None


@dataclass(frozen=True)
class Aligned:
    """Any amount of padding between cells."""

    name: str
    cell_pattern: str

    def rows(self, lines: Iterable[str], *, strict: bool) -> NumberedRows:
        cell = re.compile(rf"""(?:"([^"]*)"|'([^']*)')(?!\S)|({self.cell_pattern})""")
        for number, line in enumerate(lines, start=1):
            yield number, list(map("".join, cell.findall(line)))


_TABS = Separated("tab-separated text", "\t")
_SEMICOLONS = Separated("semicolon-separated text", ";")
_COMMAS = Separated("comma-separated text", ",")
_SPACES = Aligned("text aligned with spaces", r"[^ \t\n]+")
_PUNCTUATED = (_TABS, _SEMICOLONS, Separated("bar-separated text", "|"), _COMMAS)
# Where two fit equally well the earlier wins: commas and spaces also occur inside cells.
_DIALECTS = (
    *_PUNCTUATED,
    Aligned("text aligned with tabs", r"[^ \t\n][^\t\n]*"),
    Aligned("text aligned with spaces", r"[^ \t\n]+(?: [^ \t\n]+)*"),
    _SPACES,
    Separated("space-separated text", " "),
)


def read(text: str, options: ReadOptions) -> Grid:
    """Split text into cells."""
    separator = options.separator
    lines = ["" if _is_decoration(line) else line for line in text.removesuffix("\n").split("\n")]
    if stated := _SEPARATOR_LINE.fullmatch(lines[0]):
        separator, lines[0] = separator or stated[1], ""
    dialect = _named(separator) if separator else _best_fit(lines, options)
    split = None
    if isinstance(dialect, Separated):
        limits.CELLS.check(text.count(dialect.separator), "the table")
        if _uses_single_quotes(text[:_SAMPLE_CHARACTERS]):
            dialect = Separated(dialect.name, dialect.separator, quote="'")
        split = _split_at_once(lines, dialect, has_quotes=dialect.quote in text)
    return Grid(
        *(split or stack_rows(dialect.rows(lines, strict=True))),
        format=dialect.name,
        row_word="line",
        # Semicolons come from countries where 1.234 may well be a whole number.
        decimal="" if dialect.name == _SEMICOLONS.name else ".",
    )


def _split_at_once(
    lines: list[str], dialect: Separated, *, has_quotes: bool
) -> tuple[pa.Array, np.ndarray, np.ndarray] | None:
    """What `stack_rows` gives, but fast; None if quotes do more than enclose a plain cell."""
    rows = pc.split_pattern(pa.array(lines, TEXT), dialect.separator)
    cells, quote = rows.flatten(), dialect.quote
    if has_quotes:
        with_quote = cells.filter(pc.match_substring(cells, quote))
        if not pc.all(pc.match_substring_regex(with_quote, f"^{quote}[^{quote}]*{quote}$")).as_py():
            return None
        cells = pc.ascii_trim(cells, quote)
    return cells, rows.value_lengths().to_numpy(), np.arange(1, len(lines) + 1)


def _is_decoration(line: str) -> bool:
    """The rules and fences of a printed table."""
    return line[:1] in "`-=+|: " and bool(_DECORATION.fullmatch(line.strip()))


def _uses_single_quotes(sample: str) -> bool:
    """Weka writes CSV so."""
    return '"' not in sample and 0 < sample.count("'") // 2 == len(_SINGLE_QUOTED.findall(sample))


def _named(separator: str) -> Separated | Aligned:
    known: dict[str, Separated | Aligned] = {
        **{"tab": _TABS, "\t": _TABS, "space": _SPACES, " ": _SPACES},
        **{";": _SEMICOLONS, ",": _COMMAS},
    }
    return known.get(separator, Separated(f"text separated by {separator}", separator))


def _best_fit(lines: list[str], options: ReadOptions) -> Separated | Aligned:
    sample, size = [], 0
    numbered = islice(enumerate(lines, start=1), (options.header_row or 1) - 1, None)
    wanted = (line for number, line in numbered if number not in options.skip_rows)
    content = (line for line in wanted if line.strip() and line[0] != "#")
    for line in islice(content, _SAMPLE_LINES):
        sample.append(line[:_SAMPLE_CHARACTERS])
        size += len(line)
        if size > _SAMPLE_CHARACTERS and len(sample) > 10:
            break
    fits = {dialect: _fit(dialect, sample) for dialect in _DIALECTS}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] > 0 else _COMMAS


def _fit(dialect: Separated | Aligned, sample: list[str]) -> float:
    """High if the rows come out equally wide and the cells need no more splitting."""
    rows = [row for _, row in dialect.rows(sample, strict=False)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    if dialect not in _PUNCTUATED and count <= len(rows) / 2:
        return 0  # a few cells with spaces in them, in a table of one column
    cells = [cell.strip() for row in rows if len(row) == width for cell in row[:20]]
    joined = sum(bool(_STILL_JOINED.search(cell)) and not is_number(cell) for cell in cells)
    return count / len(rows) + 0.9 * (1 - joined / len(cells))
