"""A file's cells as text, which is what every format is read into."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzyrules.data import limits
from fuzzyrules.data.cells import quoted
from fuzzyrules.errors import InputError

TEXT = pa.large_string()
_BLANK = pa.scalar("", TEXT)


class Declared(NamedTuple):
    """What a file states of a column: its kind, its categories' order, and their codes."""

    kind: Literal["number", "category", "text", "date"] | None = None
    order: tuple[str, ...] = ()
    codes: tuple[tuple[str, str], ...] = ()


@dataclass
class Grid:
    """Every row of a file, blank ones too; titles, header and footers are still among them."""

    cells: pa.Array
    """One row after another."""
    widths: np.ndarray
    lines: np.ndarray
    """Where each row starts in the file, from 1."""
    format: str
    row_word: str = "row"
    decimal: str = "."
    """The mark to assume in `1.234` when nothing else in the file settles it."""
    typed: Container[str] | None = None
    """Where numbers are stored as such: the cells that were typed as text instead."""
    names: list[str] | None = None
    """Given by formats that keep names apart from rows."""
    declared: Mapping[int, Declared] = field(default_factory=dict)
    target: str | None = None
    unused: Container[str] = ()
    """Columns that the file itself says are not inputs."""
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        _check_size(self.widths)
        self.cells = pc.utf8_trim_whitespace(self.cells)
        self.starts = np.cumsum(self.widths) - self.widths
        filled = np.flatnonzero(pc.not_equal(self.cells, _BLANK).to_numpy(zero_copy_only=False))
        first, end = np.searchsorted(filled, [self.starts, self.starts + self.widths])
        # For each row: its filled cells, the first one's column, and the column after the last.
        self.counts = end - first
        self.indents, self.extents = np.zeros((2, len(first)), dtype=int)
        some = self.counts > 0
        self.indents[some] = filled[first[some]] - self.starts[some]
        self.extents[some] = filled[end[some] - 1] - self.starts[some] + 1

    def at(self, rows: np.ndarray, columns: np.ndarray | int) -> pa.Array:
        """The cells at these rows and columns, which are blank past the end of a row."""
        beyond = columns >= self.widths[rows]
        if not beyond.any():
            return self.cells.take(self.starts[rows] + columns)
        return self.cells.take(pa.array(self.starts[rows] + columns, mask=beyond)).fill_null(_BLANK)

    def row(self, index: int) -> list[str]:
        return list(self.cells.slice(self.starts[index], self.widths[index]).to_pylist())

    def was_typed(self, cell: str) -> bool:
        """Whether a person chose the cell's spelling, and so its decimal mark."""
        return self.typed is None or cell in self.typed or "," in cell


def stack_rows(rows: Iterable[tuple[int, list[str]]]) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """Turn (line, cells) pairs into a grid's cells, widths and lines."""
    blocks, lines, count, remaining = [], [], 0, iter(rows)
    # Packed block by block, since Python's strings take four times the room.
    while block := list(islice(remaining, 200)):
        lines += [line for line, _ in block]
        blocks.append(pa.array([cells for _, cells in block], pa.large_list(TEXT)))
        limits.CELLS.check(count := count + len(blocks[-1].values), "the table")
    stacked = pa.chunked_array(blocks, pa.large_list(TEXT)).combine_chunks()
    return stacked.flatten(), stacked.value_lengths().to_numpy(), np.array(lines, dtype=int)


def _check_size(widths: np.ndarray) -> None:
    limits.COLUMNS.check(widths.max(initial=0), "the table")
    limits.CELLS.check(widths.max(initial=0) * np.count_nonzero(widths > 1), "the table")


@dataclass(frozen=True)
class Column:
    """One column of the table proper. `unit` is what a row under the header says."""

    name: str
    cells: pa.Array
    lines: np.ndarray
    row_word: str
    is_named: bool
    declared: Declared
    unit: str

    @cached_property
    def factorized(self) -> tuple[np.ndarray, list[str]]:
        """Each cell's index into the distinct cells, and those in order of appearance."""
        encoded = self.cells.dictionary_encode()
        return encoded.indices.to_numpy(), encoded.dictionary.to_pylist()

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often each distinct cell occurs."""
        codes, distinct = self.factorized
        return dict(zip(distinct, np.bincount(codes).tolist(), strict=True))

    def only(self, rows: np.ndarray) -> "Column":
        """The rows that a mask picks."""
        if rows.all():
            return self
        return replace(self, cells=self.cells.filter(rows), lines=self.lines[rows])

    def fault(self, cell: str, complaint: str) -> InputError:
        """An error that points at the first `cell` in this column."""
        line = self.lines[self.cells.index(cell).as_py()]
        return InputError(
            f"{self.row_word} {line}, column {self.name!r}: {quoted(cell)} {complaint}"
        )
