"""What the tests of `compact` share."""

import numpy as np

from fuzzyrules import CompactClassifier


def fit(X, y, sample_weight=None, **parameters):
    return CompactClassifier(**{"random_state": 0, **parameters}).fit(X, y, sample_weight)


def noise(rows, columns, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def terms(model, name=None):
    """The sets of all conditions, or of those on one feature."""
    base = model.rule_base_
    return [
        condition.terms[0]
        for condition in base.distinct_conditions
        if name in (None, base.features[condition.feature].name)
    ]


def knots(*trapezoids):
    corners = (c for t in trapezoids for c in (t.start, t.top_start, t.top_end, t.end))
    return {corner for corner in corners if np.isfinite(corner)}
