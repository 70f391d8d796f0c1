"""Size, test accuracy and time before and after `simplify`, on the 12 reference sets."""

import argparse
import time
from itertools import cycle

import numpy as np

from fuzzyrules import make_learner
from fuzzyrules.simplification import simplify
from tests.benchmarks.common import (
    REFERENCE_SETS,
    cpu_seconds,
    print_header,
    print_row,
    reference_folds,
    reference_set,
)

# The two-stage learners take the folds in turn.
FAMILIES = {
    "two-stage": ("km-de", "gmm-de", "bkm-de", "agg-de", "fcm-de"),
    "wang-mendel": ("wang-mendel",),
    "faqr": ("faqr",),
    "fh-gbml": ("fh-gbml",),
}


def measurements(learners, name, folds):
    X, y = reference_set(name)
    splits = zip(reference_folds(X, y)[:folds], cycle(learners))
    for seed, ((train, test), learner) in enumerate(splits):
        model, rows = make_learner(learner, random_state=seed), (X.iloc[train], y.iloc[train])
        fit_seconds, start = cpu_seconds(model.fit, *rows), time.process_time()
        smaller = simplify(model, *rows)
        seconds = time.process_time() - start
        before, after = smaller.simplification_
        scores = [100 * each.score(X.iloc[test], y.iloc[test]) for each in (model, smaller)]
        yield (
            before.rules,
            after.rules,
            before.conditions,
            after.conditions,
            *scores,
            fit_seconds,
            seconds,
        )


def print_means(family, name, means):
    changes = (f"{before:.1f} → {after:.1f}" for before, after in means[:6].reshape(3, 2))
    print_row(family, name, *changes, f"{means[6]:.2f}", f"{means[7]:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", default=list(FAMILIES))
    parser.add_argument("--folds", type=int, default=10)
    arguments = parser.parse_args()
    print_header("learner", "set", "rules", "conditions", "test accuracy", "fit, s", "simplify, s")
    for family in arguments.families:
        list(measurements(FAMILIES[family], "iris", 1))  # compiles
        means = []
        for name in REFERENCE_SETS:
            means.append(np.mean(list(measurements(FAMILIES[family], name, arguments.folds)), 0))
            print_means(family, name, means[-1])
        print_means(f"**{family}**", "**mean**", np.mean(means, axis=0))


if __name__ == "__main__":
    main()
