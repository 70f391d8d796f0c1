from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzyrules.search.differential_evolution import DifferentialEvolution
from fuzzyrules.search.differential_steps import breed, select

BOUNDS = np.array([[-1.0, 1.0], [0.0, 5.0], [2.0, 2.0]])
SEARCH = DifferentialEvolution(population=50, generations=200, mutation=0.5, crossover=0.9)
seeds = st.integers(0, 2**63 - 1)


def trials_of(population, low, high, mutation=0.5, crossover=1.0, seed=0):
    trials, ones = np.empty_like(population), np.ones(population.shape[1])
    breed(population, low * ones, high * ones, mutation, crossover, seed, trials)
    return trials


def closeness(population, to_beat=None):
    return -np.square(population - [0.5, 7.0, 2.0]).sum(axis=1)


@given(seeds, st.integers(4, 6))
def test_a_mutant_comes_from_three_other_individuals(seed, size):
    population = np.random.default_rng(seed).normal(size=(size, 3))
    for target, trial in enumerate(trials_of(population, -99, 99, 0.7, seed=seed)):
        others = np.delete(population, target, axis=0)
        assert any(np.allclose(trial, a + 0.7 * (b - c)) for a, b, c in permutations(others, 3))


@given(seeds)
def test_a_trial_takes_at_least_one_gene_from_its_mutant(seed):
    population = np.random.default_rng(seed).random((8, 5))
    changed = trials_of(population, 0, 1, crossover=0.0, seed=seed) != population
    assert changed.sum(axis=1).tolist() == [1] * 8


def test_genes_cross_at_the_stated_rate():
    population = np.random.default_rng(0).random((100, 500))
    changed = trials_of(population, 0, 1, crossover=0.3) != population
    assert changed.mean() == pytest.approx(0.3, abs=0.01)


def test_genes_out_of_bounds_are_drawn_uniformly_within_them():
    trials = trials_of(np.full((100, 200), 9.0), 2, 4)
    assert np.quantile(trials, [0, 0.25, 0.5, 1]) == pytest.approx([2, 2.5, 3, 4], abs=0.03)


def test_a_trial_at_least_as_fit_replaces_its_target():
    population, scores = np.zeros((3, 2)), np.ones(3)
    select(population, scores, np.ones((3, 2)), np.array([0.0, 1.0, 2.0]))
    assert population.tolist() == [[0, 0], [1, 1], [1, 1]]
    assert scores.tolist() == [1, 1, 2]


def test_it_finds_the_best_point_within_the_bounds():
    best = SEARCH(closeness, BOUNDS, BOUNDS[:, 0], np.random.default_rng(0))
    assert best == pytest.approx([0.5, 5.0, 2.0], abs=1e-4)


def test_the_first_individual_joins_as_it_is():
    first = np.array([0.5, 7.0, 2.0])
    best = replace(SEARCH, generations=5)(closeness, BOUNDS, first, np.random.default_rng(0))
    assert best.tolist() == first.tolist()


def test_a_population_too_small_to_mutate_is_refused():
    with pytest.raises(ValueError, match="at least 4"):
        replace(SEARCH, population=3)
