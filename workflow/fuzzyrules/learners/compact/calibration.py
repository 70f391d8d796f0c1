"""Making a draft's probabilities true of real rows, by one factor on its rules and new starts.

The search's weights also serve the rounded reading and the teacher, which leave them too timid on
some tables and too bold on others.
"""

from dataclasses import replace

import numpy as np

from fuzzyrules.learners.compact.fitting import START_RIDGE, Draft, Pool
from fuzzyrules.learners.compact.stepwise import solution, solve
from fuzzyrules.model.terms import Floats

# By how much a condition flatters the log loss of the rows that chose it.
OPTIMISM = 2.0
LEAST_FACTOR, MOST_FACTOR = 0.1, 3.0


def calibrated(draft: Draft, pool: Pool) -> Draft:
    """`pool` holds the draft's patterns, on a table of the real rows with memberships unrounded."""
    first, lines = pool.table.n_classes, np.arange(len(pool))
    shape = draft.weights[first:]
    # Rows that are all but certain leave chance no room, so the flattery is bounded by the loss.
    size, left = pool.sizes.sum(), pool.loss(lines, draft.weights)[0]
    flattery = OPTIMISM * size * left / (size + left + 1e-9)
    ridges = np.full(first + 1, START_RIDGE)

    def judge(point: Floats) -> Draft:
        """The draft with these starts and, last, this factor."""
        weights = np.append(point[:first], point[first] * shape)
        loss, probabilities = pool.loss(lines, weights)
        objective = loss + flattery * point[first] + float((ridges * point * point).sum()) / 2
        return replace(draft, weights=weights, objective=objective, probabilities=probabilities)

    def folded(matrix: Floats) -> Floats:
        """The rows of all patterns added up into one, that of the factor."""
        together = (shape[:, None] * matrix[first:-1]).sum(axis=0)
        return np.vstack([matrix[:first], together, matrix[-1]])

    point = np.append(draft.weights[:first], 1.0)
    best = judge(point)
    for _ in range(8):
        system = np.ascontiguousarray(folded(folded(pool.derivatives(lines, best.probabilities)).T))
        system[first, -1] -= flattery
        if solve(system, point, ridges, first + 1) < 0.01:
            break
        step = solution(system)[1] - point
        allowed = np.clip(point[first] + step[first], LEAST_FACTOR, MOST_FACTOR) - point[first]
        step *= allowed / step[first] if step[first] else 1
        for share in (1, 0.5, 0.15):
            if (trial := judge(point + share * step)).objective < best.objective:
                point, best = point + share * step, trial
                break
        else:
            break
    return best
