"""The largest tables that are read. docs/data.md states these figures."""

from typing import NamedTuple

from fuzzyrules.errors import InputError


class Limit(NamedTuple):
    most: int
    unit: str

    def check(self, count: float, what: str, advice: str = "") -> None:
        if count > self.most:
            raise InputError(f"{what} has more than the limit of {self.most:,} {self.unit}{advice}")


BYTES = Limit(500_000_000, "bytes")
UNPACKED_BYTES = Limit(2_000_000_000, "bytes when unpacked")
CELLS = Limit(60_000_000, "cells")
COLUMNS = Limit(100_000, "columns")
CLASSES = Limit(1_000, "classes")
CATEGORIES = Limit(1_000, "categories")


def check_table(rows: float, columns: int) -> None:
    COLUMNS.check(columns, "the table")
    CELLS.check(rows * columns, "the table")
