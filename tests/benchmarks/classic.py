"""The six classic learners beside KEEL 3.0, on the same folds.

KEEL is not run. keel_recorded.csv holds its figures as they were recorded, with its default
settings, on a busy machine; its seconds include about 0.2 for starting Java.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gmean

from fuzzyrules import make_learner
from tests.benchmarks.common import cpu_seconds, reference_folds, reference_set

RECORDED = Path(__file__).with_name("keel_recorded.csv")
HEADER = (
    "learner",
    "data set",
    "accuracy %",
    "KEEL's, recorded",
    "rules",
    "KEEL's, recorded",
    "CPU ms a fit",
    "KEEL's recorded time ÷ ours",
)
NOTES = """
The ratios are against a stated baseline, not a side-by-side run. Means of times and ratios are
geometric. KEEL counts a row that fires no rule as an error, where ours get the commonest class.
KEEL's FH-GBML had 10 rules, not 20, and was run on the first fold only.
"""


def measure(learner, dataset):
    """Mean accuracy, rules and CPU seconds over the ten folds, once the kernels are compiled."""
    X, y = reference_set(dataset)
    make_learner(learner, random_state=0).fit(X.iloc[::10], y.iloc[::10])
    fits = []
    for seed, (train, test) in enumerate(reference_folds(X, y)):
        model = make_learner(learner, random_state=seed)
        seconds = cpu_seconds(model.fit, X.iloc[train], y.iloc[train])
        fits.append((model.score(X.iloc[test], y.iloc[test]), model.rule_base_.n_rules, seconds))
    return np.mean(fits, axis=0)


def print_row(learner, dataset, ours, keel):
    (accuracy, rules, seconds), (keel_accuracy, keel_rules, keel_seconds) = ours, keel
    print(
        f"| {learner} | {dataset} | {100 * accuracy:.1f} | {100 * keel_accuracy:.1f} | {rules:.1f} "
        f"| {keel_rules:.1f} | {1000 * seconds:.0f} | {keel_seconds / seconds:.0f}× |",
        flush=True,
    )


def averages(figures):
    accuracy, rules, seconds = np.transpose(figures)
    return accuracy.mean(), rules.mean(), gmean(seconds)


def main():
    print(f"| {' | '.join(HEADER)} |\n|{' --- |' * len(HEADER)}")
    for learner, recorded in pd.read_csv(RECORDED).groupby("learner", sort=False):
        ours, keel = [], recorded[["accuracy", "rules", "seconds_per_fit"]].to_numpy()
        for dataset, figures in zip(recorded["dataset"], keel, strict=True):
            ours.append(measure(learner, dataset))
            print_row(learner, dataset, ours[-1], figures)
        print_row(f"**{learner}**", f"**mean of {len(ours)}**", averages(ours), averages(keel))
    print(NOTES)


if __name__ == "__main__":
    main()
