"""What the searches see of a table: a degree for each row in each term and each class.

Degrees are held as whole billionths. Their sums are then exact, so ties between conjunctions
are real ties, in any order of addition and on any processor.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

DECIMALS = 9
ONE = 10**DECIMALS

Billionths = NDArray[np.int32]
Mask = NDArray[np.bool_]
Numbers = NDArray[np.float64]
RowNumbers = NDArray[np.int32]
Steps = tuple[int, ...]


def billionths(degrees: ArrayLike) -> Billionths:
    return np.rint(np.asarray(degrees, dtype=float) * ONE).astype(np.int32, order="C")


def reaches(degrees: Billionths, alpha: float | None) -> Mask:
    """The α-cut: `degrees >= alpha`, or `degrees > 0` if `alpha` is None."""
    return degrees >= max(1, round((alpha or 0) * ONE))


@dataclass(frozen=True, eq=False)
class TermTable:
    """The degree of each row in each term. The terms of one variable are neighbours."""

    by_term: Billionths  # (terms, rows)
    starts: NDArray[np.int64]  # variable v owns the terms starts[v] to starts[v + 1] - 1
    alpha: float

    @property
    def n_terms(self) -> int:
        return len(self.by_term)

    @cached_property
    def degrees(self) -> Billionths:
        """The same degrees as (rows, terms)."""
        return self.by_term.T.copy()

    @cached_property
    def covers(self) -> Mask:
        """Whether each term α-covers each row, as (rows, terms)."""
        return reaches(self.degrees, self.alpha)

    def cut_degrees(self, clauses: list[Steps]) -> Billionths:
        """Each row's degree in an AND of ORs of terms, or 0 if that is below α."""
        degrees = np.min([self.by_term[list(clause)].max(axis=0) for clause in clauses], axis=0)
        return np.asarray(degrees * reaches(degrees, self.alpha))


@dataclass(frozen=True, eq=False)
class Concept:
    """One class against the rest."""

    positives: RowNumbers
    negatives: RowNumbers
    weights: Billionths  # of each row: a positive's class degree, or 1 minus a negative's
    n_classes: int

    @classmethod
    def of(cls, degrees: Billionths, alpha_c: float | None, n_classes: int) -> "Concept":
        """The class in which the rows have these `degrees`."""
        positive = reaches(degrees, alpha_c)
        rows = np.arange(len(degrees), dtype=np.int32)
        weights = np.where(positive, degrees, ONE - degrees)
        return cls(rows[positive], rows[~positive], weights, n_classes)
