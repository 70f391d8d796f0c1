"""Reading rows for a model to predict."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from fuzzyrules.data.features import FeatureTypes
from fuzzyrules.data.features import read_like as typed_like
from fuzzyrules.data.labels import respell_labels
from fuzzyrules.data.loaded import describe_rows
from fuzzyrules.data.matching import match_columns
from fuzzyrules.data.options import AUTOMATIC, ReadOptions
from fuzzyrules.data.source import FilePath, opened


@dataclass(frozen=True)
class Unlabelled:
    """A file's rows twice: all `cells` as typed, and the features `X` that a model wants."""

    cells: pd.DataFrame
    X: pd.DataFrame
    notes: list[str]


def read_unlabelled(
    path: FilePath, features: FeatureTypes, options: ReadOptions = AUTOMATIC
) -> Unlabelled:
    """Read every row of a file. `features` gives each one's categories, or None for numbers."""
    with opened(path, options, features, keep_empty=True) as source:
        layout = source.layout
        notes = [*describe_rows(layout.left_out_rows), *source.grid.notes]
        columns = match_columns(layout, list(features), notes)
        cells = {column.name: column.cells.astype(object) for column in layout.columns}
        X = typed_like(columns, features, source.numbers, notes)
        return Unlabelled(pd.DataFrame(cells, dtype=str), X, notes)


@dataclass(frozen=True)
class MatchedTable:
    """A file's `cells` as typed, a model's features `X`, the labels `y` if asked, and `notes`."""

    cells: pd.DataFrame
    X: pd.DataFrame
    y: pd.Series | None
    notes: list[str]


def read_like(
    path: FilePath,
    features: Sequence[Any],
    options: ReadOptions = AUTOMATIC,
    *,
    needed: Collection[str] | None = None,
    target: str | None = None,
    classes: Sequence[Any] = (),
) -> MatchedTable:
    """Read a file as a model's training table was read."""
    types = {each.name: each.categories or None for each in features}
    with opened(path, options, types, keep_empty=target is None) as source:
        layout = source.layout
        notes = [*describe_rows(layout.left_out_rows), *source.grid.notes]
        wanted = {n: t for n, t in types.items() if needed is None or n in [*needed, *layout.names]}
        columns = match_columns(layout, list(wanted), notes)
        cells = pd.DataFrame({c.name: c.cells.astype(object) for c in layout.columns}, dtype=str)
        X = typed_like(columns, wanted, source.numbers, notes).reindex(columns=list(types))
        if target is None:
            return MatchedTable(cells, X, None, notes)
        known = pd.Series(classes, name=target)
        y, labelled = respell_labels(source.column(target), known, source.numbers, notes)
        cells, X = (each[labelled].reset_index(drop=True) for each in (cells, X))
        return MatchedTable(cells, X, y, notes)
