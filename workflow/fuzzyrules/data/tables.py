"""Reading a user's labelled table from any supported file."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fuzzyrules.data.categories import read_categories
from fuzzyrules.data.cells import abridged, is_missing_number, key_of
from fuzzyrules.data.features import ID, select_features
from fuzzyrules.data.grid import Column
from fuzzyrules.data.header import Expected
from fuzzyrules.data.identifiers import is_called_id
from fuzzyrules.data.labels import (
    check_classes,
    find_label,
    read_known_labels,
    read_labels,
    unlabelled_rows,
)
from fuzzyrules.data.loaded import LoadedTable
from fuzzyrules.data.new_rows import expectation, match_columns, read_feature, with_markers
from fuzzyrules.data.notation import PLAIN, Notation, notations_of
from fuzzyrules.data.numbers import plain_numbers
from fuzzyrules.data.options import AUTOMATIC, ColumnKey, ReadOptions
from fuzzyrules.data.source import FilePath, Source, opened
from fuzzyrules.errors import InputError

_LARGEST_UNNAMED_GROUP = 10


class ReadingWarning(UserWarning):
    """Something in a file was left out or decided, which its owner may want to check."""


class _TrainingColumn(NamedTuple):
    name: str
    categories: tuple[str, ...]
    notation: Notation


def read_table(
    path: FilePath, target: ColumnKey | None = None, **options: Any
) -> tuple[pd.DataFrame, pd.Series]:
    """Read features and labels from a file.

    Parameters
    ----------
    path : str or path
        Delimited text, a workbook, Parquet, ARFF, KEEL, SPSS or Stata, perhaps in gzip or zip.
    target : str or int, optional
        The label column's name, or its position counted from 1. It may be left out where the
        file, or a header such as ``class``, names it.
    **options
        Those of `ReadOptions`.

    Returns
    -------
    X : DataFrame
        Numbers as float64 and text as categories, with NaN for a missing value. It carries how
        each column was written, which a model that is fitted to it remembers.
    y : Series
        The labels, as text, integers or booleans.

    Warns
    -----
    ReadingWarning
        What was left out or decided, with the option that overrules it.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "clinic.csv")
    ...     _ = path.write_text("dose;outcome\\n1,5;well\\n?;ill\\n")
    ...     X, y = read_table(path, target="outcome")
    >>> X["dose"].tolist(), y.tolist()
    ([1.5, nan], ['well', 'ill'])
    """
    table = load_table(path, target, ReadOptions(**options))
    if remarks := table.remarks(asked_for=False):
        warnings.warn("\n".join([f"{path}:", *remarks]), ReadingWarning, stacklevel=2)
    return table.X, table.y


def load_table(
    path: FilePath,
    target: ColumnKey | None = None,
    options: ReadOptions = AUTOMATIC,
    aside: Sequence[ColumnKey] = (),
) -> LoadedTable:
    """Like `read_table`, with an account of the reading. `aside` columns are kept apart."""
    names = [key for key in (target, *aside) if isinstance(key, str) and not key.isdecimal()]
    with opened(path, options, Expected(names)) as source:
        if len(source.layout.columns) < 2:
            raise InputError(
                "only one column was found; set the option 'separator' if there are more"
            )
        label = find_label(source) if target is None else source.column(target)
        y, labelled = read_labels(label, source)
        left_out_rows = source.layout.left_out_rows | unlabelled_rows(label, labelled)
        check_classes(y, source.grid.notes)
        apart = {key: source.column(key).only(labelled) for key in aside}
        taken = {column.name for column in apart.values()}
        if label.name in taken:
            raise InputError(f"column {label.name!r} cannot be both the target and set aside")
        X, left_out = select_features(source, taken | {label.name}, labelled)
        ids = [
            each.only(labelled) for each in source.layout.columns if left_out.get(each.name) == ID
        ]
        return LoadedTable(
            X=X,
            y=y,
            aside=pd.DataFrame(
                {key: _groups(each, source) for key, each in apart.items()}, y.index
            ),
            ids=pd.DataFrame({e.name: _ids(e, options) for e in filter(_ties_rows, ids)}, y.index),
            file=str(path),
            format=source.grid.format,
            options=options,
            columns=source.layout.names,
            left_out_columns=left_out,
            left_out_rows=left_out_rows,
            notes=source.grid.notes,
        )


def load_test_table(
    path: FilePath, like: LoadedTable, options: ReadOptions | None = None
) -> LoadedTable:
    """Read a test file with the columns, types and spellings of the training table `like`."""
    options, notations, target = options or like.options, notations_of(like.X), str(like.y.name)
    features = [
        _TrainingColumn(name, tuple(getattr(kind, "categories", ())), notations.get(name, PLAIN))
        for name, kind in like.X.dtypes.items()
    ]
    classes = like.y.unique().tolist()
    wanted = [name for name in like.columns if name in like.X.columns or name == target]
    with opened(path, options, expectation(features, [target], classes)) as source:
        layout = source.layout
        if not layout.has_header and len(layout.columns) == len(like.columns):
            columns = dict(zip(like.columns, layout.columns, strict=True))
        else:
            columns = match_columns(
                source, [*wanted, *like.ids] if layout.has_header else wanted, wanted
            )
        y, rows = read_known_labels(columns[target], source, classes, with_markers(PLAIN, source))
        left_out_rows = layout.left_out_rows | unlabelled_rows(columns[target], rows)
        X = {}
        for each in features:
            values, kind = (
                read_feature(columns[each.name].only(rows), source, each),
                like.X.dtypes[each.name],
            )
            X[each.name] = (
                values.set_categories(kind.categories, kind.ordered) if each.categories else values
            )
        ids = {
            name: _ids(columns[name].only(rows), options) for name in like.ids if name in columns
        }
        return replace(
            like,
            X=pd.DataFrame(X),
            y=y.rename(target),
            aside=pd.DataFrame(index=y.index),
            ids=pd.DataFrame(ids, y.index),
            file=str(path),
            format=source.grid.format,
            columns=layout.names,
            left_out_columns={},
            left_out_rows=left_out_rows,
            notes=source.grid.notes,
        )


def _ties_rows(column: Column) -> bool:
    """An index that starts afresh in each stacked table does not, nor a much-used comment."""
    counts = [count for cell, count in column.counts.items() if cell]
    if is_called_id(column, len(counts), sum(counts)):
        return not key_of(column.name).startswith(("unnamed", "index", "__index"))
    is_index = not column.is_named and "1" in column.counts
    return not is_index and max(counts) <= _LARGEST_UNNAMED_GROUP


def _ids(column: Column, options: ReadOptions) -> np.ndarray:
    codes, distinct = column.factorized
    keys = [None if is_missing_number(c) or c in options.gaps else key_of(c) for c in distinct]
    return np.array(keys, dtype=object)[codes]


def _groups(column: Column, source: Source) -> pd.Series:
    """A column that was set aside: whole numbers as integers, fractions as floats, else text."""
    told = with_markers(Notation(), source)
    groups = pd.Series(read_categories(column, source, told).values)
    if groups.isna().any():
        lines = abridged(column.lines[groups.isna()].tolist(), most=5)
        raise InputError(f"column {column.name!r} has a missing value in {column.row_word} {lines}")
    groups = groups.astype(str)
    if column.declared.kind != "text" and groups.str.fullmatch(r"0|-?[1-9]\d{0,17}").all():
        return groups.astype(np.int64)
    found = plain_numbers(column, source, told)
    return pd.Series(found.values) if found and (found.values % 1 > 0).any() else groups
