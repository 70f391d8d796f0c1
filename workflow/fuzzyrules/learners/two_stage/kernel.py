"""The compiled fitness of a population of slopes and levels.

With L = log2(((x − c) / a)²) stored, a membership is 1 / (1 + 2^(b·L)), and

    1 + 2^(b·L) = 2^(b·max(L, 0)) · (1 + 2^(−b·|L|)).

The first factors are multiplied by adding exponents, and the second lie in (1, 2]. So nothing
overflows, however many the features, steep the slopes or far the row. A block of rows is one
vector of `lanes`.
"""

from typing import Any

import numpy as np

from fuzzyrules.compiled import kernel
from fuzzyrules.learners.two_stage import lanes

# The columns of a tally. Squared errors are counted in whole units, so that their sum does not
# depend on how the rows are shared among threads.
_WRONG, _SQUARES = 0, 1
_SQUARE_UNITS = 2.0**20
# Adding this to a float32 rounds it to a whole number, and leaves that in the lowest bits.
_ROUNDER = 1.5 * 2.0**23
# Powers of two stop at _LEAST_POWER, which is negligible even beside a rule weakened by a product
# of _FACTORS twos, and still leaves every quotient a normal float32.
_LEAST_POWER = -80.0
_FACTORS = 40
# Reading what another core writes is slow, so a thread does so only every so many blocks.
_BLOCKS_A_LOOK = 16


@kernel
def _exp2(a: Any, b: Any) -> Any:
    """2^(a·b) for a·b in [_LEAST_POWER, 0], within 3 parts in a million.

    A polynomial of degree three would save a tenth of the time, with thirty times the error.
    """
    carrier = lanes.multiply_add(a, b, _ROUNDER)
    fraction = lanes.multiply_add(a, b, _ROUNDER - carrier)
    power = lanes.multiply_add(fraction, 0.0095701019, 0.055917864)
    power = lanes.multiply_add(fraction, power, 0.24024745)
    power = lanes.multiply_add(fraction, power, 0.69312181)
    power = lanes.multiply_add(fraction, power, 0.99999926)
    return lanes.add_to_exponent(power, carrier)


@kernel(inline="always")
def _weakness(halves: np.ndarray, genes: np.ndarray, first: int, stop: int) -> tuple[Any, Any]:
    """One rule's firing strength as 1 / (product · 2^exponent)."""
    exponent, product = lanes.fill(0.0), lanes.fill(1.0)
    for start in range(first, stop, _FACTORS):
        if start > first:
            exponent, product = exponent + lanes.exponent(product), lanes.mantissa(product)
        for gene in range(start, min(start + _FACTORS, stop)):
            slope, floor = lanes.number(genes, 2 * gene), lanes.number(genes, 2 * gene + 1)
            exponent = lanes.multiply_add(slope, lanes.load(halves, 2 * gene), exponent)
            rest = _exp2(slope, lanes.maximum(lanes.load(halves, 2 * gene + 1), floor))
            product = lanes.multiply_add(product, rest, product)
    return exponent, product


@kernel(inline="always")
def _output(
    halves: np.ndarray,
    rules: np.ndarray,
    genes: np.ndarray,
    who: int,
    n_rules: int,
    n_features: int,
) -> Any:
    """The mean of one individual's levels, weighted by firing strength."""
    own = genes[who]
    least = lanes.fill(np.inf)
    for rule in range(n_rules):
        exponent, product = _weakness(halves, own, rule * n_features, (rule + 1) * n_features)
        lanes.store(rules, 2 * rule, exponent)
        lanes.store(rules, 2 * rule + 1, product)
        least = lanes.minimum(least, exponent)
    weighted, weights = lanes.fill(0.0), lanes.fill(0.0)
    for rule in range(n_rules):
        power = lanes.maximum(least - lanes.load(rules, 2 * rule), _LEAST_POWER)
        weight = _exp2(1.0, power) / lanes.load(rules, 2 * rule + 1)
        level = lanes.number(own, 2 * (n_rules * n_features + rule))
        weighted, weights = lanes.multiply_add(weight, level, weighted), weights + weight
    return weighted / weights


