"""Our rule learners by name. A learner is imported only when it is asked for."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from fuzzyrules.errors import InputError

if TYPE_CHECKING:
    from fuzzyrules.learners.base import RuleClassifier

# name: "module:class"
LEARNERS = {
    "km-de": "fuzzyrules.learners.two_stage:KMeansDE",
    "bkm-de": "fuzzyrules.learners.two_stage:BisectingKMeansDE",
    "gmm-de": "fuzzyrules.learners.two_stage:GaussianMixtureDE",
    "agg-de": "fuzzyrules.learners.two_stage:AgglomerativeDE",
    "fcm-de": "fuzzyrules.learners.two_stage:FuzzyCMeansDE",
    "wang-mendel": "fuzzyrules.learners.wang_mendel:WangMendel",
    "farc-hd": "fuzzyrules.learners.farc_hd:FARCHD",
    "furia": "fuzzyrules.learners.furia:FURIA",
    "adaboost": "fuzzyrules.learners.adaboost:FuzzyAdaBoost",
    "ilga": "fuzzyrules.learners.ilga:ILGA",
    "fh-gbml": "fuzzyrules.learners.fh_gbml:FHGBML",
    "faqr": "fuzzyrules.learners.covering:FAQR",
    "fuzzy-bexa": "fuzzyrules.learners.covering:FuzzyBEXA",
    "fuzzy-seed-search": "fuzzyrules.learners.covering:FuzzySeedSearch",
    "fuzzconri": "fuzzyrules.learners.covering:FuzzConRI",
    "compact": "fuzzyrules.learners.compact:CompactClassifier",
}

# Standard classifiers, which show what readability costs. name: what makes one
BASELINES = {
    "majority": "sklearn.dummy:DummyClassifier",
    "logistic": "fuzzyrules.evaluation.baselines:logistic",
    "cart": "sklearn.tree:DecisionTreeClassifier",
    "random-forest": "fuzzyrules.evaluation.baselines:random_forest",
    "svm": "fuzzyrules.evaluation.baselines:CalibratedSVC",
}


def learner_names() -> list[str]:
    """The names that `make_learner` takes."""
    return list(LEARNERS)


def learner_class(name: str) -> "type[RuleClassifier]":
    """The class registered as `name`."""
    if name not in LEARNERS:
        raise InputError(f"There is no learner {name!r}. Choose from {', '.join(LEARNERS)}.")
    found: type[RuleClassifier] = resolve_name(LEARNERS[name])
    return found


def make_learner(name: str, /, **parameters: Any) -> "RuleClassifier":
    """An unfitted scikit-learn classifier.

    Examples
    --------
    >>> make_learner("gmm-de", n_clusters=3, random_state=0)
    GaussianMixtureDE(n_clusters=3, random_state=0)
    """
    learner = learner_class(name)()
    known = learner.get_params()
    for parameter in parameters:
        if parameter.partition("__")[0] not in known:
            raise InputError(f"{name} has no parameter {parameter!r}. It has {', '.join(known)}.")
    configured: RuleClassifier = learner.set_params(**parameters)
    return configured
