import numpy as np
import pandas as pd
import pytest
from scipy.optimize import differential_evolution
from sklearn import cluster
from sklearn.datasets import load_digits, load_iris, make_blobs
from sklearn.mixture import BayesianGaussianMixture, GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, minmax_scale
from threadpoolctl import threadpool_limits

from fuzzyrules.errors import InputError
from fuzzyrules.learners.cluster_count import choose_n
from fuzzyrules.learners.two_stage import (
    AgglomerativeDE,
    BisectingKMeansDE,
    FuzzyCMeansDE,
    GaussianMixtureDE,
    KMeansDE,
    TwoStageClassifier,
)
from fuzzyrules.model.inference import decide
from fuzzyrules.search.differential_evolution import DifferentialEvolution
from tests.support import mixed_table

X, y = load_iris(return_X_y=True)
each_method = pytest.mark.parametrize(
    "method", [KMeansDE, BisectingKMeansDE, GaussianMixtureDE, AgglomerativeDE, FuzzyCMeansDE]
)
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def bells(rule_base, field):
    rules = rule_base.rules
    return np.array([[getattr(c.terms[0], field) for c in rule.conditions] for rule in rules])


def levels(rule_base):
    return [rule.consequent.value for rule in rule_base.rules]


def accuracy(rule_base, X=X, y=y):
    return (decide(rule_base, X).predicted == y).mean()


def test_stage_1_is_the_clusters_in_the_users_units():
    kmeans = cluster.KMeans(4, random_state=0).fit(minmax_scale(X))
    model = TwoStageClassifier(kmeans, n_clusters=4, initial_slope=3, min_width=0.1).fit(X, y)
    members = [kmeans.labels_ == number for number in range(4)]
    stage1 = model.stage1_rule_base_
    widths = np.maximum([X[rows].std(axis=0) for rows in members], 0.1 * np.ptp(X, axis=0))
    assert np.allclose(bells(stage1, "center"), [X[rows].mean(axis=0) for rows in members])
    assert np.allclose(bells(stage1, "width"), widths)
    assert (bells(stage1, "slope") == 3).all()
    assert levels(stage1) == [0, 1, 2, 3]
    assert levels(model.majority_rule_base_) == [np.bincount(y[rows]).argmax() for rows in members]


@pytest.mark.parametrize(
    ("kind", "variances"),
    [
        ("full", lambda c: np.diagonal(c, axis1=1, axis2=2)),
        ("tied", np.diag),
        ("diag", lambda c: c),
        ("spherical", lambda c: c[:, None]),
    ],
)
def test_a_mixtures_own_components_give_the_widths(kind, variances):
    mixture = GaussianMixture(3, covariance_type=kind, random_state=0).fit(minmax_scale(X))
    model = TwoStageClassifier(mixture, n_clusters=3, min_width=1e-6, generations=0).fit(X, y)
    widths = bells(model.rule_base_, "width") / np.ptp(X, axis=0)
    assert np.allclose(widths, np.sqrt(variances(mixture.covariances_)))


@each_method
def test_stage_2_tunes_only_slopes_and_levels_within_their_bounds(method):
    model = method(n_clusters=3, slope_bounds=[1, 3], level_margin=0.1, random_state=0).fit(X, y)
    tuned, stage1 = model.rule_base_, model.stage1_rule_base_
    for fixed in ("center", "width"):
        assert (bells(tuned, fixed) == bells(stage1, fixed)).all()
    assert 1 <= bells(tuned, "slope").min() < bells(tuned, "slope").max() <= 3
    assert -0.1 <= min(levels(tuned)) < max(levels(tuned)) <= 2.1
    assert len(model.convergence_) == 501
    assert (np.diff(model.convergence_) >= 0).all()
    assert accuracy(stage1) <= model.convergence_[0] < model.convergence_[-1] == accuracy(tuned)
    assert accuracy(tuned) > 0.88  # 0.96 ± 0.01 over seeds


def test_auto_gives_the_model_of_the_count_that_the_rule_chooses():
    fixed = {n: KMeansDE(n_clusters=n, random_state=1).fit(X, y) for n in range(3, 11)}
    for price in (0, 0.005, 0.05):
        auto = KMeansDE(rule_price=price, random_state=1).fit(X, y)
        assert auto.n_clusters_ == choose_n({n: m.score(X, y) for n, m in fixed.items()}, 3, price)
        assert auto.rule_base_ == fixed[auto.n_clusters_].rule_base_


def test_on_a_long_table_auto_tries_its_counts_on_the_sample_and_tunes_one_on_every_row():
    X, y = make_blobs(600, 4, centers=6, random_state=0)
    y = np.r_[y[:-1] % 2, 2]  # the sample is unlikely to hold the last class
    searches = []

    def search(fitness, bounds, first, rng):
        searches.append(fitness._rows.n_rows)
        return DifferentialEvolution(10, 20, 0.5, 0.5)(fitness, bounds, first, rng)

    settings = {"cluster_rows": 60, "optimizer": search, "random_state": 0}
    auto = KMeansDE(**settings).fit(X, y)
    assert searches[-1] == 600
    assert set(searches[:-1]) == {60}
    assert auto.rule_base_ == KMeansDE(n_clusters=auto.n_clusters_, **settings).fit(X, y).rule_base_


def test_auto_serves_more_than_ten_classes():
    X, y = make_blobs(450, 6, centers=15, cluster_std=0.3, random_state=0)
    model = KMeansDE(generations=20, random_state=0).fit(X, y)
    assert model.n_clusters_ >= 15
    assert (
        model.score(X, y) >= accuracy(model.majority_rule_base_, X, y) > 0.85
    )  # one cluster is 0.07


