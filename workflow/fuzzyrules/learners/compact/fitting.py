"""The best weights for a given choice of patterns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from fuzzyrules.learners.compact.arithmetic import Indices, Singles
from fuzzyrules.learners.compact.likelihood import BLOCK, derivatives, log_loss
from fuzzyrules.learners.compact.patterns import Grammar, Pattern
from fuzzyrules.learners.compact.stepwise import solution, solve
from fuzzyrules.learners.compact.table import SearchTable
from fuzzyrules.learners.compact.threads import Mapper
from fuzzyrules.model.terms import Floats

# Threads take rows in pieces of this fixed size, so their number changes no sum.
PIECE = 32 * BLOCK
# The Hessian is estimated from about this many rows.
HESSIAN_ROWS = 32 * BLOCK
# Keeps the start of a class without rows finite.
START_RIDGE = 1e-3
CONVERGED = 0.02
MOST_STEPS = 20


@dataclass(frozen=True)
class Draft:
    """A fitted model. `weights` are log-odds: each class's start, and then one for each pattern."""

    patterns: tuple[Pattern, ...]
    weights: Floats
    objective: float
    probabilities: Singles

    @property
    def n_conditions(self) -> int:
        return sum(pattern.n_conditions for pattern in self.patterns)


class Pool:
    """Patterns to choose from. Its lines are each class's start, and then the patterns' firing."""

    def __init__(
        self, table: SearchTable, grammar: Grammar, patterns: Sequence[Pattern], mapper: Mapper
    ) -> None:
        self.table, self.mapper = table, mapper
        self.patterns = [*(Pattern(k, ()) for k in range(table.n_classes)), *patterns]
        self.labels = np.array([pattern.label for pattern in self.patterns])
        self.firing = np.empty((len(self.patterns), table.length), np.float32)
        mapper(lambda r: table.firing(self.patterns[r].clauses, self.firing[r]), range(len(self)))
        traits = np.array([grammar.traits(pattern) for pattern in self.patterns]).T.copy()
        conditions, self.sizes, ridges, self.charges = traits
        self.conditions = conditions.astype(np.intp)
        self.twins = grammar.twins(self.patterns)
        self.ridges = ridges + START_RIDGE
        self._pieces = [(i, min(i + PIECE, table.length)) for i in range(0, table.length, PIECE)]

    def __len__(self) -> int:
        return len(self.patterns)

    def loss(self, lines: Indices, weights: Floats) -> tuple[float, Singles]:
        """The summed log loss with these weights on `lines`, and the probabilities."""
        table, probabilities = self.table, np.empty_like(self.table.targets)
        given = self.firing, self.labels, lines, weights, table.targets, table.weights
        losses = self.mapper(lambda rows: log_loss(*given, probabilities, *rows), self._pieces)
        return math.fsum(losses), probabilities

    def objective(self, lines: Indices, weights: Floats) -> tuple[float, Singles]:
        """The log loss plus the penalties, and the probabilities."""
        loss, probabilities = self.loss(lines, weights)
        penalties = self.charges[lines] + self.ridges[lines] * weights * weights / 2
        return loss + float(penalties.sum()), probabilities

    def derivatives(self, lines: Indices, probabilities: Singles) -> Floats:
        """The loss's Hessian in the weights of `lines`, bordered by the slopes."""
        table, stride = self.table, max(1, self.table.length // HESSIAN_ROWS)
        given = self.firing, self.labels, lines, table.targets, table.weights, probabilities, stride
        return reduce(np.add, self.mapper(lambda rows: derivatives(*given, *rows), self._pieces))

    def system(
        self, lines: Indices, weights: Floats, probabilities: Singles
    ) -> tuple[Floats, float]:
        """The quadratic model of `lines`, solved for the first ones, which have `weights`.

        With it comes the fall of the objective that it expects of that solution.
        """
        system = self.derivatives(lines, probabilities)
        return system, solve(system, weights, self.ridges[lines], self.table.n_classes)

    def fit(self, lines: Indices, guesses: Sequence[Floats], wanted: float = np.inf) -> Draft:
        """Newton's method from the best guess at the weights, unless `wanted` is out of its reach.

        A pattern that would need a negative weight is left out.
        """
        starts = ((guess, *self.objective(lines, guess)) for guess in guesses)
        weights, objective, probabilities = min(starts, key=lambda start: start[1])
        for _ in range(MOST_STEPS):
            system, fall = self.system(lines, weights, probabilities)
            if fall < CONVERGED + 1e-4 * objective or objective - 2 * fall > wanted:
                break
            step = solution(system)[1] - weights
            for _ in range(8):
                trial = self.objective(lines, weights + step)
                if trial[0] < objective:
                    break
                step *= 0.3
            else:
                break
            weights, (objective, probabilities) = weights + step, trial
        first = self.table.n_classes
        kept = np.append(np.ones(first, np.bool_), weights[first:] > 0)
        patterns = tuple(self.patterns[line] for line in lines[kept][first:])
        objective -= float(self.charges[lines[~kept]].sum())
        return Draft(patterns, weights[kept], objective, probabilities)
