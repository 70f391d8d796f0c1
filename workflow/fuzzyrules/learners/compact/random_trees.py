"""Half of the teacher: extremely randomised trees, which vote as they grow and are not stored."""

import math

import numpy as np
from numpy.typing import NDArray

from fuzzyrules.compiled import kernel
from fuzzyrules.learners.compact.arithmetic import Indices
from fuzzyrules.learners.compact.columns import Bins
from fuzzyrules.learners.compact.table import BinnedRows
from fuzzyrules.model.terms import Floats

TREES = 80
# A node tries this many splits, times the root of the number of columns.
TRIES = 2.0
MODULUS = 2**31 - 1


def trees_opinion(
    unordered: NDArray[np.bool_], rows: BinnedRows, asked: Bins, rng: np.random.Generator
) -> Floats:
    """The class probabilities of the rows `asked`, by trees that learn from `rows`."""
    known, labels = (np.ascontiguousarray(each) for each in rows.targets.nonzero())
    bins = np.ascontiguousarray(np.vstack([rows.bins[known], asked]).T)
    weights, votes = rows.targets[known, labels], np.zeros((bins.shape[1], rows.targets.shape[1]))
    tries = round(TRIES * math.sqrt(len(unordered)))
    for seed in rng.integers(1, MODULUS, TREES).tolist():
        _add_tree(bins, unordered, labels, weights, np.arange(len(votes)), tries, seed, votes)
    return votes[len(known) :] / TREES


@kernel
def _add_tree(
    bins: Bins,
    unordered: NDArray[np.bool_],
    labels: Indices,
    weights: Floats,
    order: Indices,
    tries: int,
    state: int,
    votes: Floats,
) -> None:
    """Grow a tree on the first rows, which have labels, and add its votes on the others."""
    totals, inside = np.empty(votes.shape[1]), np.empty(votes.shape[1])
    # A node is two stretches of `order`: its labelled rows, and the others.
    nodes = [(0, len(labels), len(labels), len(order))]
    while nodes:
        start, stop, first, last = nodes.pop()
        known, total = order[start:stop], 0.0
        for k in range(len(totals)):
            totals[k] = 0
        for row in known:
            totals[labels[row]] += weights[row]
            total += weights[row]
        is_leaf = first == last or totals[labels[known[0]]] == total
        best, column, low, high, tried = -1.0, -1, 0, 0, 0
        for _ in range(0 if is_leaf else 4 * len(bins)):
            state = _next(state)
            j = state % len(bins)
            state = _next(state)
            a, b = _random_split(bins[j], unordered[j], known, state)
            if a <= b:
                purity = _purity(bins[j], a, b, known, labels, weights, totals, inside)
                if purity > best:
                    best, column, low, high = purity, j, a, b
                tried += 1
                if tried == tries:
                    break
        if column < 0:
            for row in order[first:last]:
                for k in range(len(totals)):
                    votes[row, k] += totals[k] / total
        else:
            middle = start + _partition(known, bins[column], low, high)
            between = first + _partition(order[first:last], bins[column], low, high)
            nodes.append((start, middle, first, between))
            nodes.append((middle, stop, between, last))


@kernel(allocates=False)
def _next(state: int) -> int:
    """Lehmer's generator."""
    return state * 48271 % MODULUS


@kernel(allocates=False)
def _random_split(line: Bins, unordered: bool, rows: Indices, chance: int) -> tuple[int, int]:
    """The lowest and highest bin of one side of a split; no bin at all if the rows are alike."""
    least, most = 1 << 16, 0
    for row in rows:
        least, most = min(least, line[row]), max(most, line[row])
    if least == most:
        return 1, 0
    if unordered:
        least = line[rows[chance % len(rows)]]
        return least, least
    return least, least + chance % (most - least)


@kernel(allocates=False)
def _purity(
    line: Bins,
    low: int,
    high: int,
    rows: Indices,
    labels: Indices,
    weights: Floats,
    totals: Floats,
    inside: Floats,
) -> float:
    """The rows' weight, less the Gini impurity that the split leaves."""
    for k in range(len(totals)):
        inside[k] = 0
    for row in rows:
        inside[labels[row]] += weights[row] * ((low <= line[row]) & (line[row] <= high))
    squares_in = squares_out = mass_in = mass_out = 1e-30
    for k in range(len(totals)):
        outside = max(totals[k] - inside[k], 0.0)
        squares_in, mass_in = squares_in + inside[k] * inside[k], mass_in + inside[k]
        squares_out, mass_out = squares_out + outside * outside, mass_out + outside
    return squares_in / mass_in + squares_out / mass_out


@kernel(allocates=False)
def _partition(rows: Indices, line: Bins, low: int, high: int) -> int:
    """Move the rows whose bin is from `low` to `high` to the front, and count them."""
    count = 0
    for position in range(len(rows)):
        row = rows[position]
        rows[position], rows[count] = rows[count], row
        count += (low <= line[row]) & (line[row] <= high)
    return count