@kernel
def _score(wrong: int, squares: int, n_rows: int) -> float:
    """Accuracy, plus up to half a row's worth for a small squared error."""
    tie_break = 0.5 / (1.0 + squares / (_SQUARE_UNITS * n_rows))
    return (n_rows - wrong + tie_break) / n_rows


@kernel(allocates=False)
def _pool(tallies: np.ndarray, pooled: np.ndarray) -> None:
    for who in range(len(pooled)):
        wrong = squares = 0
        for thread in range(len(tallies)):
            wrong += tallies[thread, who, _WRONG]
            squares += tallies[thread, who, _SQUARES]
        pooled[who, _WRONG], pooled[who, _SQUARES] = wrong, squares


@kernel
def scores(tallies: np.ndarray, n_rows: int, population: np.ndarray) -> tuple[np.ndarray, float]:
    """Each individual's score, and the best. One with a gene that is NaN scores 0."""
    pooled = np.empty((tallies.shape[1], 2), np.int64)
    _pool(tallies, pooled)
    result, best = np.zeros(len(pooled)), 0.0
    for who in range(len(pooled)):
        unknown = 0
        for gene in range(population.shape[1]):
            unknown += np.isnan(population[who, gene])
        if not unknown:
            result[who] = _score(pooled[who, _WRONG], pooled[who, _SQUARES], n_rows)
            best = max(best, result[who])
    return result, best


@kernel
def prepare(population: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Each gene in float32, within its limits, beside the least L that it may multiply."""
    genes = np.empty((population.shape[0], population.shape[1], 2), np.float32)
    for who in range(population.shape[0]):
        for gene in range(population.shape[1]):
            value = np.float32(min(max(population[who, gene], low[gene]), high[gene]))
            genes[who, gene, 0] = value
            genes[who, gene, 1] = np.float32(_LEAST_POWER) / value
    return genes


@kernel(inline="always")
def _split(log_distances: np.ndarray, block: int, n_slopes: int, halves: np.ndarray) -> None:
    """Write max(L, 0) and −|L| of one block, which the whole population then reads from cache."""
    for gene in range(n_slopes):
        distance = lanes.load(log_distances, block * n_slopes + gene)
        lanes.store(halves, 2 * gene, lanes.maximum(distance, 0.0))
        lanes.store(halves, 2 * gene + 1, 0.0 - lanes.absolute(distance))


@kernel(allocates=False)
def add_errors(
    log_distances: np.ndarray,
    targets: np.ndarray,
    n_rows: int,
    top_class: int,
    genes: np.ndarray,
    to_beat: np.ndarray,
    tallies: np.ndarray,
    thread: int,
    pooled: np.ndarray,
    halves: np.ndarray,
    rules: np.ndarray,
) -> None:
    """Tally each individual's errors on one thread's blocks, until it falls below `to_beat`.

    `log_distances` is blocks × rules × features × lanes, and `targets` holds each block's classes
    and row counts. `tallies` is threads × individuals × 2. The last three arrays are scratch.

    A thread reads the others' tallies without a lock. They only grow, so a stale one can delay
    the dropping of an individual, but never drop one that would have reached its mark.
    """
    lanes.align_stack()
    n_blocks, n_rules, n_features, _ = log_distances.shape
    for turn, block in enumerate(range(thread, n_blocks, len(tallies))):
        if turn % _BLOCKS_A_LOOK == 0:
            _pool(tallies, pooled)
        _split(log_distances, block, n_rules * n_features, halves)
        truth, count = lanes.load(targets, 2 * block), lanes.load(targets, 2 * block + 1)
        are_all_dropped = True
        for who in range(len(genes)):
            if _score(pooled[who, _WRONG], pooled[who, _SQUARES], n_rows) < to_beat[who]:
                continue
            are_all_dropped = False
            output = _output(halves, rules, genes, who, n_rules, n_features)
            miss = lanes.absolute(lanes.minimum(lanes.maximum(output, 0.0), top_class) - truth)
            wrong = int(lanes.total(lanes.where_less(miss, 0.5, 0.0, count)))
            squares = int(lanes.total((output - truth) * (output - truth) * count) * _SQUARE_UNITS)
            pooled[who, _WRONG] += wrong
            pooled[who, _SQUARES] += squares
            tallies[thread, who, _WRONG] += wrong
            tallies[thread, who, _SQUARES] += squares
        if are_all_dropped:
            return
