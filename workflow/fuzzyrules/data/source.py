"""The first steps of reading any user's file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from fuzzyrules.data.cells import is_missing_number, readings, split_unit
from fuzzyrules.data.formats.detect import read_file
from fuzzyrules.data.grid import Column, Grid
from fuzzyrules.data.header import Expected
from fuzzyrules.data.layout import Layout, lay_out
from fuzzyrules.data.names import find_column
from fuzzyrules.data.options import ColumnKey, ReadOptions
from fuzzyrules.errors import InputError

FilePath = str | PathLike[str]
_SAMPLE_CELLS = 20_000


@dataclass
class Source:
    """A file whose table has been found, but not yet typed, and the habits of its writer."""

    grid: Grid
    layout: Layout
    options: ReadOptions

    def note(self, column: Column, text: str) -> None:
        self.grid.notes.append(f"Column {column.name!r}: {text}.")

    def column(self, key: ColumnKey) -> Column:
        """The column of this name or position."""
        return self.layout.columns[find_column(self.layout.names, key)]

    def names_of(self, keys: Sequence[ColumnKey]) -> set[str]:
        """The names of columns that a user gave by name or position."""
        return {self.column(key).name for key in keys}

    @cached_property
    def as_written(self) -> set[str]:
        """The columns whose cells the user vouches for."""
        return self.names_of(self.options.keep)

    @cached_property
    def _numeric_tops(self) -> list[tuple[Column, list[str]]]:
        """The columns that start with numbers, and those numbers."""
        rows = max(_SAMPLE_CELLS // len(self.layout.columns), 5)
        found = []
        for column in self.layout.columns:
            top = pc.unique(column.cells[:rows]).to_pylist()
            numbers = [split_unit(cell)[0] for cell in top if not is_missing_number(cell)]
            if numbers and all(map(readings, numbers)):
                found.append((column, numbers))
        return found

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The decimal marks that the file's numbers prove."""
        return self.marks_in([cell for _, numbers in self._numeric_tops for cell in numbers])

    def marks_in(self, cells: Sequence[str]) -> set[str]:
        """The decimal marks of the typed cells that can be read in one way only."""
        found = map(readings, filter(self.grid.was_typed, cells))
        return {mark for each in found if len(each) == 1 for mark in each}

    @cached_property
    def writes_na(self) -> bool:
        """Whether NA stands among numbers somewhere, and so is how the file says "missing"."""
        na = pa.scalar("NA", self.grid.cells.type)
        return any(column.cells.index(na).as_py() >= 0 for column, _ in self._numeric_tops)


@contextmanager
def opened(
    path: FilePath, options: ReadOptions, expected: Expected, *, every_row: bool = False
) -> Iterator[Source]:
    """Read a file. Every `InputError` within the block is prefixed with the file's name."""
    try:
        grid = read_file(Path(path).expanduser(), options)
        yield Source(grid, lay_out(grid, options, expected, every_row=every_row), options)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
