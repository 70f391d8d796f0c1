"""Fuzzy set covering: accuracy, fit time against FIGS, and the work that pruning and seeds save."""

import numpy as np
from imodels import FIGSClassifier

from fuzzyrules.learners.covering import FAQR, FuzzConRI, FuzzyBEXA, FuzzySeedSearch
from tests.benchmarks.common import (
    cpu_seconds,
    print_header,
    print_row,
    reference_folds,
    reference_set,
)
from tests.support import PAPER_SETS

FCF_LEARNERS = (FuzzyBEXA, FuzzySeedSearch, FuzzConRI)


def print_table(title, header, rows):
    print(f"\n{title}\n")
    print_header(*header)
    for cells in rows:
        print_row(*cells)


def fitted_folds(model, name):
    """Fits `model` on each training fold in turn, and yields the test fold."""
    X, y = reference_set(name)
    for train, test in reference_folds(X, y):
        model.fit(X.iloc[train], y.iloc[train])
        yield X.iloc[test], y.iloc[test]


def accuracy_row(model):
    def mean_on(name):
        folds = fitted_folds(model, name)
        return np.mean([(100 * model.score(*test), model.rule_base_.n_rules) for test in folds], 0)

    means = [mean_on(name) for name in PAPER_SETS]
    cells = (f"{accuracy:.1f} / {rules:.1f}" for accuracy, rules in (*means, np.mean(means, 0)))
    return [type(model).__name__, *cells]


def speed_rows():
    """The learners take turns on each fold, so that a busy moment slows all alike."""
    X, y = reference_set("pima")
    models = [FIGSClassifier(), *(learner() for learner in (*FCF_LEARNERS, FAQR))]
    for model in models:
        model.fit(X, y)  # compiles or loads the kernels
    seconds = np.mean(
        [
            [cpu_seconds(model.fit, X.iloc[train], y.iloc[train]) for model in models]
            for train, _ in reference_folds(X, y)
        ],
        axis=0,
    )
    for model, own in zip(models, seconds, strict=True):
        yield [type(model).__name__, f"{1000 * own:.0f}", f"{own / seconds[0]:.2f}"]


def examined(model):
    """Conjunctions examined in a fit, over all folds of all five sets."""
    fits = (fold for name in PAPER_SETS for fold in fitted_folds(model, name))
    return np.mean([model.search_stats_["conjunctions_examined"] for _ in fits])


def saving_rows(evaluation):
    counts = {
        learner: [
            examined(learner(evaluation=evaluation, optimistic_pruning=on)) for on in (False, True)
        ]
        for learner in FCF_LEARNERS
    }
    for learner, (full, pruned) in counts.items():
        by_seeds = f"{1 - pruned / counts[FuzzyBEXA][1]:.0%}" if learner is FuzzySeedSearch else ""
        cells = f"{full:,.0f}", f"{pruned:,.0f}", f"{1 - pruned / full:.0%}", by_seeds
        yield [learner.__name__, evaluation, *cells]


def main():
    print_table(
        "Accuracy in % / rules, on ten folds",
        ["learner", *PAPER_SETS, "mean"],
        [accuracy_row(learner()) for learner in (*FCF_LEARNERS, FAQR)],
    )
    print_table("A fit on a Pima training fold", ["learner", "CPU ms", "× FIGS"], speed_rows())
    print_table(
        "Conjunctions examined in a fit, mean over the five sets",
        ["learner", "evaluation", "no pruning", "pruning", "pruning saves", "seeds save"],
        [*saving_rows("accuracy"), *saving_rows("laplace")],
    )


if __name__ == "__main__":
    main()
