"""The procedure that the two-stage learners share."""

import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, ClassVar, Literal

import numpy as np
from sklearn.utils._param_validation import Interval, StrOptions

from fuzzyrules.errors import InputError
from fuzzyrules.learners import defaults
from fuzzyrules.learners.base import RuleClassifier, TrainingSet
from fuzzyrules.learners.cluster_count import choose_n, most_clusters
from fuzzyrules.learners.two_stage.clustering import Sample, find_clusters
from fuzzyrules.learners.two_stage.fitness import DistinctRows, Fitness
from fuzzyrules.learners.two_stage.structure import Cluster, genes_of, rule_base_of
from fuzzyrules.memory import require_memory
from fuzzyrules.model import RuleBase
from fuzzyrules.model.terms import Floats
from fuzzyrules.search.differential_evolution import DifferentialEvolution

Optimizer = Callable[[Fitness, Floats, Floats, np.random.Generator], Any]

# Between these, a slope is a sound float32 and no category's degree underflows.
LEAST_SLOPE, MOST_SLOPE = 0.001, 25.0


@dataclass(frozen=True)
class _Fit:
    """The outcome for one number of clusters."""

    clusters: list[Cluster]
    genes: Floats
    accuracy: float
    convergence: list[float]
    seconds: tuple[float, float]


