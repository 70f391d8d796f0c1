"""What stage 1 fixes: each rule's sets, all but their slopes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fuzzyrules.learners.base import TrainingSet
from fuzzyrules.model import Bell, Categories, Condition, Level, Rule, RuleBase
from fuzzyrules.model.terms import Floats


@dataclass(frozen=True)
class NumberShape:
    """A cluster's place on a numeric feature, in the user's units."""

    center: float
    width: float

    def distance(self, x: Floats) -> Floats:
        return np.abs(x - self.center) / self.width

    def term(self, slope: float) -> Bell:
        return Bell(self.center, self.width, slope)


@dataclass(frozen=True)
class CategoryShape:
    """How far each of a feature's categories is from a cluster."""

    distances: tuple[float, ...]

    def distance(self, x: Floats) -> Floats:
        codes = np.where(np.isnan(x), -1, x).astype(np.intp)
        return np.array([*self.distances, np.nan])[codes]

    def term(self, slope: float) -> Categories:
        return Categories(tuple(1 / (1 + distance ** (2 * slope)) for distance in self.distances))


Shape = NumberShape | CategoryShape


@dataclass(frozen=True)
class Cluster:
    """A rule to be, with a shape for each informative feature."""

    shapes: tuple[Shape, ...]
    number: int
    majority_class: int


def distinct_rows(table: Floats) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row first occurs, and how often. Hashing is quicker than sorting rows."""
    codes, _ = pd.factorize(np.array([row.tobytes() for row in table], dtype=object))
    _, firsts, counts = np.unique(codes, return_index=True, return_counts=True)
    return firsts, counts


def genes_of(clusters: list[Cluster], slope: float, levels: Sequence[float]) -> Floats:
    """An individual is the slopes, rule by rule, and then the levels."""
    return np.concatenate([np.full(len(clusters) * len(clusters[0].shapes), slope), levels])


def rule_base_of(data: TrainingSet, clusters: list[Cluster], genes: Floats) -> RuleBase:
    """The model that an individual stands for. A missing value meets every condition fully."""
    slopes, levels = genes[: -len(clusters)].reshape(len(clusters), -1), genes[-len(clusters) :]
    features = data.informative
    rules = []
    for cluster, own_slopes, level in zip(clusters, slopes.tolist(), levels.tolist(), strict=True):
        parts = zip(features, cluster.shapes, own_slopes, strict=True)
        conditions = (Condition(j, (shape.term(slope),), gap=1.0) for j, shape, slope in parts)
        rules.append(Rule(tuple(conditions), Level(level)))
    return data.rule_base(rules, aggregation="level")
