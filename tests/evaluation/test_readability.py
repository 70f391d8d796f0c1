import math

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from fuzzyrules import make_learner
from fuzzyrules.evaluation.readability import fit_columns, readability
from fuzzyrules.model import Condition, Feature, Rule, RuleBase, Trapezoid, Vote

HIGH = Trapezoid(0, 10, math.inf, math.inf)
X = pd.DataFrame({"dose": np.arange(40.0), "age": np.arange(40.0) % 7})
Y = pd.Series(np.where(X["dose"] < 25, "well", "ill"))


def test_the_measures_of_a_model_worked_by_hand():
    a, b = Condition(0, (HIGH,), 0.0), Condition(1, (HIGH,), 0.0)
    rules = Rule((a,), Vote(1)), Rule((a, b), Vote(1)), Rule((), Vote(0), weight=0.1)
    features = tuple(Feature(name, 0, 10, 5) for name in "abc")
    base = RuleBase(features, ("no", "yes"), (0.6, 0.4), rules)
    rows = np.array([[0, 9, 0], [3, 0, 0], [8, 2, 0], [9, 9, 0.0]])
    # The second row is "yes" by its degree of 0.3, and "no" to a reader who rounds that to 0.
    assert readability(base, rows, ["no", "yes", "yes", "yes"]) == {
        "accuracy_as_read": 3 / 4,
        "features_used": 2,
        "fuzzy_sets": 2,
        "rules_fired": (0 + 1 + 2 + 2) / 4,
        "uncovered": 1 / 4,
    }


@pytest.mark.parametrize("name", ["wang-mendel", "furia"])
def test_a_rule_learner_is_measured_alone_and_at_the_end_of_a_pipeline(name):
    alone = make_learner(name, random_state=0).fit(X[::2], Y[::2])
    piped = make_pipeline(StandardScaler(), make_learner(name, random_state=0)).fit(X[::2], Y[::2])
    columns = fit_columns(alone, X[::2], Y[::2], X[1::2], Y[1::2])
    assert columns["train_accuracy"] == alone.score(X[::2], Y[::2])
    assert columns["accuracy_as_read"] == np.mean(alone.predict_as_read(X[1::2]) == Y[1::2])
    assert fit_columns(piped, X[::2], Y[::2], X[1::2], Y[1::2]) == pytest.approx(columns)


def test_a_model_without_rules_has_only_a_training_accuracy():
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, Y)
    assert fit_columns(model, X, Y, X, Y) == {"train_accuracy": model.score(X, Y)}
