"""The largest tables that are read. docs/data.md states these figures."""

from dataclasses import dataclass

from fuzzyrules.errors import InputError


@dataclass(frozen=True)
class Limit:
    """The most that a table may hold of something."""

    most: int
    unit: str

    def check(self, count: int, subject: str, advice: str = "") -> None:
        """Refuse `subject` if its `count` is past the limit."""
        if count > self.most:
            raise InputError(
                f"{subject} has more than the limit of {self.most:,} {self.unit}{advice}"
            )


BYTES = Limit(500_000_000, "bytes")
UNPACKED_BYTES = Limit(2_000_000_000, "bytes when unpacked")
CELLS = Limit(60_000_000, "cells")
COLUMNS = Limit(100_000, "columns")
CLASSES = Limit(1_000, "classes")
CATEGORIES = Limit(1_000, "categories")
