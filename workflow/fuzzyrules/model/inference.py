"""From encoded rows to class probabilities. Firing is kept as logarithms, which never underflow.

A model is taken *as read* when each of its memberships is rounded to 0 or 1, a half upwards.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fuzzyrules.model.aggregation import (
    NO_RULE,
    TOLERANCE,
    Aggregation,
    Indices,
    Points,
    Winner,
    highest,
)
from fuzzyrules.model.rules import Level, RuleBase
from fuzzyrules.model.terms import Floats

CELLS_PER_BLOCK = 2_000_000
# Floating point can leave the exact middle of a ramp just under a half.
LOG_HALF = np.log(0.5) - TOLERANCE


@dataclass(frozen=True)
class Decisions:
    """The outcome for each of some rows.

    Attributes
    ----------
    probabilities
        Rows × classes. The model's costs do not change them.
    predicted
        The position of each row's class, with the costs applied.
    rule
        The position of the rule that did most for that class. It is NO_RULE where none did a thing
        for it, so that the default class, the starting points or the costs decided.
    stretched
        Marks the rows on which only shortened rules fired.
    """

    probabilities: Floats
    predicted: Indices
    rule: Indices
    stretched: NDArray[np.bool_]


class Trace(NamedTuple):
    """Some rows' decisions, and each rule's part in them as arrays of rows × rules."""

    decisions: Decisions
    log_firing: Floats
    weights: Floats  # a rule's own, or that of its prefix where it was shortened

    @property
    def firing(self) -> Floats:
        """The degree to which each row meets each rule's conditions."""
        return np.exp(self.log_firing)

    @property
    def contributions(self) -> Floats:
        """Firing × weight. Times `RuleBase.votes(rule)`, it is what the rule gives each class."""
        return self.firing * self.weights


def decide(base: RuleBase, X: Floats, as_read: bool = False) -> Decisions:
    """Classify encoded rows, in blocks of bounded memory."""
    parts = [part.decisions for part in trace_in_blocks(base, X, as_read)]
    columns = ([getattr(part, each.name) for part in parts] for each in fields(Decisions))
    return Decisions(*map(np.concatenate, columns))


def trace(base: RuleBase, X: Floats, as_read: bool = False) -> Trace:
    """Follow all the rows at once, which takes memory for rows × rules."""
    return _Engine(base, as_read).run(X)


