"""What `compact` promises beyond the contract of all learners."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_digits, load_iris, load_wine, make_classification

from fuzzyrules import CompactClassifier
from fuzzyrules.errors import InputError
from fuzzyrules.learners.compact import classifier
from fuzzyrules.model import Categories, Trapezoid
from tests.learners.compact.tables import fit, knots, noise
from tests.support import mixed_table

WINE = load_wine(return_X_y=True, as_frame=True)


def assert_means_what_it_says(base):
    assert len({(rule.conditions, rule.consequent) for rule in base.rules}) == len(base.rules)
    for rule in base.numbered_rules:
        assert rule.weight >= 1 and rule.weight.is_integer()
        assert rule.n_conditions == len(rule.conditions) > 0
    assert all(points.is_integer() for points in base.start.consequent.values)
    for condition in base.distinct_conditions:
        (term,), feature = condition.terms, base.features[condition.feature]
        if isinstance(term, Categories):
            assert set(term.degrees) == {0, 1}
        elif isinstance(term, Trapezoid):
            for knot in knots(term):
                assert feature.low <= knot <= feature.high and knot == float(f"{knot:.4g}")


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 999),
    classes=st.integers(2, 4),
    spare_rules=st.none() | st.integers(0, 2),
    total=st.none() | st.integers(1, 8),
    per_rule=st.none() | st.integers(1, 3),
)
def test_any_model_obeys_its_budgets_and_means_what_it_says(
    seed, classes, spare_rules, total, per_rule
):
    X, y = make_classification(120, 6, n_informative=4, n_classes=classes, random_state=seed)
    X = pd.DataFrame(X).assign(skewed=np.exp(2 * X[:, 0]), code=np.digitize(X[:, 1], [-1, 0, 1]))
    X = X.drop(columns=[0, 1]).astype({"code": "category"}).mask(noise(120, 6, seed) > 1.8)
    rules = None if spare_rules is None else classes - 1 + spare_rules
    budgets = {"max_rules": rules, "max_conditions": total, "max_conditions_per_rule": per_rule}
    base = fit(X, y, **budgets).rule_base_
    assert base.n_rules <= (rules or np.inf) and base.n_conditions <= (total or np.inf)
    assert max(rule.n_conditions for rule in base.rules) <= (per_rule or np.inf)
    assert_means_what_it_says(base)


def test_many_classes():
    X, y = load_digits(return_X_y=True)
    model = fit(X[:800:2], y[:800:2])
    assert model.score(X[1:800:2], y[1:800:2]) > 0.75
    assert_means_what_it_says(model.rule_base_)


@pytest.mark.parametrize("table", [WINE, mixed_table()], ids=["wine", "mixed"])
def test_the_front_shows_the_models_that_the_budget_gives(table):
    front = CompactClassifier(random_state=0).front(*table)
    sizes = [model.rule_base_.n_conditions for model in front]
    assert sizes[0] == 1 and sizes == sorted(set(sizes))
    assert front[-1].rule_base_ == fit(*table).rule_base_
    assert front[-1].score(*table) > front[0].score(*table)
    for size, model in zip(sizes[:3], front, strict=False):
        assert model.max_conditions == size
        assert model.rule_base_ == fit(*table, max_conditions=size).rule_base_


def test_the_front_obeys_the_budgets():
    learner = CompactClassifier(max_conditions=3, max_conditions_per_rule=1, random_state=0)
    for model in learner.front(*WINE):
        assert model.rule_base_.n_rules == model.rule_base_.n_conditions <= 3


def test_the_front_of_one_class_is_one_empty_model():
    (model,) = CompactClassifier().front(noise(9, 2), np.zeros(9))
    assert model.rule_base_.n_conditions == 0


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"max_rules": 1}, "at least 2 rules"),
        ({"max_conditions": 0}, "max_conditions"),
        ({"max_conditions_per_rule": 1.5}, "max_conditions_per_rule"),
        ({"class_weight": "even"}, "class_weight"),
        ({"class_weight": {"red": 2}}, "'red', which is not a class"),
        ({"class_weight": {0: -1}}, "none negative"),
        ({"class_weight": {0: "much"}}, "must hold numbers"),
        ({"class_weight": {0: 0, 1: 0, 2: 0}}, "not all zero"),
    ],
)
def test_impossible_settings_are_refused(parameters, message):
    for call in (CompactClassifier(**parameters).fit, CompactClassifier(**parameters).front):
        with pytest.raises(InputError, match=message):
            call(*WINE)


def test_a_target_with_too_many_classes_is_refused():
    with pytest.raises(InputError, match="300 classes"):
        fit(noise(900, 2), np.arange(900) % 300)


def test_threads_do_not_change_a_large_model(monkeypatch):
    y = np.arange(2 * classifier.THREADED_ROWS + 77) % 3
    X = noise(len(y), 5) + 4 * (y[:, None] == np.arange(5))
    models = []
    for threads in (1, 3):
        monkeypatch.setattr(classifier, "thread_count", lambda threads=threads: threads)
        models.append(fit(X, y))
    assert models[0].rule_base_ == models[1].rule_base_
    assert models[0].score(X, y) > 0.95


def test_no_rule_is_said_twice():
    base = fit(*load_iris(return_X_y=True), max_conditions_per_rule=1).rule_base_
    for one, other in itertools.permutations(base.numbered_rules, 2):
        (first,), (second,) = one.conditions, other.conditions
        if (one.consequent, first.feature) == (other.consequent, second.feature):
            (a,), (b,) = first.terms, second.terms
            if np.isinf([a.start, b.start]).all() or np.isinf([a.end, b.end]).all():
                assert not min(knots(b)) < np.mean(list(knots(a))) < max(knots(b))
