"""The two-stage classifier for any clusterer, and for each of the paper's five."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, Literal

from sklearn.cluster import AgglomerativeClustering, BisectingKMeans, KMeans
from sklearn.mixture import GaussianMixture
from sklearn.utils._param_validation import Interval, StrOptions

from fuzzyrules.learners.two_stage.classifier import BaseTwoStage
from fuzzyrules.learners.two_stage.fuzzy_c_means import FuzzyCMeans
from fuzzyrules.memory import require_memory

# A full covariance takes time, and rows to estimate it, by the square of the dimensions.
MOST_DIMENSIONS_FOR_FULL_COVARIANCE = 32


@dataclass(repr=False, eq=False)
class TwoStageClassifier(BaseTwoStage):
    """A rule for each cluster of the rows, with slopes and consequents tuned for accuracy.

    Parameters
    ----------
    clusterer : estimator, default=None
        Any scikit-learn clusterer with `n_clusters` or `n_components`, which is set on a copy.
        None is k-means.
    n_clusters : int or "auto", default="auto"
        The number of rules, at most. "auto" tries each count from the number of classes to
        `max_clusters`, and keeps the best training accuracy less `rule_price` a cluster.
    max_clusters : int, default=None
        None is 10, or four more than the number of classes if that is more.
    rule_price : float, default=0.005
        The training accuracy that a further cluster must gain.
    initial_slope : float, default=2.0
        The slope of every set after stage 1.
    min_width : float, default=0.05
        The least width of a set, as a share of its feature's range.
    cluster_rows : int, default=3000
        A longer table is clustered on a random sample of this size, on which "auto" also chooses
        its count. The model of that count is then tuned on every row.
    slope_bounds : (float, float), default=(0.1, 5.0)
        The range in which slopes are searched.
    level_margin : float, default=0.5
        How far a consequent may lie before the first class or past the last.
    population, generations, mutation, crossover : default=20, 500, 0.3, 0.5
        The settings of `DifferentialEvolution`.
    optimizer : callable, default=None
        A search to use instead: ``optimizer(fitness, bounds, first, rng)`` returns the genes of
        the highest ``fitness(genes)`` that it finds. `bounds` has a row (low, high) a gene.
    random_state : int, Generator or RandomState, default=None
        Seeds the sample, the clusterer and the search.

    Attributes
    ----------
    rule_base_ : RuleBase
        The fitted model.
    stage1_rule_base_ : RuleBase
        The model before stage 2, whose consequents are the clusters' numbers.
    majority_rule_base_ : RuleBase
        The same, with each cluster's majority class as its consequent.
    n_clusters_ : int
        The count that the clusterer was asked for. An empty or repeated cluster gives no rule.
    convergence_ : ndarray
        The best training accuracy in the initial population and after each generation. With
        another optimizer, after each call of the fitness.
    stage_seconds_ : (float, float)
        The CPU time of each stage, summed over the counts tried.

    Examples
    --------
    >>> from sklearn.cluster import Birch
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> model = TwoStageClassifier(Birch(threshold=0.1), n_clusters=3, random_state=0).fit(X, y)
    >>> model.rule_base_.n_rules, model.score(X, y) > 0.9
    (3, True)
    """

    clusterer: Any = None

    def _clusterer(self, n_rows: int, n_dimensions: int) -> Any:
        return KMeans() if self.clusterer is None else self.clusterer


class KMeansDE(BaseTwoStage):
    """k-means, then differential evolution. Parameters are as in `TwoStageClassifier`.

    Examples
    --------
    >>> KMeansDE(random_state=0).fit([[1], [2], [8], [9]], list("aabb")).predict([[7]])[0]
    'b'
    """

    def _clusterer(self, n_rows: int, n_dimensions: int) -> KMeans:
        return KMeans()


class BisectingKMeansDE(BaseTwoStage):
    """Bisecting k-means, then differential evolution. Parameters are as in `TwoStageClassifier`.

    Examples
    --------
    >>> BisectingKMeansDE(random_state=0).fit([[1], [2], [8], [9]], list("aabb")).n_clusters_
    2
    """

    def _clusterer(self, n_rows: int, n_dimensions: int) -> BisectingKMeans:
        return BisectingKMeans()


@dataclass(kw_only=True, repr=False, eq=False)
class GaussianMixtureDE(BaseTwoStage):
    """A Gaussian mixture, then differential evolution.

    Parameters
    ----------
    covariance_type : {"auto", "full", "tied", "diag", "spherical"}, default="auto"
        The form of the components. "auto" is "full" up to 32 dimensions, and "diag" beyond. The
        other parameters are as in `TwoStageClassifier`.

    Examples
    --------
    >>> model = GaussianMixtureDE(random_state=0).fit([[1], [2], [8], [9]], list("aabb"))
    >>> model.rule_base_.n_rules
    2
    """

    covariance_type: str = "auto"

    _parameter_constraints: ClassVar[dict[str, Any]] = BaseTwoStage._parameter_constraints | {
        "covariance_type": [StrOptions({"auto", "full", "tied", "diag", "spherical"})]
    }

    def _clusterer(self, n_rows: int, n_dimensions: int) -> GaussianMixture:
        if self.covariance_type != "auto":
            return GaussianMixture(covariance_type=self.covariance_type)
        is_narrow = n_dimensions <= MOST_DIMENSIONS_FOR_FULL_COVARIANCE
        return GaussianMixture(covariance_type="full" if is_narrow else "diag")


class AgglomerativeDE(BaseTwoStage):
    """Ward's clustering, then differential evolution. Parameters are as in `TwoStageClassifier`.

    Examples
    --------
    >>> AgglomerativeDE(n_clusters=3).fit([[1], [2], [8], [9]], list("aabb")).rule_base_.n_rules
    3
    """

    def _clusterer(self, n_rows: int, n_dimensions: int) -> AgglomerativeClustering:
        require_memory(8 * n_rows**2, f"Clustering {n_rows:,} rows", "Lower cluster_rows.")
        return AgglomerativeClustering()


@dataclass(kw_only=True, repr=False, eq=False)
class FuzzyCMeansDE(BaseTwoStage):
    """Fuzzy c-means, then differential evolution.

    Parameters
    ----------
    fuzzifier : float or "auto", default="auto"
        The exponent m, above 1. "auto" is 1 + 2 / features, and at most 2, which keeps the centres
        apart on wide tables. The other parameters are as in `TwoStageClassifier`.

    Examples
    --------
    >>> X, y = [[1], [2], [8], [9]], list("aabb")
    >>> FuzzyCMeansDE(fuzzifier=1.5, random_state=0).fit(X, y).score(X, y)
    1.0
    """

    fuzzifier: float | Literal["auto"] = "auto"

    _parameter_constraints: ClassVar[dict[str, Any]] = BaseTwoStage._parameter_constraints | {
        "fuzzifier": [Interval(Real, 1, 10, closed="right"), StrOptions({"auto"})]
    }

    def _clusterer(self, n_rows: int, n_dimensions: int) -> FuzzyCMeans:
        # In many dimensions a row is nearly as far from one centre as from another, and a fixed
        # fuzzifier would pull the centres together.
        automatic = min(2.0, 1 + 2 / n_dimensions)
        return FuzzyCMeans(fuzzifier=automatic if self.fuzzifier == "auto" else self.fuzzifier)
