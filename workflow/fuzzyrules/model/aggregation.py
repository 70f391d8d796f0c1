"""The ways in which fired rules become class scores: a class for each `RuleBase.aggregation`.

Arrays of firing have a row for each rule and a column for each row of the table.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from fuzzyrules.model.terms import Floats

Indices = NDArray[np.intp]

# Scores this close, relatively, are tied; and a degree this close to a threshold reaches it.
TOLERANCE = 1e-9
NO_RULE = -1


@dataclass(frozen=True)
class Aggregation(ABC):
    """One rule base's conclusions as arrays, and the arithmetic that combines them."""

    votes: Floats  # rules × classes
    levels: Floats  # empty unless the rules conclude levels
    prior: Floats

    takes_levels: ClassVar[bool] = False
    takes_negative_votes: ClassVar[bool] = False
    needs_a_fired_rule: ClassVar[bool] = True

    def strengths(self, log_firing: Floats, weights: Floats) -> Floats:
        """Firing × weight, over that of the row's strongest rule so that nothing underflows."""
        log_strength = log_firing + np.log(weights)
        return np.exp(log_strength - log_strength.max(axis=0))

    @abstractmethod
    def scores(self, strengths: Floats) -> Floats:
        """Rows × classes, in proportion to the probabilities."""

    def top_class(self, strengths: Floats, scores: Floats) -> Indices:
        """The class with the highest score. The commoner one wins a tie."""
        return highest(scores, self.prior)

    def deciding_rule(self, strengths: Floats, predicted: Indices) -> Indices:
        """The rule that did most for each row's predicted class, or NO_RULE if none did a thing."""
        return _strongest(strengths * self.votes[:, predicted])


class Sum(Aggregation):
    """A class scores the sum of its rules."""

    def scores(self, strengths: Floats) -> Floats:
        # einsum, unlike BLAS, adds in one order whatever the threads.
        return np.asarray(np.einsum("ri,rk->ik", strengths, self.votes))


class Winner(Aggregation):
    """A class scores its strongest rule, and the earlier rule wins a tie."""

    def scores(self, strengths: Floats) -> Floats:
        return np.stack([(strengths * v[:, None]).max(axis=0) for v in self.votes.T], axis=1)

    def top_class(self, strengths: Floats, scores: Floats) -> Indices:
        rule = _earliest_of_the_best(strengths * self.votes.max(axis=1)[:, None])
        return np.asarray(self.votes.argmax(axis=1)[rule])

    def deciding_rule(self, strengths: Floats, predicted: Indices) -> Indices:
        support = strengths * self.votes[:, predicted]
        return np.where(support.any(axis=0), _earliest_of_the_best(support), NO_RULE)


class MeanLevel(Aggregation):
    """The rules' levels are averaged by strength, and split between the two nearest classes."""

    takes_levels = True

    def scores(self, strengths: Floats) -> Floats:
        level = (strengths * self.levels[:, None]).sum(axis=0) / strengths.sum(axis=0)
        return split_level(level, len(self.prior))

    def deciding_rule(self, strengths: Floats, predicted: Indices) -> Indices:
        return _strongest(strengths)


class Softmax(Sum):
    """The sums, which may be negative, are log-odds."""

    takes_negative_votes = True

    def strengths(self, log_firing: Floats, weights: Floats) -> Floats:
        return np.exp(log_firing) * weights

    def scores(self, strengths: Floats) -> Floats:
        return np.asarray(softmax(self.log_odds(strengths), axis=1))

    def log_odds(self, strengths: Floats) -> Floats:
        return super().scores(strengths)

    def deciding_rule(self, strengths: Floats, predicted: Indices) -> Indices:
        push = np.where(strengths != 0, self._push(strengths, predicted), -np.inf)
        return np.where(strengths.any(axis=0), push.argmax(axis=0), NO_RULE)

    def _push(self, strengths: Floats, predicted: Indices) -> Floats:
        """What each rule gives the predicted class, beyond what it gives the average one."""
        margins = self.votes - self.votes.mean(axis=1, keepdims=True)
        return strengths * margins[:, predicted]


@dataclass(frozen=True)
class Points(Softmax):
    """A softmax in units of points. The starting points, if there are any, follow the rules."""

    points_to_double: float
    n_rules: int

    needs_a_fired_rule = False

    def log_odds(self, strengths: Floats) -> Floats:
        return super().log_odds(strengths) * (math.log(2) / self.points_to_double)

    def deciding_rule(self, strengths: Floats, predicted: Indices) -> Indices:
        return _strongest(self._push(strengths, predicted)[: self.n_rules])


AGGREGATIONS: dict[str, type[Aggregation]] = {
    "winner": Winner,
    "sum": Sum,
    "softmax": Softmax,
    "level": MeanLevel,
}


def highest(scores: Floats, preference: Floats) -> Indices:
    """Each row's top class. Of tied ones it is that with the greatest, then first, `preference`."""
    tied = scores >= scores.max(axis=1, keepdims=True) * (1 - TOLERANCE)
    return np.asarray(np.where(tied, preference, -1.0).argmax(axis=1))


def split_level(levels: Floats, n_classes: int) -> Floats:
    """Share each level between the two classes on either side of it."""
    clipped = np.clip(levels, 0, n_classes - 1)
    return np.maximum(0.0, 1 - np.abs(clipped[:, None] - np.arange(n_classes)))


def _strongest(support: Floats) -> Indices:
    if not len(support):
        return np.full(support.shape[1], NO_RULE)
    return np.where(support.max(axis=0) > 0, support.argmax(axis=0), NO_RULE)


def _earliest_of_the_best(support: Floats) -> Indices:
    return np.asarray((support >= support.max(axis=0) * (1 - TOLERANCE)).argmax(axis=0))