# A dataclass only writes __init__ here, so that a subclass adds a parameter in one line.
@dataclass(kw_only=True, repr=False, eq=False)
class BaseTwoStage(RuleClassifier):
    """Cluster, then tune. A subclass supplies the clusterer; see `TwoStageClassifier`."""

    n_clusters: int | Literal["auto"] = "auto"
    max_clusters: int | None = None
    rule_price: float = defaults.RULE_PRICE
    initial_slope: float = defaults.INITIAL_SLOPE
    min_width: float = defaults.MIN_WIDTH
    cluster_rows: int = defaults.CLUSTER_ROWS
    slope_bounds: Sequence[float] = defaults.SLOPE_BOUNDS
    level_margin: float = defaults.LEVEL_MARGIN
    population: int = defaults.POPULATION
    generations: int = defaults.GENERATIONS
    mutation: float = defaults.MUTATION
    crossover: float = defaults.CROSSOVER
    optimizer: Optimizer | None = None
    random_state: Any = None

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "n_clusters": [Interval(Integral, 1, None, closed="left"), StrOptions({"auto"})],
        "max_clusters": [Interval(Integral, 1, None, closed="left"), None],
        "rule_price": [Interval(Real, 0, 1, closed="both")],
        "initial_slope": [Interval(Real, LEAST_SLOPE, MOST_SLOPE, closed="both")],
        "min_width": [Interval(Real, 1e-9, 1, closed="both")],
        "cluster_rows": [Interval(Integral, 2, None, closed="left")],
        "slope_bounds": ["array-like"],
        "level_margin": [Interval(Real, 0, 100, closed="both")],
        "population": [Interval(Integral, 4, None, closed="left")],
        "generations": [Interval(Integral, 0, None, closed="left")],
        "mutation": [Interval(Real, 0, 2, closed="both")],
        "crossover": [Interval(Real, 0, 1, closed="both")],
        "optimizer": [callable, None],
    }

    @abstractmethod
    def _clusterer(self, n_rows: int, n_dimensions: int) -> Any:
        """An unfitted clusterer for points of this shape. Its count and seed are set on a copy."""

    def check_parameters(self) -> None:
        super().check_parameters()
        bounds = list(self.slope_bounds)
        are_numbers = len(bounds) == 2 and all(isinstance(bound, Real) for bound in bounds)
        if not (are_numbers and LEAST_SLOPE <= bounds[0] <= bounds[1] <= MOST_SLOPE):
            raise InputError(
                f"slope_bounds must be a low and a high number between {LEAST_SLOPE:g} and "
                f"{MOST_SLOPE:g}, but it is {self.slope_bounds!r}."
            )

    def _learn(self, data: TrainingSet, rng: np.random.Generator) -> RuleBase:
        seed = int(rng.integers(2**63))
        sample = Sample.of(data, self.cluster_rows, rng)
        counts = self._counts(data.n_classes, sample.n_distinct)
        self._require_memory(len(data.y), len(data.informative), counts[-1])
        # On a long table, the count is chosen on the sample that is clustered.
        chooses_on_sample = len(counts) > 1 and sample.data is not data
        rows = DistinctRows.of(sample.data if chooses_on_sample else data)
        fits: dict[int, _Fit] = {}
        accuracies: dict[int, float] = {}
        for count in counts:
            if choose_n(accuracies | {count: 1.0}, data.n_classes, self.rule_price) != count:
                break  # Not even a perfect fit would pay for its rules.
            fits[count] = self._fit_count(sample, rows, count, seed)
            accuracies[count] = fits[count].accuracy
        self.n_clusters_ = choose_n(accuracies, data.n_classes, self.rule_price)
        best, seconds = fits[self.n_clusters_], [fit.seconds for fit in fits.values()]
        if chooses_on_sample:
            best = self._fit_count(sample, DistinctRows.of(data), self.n_clusters_, seed)
            seconds.append(best.seconds)
        self.stage1_rule_base_ = rule_base_of(data, best.clusters, self._stage1(best.clusters))
        self.majority_rule_base_ = rule_base_of(data, best.clusters, self._control(best.clusters))
        self.convergence_ = np.array(best.convergence)
        self.stage_seconds_ = tuple(np.sum(seconds, axis=0).tolist())
        return rule_base_of(data, best.clusters, best.genes)

    def _counts(self, n_classes: int, n_distinct: int) -> range:
        if self.n_clusters == "auto":
            least, most = n_classes, self.max_clusters or most_clusters(n_classes)
        else:
            least = most = int(self.n_clusters)
        most = min(most, n_distinct)
        return range(min(least, most), most + 1)

    def _require_memory(self, n_rows: int, n_features: int, n_rules: int) -> None:
        # A float32 for each membership, and three copies of each population and of the table.
        require_memory(
            n_rules * n_features * (4 * n_rows + 24 * self.population) + 24 * n_rows * n_features,
            f"Tuning {n_rules:,} rules on {n_rows:,} rows of {n_features:,} features",
            "Use fewer rows or features, or lower n_clusters or population.",
        )

    def _fit_count(self, sample: Sample, rows: DistinctRows, count: int, seed: int) -> _Fit:
        started = time.process_time()
        # A stream for each count, so that "auto" gives the model of the count that it chooses.
        rng = np.random.default_rng([seed, count])
        clusterer = self._clusterer(*sample.points.shape)
        clusters = find_clusters(sample, clusterer, count, self.min_width, int(rng.integers(2**32)))
        clustered = time.process_time()
        first = self._stage1(clusters)
        bounds = self._bounds(clusters, rows.n_classes)
        # The first individual counts as it is, even where it lies outside the bounds.
        limits = np.column_stack([np.minimum(bounds[:, 0], first), np.maximum(bounds[:, 1], first)])
        fitness = Fitness(rows, clusters, limits)
        found = np.clip(self._search(fitness, bounds, first, rng), *limits.T)
        # With many classes, the search may end below what a plain majority vote gives.
        genes = max(found, self._control(clusters), key=fitness.accuracy)
        seconds = (clustered - started, time.process_time() - clustered)
        return _Fit(clusters, genes, fitness.accuracy(genes), fitness.history, seconds)

    def _search(
        self, fitness: Fitness, bounds: Floats, first: Floats, rng: np.random.Generator
    ) -> Floats:
        optimizer = self.optimizer or DifferentialEvolution(
            self.population, self.generations, self.mutation, self.crossover
        )
        best = optimizer(fitness, bounds, first, rng)
        with suppress(TypeError, ValueError):
            genes = np.asarray(best, dtype=np.float64)
            if genes.shape == first.shape and not np.isnan(genes).any():
                return genes
        raise InputError(f"optimizer must return its best individual: {len(first)} numbers.")

    def _bounds(self, clusters: list[Cluster], n_classes: int) -> Floats:
        level_bounds = (-self.level_margin, n_classes - 1 + self.level_margin)
        sides = zip(self.slope_bounds, level_bounds, strict=True)
        return np.column_stack(
            [genes_of(clusters, float(slope), [level] * len(clusters)) for slope, level in sides]
        )

    def _stage1(self, clusters: list[Cluster]) -> Floats:
        return genes_of(clusters, float(self.initial_slope), [each.number for each in clusters])

    def _control(self, clusters: list[Cluster]) -> Floats:
        levels = [each.majority_class for each in clusters]
        return genes_of(clusters, float(self.initial_slope), levels)
