"""The training rows as the search reads them: binned, weighted, and each one twice."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from fuzzyrules.compiled import kernel
from fuzzyrules.learners.compact.arithmetic import LANES, Singles
from fuzzyrules.learners.compact.columns import Bins, Clause, Column
from fuzzyrules.model.terms import Floats

CACHE_BYTES = 200_000_000


@dataclass(frozen=True)
class BinnedRows:
    """`bins` by row and column, and `targets`, the weight that each row gives each class."""

    bins: Bins
    targets: Floats

    def __len__(self) -> int:
        return len(self.bins)


class SearchTable:
    """Rows prepared for the kernels.

    A line of the table has two halves: the rows with their memberships as they are, and the same
    rows as read, with memberships rounded to 0 or 1. One set of weights must suit both.
    """

    def __init__(self, columns: Sequence[Column], rows: BinnedRows, as_read_share: float) -> None:
        padding = ((0, -len(rows) % LANES), (0, 0))
        self.columns = columns
        self.bins = np.ascontiguousarray(np.pad(rows.bins, padding))
        targets, share = np.pad(rows.targets, padding).T, as_read_share
        self.targets = np.ascontiguousarray(
            np.hstack([(1 - share) * targets, share * targets]), dtype=np.float32
        )
        self.weights = self.targets.sum(axis=0)
        self.n_classes, self.length = self.targets.shape
        self.degrees = lru_cache(CACHE_BYTES // (4 * self.length))(
            partial(_degrees, columns, np.ascontiguousarray(self.bins.T))
        )

    def firing(self, clauses: Sequence[Clause], out: Singles | None = None) -> Singles:
        """The product of the clauses' degrees, on each row in both readings."""
        out = np.empty(self.length, np.float32) if out is None else out
        if len(clauses) < 2:
            out[:] = self.degrees(clauses[0]) if clauses else 1
            return out
        np.multiply(self.degrees(clauses[0]), self.degrees(clauses[1]), out=out)
        for clause in clauses[2:]:
            out *= self.degrees(clause)
        return out


def _degrees(columns: Sequence[Column], bins_by_column: Bins, clause: Clause) -> Singles:
    out = np.empty(2 * bins_by_column.shape[1], np.float32)
    _look_up(columns[clause.column].degrees(clause), bins_by_column[clause.column], out)
    return out


@kernel(allocates=False)
def _look_up(by_bin: Singles, bins: Bins, out: Singles) -> None:
    as_read = out[len(bins) :]
    for i in range(len(bins)):
        out[i] = by_bin[bins[i]]
    for i in range(len(bins)):
        as_read[i] = out[i] >= np.float32(0.5)
