"""The loop over rows under FAQR."""

import numpy as np
from numpy.typing import NDArray

from fuzzyrules.compiled import kernel
from fuzzyrules.learners.covering.degrees import ONE, Billionths, Numbers, RowNumbers


@kernel
def sum_overlaps(
    degrees: Billionths,
    by_term: Billionths,
    steps: NDArray[np.int64],
    positives: RowNumbers,
    negatives: RowNumbers,
    weights: Billionths,
    product: bool,
) -> Numbers:
    """The numerators of include and exclude, in billionths, for `steps` AND each term.

    `degrees` is (rows, terms) and `by_term` its transpose. The t-norm is min, or the `product`.
    """
    n_rows, n_terms = degrees.shape
    own = np.full(n_rows, ONE, np.int32)
    for step in steps:
        for row in range(n_rows):
            own[row] = min(own[row], by_term[step, row])
    sums = np.zeros((2, n_terms))
    include, exclude = sums[0], sums[1]
    for row in positives:
        if own[row] == 0:
            continue
        terms, weight = degrees[row], weights[row]
        scale, cap = (weight / ONE, own[row]) if product else (1.0, min(own[row], weight))
        for t in range(n_terms):
            include[t] += scale * min(cap, terms[t])
    wholly_excluded = 0.0
    for row in negatives:
        terms, weight, cap = degrees[row], weights[row], own[row]
        if cap == 0:
            wholly_excluded += weight
            continue
        scale, ceiling = (weight / ONE, ONE) if product else (1.0, weight)
        for t in range(n_terms):
            exclude[t] += scale * min(ceiling, ONE - min(cap, terms[t]))
    for t in range(n_terms):
        exclude[t] += wholly_excluded
    return sums
