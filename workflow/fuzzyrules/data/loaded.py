"""A user's table, and all that was understood of it."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from fuzzyrules.data.cells import abridged
from fuzzyrules.data.features import EMPTY, IGNORED
from fuzzyrules.data.layout import SKIPPED
from fuzzyrules.data.options import ReadOptions

_KEEP_COLUMN = " The option 'keep' uses it."
_KEEP_ROWS = " The option 'keep_rows' keeps a row."
_ROW_ADVICE = {
    SKIPPED: "",
    "title": " The option 'header_row' says where the table starts.",
    "no label": " If NA or - is a class, list the column under the option 'keep'.",
}


@dataclass(frozen=True)
class LoadedTable:
    """Features and labels, with an account of what was left out. `load_table` makes one.

    Attributes
    ----------
    X : DataFrame
        The features: float64 or category columns, with NaN for a missing value.
    y : Series
        The labels, as text, integers or booleans.
    aside : DataFrame
        The columns that were set aside, such as groups or folds.
    ids : DataFrame
        The columns that were left out as ids, and that may tie rows together.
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

    def remarks(self, *, asked_for: bool = True) -> list[str]:
        """What was left out or decided, with the option that overrules it.

        Without `asked_for`, what the user's own options left out is not repeated.
        """
        columns = [
            f"Left out column {name!r}: {why}." + _KEEP_COLUMN * (why not in (IGNORED, EMPTY))
            for name, why in self.left_out_columns.items()
            if asked_for or why != IGNORED
        ]
        rows = {why: at for why, at in self.left_out_rows.items() if asked_for or why != SKIPPED}
        return [*columns, *describe_rows(rows), *self.notes]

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
        f"Left out {len(lines):,} row{'s' * (len(lines) > 1)} ({reason}), at {abridged(lines, 5)}."
        + _ROW_ADVICE.get(reason, _KEEP_ROWS)
        for reason, lines in left_out.items()
    ]


def _describe(name: str, values: pd.Series) -> dict[str, Any]:
    missing = int(values.isna().sum())
    if isinstance(values.dtype, pd.CategoricalDtype):
        categories = values.cat.categories.tolist()
        return {"name": name, "type": "category", "gaps": missing, "categories": categories}
    low, high = (
        (float(values.min()), float(values.max())) if missing < len(values) else (None, None)
    )
    return {"name": name, "type": "number", "gaps": missing, "min": low, "max": high}
