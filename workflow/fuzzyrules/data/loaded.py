"""A user's table, and all that was understood of it."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from fuzzyrules.data.features import FeatureTypes
from fuzzyrules.data.grid import listing
from fuzzyrules.data.options import ReadOptions


@dataclass(frozen=True)
class LoadedTable:
    """Features and labels, with an account of what was left out. `load_table` makes one.

    Attributes
    ----------
    X : DataFrame
        The features: float64 or category columns, with NaN for a gap.
    y : Series
        The labels, as text, integers or booleans.
    aside : DataFrame
        The columns that were set aside, such as groups or folds.
    columns : list of str
        Every column of the file, in its order.
    left_out_columns : dict
        The reason for each column that is not a feature.
    left_out_rows : dict
        For each reason, the lines of the file that are not rows of `X`.
    notes : list of str
        Decisions that the user may want to check.
    """

    X: pd.DataFrame
    y: pd.Series
    aside: pd.DataFrame
    ids: pd.DataFrame
    file: str
    format: str
    options: ReadOptions
    columns: list[str]
    left_out_columns: dict[str, str]
    left_out_rows: dict[str, list[int]]
    notes: list[str]

    @property
    def feature_types(self) -> FeatureTypes:
        """Each feature's categories, or None for numbers."""
        return {
            name: list(kind.categories) if isinstance(kind, pd.CategoricalDtype) else None
            for name, kind in self.X.dtypes.items()
        }

    def remarks(self) -> list[str]:
        """What was left out or decided, as short sentences."""
        columns = [
            f"Left out column {name!r}: {why}." for name, why in self.left_out_columns.items()
        ]
        return [*columns, *describe_rows(self.left_out_rows), *self.notes]

    def summary(self) -> dict[str, Any]:
        """All that was understood, in types that JSON can hold."""
        features = [_describe(name, values) for name, values in self.X.items()]
        counts = self.y.value_counts().sort_index()
        return {
            "file": self.file,
            "format": self.format,
            "target": self.y.name,
            "rows": len(self.y),
            "gaps": sum(feature["gaps"] for feature in features),
            "features": features,
            "class_counts": {str(label): int(count) for label, count in counts.items()},
            "left_out_columns": [
                {"name": name, "reason": reason} for name, reason in self.left_out_columns.items()
            ],
            "left_out_rows": [
                {"reason": reason, "count": len(lines), "lines": lines}
                for reason, lines in self.left_out_rows.items()
            ],
            "notes": self.notes,
        }


def describe_rows(left_out: dict[str, list[int]]) -> list[str]:
    """A sentence for each reason to leave rows out."""
    return [
        f"Left out {len(lines):,} row{'s' * (len(lines) > 1)} ({reason}), at {listing(lines, 5)}."
        for reason, lines in left_out.items()
    ]


def _describe(name: str, values: pd.Series) -> dict[str, Any]:
    gaps = int(values.isna().sum())
    if isinstance(values.dtype, pd.CategoricalDtype):
        categories = values.cat.categories.tolist()
        return {"name": name, "type": "category", "gaps": gaps, "categories": categories}
    low, high = (float(values.min()), float(values.max())) if gaps < len(values) else (None, None)
    return {"name": name, "type": "number", "gaps": gaps, "min": low, "max": high}
