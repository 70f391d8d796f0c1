"""Reading a user's labelled table from any supported file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fuzzyrules.data.categories import read_categories
from fuzzyrules.data.features import read_like
from fuzzyrules.data.grid import Column, Declared, listing
from fuzzyrules.data.labels import check_classes, find_label, read_labels, respell_labels
from fuzzyrules.data.loaded import LoadedTable
from fuzzyrules.data.matching import match_columns
from fuzzyrules.data.options import AUTOMATIC, ColumnKey, ReadOptions
from fuzzyrules.data.selection import select_features
from fuzzyrules.data.source import FilePath, Source, opened
from fuzzyrules.errors import InputError

__all__ = ["LoadedTable", "load_table", "load_test_table", "read_table"]


def read_table(
    path: FilePath, target: ColumnKey | None = None, **options: Any
) -> tuple[pd.DataFrame, pd.Series]:
    """Read features and labels from delimited text, a workbook, Parquet, ARFF or KEEL.

    Parameters
    ----------
    path : str or path
        The file.
    target : str or int, optional
        The label column's name, or its position counted from 1. It may be left out where the
        file, or a header such as ``class``, names it.
    **options
        Those of `ReadOptions`.

    Returns
    -------
    X : DataFrame
        Numbers as float64 and text as categories, with NaN for a gap.
    y : Series
        The labels, as text, integers or booleans.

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
    return table.X, table.y


def load_table(
    path: FilePath,
    target: ColumnKey | None = None,
    options: ReadOptions = AUTOMATIC,
    aside: Sequence[ColumnKey] = (),
) -> LoadedTable:
    """Like `read_table`, with an account of the reading. `aside` columns are kept apart."""
    names = [key for key in (target, *aside) if isinstance(key, str) and not key.isdecimal()]
    with opened(path, options, names) as source:
        if len(source.layout.columns) < 2:
            raise InputError(
                "only one column was found; set the option 'separator' if there are more"
            )
        label = _label_column(source, target)
        as_classes = label.name in source.names_of(options.categorical)
        y, labelled = read_labels(label, source.numbers, source.grid.notes, as_classes=as_classes)
        left_out_rows = _left_out_rows(source, label, labelled)
        check_classes(y, source.grid.notes)
        apart = {key: source.column(key) for key in aside}
        if any(column is label for column in apart.values()):
            raise InputError(f"column {label.name!r} cannot be both the target and set aside")
        taken = {label.name, *(column.name for column in apart.values())}
        X, left_out_columns = select_features(source, taken, labelled, y)
        return LoadedTable(
            X=X,
            y=y,
            aside=pd.DataFrame(
                {key: _groups(column.take(labelled), source) for key, column in apart.items()},
                index=y.index,
            ),
            ids=pd.DataFrame(index=y.index),
            file=str(path),
            format=source.grid.format,
            options=options,
            columns=source.layout.names,
            left_out_columns=left_out_columns,
            left_out_rows=left_out_rows,
            notes=source.grid.notes,
        )


def load_test_table(
    path: FilePath, like: LoadedTable, options: ReadOptions | None = None
) -> LoadedTable:
    """Read a test file with the columns, types and spellings of the training table `like`."""
    wanted = [name for name in like.columns if name in like.X.columns or name == like.y.name]
    with opened(path, options or like.options, wanted) as source:
        layout, notes = source.layout, source.grid.notes
        if not layout.has_header and len(layout.columns) == len(like.columns):
            columns = dict(zip(like.columns, layout.columns, strict=True))
        else:
            columns = dict(zip(wanted, match_columns(layout, wanted, notes), strict=True))
        label = columns[str(like.y.name)]
        y, labelled = respell_labels(label, like.y, source.numbers, notes)
        features = [columns[name].take(labelled) for name in like.X.columns]
        return replace(
            like,
            left_out_rows=_left_out_rows(source, label, labelled),
            X=read_like(features, like.feature_types, source.numbers, notes),
            y=y,
            aside=pd.DataFrame(index=y.index),
            file=str(path),
            format=source.grid.format,
            columns=layout.names,
            left_out_columns={},
            notes=notes,
        )


def _label_column(source: Source, target: ColumnKey | None) -> Column:
    key = source.grid.target if target is None else target
    return find_label(source.layout.columns) if key is None else source.column(key)


def _left_out_rows(source: Source, label: Column, labelled: np.ndarray) -> dict[str, list[int]]:
    if not labelled.any():
        raise InputError(f"no row has a label in column {label.name!r}")
    unlabelled = {} if labelled.all() else {"no label": label.lines[~labelled].tolist()}
    return source.layout.left_out_rows | unlabelled


def _groups(column: Column, source: Source) -> pd.Series:
    """A column that was set aside: whole numbers as integers, all else as text."""
    groups = pd.Series(read_categories(column, source.numbers.options.gaps, source.grid.notes))
    if groups.isna().any():
        lines = listing(column.lines[groups.isna()].tolist(), most=5)
        raise InputError(f"column {column.name!r} has a gap in {column.row_word} {lines}")
    groups = groups.astype(str)
    is_whole = (
        column.declared is not Declared.TEXT and groups.str.fullmatch(r"0|-?[1-9][0-9]{0,17}").all()
    )
    return groups.astype(np.int64) if is_whole else groups
