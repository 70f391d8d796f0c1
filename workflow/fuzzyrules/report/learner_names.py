"""Learners' names, spelt out."""

from fuzzyrules.results.schema import LearnerRecord

FULL_NAMES = {
    "km-de": "k-means + differential evolution",
    "bkm-de": "bisecting k-means + differential evolution",
    "gmm-de": "Gaussian mixture + differential evolution",
    "agg-de": "agglomerative clustering + differential evolution",
    "fcm-de": "fuzzy c-means + differential evolution",
    "wang-mendel": "Wang and Mendel’s grid of rules",
    "farc-hd": "fuzzy association rules for high dimensions",
    "furia": "Fuzzy Unordered Rule Induction Algorithm",
    "adaboost": "boosted fuzzy rules",
    "ilga": "incremental learning with a genetic algorithm",
    "fh-gbml": "fuzzy hybrid genetics-based machine learning",
    "faqr": "fuzzy AQR set covering",
    "fuzzy-bexa": "fuzzy set covering by exclusion",
    "fuzzy-seed-search": "fuzzy set covering from a seed row",
    "fuzzconri": "fuzzy conjunctive rule induction",
    "compact": "a few fuzzy rules that add up points",
    "majority": "always the commonest class",
    "logistic": "logistic regression",
    "cart": "unpruned decision tree",
    "pruned-cart": "pruned decision tree",
    "random-forest": "random forest",
    "boosting": "gradient-boosted trees",
    "svm": "support vector machine",
    "figs": "fast interpretable greedy-tree sums",
    "ebm": "explainable boosting machine",
    "optimal-tree": "optimal decision tree",
}


def full_name(record: LearnerRecord) -> str:
    """What the learner is, in words. An imported one is known by its import path."""
    name = FULL_NAMES.get(record.learner, record.learner)
    if name.endswith("-de") and record.kind == "two-stage":
        name = f"{name.removesuffix('-de')} + differential evolution"
    settings = "with settings of its own" if record.params and record.kind != "own" else ""
    if record.recorded and record.recorded.note:
        settings = f"with {record.recorded.note}"
    return ", ".join(filter(None, [name, "simplified" * record.simplified, settings]))
