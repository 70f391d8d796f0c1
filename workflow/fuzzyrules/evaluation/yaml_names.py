"""Undoing YAML's reading of names in parameters: it makes the class `no` False, and `01` 1."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import yaml

from fuzzyrules.errors import InputError

LABEL_PARAMETERS = ("pos_label", "constant")


def respell(settings: Any, X: pd.DataFrame, classes: Sequence[Any]) -> Any:
    """A recipe or a grid, with the classes, columns and categories in it spelt as in the table.

    Examples
    --------
    >>> respell({"class_weight": {False: 1, True: 5}}, pd.DataFrame(), ["No", "Yes"])
    {'class_weight': {'No': 1, 'Yes': 5}}
    """
    if isinstance(settings, list):
        return [respell(each, X, classes) for each in settings]
    if not isinstance(settings, dict):
        return settings
    keys = [_find(key, classes) for key in settings]
    if not all(key in classes for key in keys):
        keys = [_find(key, list(X)) if isinstance(key, bool) else key for key in settings]
    found = {}
    for key, value in zip(keys, settings.values(), strict=True):
        if key in X and isinstance(X[key].dtype, pd.CategoricalDtype) and isinstance(value, list):
            found[key] = [_find(each, X[key].cat.categories.tolist()) for each in value]
        elif key in LABEL_PARAMETERS and isinstance(value, int | float):
            found[key] = _find(value, classes)
        else:
            found[key] = respell(value, X, classes)
    # Our `positive` is a class, whereas that of scikit-learn's linear models is a switch.
    is_ours = str(found.get("import")).startswith("fuzzyrules.")
    if is_ours and found.get("params", {}).get("positive") is not None:
        found["params"]["positive"] = _find(found["params"]["positive"], classes)
    return found


def _find(given: Any, names: Sequence[Any]) -> Any:
    """The name that was typed as `given`, or `given` itself if there is none."""
    if isinstance(given, str) and given in names:
        return given
    read = _as_yaml(given)
    found = [
        name
        for name in names
        if _as_yaml(name) == read and isinstance(_as_yaml(name), bool) == isinstance(read, bool)
    ]
    if len(found) > 1:
        raise InputError(f"YAML reads {found[0]!r} and {found[1]!r} alike; put them in quotes")
    return found[0] if found else given


def _as_yaml(name: Any) -> Any:
    try:
        read = yaml.safe_load(name) if isinstance(name, str) else name
    except (yaml.YAMLError, ValueError):
        return name
    return name if isinstance(read, str | list | dict) else read
