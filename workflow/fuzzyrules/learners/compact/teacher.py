"""Steadier targets for a small table: what two larger models make of rows like its own.

A few hundred hard labels leave the choice of conditions largely to chance. Random trees and a
smooth additive model average much of that away, and are then discarded.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fuzzyrules.compiled import kernel
from fuzzyrules.learners.compact.additive import additive_opinion
from fuzzyrules.learners.compact.arithmetic import Indices
from fuzzyrules.learners.compact.columns import Bins, Column, Kind
from fuzzyrules.learners.compact.random_trees import trees_opinion
from fuzzyrules.learners.compact.table import BinnedRows

INVENTED = 1200
# The invented rows' share of the weight on a tiny table, and the rows at which that is halved.
MOST_SHARE = 0.65
HALVING_ROWS = 500
# An invented row takes a few values from the nearest of so many rows.
ACQUAINTANCES = 10
SWAP_CHANCE = 0.2
# The most that a value is then shaken, as a share of its column's bins.
JITTER = 0.05
ADDITIVE_SHARE = 0.55
SQUARINGS = 3
# The length of a column, in the whole numbers that measure the distance between rows.
LENGTH = 1024


def taught(columns: Sequence[Column], rows: BinnedRows, rng: np.random.Generator) -> BinnedRows:
    """The real rows and then invented ones with soft labels, of the same total weight."""
    unordered = np.array([column.kind is Kind.CATEGORY for column in columns])
    invented = _invent(columns, unordered, rows, rng)
    opinion = (1 - ADDITIVE_SHARE) * trees_opinion(unordered, rows, invented, rng)
    opinion += ADDITIVE_SHARE * additive_opinion(columns, rows, invented)
    # A short model should spend its conditions on where the class changes, so doubt is played down.
    for _ in range(SQUARINGS):
        opinion *= opinion
    totals = rows.targets.sum(axis=0)
    for _ in range(8):  # that favours the common classes, so their shares are restored
        opinion *= totals / (opinion.sum(axis=0) + 1e-30)
        opinion /= opinion.sum(axis=1, keepdims=True)
    share = MOST_SHARE / (1 + np.square(totals.sum() / HALVING_ROWS))
    targets = np.vstack([rows.targets * (1 - share), opinion * (share * totals.sum() / INVENTED)])
    return BinnedRows(np.vstack([rows.bins, invented]), targets)


def _invent(
    columns: Sequence[Column],
    unordered: NDArray[np.bool_],
    rows: BinnedRows,
    rng: np.random.Generator,
) -> Bins:
    """Real rows, drawn by weight, that take some features from a similar row and are shaken."""
    reached = rows.targets.sum(axis=1).cumsum()
    drawn = reached.searchsorted((np.arange(INVENTED) + 0.5) * (reached[-1] / INVENTED))
    counts = np.array([len(column.values) for column in columns])
    # Any two categories are half a column apart.
    places = rows.bins * np.where(unordered, LENGTH // 2, LENGTH // counts)
    caps = np.where(unordered, LENGTH // 2, LENGTH)
    partners = _nearest(
        places, caps, drawn, rng.integers(len(rows), size=(INVENTED, ACQUAINTANCES))
    )
    # A feature's value and the fact that it is missing move together.
    features = np.unique([column.feature for column in columns], return_inverse=True)[1]
    swapped = (rng.random((INVENTED, features.max() + 1)) < SWAP_CHANCE)[:, features]
    bins = np.where(swapped, rows.bins[partners], rows.bins[drawn])
    shakes = (rng.random(bins.shape) - rng.random(bins.shape)) * (JITTER * counts * ~unordered)
    return np.where(bins > 0, np.clip(bins + np.round(shakes), 1, counts), 0).astype(np.uint16)


@kernel
def _nearest(places: Indices, caps: Indices, rows: Indices, met: Indices) -> Indices:
    """For each of `rows`, the nearest of those that it `met`. No column counts beyond its cap."""
    partners = np.empty(len(rows), np.intp)
    for i in range(len(rows)):
        least = 1 << 60
        for other in met[i]:
            distance = 0
            for j in range(len(caps)):
                distance += min(abs(places[rows[i], j] - places[other, j]), caps[j])
            if distance < least:
                least, partners[i] = distance, other
    return partners
