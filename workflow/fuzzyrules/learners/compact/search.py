"""The search: add, drop and swap rules for as long as that lowers the cost."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fuzzyrules.learners.compact.arithmetic import Indices
from fuzzyrules.learners.compact.fitting import Draft, Pool
from fuzzyrules.learners.compact.patterns import Grammar
from fuzzyrules.learners.compact.proposals import Proposer
from fuzzyrules.learners.compact.stepwise import NONE, apply_move, best_moves, solution
from fuzzyrules.learners.compact.table import SearchTable
from fuzzyrules.learners.compact.threads import Mapper
from fuzzyrules.model.terms import Floats

UNLIMITED = 1_000_000
# In conditions: the least fall of the cost that counts as progress.
PROGRESS = 0.05
# How many of the best single moves are fitted before the quadratic model is believed.
SINGLE_TRIES = 4
# With this much log loss left for each two classes, a condition's price is √2 times its base.
NOISE_SCALE = 10.0
# A model of more conditions is shrunk with less care, and is never trimmed.
SHORT = 20
# A model is trimmed if it makes less than this share of the mistakes of no rules at all...
CLEAN = 0.2
# ...of the conditions that each save less than so many mistakes, or this share of the rarest class.
TOLERATED, TOLERATED_SHARE = 0.25, 0.003
# A still smaller model may be good again, so trimming gives up only after so many bad ones.
SETBACKS = 3

# The lines of a pool that make a model, and a guess at their weights.
Plan = tuple[Indices, Floats]


@dataclass(frozen=True)
class Search:
    """Lowers the `cost` of drafts on one table, within the budgets."""

    table: SearchTable
    grammar: Grammar
    rng: np.random.Generator
    mapper: Mapper
    base_price: float
    max_rules: int = UNLIMITED
    max_conditions: int = UNLIMITED

    def price(self, objective: float) -> float:
        """What a condition must gain. The more loss is left, the more of a small gain is chance."""
        return self.base_price * math.sqrt(1 + objective / self._noise_scale)

    def cost(self, draft: Draft) -> float:
        """The size plus the objective, both in conditions: the latter integrates 1 / `price`."""
        size = math.fsum(self.grammar.traits(pattern).size for pattern in draft.patterns)
        return size + 2 * (self._noise_scale + draft.objective) / self.price(draft.objective)

    @property
    def _noise_scale(self) -> float:
        return NOISE_SCALE * self.table.n_classes / 2

    def refit(self, draft: Draft | None) -> Draft:
        """The draft's patterns, or none, fitted to this search's table."""
        pool = Pool(self.table, self.grammar, draft.patterns if draft else (), self.mapper)
        return pool.fit(np.arange(len(pool)), [draft.weights if draft else np.zeros(len(pool))])

    def improve(self, draft: Draft, rounds: int, patience: int) -> Draft:
        """Up to `rounds` rounds of proposals, or until `patience` in a row bring little."""
        failures = 0
        for _ in range(rounds):
            proposer = Proposer(self.table, self.grammar, draft, self.price(draft.objective))
            offers = proposer.propose(self.rng, self.mapper, widely=failures > 0)
            pool = Pool(self.table, self.grammar, [*draft.patterns, *offers], self.mapper)
            better = self._best_of(pool, draft)
            enough = 0.2 + 0.01 * len(draft.patterns)
            failures = failures + 1 if self.cost(better) > self.cost(draft) - enough else 0
            draft = better
            if failures == patience:
                break
        return draft

    def descend(self, draft: Draft) -> Iterator[Draft]:
        """`draft`, and then ever fewer conditions down to one."""
        yield draft
        while (size := draft.n_conditions) > 1:
            budget = size - 1 - size // 20
            draft = self._shrunk(draft, budget)
            within = replace(self, max_conditions=budget, base_price=self.base_price / 4)
            rounds = 6 if budget <= SHORT else 1 if budget <= 3 * SHORT else 0
            draft = within.improve(draft, rounds, patience=1)
            yield draft

    def trimmed(self, draft: Draft) -> Draft:
        """A short and nearly faultless model, less the conditions that only add to its lead."""
        size, mistakes = draft.n_conditions, self._mistakes(draft)
        if size > SHORT or mistakes >= CLEAN * self._mistakes(self.refit(None)):
            return draft
        rarest = float(self.table.targets.sum(axis=1).min())
        tolerated, setbacks = max(TOLERATED, TOLERATED_SHARE * rarest), 0
        for smaller in self.descend(draft):
            if self._mistakes(smaller) <= mistakes + tolerated * (size - smaller.n_conditions):
                draft, setbacks = smaller, 0
            elif (setbacks := setbacks + 1) == SETBACKS:
                break
        return draft

    def _mistakes(self, draft: Draft) -> float:
        """The weight that is lost by not predicting each row's likeliest class."""
        targets = self.table.targets
        earned = np.take_along_axis(targets, draft.probabilities.argmax(axis=0)[None], axis=0)[0]
        return float((targets.max(axis=0) - earned).sum())

    def _best_of(self, pool: Pool, draft: Draft) -> Draft:
        """The first plan that proves better than the draft when it is fitted, or else the draft."""
        cost, price = self.cost(draft), self.price(draft.objective)
        size = pool.sizes[: len(draft.weights)].sum()
        # For a rare class the quadratic model overshoots so far that the draft is a better start.
        present = np.append(draft.weights, np.zeros(len(pool) - len(draft.weights)))
        for lines, weights in self._plans(pool, draft):
            wanted = draft.objective + price * (size - pool.sizes[lines].sum())
            trial = pool.fit(lines, [weights, present[lines]], wanted)
            if self.cost(trial) < cost - PROGRESS:
                return trial
        return draft

    def _plans(self, pool: Pool, draft: Draft) -> Iterator[Plan]:
        """Models that the quadratic model expects to be better: many moves away, and then fewer."""
        first, price = self.table.n_classes, self.price(draft.objective)
        start, _ = pool.system(np.arange(len(pool)), draft.weights, draft.probabilities)
        prices = price * pool.sizes + pool.charges
        system, path = start.copy(), []
        opening = gains, dropped = self._moves(pool, system, prices)
        for _ in range(3 + first + len(draft.patterns)):
            line = int(gains.argmax())
            if gains[line] < PROGRESS * price:
                break
            apply_move(system, line, dropped[line], first)
            path.append(_plan(system))
            gains, dropped = self._moves(pool, system, prices)
        count = len(path)
        while count > 1:
            yield path[count - 1]
            count //= 2
        gains, dropped = opening
        for line in (-gains).argsort(kind="stable")[:SINGLE_TRIES].tolist():
            if gains[line] > -price / 2:
                system = start.copy()
                apply_move(system, line, dropped[line], first)
                yield _plan(system)

    def _moves(self, pool: Pool, system: Floats, prices: Floats) -> tuple[Floats, Indices]:
        used = _conditions_in(pool, system)
        spare_rules = self.max_rules - int(np.count_nonzero(used))
        return _best_moves(pool, system, prices, spare_rules, self.max_conditions - int(used.sum()))

    def _shrunk(self, draft: Draft, budget: int) -> Draft:
        """The draft cut to the budget, by the moves that lose least for each condition freed."""
        first = self.table.n_classes
        shorter = (each for pattern in draft.patterns for each in self.grammar.shorter(pattern))
        patterns = list(dict.fromkeys([*draft.patterns, *shorter]))
        pool = Pool(self.table, self.grammar, patterns, self.mapper)
        start, _ = pool.system(np.arange(len(pool)), draft.weights, draft.probabilities)
        trials = []
        for choice in range(SINGLE_TRIES if draft.n_conditions == budget + 1 else 1):
            system = start.copy()
            while _conditions_in(pool, system).sum() > budget:
                gains, dropped = _best_moves(pool, system, pool.charges, rules=0, conditions=-1)
                held = pool.conditions
                freed = np.where(dropped == NONE, held, held[dropped] - held)
                order = (-gains / np.maximum(freed, 1)).argsort(kind="stable")
                line = order[min(choice, np.isfinite(gains).sum() - 1)]
                apply_move(system, line, dropped[line], first)
            lines, weights = _plan(system)
            trials.append(pool.fit(lines, [weights, np.zeros(len(lines))]))
        return min(trials, key=lambda trial: trial.objective)


def _best_moves(
    pool: Pool, system: Floats, prices: Floats, rules: int, conditions: int
) -> tuple[Floats, Indices]:
    """Each line's best move, of those that add at most so many rules and conditions."""
    gains, dropped = np.empty(len(pool)), np.empty(len(pool), np.intp)
    lines = pool.table.n_classes, prices, pool.conditions, pool.twins
    best_moves(system, *lines, rules, conditions, gains, dropped)
    return gains, dropped


def _conditions_in(pool: Pool, system: Floats) -> Indices:
    return pool.conditions[system.diagonal()[:-1] < 0]


def _plan(system: Floats) -> Plan:
    inside, weights = solution(system)
    return inside.nonzero()[0], weights[inside]
