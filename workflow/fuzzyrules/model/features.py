"""What a model knows of its input columns, and turning a user's table into numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from fuzzyrules.data.notation import Notation
from fuzzyrules.errors import InputError
from fuzzyrules.model.terms import Floats, all_finite, require

# Squares of training values, and differences of any two values, stay finite.
LARGEST_TRAINING_VALUE = 1e150
LARGEST_VALUE = 1e300


@dataclass(frozen=True)
class Feature:
    """One input column, as it was in the training rows.

    A categorical column is encoded as positions in `categories`. `typical` is the median, or the
    commonest category's position. `variable` groups columns of ready-made membership degrees.
    `ordered` says that the order of `categories` has a meaning, and `notation` how the column was
    written in the training file.
    """

    name: str
    low: float
    high: float
    typical: float
    categories: tuple[str, ...] = ()
    variable: str = ""
    ordered: bool = False
    notation: Notation = Notation()  # noqa: RUF009 (it is frozen)

    def __post_init__(self) -> None:
        require(all_finite(self.low, self.high), f"the range of {self.name!r} must be finite")
        require(self.low <= self.typical <= self.high, f"{self.name!r} has an impossible range")
        require(
            not self.categories or (self.low, self.high) == (0, len(self.categories) - 1),
            f"the range of {self.name!r} must span its categories",
        )

    @property
    def is_categorical(self) -> bool:
        return bool(self.categories)

    @property
    def is_constant(self) -> bool:
        """Whether the training rows held fewer than two known values."""
        return self.low == self.high


def describe(table: pd.DataFrame) -> tuple[Feature, ...]:
    """The features of a training table. Text, booleans and pandas categories are categorical."""
    names = column_names(table)
    _refuse_repeats(names, names)
    return tuple(_describe(name, table.iloc[:, j]) for j, name in enumerate(names))


def encode(table: pd.DataFrame, features: Sequence[Feature]) -> Floats:
    """The table as floats, column for column: NaN for a gap or for a category never seen."""
    X = np.empty((len(table), len(features)))
    for j, feature in enumerate(features):
        column = table.iloc[:, j]
        if feature.is_categorical:
            X[:, j] = _category_codes(column, feature.categories)
        else:
            X[:, j] = np.clip(_known_numbers(column, feature), -LARGEST_VALUE, LARGEST_VALUE)
    return X


def align(table: pd.DataFrame, features: Sequence[Feature]) -> pd.DataFrame:
    """Pick the features' columns by name. A model that was fitted without names goes by order."""
    wanted = [feature.name for feature in features]
    present = column_names(table)
    if not are_named(features) and set(wanted).isdisjoint(present):
        return table
    positions = {name: j for j, name in enumerate(present)}
    missing = [name for name in wanted if name not in positions]
    if missing:
        raise InputError(f"The model needs these missing columns: {', '.join(map(repr, missing))}")
    _refuse_repeats(wanted, present)
    return table.iloc[:, [positions[name] for name in wanted]]


def column_names(table: pd.DataFrame) -> list[str]:
    """The columns' names; those that are only numbered become x1, x2 and so on."""
    numbered = table.columns.dtype.kind in "iu"
    return [f"x{name + 1}" if numbered else str(name) for name in table.columns]


def are_named(features: Sequence[Feature]) -> bool:
    return any(feature.name != f"x{j + 1}" for j, feature in enumerate(features))


def _refuse_repeats(wanted: Sequence[str], present: Sequence[str]) -> None:
    counts = Counter(present)
    for name in wanted:
        if counts[name] > 1:
            raise InputError(f"{counts[name]} columns are named {name!r}; rename all but one.")


def _describe(name: str, column: pd.Series) -> Feature:
    if column.dtype.kind in "mMc":
        raise InputError(f"Column {name!r} holds {column.dtype}; convert it to numbers or text.")
    known = column.dropna()
    if known.empty:
        return Feature(name, 0.0, 0.0, 0.0)
    declared = isinstance(column.dtype, pd.CategoricalDtype)
    values = _numbers(known)
    if declared or types.infer_dtype(known) == "boolean" or np.isnan(values).any():
        categories = tuple(sorted({_category_text(value) for value in _factorize(known)[1]}))
        commonest = np.bincount(_category_codes(known, categories).astype(np.intp)).argmax()
        return Feature(name, 0.0, len(categories) - 1.0, float(commonest), categories)
    if np.abs(values).max() > LARGEST_TRAINING_VALUE:
        raise InputError(
            f"Column {name!r} holds infinity or a value beyond {LARGEST_TRAINING_VALUE:g}."
        )
    return Feature(name, float(values.min()), float(values.max()), float(np.median(values)))


def _numbers(column: pd.Series) -> Floats:
    """The column as floats, with NaN for whatever is not a number."""
    if not types.is_numeric_dtype(column):
        column = pd.to_numeric(column.astype(object), errors="coerce")
    return np.asarray(column.to_numpy(dtype=np.float64, na_value=np.nan))


def _known_numbers(column: pd.Series, feature: Feature) -> Floats:
    values = _numbers(column)
    unreadable = np.isnan(values) & column.notna().to_numpy()
    # A column that was empty in training has no type, and no rule reads it.
    if unreadable.any() and not feature.is_constant:
        example = column.iloc[int(unreadable.argmax())]
        raise InputError(f"Column {feature.name!r} must hold numbers, but has {example!r}.")
    return values


def _category_codes(column: pd.Series, categories: Sequence[str]) -> Floats:
    exact = {text: code for code, text in enumerate(categories)}
    loose = {text.strip().casefold(): code for text, code in exact.items()}
    positions, values = _factorize(column)
    texts = map(_category_text, values)
    codes = [exact.get(text, loose.get(text.strip().casefold(), np.nan)) for text in texts]
    return np.array([*codes, np.nan])[positions]  # a gap's position is −1


def _factorize(column: pd.Series) -> tuple[Any, Any]:
    try:
        return pd.factorize(column)
    except TypeError as error:
        raise InputError(f"Column {column.name!r} must hold numbers or text: {error}") from None


def _category_text(value: object) -> str:
    # A gap elsewhere in the column turns the code 2 into 2.0; it is still the same category.
    if isinstance(value, Real) and not isinstance(value, Integral) and float(value).is_integer():
        return str(int(float(value)))
    return str(value)
