"""The recorded scores must be those of today's learners. If not: make record LEARNERS=<name>."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from fuzzyrules.evaluation import fitting
from fuzzyrules.evaluation.contestant import Contestant
from fuzzyrules.evaluation.metrics import Predictions
from fuzzyrules.evaluation.splits import kfold
from fuzzyrules.learners.registry import BASELINES
from fuzzyrules.pipeline import record
from fuzzyrules.pipeline.code import versions
from fuzzyrules.pipeline.loading import check_config
from fuzzyrules.pipeline.variants import variants
from fuzzyrules.suites import keel
from fuzzyrules.suites.recorded import load_recorded, recorded_files
from fuzzyrules.suites.recorded_metrics import predictions_of

# Three classes, missing values and categories are among these.
SAMPLE = [("keel.newthyroid", 0), ("keel.newthyroid", 1), ("keel.hepatitis", 0), ("keel.tae", 0)]
load = cache(keel.load)


def refits(name, seed_offset=0, **changes):
    """For each fit of the sample, its confusion matrix, training accuracy and conditions."""
    entry = record.entries()[name]
    config = check_config({"learners": [entry | {"params": entry.get("params", {}) | changes}]})
    (variant,) = variants(config.learners[0], config)
    for dataset, split in SAMPLE:
        X, y = load(dataset)
        classes, (train, test) = pd.Index(y.unique()).sort_values(), kfold(y, 5)[split]
        contestant = Contestant.of(X, classes, **variant.for_fitting())
        model = contestant.fit(X.iloc[train], y.iloc[train], split + seed_offset)
        predicted = fitting.predict(model, X, classes)[0]
        actual = classes.get_indexer(y)
        yield (
            Predictions(classes, actual[test], predicted[test]).counts.tolist(),
            np.mean(actual[train] == predicted[train]),
            fitting.size(model).get("conditions", 0),
        )


def as_recorded(recorded):
    for dataset, split in SAMPLE:
        fit = recorded.sets[dataset].fits[split]
        yield (
            predictions_of(fit, range(load(dataset)[1].nunique()), None).counts.tolist(),
            fit.columns["train_accuracy"],
            fit.columns.get("conditions", 0),
        )


def has_drifted(now, then, exactly):
    """Elsewhere a search may take another path, so its fit and size need only be like the old."""
    (counts, fit, size), (old_counts, old_fit, old_size) = (
        zip(*each, strict=True) for each in (now, then)
    )
    if exactly:
        return (counts, size) != (old_counts, old_size) or not np.allclose(fit, old_fit, atol=1e-4)
    ratio = (sum(size) + 10) / (sum(old_size) + 10)
    return abs(np.mean(fit) - np.mean(old_fit)) > 0.06 or not 1 / 2 < ratio < 2


@pytest.mark.parametrize("name", recorded_files())
def test_a_learner_still_gives_its_recorded_scores(name):
    if name in BASELINES and BASELINES[name].extra:
        pytest.importorskip(BASELINES[name].extra)
    recorded = load_recorded(recorded_files()[name])
    assert record.parameters_of(name) == recorded.parameters
    libraries = {k: v for k, v in recorded.versions.items() if k not in ("fuzzyrules", "snakemake")}
    exactly = (record.instruction_set(), versions(libraries)) == (
        recorded.instruction_set,
        libraries,
    )
    assert not has_drifted(refits(name), as_recorded(recorded), exactly)


def test_a_change_is_noticed_and_another_path_is_not():
    then = list(as_recorded(load_recorded(recorded_files()["cart"])))
    assert has_drifted(refits("cart", min_samples_leaf=2), then, exactly=True)
    assert has_drifted(refits("cart", max_depth=3), then, exactly=False)
    assert not has_drifted(refits("cart", seed_offset=10), then, exactly=False)
