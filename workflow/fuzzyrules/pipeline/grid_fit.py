"""One fit of the paper's grid: a clustering method, a number of clusters and a split."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from fuzzyrules.evaluation.clock import Clock
from fuzzyrules.evaluation.fitting import fit
from fuzzyrules.evaluation.recipes import build_classifier
from fuzzyrules.evaluation.splits import Rows, Split
from fuzzyrules.learners.two_stage import KMeansDE
from fuzzyrules.model.inference import decide
from fuzzyrules.pipeline.prepared import Prepared
from fuzzyrules.pipeline.protocol import rows_and_splits


def prepare(
    rows: Path, protocol: dict[str, Any], name: str, recipe: dict[str, Any], count: int, split: int
) -> Callable[[Clock], dict[str, Any]]:
    _load_kernels()
    data, splits = rows_and_splits(rows, **protocol)
    classifier = build_classifier(recipe, name).set_params(n_clusters=count)
    return partial(_fit, classifier, data, split, splits[split])


@cache
def _load_kernels() -> None:
    """Or the first fit's stage times would include it."""
    KMeansDE(n_clusters=2, generations=1, random_state=0).fit(np.eye(4), [0, 0, 1, 1])


def _fit(classifier: Any, data: Prepared, seed: int, split: Split, clock: Clock) -> dict[str, Any]:
    with clock.running():
        model = fit(classifier, data.X.iloc[split.train], data.y.iloc[split.train], seed)
    X, y = model.encode(data.X), data.y.to_numpy()

    def accuracy(stage: str, rows: Rows) -> float:
        # Rows with nothing to learn from give one model without rules, and no stages.
        rule_base = getattr(model, stage, model.rule_base_)
        return float(np.mean(model.classes_[decide(rule_base, X[rows]).predicted] == y[rows]))

    stage1_seconds, stage2_seconds = getattr(model, "stage_seconds_", (0, 0))
    return {
        "rules": model.rule_base_.n_rules,
        "stage1_accuracy": accuracy("stage1_rule_base_", split.test),
        "train_accuracy": accuracy("rule_base_", split.train),
        "test_accuracy": accuracy("rule_base_", split.test),
        "majority_accuracy": accuracy("majority_rule_base_", split.test),
        "stage1_seconds": float(stage1_seconds),
        "stage2_seconds": float(stage2_seconds),
        "convergence": np.round(getattr(model, "convergence_", []), 6).tolist(),
    }
