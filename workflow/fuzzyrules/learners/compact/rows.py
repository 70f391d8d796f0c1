"""From the user's rows to binned ones: weights, samples, and the merging of equal rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fuzzyrules.errors import InputError
from fuzzyrules.learners.base import TrainingSet
from fuzzyrules.learners.compact.arithmetic import Indices, totals_by
from fuzzyrules.learners.compact.columns import Binner, Bins, Column
from fuzzyrules.learners.compact.knowledge import Knowledge
from fuzzyrules.learners.compact.table import BinnedRows
from fuzzyrules.learners.compact.threads import Mapper
from fuzzyrules.model.terms import Floats

MOST_ROWS = 131_072
FEWEST_KNOTS, MOST_KNOTS = 20, 48


def row_weights(data: TrainingSet, class_weight: str | Mapping[Any, float] | None) -> Floats:
    """Each row's weight, on a scale on which 1 is the evidence of one row.

    Whole sample weights whose least is 1 are counts of rows. Any other weights are relative, and
    are scaled to Kish's effective sample size, since uneven weights tell less than even ones.
    """
    weights = np.ones(len(data.y)) if data.sample_weight is None else data.sample_weight
    counts = weights
    if weights[weights > 0].min() != 1 or (weights % 1).any():
        counts, weights = np.ones(len(weights)), weights / weights.max()
    totals = totals_by(data.y, weights, data.n_classes)
    weights = weights * _class_weights(data, totals, class_weight)[data.y]
    if not weights.any():
        raise InputError("class_weight and sample_weight leave no row any weight.")
    return weights * (weights.sum() / (weights * weights / np.maximum(counts, 1)).sum())


def _class_weights(
    data: TrainingSet, totals: Floats, given: str | Mapping[Any, float] | None
) -> Floats:
    if given is None:
        return np.ones(data.n_classes)
    if isinstance(given, str):
        return totals.max() / np.where(totals > 0, totals, np.inf)
    unknown = [label for label in given if label not in data.classes]
    # A fold may lack a class, but then the classes that it has are all named.
    if unknown and any(label not in given for label in data.classes):
        raise InputError(f"class_weight names {unknown[0]!r}, which is not a class.")
    try:
        weights = np.array([given.get(label, 1) for label in data.classes], dtype=np.float64)
    except (TypeError, ValueError):
        weights = np.array([np.nan])
    if not (np.isfinite(weights).all() and weights.min() >= 0 < weights.max()):
        raise InputError("class_weight must hold numbers, none negative and not all zero.")
    return weights / weights.max()


def bin_rows(
    data: TrainingSet,
    weights: Floats,
    knowledge: Knowledge,
    rng: np.random.Generator,
    mapper: Mapper,
) -> tuple[list[Column], BinnedRows]:
    """The columns, and the rows that have any weight; of very many, a sample."""
    kept = np.flatnonzero(weights)
    weights = weights[kept]
    if len(kept) > MOST_ROWS:
        chosen, scales = stratified(data.y[kept], MOST_ROWS, rng)
        kept, weights = kept[chosen], weights[chosen] * scales
    y = data.y[kept]
    # Knots follow the rows and the classes in equal parts, so that a rare class has some near it.
    totals = totals_by(y, weights)
    shares = 1 + totals.sum() / (np.count_nonzero(totals) * np.where(totals > 0, totals, 1))
    pulls = weights * np.round(shares)[y]  # whole numbers add up alike in any order
    n_knots = int(np.clip(np.sqrt(totals.sum()) / 2, FEWEST_KNOTS, MOST_KNOTS))

    binner = Binner(weights, pulls, n_knots, knowledge)

    def bin_feature(j: int) -> list[tuple[Column, Bins]]:
        return binner.columns(j, data.features[j], data.X[kept, j])

    found = [pair for pairs in mapper(bin_feature, range(len(data.features))) for pair in pairs]
    bins = np.array([bins for _, bins in found], dtype=np.uint16).reshape(len(found), len(y))
    return [column for column, _ in found], merged(bins, y, weights, data.n_classes)


def merged(bins: Bins, y: Indices, weights: Floats, n_classes: int) -> BinnedRows:
    """Rows with equal bins as one, sorted by hash so that the given order is forgotten."""
    hashes = np.zeros(len(y), np.uint64)
    for line in bins:
        hashes = (hashes ^ (hashes >> 29) ^ line) * np.uint64(0x9E3779B97F4A7C15) + 1
    _, first, positions = np.unique(hashes, return_index=True, return_inverse=True)
    targets = totals_by(positions * n_classes + y, weights, len(first) * n_classes)
    return BinnedRows(bins.T[first], targets.reshape(len(first), n_classes))


def sample(rows: BinnedRows, count: int, rng: np.random.Generator) -> BinnedRows:
    """About `count` of the rows, with the classes' shares kept."""
    if len(rows) <= count:
        return rows
    chosen, scales = stratified(rows.targets.argmax(axis=1), count, rng)
    return BinnedRows(rows.bins[chosen], rows.targets[chosen] * scales[:, None])


def stratified(y: Indices, count: int, rng: np.random.Generator) -> tuple[Indices, Floats]:
    """About `count` rows with enough of each rare class, and weights that undo that favour."""
    sizes = np.bincount(y)
    quotas = np.maximum(sizes * count // len(y), np.minimum(sizes, count // (4 * len(sizes))))
    picks = [rng.permutation(np.flatnonzero(y == k))[:quota] for k, quota in enumerate(quotas)]
    chosen = np.sort(np.concatenate(picks))
    return chosen, (sizes * (count / len(y)) / np.maximum(quotas, 1))[y[chosen]]
