"""Steadier targets for a small table: what an ensemble makes of rows like its own.

A few hundred hard labels leave the choice of conditions largely to chance. The ensemble averages
much of that away, and is then discarded.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fuzzyrules.compiled import kernel
from fuzzyrules.learners.compact.arithmetic import Indices
from fuzzyrules.learners.compact.columns import Bins, Column, Kind
from fuzzyrules.learners.compact.table import BinnedRows
from fuzzyrules.model.terms import Floats

INVENTED = 1200
WORTH = 400
ACQUAINTANCES = 20
SWAP_CHANCE = 0.25
TREES = 40
SHARPEN = 1.5
TRIES = 1.0
LEAF = 1


def taught(columns: Sequence[Column], rows: BinnedRows, rng: np.random.Generator) -> BinnedRows:
    """The real rows together with invented ones that have soft labels, of the same total weight."""
    unordered = np.array([column.kind is Kind.CATEGORY for column in columns])
    invented = _invent(columns, rows, unordered, rng)
    real, labels = rows.targets.nonzero()
    bins = np.ascontiguousarray(np.vstack([rows.bins[real], invented]).T)
    opinion = np.zeros((len(invented), rows.targets.shape[1]))
    tries = max(1, round(TRIES * np.sqrt(len(columns))))
    for seed in rng.integers(1, 2**31, TREES).tolist():
        _add_tree(
            bins, labels.copy(), rows.targets[real, labels], unordered, tries, seed, LEAF, opinion
        )
    opinion /= TREES
    opinion **= SHARPEN
    opinion /= opinion.sum(axis=1)[:, None]
    share = WORTH / (WORTH + rows.targets.sum())
    opinion *= share * rows.targets.sum() / len(invented)
    targets = np.vstack([rows.targets * (1 - share), opinion])
    return BinnedRows(np.vstack([rows.bins, invented]), targets)


def _invent(
    columns: Sequence[Column],
    rows: BinnedRows,
    unordered: NDArray[np.bool_],
    rng: np.random.Generator,
) -> Bins:
    """Real rows, drawn by weight, that take some features from a similar row."""
    reached = rows.targets.sum(axis=1).cumsum()
    drawn = reached.searchsorted((np.arange(INVENTED) + 0.5) * (reached[-1] / INVENTED))
    scales = np.array([1024 // len(column.values) for column in columns], dtype=np.int32)
    scales[unordered] = 512
    caps = np.where(unordered, 512, 1024).astype(np.int32)
    met = (drawn[:, None] + rng.integers(1, max(2, len(rows)), (INVENTED, ACQUAINTANCES))) % len(
        rows
    )
    partners = _nearest(rows.bins * scales, caps, drawn, met)
    features = np.unique([column.feature for column in columns], return_inverse=True)[1]
    swapped = (rng.random((INVENTED, features.max() + 1)) < SWAP_CHANCE)[:, features]
    return np.where(swapped, rows.bins[partners], rows.bins[drawn])


@kernel
def _nearest(
    places: NDArray[np.int32], caps: NDArray[np.int32], rows: Indices, met: Indices
) -> Indices:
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


@kernel(allocates=False)
def _draw(state: int) -> int:
    """The next number of the Lehmer generator."""
    return state * 48271 % 2147483647


@kernel(allocates=False)
def _partition(order: Indices, start: int, stop: int, line: Bins, low: int, high: int) -> int:
    """Move the rows whose bin is from `low` to `high` to the front, and return where they end."""
    middle = start
    for position in range(start, stop):
        row = order[position]
        order[position] = order[middle]
        order[middle] = row
        middle += (low <= line[row]) & (line[row] <= high)
    return middle


@kernel
def _add_tree(
    bins: Bins,
    labels: Indices,
    weights: Floats,
    unordered: NDArray[np.bool_],
    tries: int,
    state: int,
    leaf: int,
    opinion: Floats,
) -> None:
    """Grow an extremely randomised tree on the labelled rows, and add its votes on the others."""
    n_real, n_classes = len(labels), opinion.shape[1]
    order = np.empty(bins.shape[1], np.intp)
    for i in range(len(order)):
        order[i] = i
    totals, left = np.empty(n_classes), np.empty(n_classes)
    # A node is a stretch of the labelled rows in `order`, and one of the others.
    nodes = [(0, n_real, n_real, len(order))]
    while nodes:
        start, stop, first, last = nodes.pop()
        if first == last:
            continue
        totals[:] = 0
        for position in range(start, stop):
            totals[labels[order[position]]] += weights[order[position]]
        total = totals.sum()
        best, column, low, high, tried = -1.0, -1, 0, 0, 0
        for _ in range(
            0 if totals[labels[order[start]]] == total or stop - start <= leaf else 4 * len(bins)
        ):
            state = _draw(state)
            j = state % len(bins)
            line = bins[j]
            least, most = 65535, 0
            for position in range(start, stop):
                least, most = min(least, line[order[position]]), max(most, line[order[position]])
            if least == most:
                continue
            state = _draw(state)
            a, b = 0, least + state % (most - least)
            if unordered[j]:
                a = b = line[order[start + state % (stop - start)]]
            left[:] = 0
            for position in range(start, stop):
                row = order[position]
                left[labels[row]] += weights[row] * ((a <= line[row]) & (line[row] <= b))
            inside = outside = mass = 0.0
            for k in range(n_classes):
                inside, mass = inside + left[k] * left[k], mass + left[k]
                outside += (totals[k] - left[k]) * (totals[k] - left[k])
            purity = inside / mass + outside / (total - mass + 1e-12)
            if purity > best:
                best, column, low, high = purity, j, a, b
            tried += 1
            if tried == tries:
                break
        if column < 0:
            for position in range(first, last):
                for k in range(n_classes):
                    opinion[order[position] - n_real, k] += totals[k] / total
        else:
            middle = _partition(order, start, stop, bins[column], low, high)
            between = _partition(order, first, last, bins[column], low, high)
            nodes.append((start, middle, first, between))
            nodes.append((middle, stop, between, last))
