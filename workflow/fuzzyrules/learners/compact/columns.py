"""Features as the search reads them: each row's value is replaced by the number of its bin."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fuzzyrules.learners.compact.arithmetic import Indices
from fuzzyrules.learners.compact.knots import place_knots, quantile_positions
from fuzzyrules.learners.compact.knowledge import Knowledge
from fuzzyrules.model import Feature
from fuzzyrules.model.terms import Floats

Bins = NDArray[np.uint16]

MOST_CATEGORIES = 4096
# A category with no more weight than this, in rows, is never named.
RARE = 1.5
MOST_STEPS = 64
BINS_PER_KNOT = 2
# No column with knots has more bins than this.
MOST_BINS = (BINS_PER_KNOT + 2) * MOST_STEPS


class Kind(Enum):
    """What conditions a column offers."""

    NUMBER = auto()  # ramps between two knots
    CUT = auto()  # ramps between the user's cut-points, and steps at them
    RANK = auto()  # steps, on ordered categories or on any two values
    CATEGORY = auto()  # sets
    MISSING = auto()  # "is missing"


class Clause(NamedTuple):
    """A ramp between the knots numbered `low` and `high`, a step if they are equal, or a set.

    A condition is one clause, or a rising and a falling one that make a range.
    """

    column: int
    rising: bool = True
    low: int = 0
    high: int = 0
    members: tuple[int, ...] = ()


@dataclass(frozen=True)
class Column:
    """One feature, or the fact that it is missing.

    Attributes
    ----------
    values
        What each bin stands for: the mean of its rows, or a category's position. The first bin of
        a `CATEGORY` column holds all categories that are too rare to name.
    ranks
        For each knot, the share of the rows that lie below it.
    direction
        +1 or −1 if a higher value may only help, or only harm, the positive class.
    """

    feature: int
    kind: Kind
    values: Floats
    knots: Floats = field(default_factory=lambda: np.zeros(0))
    ranks: Floats = field(default_factory=lambda: np.zeros(0))
    direction: int = 0

    def degrees(self, clause: Clause) -> Floats:
        """The degree to which each bin meets the clause."""
        if clause.members:
            degrees = np.zeros(len(self.values))
            degrees[list(clause.members)] = 1
            return degrees
        low, high = self.knots[clause.low], self.knots[clause.high]
        if low == high:
            return (self.values >= low if clause.rising else self.values <= low).astype(np.float64)
        inside = np.minimum(np.maximum(self.values, low), high)
        return (inside - low if clause.rising else high - inside) / (high - low)


class Binner(NamedTuple):
    """Bins the features of some rows. `pulls` say how strongly each row draws the knots to it."""

    weights: Floats
    pulls: Floats
    n_knots: int
    knowledge: Knowledge

    def columns(self, j: int, feature: Feature, x: Floats) -> list[tuple[Column, Bins]]:
        """The columns of feature `j`, each with the rows' bins. A missing value is as typical."""
        missing = np.isnan(x)
        values, positions = np.unique(np.where(missing, feature.typical, x), return_inverse=True)
        found = []
        if len(values) > 1:
            if len(feature.categories) > 2 and not feature.ordered:
                column, bins = _category_column(j, values, np.bincount(positions, self.weights))
            else:
                mass = np.bincount(positions, np.where(missing, 1e-9, 1) * self.pulls)
                column, bins = _ordered_column(j, feature, values, mass, self)
            if len(column.values) > 1:
                found.append((column, bins.astype(np.uint16)[positions]))
        if self.knowledge.missing_conditions and missing.any() and not missing.all():
            flags = np.array([0.0, 1.0])
            found.append((Column(j, Kind.MISSING, flags, flags, flags), missing.astype(np.uint16)))
        return found


def _category_column(j: int, values: Floats, mass: Floats) -> tuple[Column, Indices]:
    commonest = np.argsort(-mass, kind="stable")[:MOST_CATEGORIES]
    named = np.sort(commonest[mass[commonest] > RARE])
    bins = np.zeros(len(values), dtype=np.intp)
    bins[named] = 1 + np.arange(len(named))
    return Column(j, Kind.CATEGORY, np.append(np.nan, values[named])), bins


def _ordered_column(
    j: int, feature: Feature, values: Floats, mass: Floats, binner: Binner
) -> tuple[Column, Indices]:
    knowledge, n_knots = binner.knowledge, binner.n_knots
    if j in knowledge.cut_points:
        kind, knots = Kind.CUT, knowledge.cut_points[j]
    elif feature.two_valued:
        kind, knots = Kind.RANK, np.array([feature.low, feature.high])
    elif feature.is_categorical:
        kind, knots = Kind.RANK, values[quantile_positions(mass, MOST_STEPS)]
    else:
        kind, knots = Kind.NUMBER, place_knots(values, mass, n_knots)
    # No bin straddles a knot, so a ramp is straight within each.
    first = np.zeros(len(values) + 1, dtype=np.bool_)
    first[quantile_positions(mass, BINS_PER_KNOT * n_knots)] = True
    first[0] = first[values.searchsorted(knots)] = True
    if kind is not Kind.NUMBER:
        first[values.searchsorted(knots, side="right")] = True
    starts = np.flatnonzero(first[:-1])
    bins = np.cumsum(first[:-1]) - 1
    lowest = values[starts]
    means = lowest + np.bincount(bins, mass * (values - lowest[bins])) / np.bincount(bins, mass)
    reached = np.append(0, np.cumsum(mass))
    ranks = reached[values.searchsorted(knots)] + reached[values.searchsorted(knots, side="right")]
    direction = knowledge.directions.get(j, 0)
    return Column(j, kind, means, knots, ranks / (2 * reached[-1]), direction), bins
