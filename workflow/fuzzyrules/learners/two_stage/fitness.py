"""Stage 2's objective: training accuracy, with ties broken by squared error."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from fuzzyrules.compiled import thread_count
from fuzzyrules.errors import InputError
from fuzzyrules.learners.base import TrainingSet
from fuzzyrules.learners.two_stage import kernel, lanes
from fuzzyrules.learners.two_stage.structure import Cluster, distinct_rows
from fuzzyrules.model.terms import Floats

# With fewer memberships, waking a thread takes about as long as its work.
LEAST_MEMBERSHIPS_FOR_THREADS = 10**6


@dataclass(frozen=True)
class DistinctRows:
    """The distinct training rows, those likely to be misclassified first, in whole blocks.

    A trial is dropped as soon as it has more errors than its target, which this order hastens.
    """

    columns: Floats
    targets: np.ndarray
    n_rows: int
    n_classes: int

    @classmethod
    def of(cls, data: TrainingSet) -> "DistinctRows":
        distinct, counts = distinct_rows(np.column_stack([data.X, data.y]))
        order = np.argsort(_margins(data)[distinct], kind="stable")
        padding = -len(order) % lanes.WIDTH
        rows = np.pad(distinct[order], (0, padding), mode="edge")
        targets = lanes.empty(len(rows) // lanes.WIDTH, 2)
        targets[:, 0] = data.y[rows].reshape(-1, lanes.WIDTH)
        targets[:, 1] = np.pad(counts[order], (0, padding)).reshape(-1, lanes.WIDTH)
        columns = data.X[rows].T[data.informative]
        return cls(columns, targets, len(data.y), data.n_classes)


def _margins(data: TrainingSet) -> Floats:
    """How much nearer each row is to its own class's mean than to any other's."""
    points = data.imputed()
    points /= np.maximum(points.std(axis=0), 1e-100)
    present, y = np.unique(data.y, return_inverse=True)  # a sample can lack a rare class
    means = [points[y == k].mean(axis=0) for k in range(len(present))]
    distances = cdist(points, means, "sqeuclidean")
    own = np.arange(len(points)), y
    to_own, distances[own] = distances[own], np.inf
    return np.asarray(distances.min(axis=1) - to_own)


class Fitness:
    """Scores one individual, or each row of a population. Higher is better.

    The score is the training accuracy, plus up to half a row's worth for a small squared error of
    the unrounded output. A gene beyond `limits` counts as the nearer limit. With `to_beat`, an
    individual that cannot reach its entry there gets some score below it.

    Attributes
    ----------
    history : list of float
        The best accuracy so far, after each call.
    """

    def __init__(self, rows: DistinctRows, clusters: list[Cluster], limits: Floats) -> None:
        self.history: list[float] = []
        self._rows = rows
        self._low, self._high = limits.T.copy()
        is_large = rows.columns.size * len(clusters) >= LEAST_MEMBERSHIPS_FOR_THREADS
        self._threads = thread_count() if is_large else 1
        self._log_distances = lanes.empty(len(rows.targets), len(clusters), len(rows.columns))
        _in_threads(partial(self._store_distances, clusters), self._threads)
        self._scratch = [
            (lanes.empty(len(clusters), len(rows.columns), 2), lanes.empty(len(clusters), 2))
            for _ in range(self._threads)
        ]

    def __call__(self, individuals: Any, to_beat: Floats | None = None) -> Any:
        scores, best = self._scores(individuals, to_beat)
        self.history.append(max([self._accuracy(best), *self.history[-1:]]))
        return scores if np.ndim(individuals) == 2 else float(scores[0])

    def accuracy(self, genes: Floats) -> float:
        """One individual's training accuracy."""
        return self._accuracy(self._scores(genes, None)[1])

    def _accuracy(self, score: float) -> float:
        return int(score * self._rows.n_rows + 0.25) / self._rows.n_rows

    def _scores(self, individuals: Any, to_beat: Floats | None) -> tuple[Floats, float]:
        population = np.array(individuals, dtype=np.float64, order="C", ndmin=2, copy=None)
        bars = np.zeros(len(population)) if to_beat is None else np.asarray(to_beat, np.float64)
        # The kernel checks no bounds.
        if population.shape[1:] != self._low.shape or bars.shape != population.shape[:1]:
            raise InputError(
                f"The fitness takes {len(self._low)} genes, or a row of them for each individual, "
                f"but got the shape {np.shape(individuals)}."
            )
        genes = kernel.prepare(population, self._low, self._high)
        tallies = np.zeros((self._threads, len(genes), 2), np.int64)
        _in_threads(partial(self._add_errors, genes, bars, tallies), self._threads)
        scores, best = kernel.scores(tallies, self._rows.n_rows, population)
        return scores, best

    def _add_errors(
        self, genes: np.ndarray, bars: Floats, tallies: np.ndarray, thread: int
    ) -> None:
        rows = self._rows
        table = self._log_distances, rows.targets, rows.n_rows, rows.n_classes - 1
        scratch = np.empty_like(tallies[thread]), *self._scratch[thread]
        kernel.add_errors(*table, genes, bars, tallies, thread, *scratch)

    @np.errstate(divide="ignore")
    def _store_distances(self, clusters: list[Cluster], thread: int) -> None:
        """Store log2 of each squared distance on this thread's features; 0 away if missing."""
        columns = self._rows.columns
        for j in range(thread, len(columns), self._threads):
            for r, cluster in enumerate(clusters):
                distances = np.fmax(cluster.shapes[j].distance(columns[j]), 0.0)
                self._log_distances[:, r, j] = (2 * np.log2(distances)).reshape(-1, lanes.WIDTH)


def _in_threads(work: Callable[[int], None], threads: int) -> None:
    """Call `work` with each thread's number."""
    if threads == 1:
        work(0)
        return
    with ThreadPoolExecutor(threads - 1) as pool:
        others = pool.map(work, range(1, threads))
        work(0)
        list(others)