def trace_in_blocks(base: RuleBase, X: Floats, as_read: bool = False) -> Iterator[Trace]:
    """Follow the rows in order, a block of bounded memory at a time."""
    engine = _Engine(base, as_read)
    widest = max(len(base.rules), len(base.distinct_conditions), len(base.classes), X.shape[1])
    size = max(64, CELLS_PER_BLOCK // widest)
    for start in range(0, max(len(X), 1), size):
        yield engine.run(X[start : start + size])


def with_counts(base: RuleBase, X: Floats, y: Indices) -> RuleBase:
    """The model with the `class_counts` of these rows: of all, and of those each rule holds for.

    A rule holds for a row if it does as read. `y` has the rows' positions in `base.classes`.
    """
    X = as_the_rules_see(base, X)
    of_class = np.array([np.packbits(y == k) for k in range(len(base.classes))])
    holds = np.empty((len(base.distinct_conditions), of_class.shape[1]), dtype=np.uint8)
    for j, condition in enumerate(base.distinct_conditions):
        holds[j] = np.packbits(condition.log_degree(X) >= LOG_HALF)

    def counts(members: Indices) -> tuple[int, ...]:
        rows = np.bitwise_and.reduce(holds[members], axis=0)
        return tuple(np.bitwise_count(of_class & rows).sum(axis=1).tolist())

    pairs = zip(base.rules, _members(base), strict=True)
    rules = tuple(replace(rule, class_counts=counts(members)) for rule, members in pairs)
    return replace(base, rules=rules, class_counts=counts(np.empty(0, dtype=np.intp)))


def _members(base: RuleBase) -> list[Indices]:
    """Each rule's conditions, as positions in `base.distinct_conditions`."""
    position = {condition: j for j, condition in enumerate(base.distinct_conditions)}
    return [np.array([position[c] for c in rule.conditions], dtype=np.intp) for rule in base.rules]


def aggregation_of(base: RuleBase) -> Aggregation:
    """The arithmetic that combines this model's rules."""
    levels = [r.consequent.value for r in base.rules if isinstance(r.consequent, Level)]
    arrays = (
        np.array([base.votes(rule) for rule in base.rules]).reshape(-1, len(base.classes)),
        np.array(levels, dtype=np.float64),
        np.array(base.prior, dtype=np.float64),
    )
    if base.points_to_double:
        return Points(*arrays, base.points_to_double, len(base.numbered_rules))
    return base.strategy(*arrays)


def as_the_rules_see(base: RuleBase, X: Floats) -> Floats:
    """Encoded rows, clipped if the model clips its inputs."""
    if not base.clip:
        return X
    return np.clip(X, [each.low for each in base.features], [each.high for each in base.features])


class _Engine:
    def __init__(self, base: RuleBase, as_read: bool) -> None:
        self.base, self.as_read = base, as_read
        self.members = _members(base)
        self.tnorm = np.add if base.tnorm == "product" else np.minimum
        self.weights = np.array([rule.weight for rule in base.rules], dtype=np.float64)
        self.stretches = any(rule.prefix_weights for rule in base.rules)
        self.default = base.classes.index(base.default_class)
        self.aggregation = aggregation_of(base)
        self.among_stretched = Winner(
            self.aggregation.votes, self.aggregation.levels, self.aggregation.prior
        )

    @np.errstate(divide="ignore", over="ignore")
    def run(self, X: Floats) -> Trace:
        log_degrees = self._log_degrees(X)
        log_firing = self._log_firing(log_degrees)
        weights = np.broadcast_to(self.weights[:, None], log_firing.shape)
        decisions = Decisions(
            probabilities=np.tile(self.aggregation.prior, (len(X), 1)),
            predicted=np.full(len(X), self.default),
            rule=np.full(len(X), NO_RULE),
            stretched=np.zeros(len(X), dtype=np.bool_),
        )
        fired = np.isfinite(log_firing[self.weights != 0]).any(axis=0)
        if self.base.rules and not self.aggregation.needs_a_fired_rule:
            fired[:] = True
        self._answer(decisions, fired, self.aggregation, log_firing, self.weights[:, None])
        if self.stretches and not fired.all():
            idle, weights = ~fired, weights.copy()
            log_firing[:, idle], weights[:, idle] = self._stretch(log_degrees[:, idle])
            reached = idle & (np.isfinite(log_firing) & (weights > 0)).any(axis=0)
            decisions.stretched[:] = reached
            self._answer(decisions, reached, self.among_stretched, log_firing, weights[:, reached])
        return Trace(decisions, log_firing.T, weights.T)

    def _log_degrees(self, X: Floats) -> Floats:
        X = np.asfortranarray(as_the_rules_see(self.base, X))
        log_degrees = np.empty((len(self.base.distinct_conditions), len(X)))
        for j, condition in enumerate(self.base.distinct_conditions):
            log_degrees[j] = condition.log_degree(X)
        return np.where(log_degrees >= LOG_HALF, 0.0, -np.inf) if self.as_read else log_degrees

    def _log_firing(self, log_degrees: Floats) -> Floats:
        log_firing = np.empty((len(self.members), log_degrees.shape[1]))
        for r, members in enumerate(self.members):
            log_firing[r] = self.tnorm.reduce(log_degrees[members], axis=0, initial=0.0)
        if self.base.threshold:
            log_firing[np.exp(log_firing) < self.base.threshold * (1 - TOLERANCE)] = -np.inf
        return log_firing

    def _stretch(self, log_degrees: Floats) -> tuple[Floats, Floats]:
        """The log firing and the weight of each rule's longest prefix that fires."""
        log_firing = np.full((len(self.members), log_degrees.shape[1]), -np.inf)
        weights = np.zeros_like(log_firing)
        for r, (rule, members) in enumerate(zip(self.base.rules, self.members, strict=True)):
            prefixes = self.tnorm.accumulate(log_degrees[members], axis=0)
            for prefix, weight in zip(prefixes, rule.prefix_weights, strict=False):
                fires = np.isfinite(prefix)
                log_firing[r, fires], weights[r, fires] = prefix[fires], weight
        return log_firing, weights

    def _answer(
        self,
        decisions: Decisions,
        rows: NDArray[np.bool_],
        aggregation: Aggregation,
        log_firing: Floats,
        weights: Floats,
    ) -> None:
        """Fill in the decisions of the marked rows."""
        if not rows.any():
            return
        strengths = aggregation.strengths(log_firing[:, rows], weights)
        scores = aggregation.scores(strengths)
        predicted = aggregation.top_class(strengths, scores)
        decisions.probabilities[rows] = _shares(scores, predicted)
        if self.base.costs:
            predicted = highest(scores * self.base.costs, self.base.tie_preference)
        decisions.predicted[rows] = predicted
        decisions.rule[rows] = aggregation.deciding_rule(strengths, predicted)


def _shares(scores: Floats, top: Indices) -> Floats:
    """Normalise scores, nudging the class `top` just clear of any that it is tied with."""
    scores = np.where(scores.any(axis=1, keepdims=True), scores, 1.0)
    rows = np.arange(len(scores))
    own = scores[rows, top]
    scores[rows, top] = 0.0
    scores[rows, top] = np.maximum(own, scores.max(axis=1) * (1 + TOLERANCE))
    return np.asarray(scores / scores.sum(axis=1, keepdims=True))
