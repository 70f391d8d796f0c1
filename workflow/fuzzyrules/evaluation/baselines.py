"""Standard classifiers, which show what readability costs. They take categories and gaps too."""

from pkgutil import resolve_name
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from fuzzyrules.errors import InputError
from fuzzyrules.evaluation.tree_rules import tree_rule_base
from fuzzyrules.learners.base import as_table
from fuzzyrules.learners.registry import BASELINES
from fuzzyrules.memory import require_memory
from fuzzyrules.model import RuleBase
from fuzzyrules.model.features import align, describe, encode
from fuzzyrules.model.terms import Floats

CALIBRATION_FOLDS = 5


class TableEncoder(TransformerMixin, BaseEstimator):
    """Standardised numbers with the median in their gaps, then a 0/1 column for each category.

    Trees get standardised numbers too: they work in float32, which would lose a column such as
    1e9 + small differences.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        table = as_table(X)
        self.features_ = describe(table)
        numeric = [j for j, each in enumerate(self.features_) if not each.is_categorical]
        nominal = [j for j, each in enumerate(self.features_) if each.is_categorical]
        self.sources_ = numeric + [j for j in nominal for _ in self.features_[j].categories]
        require_memory(
            16 * len(table) * len(self.sources_),
            "A column for each category",
            "Leave out the columns with the most categories.",
        )
        codes = [np.arange(len(self.features_[j].categories), dtype=float) for j in nominal]
        impute = SimpleImputer(strategy="median", keep_empty_features=True)
        one_hot = OneHotEncoder(categories=codes, handle_unknown="ignore", sparse_output=False)
        self.columns_ = ColumnTransformer(
            [
                ("numbers", make_pipeline(impute, StandardScaler()), numeric),
                ("categories", one_hot, nominal),
            ]
        ).fit(encode(table, self.features_))
        return self

    def transform(self, X: Any) -> Floats:
        encoded = encode(align(as_table(X), self.features_), self.features_)
        return np.asarray(self.columns_.transform(encoded))

    def decode(self, column: int, value: float) -> tuple[int, float]:
        """An output column's feature, with `value` in its units or the column's category."""
        j = self.sources_[column]
        if self.features_[j].is_categorical:
            return j, column - self.sources_.index(j)
        scaler = self.columns_["numbers"][-1]
        return j, float(value * scaler.scale_[column] + scaler.mean_[column])


class CalibratedSVC(ClassifierMixin, BaseEstimator):
    """An RBF machine whose scores become probabilities by cross-validated temperature scaling."""

    def __init__(
        self,
        C: float = 1.0,
        kernel: str = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        class_weight: Any = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.class_weight = class_weight

    def fit(self, X: Floats, y: Any) -> Self:
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        # Every calibration fold must train on every class, so a lone row is counted twice.
        rows = np.r_[np.arange(len(codes)), np.flatnonzero(counts[codes] == 1)]
        folds = int(np.clip(counts.min(), 2, CALIBRATION_FOLDS))
        self.calibrated_ = CalibratedClassifierCV(
            SVC(**self.get_params()), method="temperature", cv=folds, ensemble=False
        ).fit(X[rows], np.asarray(y)[rows])
        return self

    def predict(self, X: Floats) -> NDArray[Any]:
        return np.asarray(self.calibrated_.predict(X))

    def predict_proba(self, X: Floats) -> Floats:
        return np.asarray(self.calibrated_.predict_proba(X))


class TablePipeline(Pipeline):
    """A `TableEncoder`, then a classifier, whose size it reports if the classifier has one."""

    @property
    def n_rules_(self) -> int:
        rules = self.tree_rules()
        return rules.n_rules if rules else int(self[-1].n_rules_)

    @property
    def n_conditions_(self) -> int:
        rules = self.tree_rules()
        return rules.n_conditions if rules else int(self[-1].n_conditions_)

    def tree_rules(self) -> RuleBase | None:
        """The leaves as rules, if the classifier is a fitted decision tree."""
        encoder, model = self[0], self[-1]
        if not (isinstance(model, DecisionTreeClassifier) and hasattr(model, "tree_")):
            return None
        return tree_rule_base(model, encoder.features_, encoder.decode)

    def __str__(self) -> str:
        return str(self.tree_rules() or repr(self))


def logistic() -> LogisticRegression:
    return LogisticRegression(max_iter=1000)


def random_forest() -> RandomForestClassifier:
    return RandomForestClassifier(n_estimators=300)


def for_tables(classifier: BaseEstimator) -> TablePipeline:
    """Let a classifier of plain matrices take a table. Its parameters become `model__<name>`."""
    return TablePipeline([("encoder", TableEncoder()), ("model", clone(classifier))])


def make_baseline(name: str, random_state: int | None = None, **parameters: Any) -> TablePipeline:
    """An unfitted baseline; `parameters` are those of its scikit-learn classifier."""
    if name not in BASELINES:
        raise InputError(f"There is no baseline {name!r}. Choose from {', '.join(BASELINES)}.")
    classifier = resolve_name(BASELINES[name])()
    if "random_state" in classifier.get_params():
        parameters["random_state"] = random_state
    return for_tables(classifier.set_params(**parameters))
