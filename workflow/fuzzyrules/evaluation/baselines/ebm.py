"""The baseline `ebm`: an explainable boosting machine, from interpret-core."""

import numpy as np
from interpret.glassbox import ExplainableBoostingClassifier

from fuzzyrules.model.terms import Floats


class EBM(ExplainableBoostingClassifier):
    """interpret's classifier, with a size: each step of a term is a rule on the term's features."""

    @property
    def n_rules_(self) -> int:
        return sum(steps for steps, _ in self._terms())

    @property
    def n_conditions_(self) -> int:
        return sum(steps * features for steps, features in self._terms())

    def _terms(self) -> list[tuple[int, int]]:
        return [
            _size(scores, [self.feature_types_in_[j] == "nominal" for j in features])
            for features, scores in zip(self.term_features_, self.term_scores_, strict=True)
        ]


def _size(scores: Floats, nominal: list[bool]) -> tuple[int, int]:
    """A term's cells and the features that it restricts, once bins that score alike are joined."""
    # The first bin of each axis is for missing values, and the last for unseen ones.
    scores = scores[(slice(1, -1),) * len(nominal)]
    steps = []
    for axis, is_nominal in enumerate(nominal):
        bins = np.moveaxis(scores, axis, 0).reshape(scores.shape[axis], -1).round(9)
        changes = int(np.diff(bins, axis=0).any(axis=1).sum())
        steps.append(len(np.unique(bins, axis=0)) if is_nominal else changes + 1)
    restricted = sum(count > 1 for count in steps)
    return int(np.prod(steps)) * bool(restricted), restricted
