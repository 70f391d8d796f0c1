import json
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

import fuzzyrules
from fuzzyrules import InputError, RuleClassifier, load, save, storage
from fuzzyrules.model import Condition, Rule, Sigmoid, Vote
from tests.rule_bases import awkwardly_named, classifier, every_kind, rows, rule_bases
from tests.support import ROOT, mixed_table, quick_learner


class Stump(RuleClassifier):
    """A user's own learner, which leaves NumPy's scalars in its rules."""

    def _learn(self, data, rng):
        high = Condition(np.intp(0), (Sigmoid(data.X[:, 0].mean(), np.float32(0.1)),), 0)
        return data.rule_base([Rule((high,), Vote(data.y[-1])), Rule((), Vote(data.y[0]), 0.5)])


@pytest.fixture
def path(tmp_path):
    save(classifier(every_kind()), tmp_path / "model.json")
    return tmp_path / "model.json"


@given(base=rule_bases())
def test_any_rule_base_comes_back_bit_for_bit(tmp_path_factory, base):
    path = tmp_path_factory.getbasetemp() / "any.json"
    save(classifier(base), path)
    json.loads(path.read_text(), parse_constant=pytest.fail)
    assert storage.load_rule_base(path) == base
    before, after = (model.predict_proba(rows()) for model in (classifier(base), load(path)))
    assert before.tobytes() == after.tobytes()


@pytest.mark.parametrize(
    "labels", [(False, True), (0, 1), (-1, 2**62), (1.0, 2.0), ("0", "1"), ("Infinity", "true")]
)
def test_labels_keep_their_type(path, labels):
    X = [[0.0], [100.0]]
    model = Stump().fit(X, list(labels))
    save(model, path)
    predicted = load(path).predict(X)
    assert predicted.dtype == model.predict(X).dtype
    assert repr(predicted.tolist()) == repr(list(labels))


def test_names_are_kept(path):
    save(classifier(awkwardly_named()), path)
    assert load(path).rule_base_ == awkwardly_named()
    assert "größe" in path.read_text(encoding="utf-8")


def test_our_learner_comes_back_with_its_parameters(path):
    model = quick_learner("km-de", n_clusters=np.int64(3), mutation=0.7).fit(*mixed_table())
    save(model, path)
    loaded = load(path)
    assert type(loaded) is type(model)
    assert loaded.get_params() == model.get_params()


@pytest.mark.parametrize(
    ("given_value", "loaded_value"),
    [({np.int64(1): (2, 0.5)}, {1: (2, 0.5)}), ("3", "3"), (np.random.default_rng(0), None)],
)
def test_parameters_that_json_would_change(path, given_value, loaded_value):
    save(fuzzyrules.make_learner("km-de", random_state=given_value).adopt(every_kind()), path)
    assert load(path).random_state == loaded_value


def test_a_learner_named_in_the_file_is_not_imported(path):
    path.write_text(json.dumps(json.loads(path.read_text()) | {"learner": "tabnanny:check"}))
    loaded = load(path)
    assert "tabnanny" not in sys.modules
    assert loaded.rule_base_ == every_kind()
    with pytest.raises(InputError, match="cannot be fitted again"):
        loaded.fit(*mixed_table())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 2', '"version": 3', "newer fuzzyrules .format version 3"),
        ('"version": 2', '"version": "1"', "format version is '1'"),
        ("fuzzyrules model", "something else", "not a saved fuzzyrules model"),
        ('"width": 2.0', '"width": -2.0', "rules.0.conditions.0.*width and slope must be positive"),
        ('"midpoint": 0.1', '"midpoint": "x"', "Sigmoid.midpoint, input should be a valid number"),
        ('"kind": "bell"', '"kind": "blob"', "damaged.*kind"),
        ('"weight": 0.9', '"wieght": 0.9', "damaged.*wieght"),
        ('"index": 2', '"index": 3', "unknown class"),
        ('"feature": 3', '"feature": 4', "unknown feature"),
        ("[0.25, 0.5, 0.25]", "[NaN, 0.5, 0.5]", "prior"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(path, old, new, message):
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load(path)


@pytest.mark.parametrize("content", [b"", b"[]", b'{"format": ', b"\x80\x04\x95", b"[" * 10**5])
def test_another_kind_of_file_is_refused(path, content):
    path.write_bytes(content)
    with pytest.raises(InputError, match=r"model\.json is not a saved"):
        load(path)


def test_the_size_limit_holds_both_ways(path, monkeypatch):
    monkeypatch.setattr(storage, "MOST_BYTES", 100)
    with pytest.raises(InputError, match="limit of 100 bytes"):
        load(path)
    with pytest.raises(InputError, match="limit of 100 bytes"):
        save(classifier(every_kind()), path)


@pytest.mark.parametrize(
    "model", [Stump(), classifier(replace(every_kind(), classes=(b"a", b"b", b"c")))]
)
def test_a_failed_save_leaves_the_old_file(path, model):
    with pytest.raises(InputError, match="be saved"):
        save(model, path)
    assert load(path).rule_base_ == every_kind()
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("version", range(1, storage.VERSION + 1))
def test_every_format_version_still_loads(version):
    model = load(ROOT / "tests" / "saved_models" / f"version-{version}.json")
    assert type(model) is fuzzyrules.WangMendel
    assert model.rule_base_ == every_kind()
    # Rule 1 fires 0.9 × 0.5 on both rows, and rule 3 fires 0.6 × 0.25 on the second.
    probabilities = model.predict_proba([[None, None, "red", 0.5], [1 / 3, None, "red", 0.25]])
    np.testing.assert_allclose(probabilities, [[1, 0, 0], [0.75, 0, 0.25]])


def test_the_format_changes_only_with_its_version(path):
    committed = ROOT / "tests" / "saved_models" / f"version-{storage.VERSION}.json"
    now, then = (json.loads(each.read_bytes()) for each in (path, committed))
    assert now.keys() == then.keys()
    assert now["rule_base"] == then["rule_base"]
