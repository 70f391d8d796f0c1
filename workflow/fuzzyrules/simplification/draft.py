"""A rule base under revision, which tells what an edit would cost on the training rows."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import starmap
from typing import NamedTuple

import numpy as np

from fuzzyrules.memory import require_memory
from fuzzyrules.model import Condition, Missing, Rule, RuleBase, Term
from fuzzyrules.model.aggregation import TOLERANCE, Indices
from fuzzyrules.model.inference import as_the_rules_see
from fuzzyrules.model.terms import Floats
from fuzzyrules.simplification.kernel import WINNER, Judge, outcomes

# A rule's conditions, as positions in `Draft.conditions`. A dropped one leaves ALWAYS in its place.
Premise = tuple[int, ...]
ALWAYS = 0
# The new premise of each rule that changes. A rule with the premise () is deleted.
Edit = dict[int, Premise]
# Makes an edit that suits the draft as it is now, or an empty one if its time has passed.
Proposal = Callable[[], Edit]
# An edit may cost so many times the next one, which bounds how often it is sent back in line.
_LEEWAY = 2.0
# The lines of `kernel.outcomes`.
_RIGHT, _LOSS, _IDLE = range(3)


@dataclass(frozen=True)
class Examples:
    """Encoded training rows, the positions of their classes, and weights that sum to 1."""

    X: Floats
    y: Indices
    weights: Floats


class Trial(NamedTuple):
    """An edit that is not made yet, and its effect on the rows that it touches."""

    edit: Edit
    log_firing: Floats
    rows: Indices
    outcomes: Floats
    cost: float


class Draft:
    """The rules keep their positions, conclusions and weights; only their premises change.

    An edit's cost is the rise in the Brier score. Accuracy moves in steps, and would rank most
    edits alike; it is only what an edit must keep within `tolerance`.
    """

    def __init__(self, base: RuleBase, examples: Examples, tolerance: float) -> None:
        n_rows, n_rules = len(examples.y), len(base.rules)
        require_memory(
            8 * n_rows * (2 * n_rules + 2 * len(base.distinct_conditions)),
            f"Simplifying {n_rules:,} rules on {n_rows:,} rows",
            "Give a sample of the rows.",
        )
        self.base, self.examples = base, examples
        self.X = np.asfortranarray(as_the_rules_see(base, examples.X))
        self.conditions: dict[int, Condition] = {}
        self._numbers: dict[Condition, int] = {}
        self._log_degrees = np.zeros((len(base.distinct_conditions) + 1, n_rows))
        self.premises = [tuple(map(self.number, rule.conditions)) for rule in base.rules]
        self._gaps_are_fixed = {each.gap for each in base.distinct_conditions} in ({0}, {1})
        self._tnorm = np.add if base.tnorm == "product" else np.minimum
        self._judge = Judge.of(base)
        self._stretches = any(rule.prefix_weights for rule in base.rules)
        self._log_firing = np.array(
            [self._firing(each or (ALWAYS,)) for each in self.premises]
        ).T.copy()
        if self._stretches:
            self._shortened = np.column_stack(
                list(starmap(self._stretched, enumerate(self.premises)))
            )
        unedited = np.empty(0, np.intp), np.empty((0, n_rows))
        self._outcomes = self._outcomes_of(np.arange(n_rows), *unedited, {})
        self._measures = _measures(base, examples)
        self._floors = self._measures @ self._outcomes[_RIGHT] - tolerance - TOLERANCE

    def number(self, condition: Condition) -> int:
        """The position of a condition, which is added if it is new."""
        number = self._numbers.setdefault(condition, len(self._numbers) + 1)
        if number not in self.conditions:
            if number == len(self._log_degrees):
                self._log_degrees = np.pad(self._log_degrees, ((0, 8 + number // 2), (0, 0)))
            self.conditions[number] = condition
            self._log_degrees[number] = condition.log_degree(self.X)
        return number

    @property
    def accuracy(self) -> float:
        return float(np.average(self._outcomes[_RIGHT], weights=self.examples.weights))

    def degrees(self, number: int) -> Floats:
        """The degree to which each row meets a condition."""
        return np.exp(self._log_degrees[number])

    def reshaped(self, condition: Condition, terms: tuple[Term, ...]) -> Condition:
        """A condition with other sets, and the same policy for missing values."""
        new = replace(condition, terms=terms)
        if self._gaps_are_fixed or not math.isclose(condition.gap, self._typical_degree(condition)):
            return new
        return replace(new, gap=self._typical_degree(new))

    def users(self) -> dict[int, list[int]]:
        """The rules that have each condition."""
        users: dict[int, list[int]] = {}
        for rule, premise in enumerate(self.premises):
            for number in dict.fromkeys(kept(premise)):
                users.setdefault(number, []).append(rule)
        return users

    def apply_cheapest_first(self, proposals: Iterable[Proposal]) -> bool:
        """Make each edit that the tolerance allows, and tell whether there was any.

        An edit changes the cost of the others. Only that of the next in line is worked out anew,
        and it keeps its turn unless it has become much dearer.
        """
        edits = ((order, each, each()) for order, each in enumerate(proposals))
        queue = sorted((self._try(edit).cost, order, each) for order, each, edit in edits if edit)
        changed = False
        while queue:
            _, order, proposal = heappop(queue)
            if not (edit := proposal()):
                continue
            trial = self._try(edit)
            if queue and trial.cost > max(_LEEWAY * queue[0][0], 0.0):
                heappush(queue, (trial.cost, order, proposal))
            elif self._allows(trial):
                self._apply(trial)
                changed = True
        return changed

    def rule_base(self) -> RuleBase:
        """The model as it now stands."""
        return replace(self.base, rules=tuple(self._rules()))

    def _typical_degree(self, condition: Condition) -> float:
        typical = np.array([[feature.typical for feature in self.base.features]])
        if any(isinstance(term, Missing) for term in condition.terms):
            return 1.0
        return math.exp(condition.log_degree(typical)[0])

    def _rules(self) -> Iterator[Rule]:
        for rule, premise in zip(self.base.rules, self.premises, strict=True):
            if premise or not rule.conditions:
                conditions = tuple(self.conditions[number] for number in kept(premise))
                prefix_weights = _prefix_weights(rule, premise)
                yield replace(rule, conditions=conditions, prefix_weights=prefix_weights)

    def _try(self, edit: Edit) -> Trial:
        edited = np.fromiter(edit, np.intp)
        log_firing = np.array([self._firing(premise) for premise in edit.values()])
        touched = (log_firing != self._log_firing.T[edited]).any(axis=0)
        if self._stretches:
            touched |= self._outcomes[_IDLE] > 0
        rows = np.flatnonzero(touched)
        outcomes = self._outcomes_of(rows, edited, log_firing, edit)
        rises = (outcomes[_LOSS] - self._outcomes[_LOSS, rows]) * self.examples.weights[rows]
        saved = sum(_length(self.premises[rule]) - _length(new) for rule, new in edit.items())
        return Trial(edit, log_firing, rows, outcomes, float(rises.sum()) / max(saved, 1))

    def _allows(self, trial: Trial) -> bool:
        right = self._outcomes[_RIGHT].copy()
        right[trial.rows] = trial.outcomes[_RIGHT]
        return bool((self._measures @ right >= self._floors).all())

    def _apply(self, trial: Trial) -> None:
        for (rule, premise), firing in zip(trial.edit.items(), trial.log_firing, strict=True):
            self.premises[rule], self._log_firing[:, rule] = premise, firing
            if self._stretches:
                self._shortened[:, rule] = self._stretched(rule, premise)
        self._outcomes[:, trial.rows] = trial.outcomes

    def _firing(self, premise: Premise) -> Floats:
        if not premise:
            return np.full(len(self.X), -np.inf)
        log_firing: Floats = self._tnorm.reduce(self._log_degrees.take(kept(premise) or premise, 0))
        if self.base.threshold:
            log_firing[np.exp(log_firing) < self.base.threshold * (1 - TOLERANCE)] = -np.inf
        return log_firing

    def _outcomes_of(
        self, rows: Indices, edited: Indices, log_firing: Floats, edit: Edit
    ) -> Floats:
        y = self.examples.y
        found: Floats = outcomes(self._judge, self._log_firing, rows, edited, log_firing, y)
        if self._stretches and (idle := found[_IDLE] > 0).any():
            judge = self._judge._replace(mode=WINNER, log_weights=np.zeros(len(self.premises)))
            new = np.reshape([self._stretched(*each) for each in edit.items()], log_firing.shape)
            found[:_IDLE, idle] = outcomes(judge, self._shortened, rows[idle], edited, new, y)[
                :_IDLE
            ]
        return found

    @np.errstate(divide="ignore")
    def _stretched(self, rule: int, premise: Premise) -> Floats:
        """On each row, the log strength of a rule's longest prefix that fires."""
        prefix, log_strength = np.zeros(len(self.X)), np.full(len(self.X), -np.inf)
        weights = _prefix_weights(self.base.rules[rule], premise)
        for number, weight in zip(kept(premise), weights, strict=False):
            prefix = self._tnorm(prefix, self._log_degrees[number])
            log_strength = np.where(prefix > -np.inf, prefix + np.log(weight), log_strength)
        return log_strength


def kept(premise: Premise) -> Premise:
    """The conditions that have not been dropped."""
    return tuple(filter(None, premise))


def _prefix_weights(rule: Rule, premise: Premise) -> tuple[float, ...]:
    """Each prefix keeps the weight of the one that ended with the same condition."""
    weights = (each for number, each in zip(premise, rule.prefix_weights, strict=False) if number)
    return tuple(weights)[: len(kept(premise)) - 1]


def _length(premise: Premise) -> int:
    return len(premise) - premise.count(ALWAYS)


def _measures(base: RuleBase, examples: Examples) -> Floats:
    """A line of row weights for each score that must hold.

    Accuracy alone would let a rare class go, so balanced accuracy must hold too. A model with a
    cut or costs was set for its classes' recalls, and keeps each.
    """
    of_class = (examples.y == np.arange(len(base.classes))[:, None]) * examples.weights
    of_class = of_class[of_class.any(axis=1)]
    recalls = of_class / of_class.sum(axis=1, keepdims=True)
    return np.vstack([examples.weights, recalls if base.costs else recalls.mean(axis=0)])
