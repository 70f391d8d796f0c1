"""The sensitivity that a cut chosen for 80% reaches on a third of the rows, which took no part."""

import numpy as np
from sklearn.model_selection import train_test_split

from fuzzyrules import fit_and_assess, make_learner
from fuzzyrules.suites import keel
from tests.benchmarks.common import print_header, print_row

SETS = ("yeast3", "ecoli3", "yeast4", "haberman")


def reached(X, y, seed):
    X, new_X, y, new_y = train_test_split(X, y, test_size=1 / 3, stratify=y, random_state=seed)
    learner = make_learner("compact", random_state=seed)
    model = fit_and_assess(learner, X, y, sensitivity=0.8, folds=0, seed=seed)
    positive = model.rule_base_.positive
    flagged, is_positive = model.predict(new_X) == positive, new_y == positive
    return flagged[is_positive].mean(), 1 - flagged[~is_positive].mean()


def main():
    print_header("KEEL set", "sensitivity", "specificity")
    for name in SETS:
        X, y = keel.load(f"keel.{name}")
        figures = np.array([reached(X, y, seed) for seed in range(20)])
        print_row(name, *(f"{each.mean():.0%} ± {100 * each.std():.0f}" for each in figures.T))


if __name__ == "__main__":
    main()
