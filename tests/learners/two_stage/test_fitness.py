import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from fuzzyrules.errors import InputError
from fuzzyrules.learners.base import TrainingSet
from fuzzyrules.learners.two_stage import fitness as fitness_module
from fuzzyrules.learners.two_stage.fitness import DistinctRows, Fitness
from fuzzyrules.learners.two_stage.structure import Cluster, NumberShape, rule_base_of
from fuzzyrules.model.inference import decide


class Problem:
    """Random rules over random rows, with missing values, repeated rows and rows on a centre."""

    def __init__(self, seed=0, n_rows=200, n_features=6, n_rules=4, width=0.2, steepest=5.0):
        rng = np.random.default_rng(seed)
        X = rng.random((n_rows, n_features))
        self.centers = X[rng.integers(n_rows, size=n_rules)]
        self.widths = width * rng.uniform(1, 2, self.centers.shape)
        X[3:][rng.random((n_rows - 3, n_features)) < 0.05] = np.nan
        y = np.arange(n_rows) % 3
        rows = np.r_[:n_rows, rng.integers(n_rows, size=n_rows // 3)]
        self.data = TrainingSet.of(X[rows], y[rows])
        self.clusters = [
            Cluster(tuple(map(NumberShape, center, widths)), 0, 0)
            for center, widths in zip(self.centers, self.widths, strict=True)
        ]
        self.limits = np.array([(0.1, steepest)] * self.centers.size + [(-0.5, 2.5)] * n_rules)
        self.population = rng.uniform(*self.limits.T, size=(6, len(self.limits)))

    def fitness(self):
        return Fitness(DistinctRows.of(self.data), self.clusters, self.limits)

    def output(self, genes):
        slopes, levels = np.split(genes, [self.centers.size])
        distances = np.nan_to_num(np.abs(self.data.X[:, None] - self.centers) / self.widths)
        with np.errstate(divide="ignore"):
            powers = 2 * slopes.reshape(self.centers.shape) * np.log(distances)
        return softmax(-np.logaddexp(0, powers).sum(axis=2), axis=1) @ levels


@given(
    seed=st.integers(0, 10**6),
    n_rows=st.integers(3, 100),
    n_features=st.sampled_from([1, 2, 8, 40, 41, 100, 300]),
    n_rules=st.integers(1, 7),
    width=st.sampled_from([1e-6, 0.05, 0.2, 1.0]),
    steepest=st.sampled_from([0.2, 5.0, 25.0]),
)
def test_the_kernel_agrees_with_its_formula(seed, n_rows, n_features, n_rules, width, steepest):
    problem = Problem(seed, n_rows, n_features, n_rules, width, steepest)
    y = problem.data.y
    for genes, score in zip(problem.population, problem.fitness()(problem.population), strict=True):
        output = problem.output(genes)
        right, tie_break = divmod(score * len(y), 1)
        on_the_edge = np.count_nonzero(np.abs(output % 1 - 0.5) < 1e-4)
        assert abs(right - np.count_nonzero(output.round().clip(0, 2) == y)) <= on_the_edge
        assert tie_break == pytest.approx(0.5 / (1 + np.square(output - y).mean()), rel=1e-4)


@pytest.mark.parametrize(("n_features", "width"), [(4, 0.2), (100, 0.05), (100, 1e-6), (2000, 0.3)])
def test_the_kernel_scores_what_the_model_predicts(n_features, width):
    problem = Problem(n_features=n_features, width=width)
    data, fitness = problem.data, problem.fitness()
    for genes in problem.population[:2]:
        predicted = decide(rule_base_of(data, problem.clusters, genes), data.X).predicted
        assert fitness.accuracy(genes) == (predicted == data.y).mean()


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_neither_threads_nor_stopping_early_change_a_score_that_counts(threads, monkeypatch):
    problem = Problem(n_rows=700)
    exact = problem.fitness()(problem.population)
    monkeypatch.setattr(fitness_module, "LEAST_MEMBERSHIPS_FOR_THREADS", 0)
    monkeypatch.setattr(fitness_module, "thread_count", lambda: threads)
    to_beat = np.r_[exact[:3], 0.0, np.nextafter(exact[4], 2), 0.99]
    scores = problem.fitness()(problem.population, to_beat)
    assert scores[:5].tolist() == exact[:5].tolist()
    assert exact[5] < scores[5] < 0.99


def test_a_gene_beyond_its_limit_counts_as_the_limit():
    problem = Problem()
    fitness = problem.fitness()
    assert fitness(np.full(len(problem.limits), -np.inf)) == fitness(problem.limits[:, 0])


def test_an_individual_of_the_wrong_length_is_refused():
    with pytest.raises(InputError, match="28 genes"):
        Problem().fitness()(np.ones(5))


def test_an_individual_with_nan_is_the_least_fit():
    problem = Problem()
    problem.population[0, -1] = problem.population[1, 0] = np.nan
    scores = problem.fitness()(problem.population)
    assert 0 <= scores[:2].min() <= scores[:2].max() < scores[2:].min()