@pytest.mark.parametrize(
    "clusterer",
    [
        None,
        cluster.Birch(threshold=0.1),
        cluster.SpectralClustering(),
        cluster.MiniBatchKMeans(),
        BayesianGaussianMixture(),
        make_pipeline(StandardScaler(), cluster.KMeans()),
    ],
    ids=lambda clusterer: type(clusterer).__name__,
)
def test_any_clusterer_with_a_count_serves_and_is_seeded(clusterer):
    first, second = (
        TwoStageClassifier(clusterer, n_clusters=3, random_state=0).fit(X, y) for _ in range(2)
    )
    assert first.rule_base_ == second.rule_base_
    assert first.rule_base_.n_rules == 3
    assert first.score(X, y) > 0.88  # 0.97 ± 0.01 over seeds


def test_scipy_can_be_the_optimizer():
    def search(fitness, bounds, first, rng):
        assert first.tolist() == [2.0] * 12 + [0, 1, 2]
        assert bounds.tolist() == [[0.1, 5.0]] * 12 + [[-0.5, 2.5]] * 3
        return differential_evolution(
            lambda genes: -fitness(genes), bounds, x0=first, popsize=3, maxiter=40, rng=rng
        ).x

    model = KMeansDE(n_clusters=3, optimizer=search, random_state=0).fit(X, y)
    assert model.score(X, y) == model.convergence_[-1] > 0.9


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_clusters", 0),
        ("n_clusters", "three"),
        ("population", 3),
        ("initial_slope", 0),
        ("min_width", 0),
        ("slope_bounds", (5, 1)),
        ("slope_bounds", (0, 1)),
        ("slope_bounds", ["a", "b"]),
        ("slope_bounds", [1]),
        ("clusterer", cluster.DBSCAN()),
        ("clusterer", cluster.KMeans),
        ("clusterer", "km"),
        ("optimizer", lambda *_: None),
        ("optimizer", lambda fitness, bounds, first, rng: (first, 0.9)),
        ("optimizer", lambda fitness, bounds, first, rng: first * np.nan),
    ],
)
def test_a_wrong_setting_is_named(name, value):
    with pytest.raises(InputError, match=name):
        TwoStageClassifier(**{name: value}).fit(X, y)


def test_a_fit_too_large_for_the_machine_is_refused_at_once():
    with pytest.raises(InputError, match="memory"):
        KMeansDE(population=10**12).fit(X, y)


_rng = np.random.default_rng(0)
DEGENERATE = {
    "constant columns": (np.c_[np.ones(150), X, np.full(150, np.nan)], y, 6),
    "three distinct rows": (np.repeat(np.eye(3), 20, axis=0), np.repeat([0, 1, 2], 20), 3),
    "fewer rows than clusters": (np.array([[0.0], [1.0]]), [0, 1], 2),
    "rows that differ by rounding": (np.array([[0.0], [1e-15], [1], [1 - 1e-15]]), [0, 1, 0, 1], 2),
    "rows alike once filled": (np.array([[0.0], [np.nan], [0], [1]]), [0, 1, 0, 1], 2),
    "wide": (_rng.normal(size=(30, 500)), np.arange(30) % 2, 6),
    "an outlier": (np.r_[X[:-1], [[1e4] * 4]], y, 6),
}


@each_method
@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_data_gives_a_finite_model_whose_rules_differ(method, case):
    X, y, n_rules = DEGENERATE[case]
    model = method(n_clusters=6, generations=10, random_state=0).fit(X, y)
    centers = bells(model.rule_base_, "center")
    assert 2 <= len(np.unique(centers, axis=0)) == len(centers) <= n_rules
    assert len(centers) == n_rules or case == "an outlier"
    assert np.isfinite(model.predict_proba(X)).all()


def test_fuzzy_c_means_keeps_its_centres_apart_on_wide_data():
    X, y = load_digits(return_X_y=True)

    def nearest_pair(**settings):
        model = FuzzyCMeansDE(n_clusters=10, generations=0, random_state=0, **settings)
        centers = bells(model.fit(X[:500], y[:500]).rule_base_, "center")
        return min(np.linalg.norm(a - b) for i, a in enumerate(centers) for b in centers[:i])

    assert nearest_pair(fuzzifier=2) < 1 < 10 < nearest_pair()


@each_method
def test_categories_and_gaps_are_tuned_as_they_are_predicted(method):
    X, y = mixed_table()
    model = method(random_state=0).fit(X, y)
    assert model.score(X, y) == model.convergence_[-1] > 0.9


def test_a_category_starts_from_its_smoothed_share_of_the_cluster():
    X = pd.DataFrame({"colour": ["blue"] * 5 + ["green"] * 2 + ["red", None]})
    model = KMeansDE(n_clusters=1, initial_slope=1).fit(X, np.arange(9) % 2)
    (condition,) = model.stage1_rule_base_.rules[0].conditions
    assert condition.terms[0].degrees == pytest.approx([6 / 6, 3 / 6, 2 / 6])
    assert condition.gap == 1


@each_method
def test_a_long_noisy_table_gives_one_good_model_whatever_the_threads(method):
    rng = np.random.default_rng(0)
    y = np.sort(rng.integers(3, size=8000))
    X = rng.normal(size=(8000, 50))
    X[:, :3] += 7 * np.eye(3)[y]
    models = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            settings = {"cluster_rows": 1000, "max_clusters": 4, "generations": 10}
            models.append(method(random_state=0, **settings).fit(X, y))
    assert models[0].rule_base_ == models[1].rule_base_
    assert models[0].score(X, y) > 0.95
