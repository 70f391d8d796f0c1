"""Reading a file as a training table was read: a test file, or rows for a model to predict."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
import pandas as pd

from fuzzyrules.data.categories import recoded
from fuzzyrules.data.cells import abridged, is_missing, key_of
from fuzzyrules.data.grid import Column
from fuzzyrules.data.header import Expected
from fuzzyrules.data.labels import read_known_labels, unlabelled_rows
from fuzzyrules.data.loaded import describe_rows
from fuzzyrules.data.names import find_names, position_in
from fuzzyrules.data.notation import Notation
from fuzzyrules.data.numbers import plain_numbers, read_numbers, scan
from fuzzyrules.data.options import AUTOMATIC, ReadOptions
from fuzzyrules.data.source import FilePath, Source, opened
from fuzzyrules.errors import InputError


class KnownFeature(Protocol):
    """A column of the training table, as a model's `Feature` describes it."""

    @property
    def name(self) -> str: ...
    @property
    def categories(self) -> tuple[str, ...]: ...
    @property
    def notation(self) -> Notation: ...


@dataclass(frozen=True)
class MatchedTable:
    """A file's `cells` as typed, a model's features `X`, the labels `y` if asked, and `notes`."""

    cells: pd.DataFrame
    X: pd.DataFrame
    y: pd.Series | None
    notes: list[str]


def read_like(
    path: FilePath,
    features: Sequence[KnownFeature],
    options: ReadOptions = AUTOMATIC,
    *,
    needed: Collection[str] | None = None,
    target: str | None = None,
    classes: Sequence[Any] = (),
) -> MatchedTable:
    """Read a file with the markers, decimal mark, units and spellings of a model's `features`.

    A feature that is not `needed` is all NaN if it is absent or unreadable. A category that
    training never saw keeps its text. With a `target`, rows without a label are left out.
    """
    names = [feature.name for feature in features]
    required = set(names if needed is None else needed)
    expected = expectation(features, [target] if target and not target.isdecimal() else [], classes)
    with opened(path, options, expected, every_row=target is None) as source:
        wanted = list(names)
        if target is not None:
            place = int(target) - 1 if target.isdecimal() else len(names)
            target = source.column(target).name if target.isdecimal() else target
            wanted.insert(place, target)
            required.add(target)
        columns = match_columns(source, wanted, required)
        y, left_out = None, source.layout.left_out_rows
        rows = np.ones(len(source.layout.columns[0].cells), dtype=bool)
        if target is not None:
            told = with_markers(Notation(features[0].notation.markers), source)
            y, rows = read_known_labels(columns[target], source, classes, told)
            y, left_out = y.rename(target), left_out | unlabelled_rows(columns[target], rows)
        X = dict.fromkeys(names, np.full(rows.sum(), np.nan))
        for feature in filter(lambda each: each.name in columns, features):
            noted = len(source.grid.notes)
            try:
                X[feature.name] = read_feature(columns[feature.name].only(rows), source, feature)
            except InputError:
                if feature.name in required:
                    raise
            if feature.name not in required:
                del source.grid.notes[noted:]
        cells = {each.name: each.only(rows).cells.to_pandas() for each in source.layout.columns}
        notes = [*describe_rows(left_out), *source.grid.notes]
        return MatchedTable(pd.DataFrame(cells, dtype=str), pd.DataFrame(X), y, notes)


def expectation(
    features: Sequence[KnownFeature], labels: Sequence[str], classes: Sequence[Any]
) -> Expected:
    """The names and words that tell a header from the data in a file like the training table."""
    words = {word for feature in features for word in feature.categories} | {*map(str, classes)}
    return Expected([*(feature.name for feature in features), *labels], words)


def with_markers(notation: Notation, source: Source) -> Notation:
    return replace(notation, markers=(*notation.markers, *source.options.gaps))


def match_columns(
    source: Source, wanted: Sequence[str], required: Collection[str]
) -> dict[str, Column]:
    """The wanted columns that the file has: by name, or by place if it has no header."""
    columns, names = source.layout.columns, source.layout.names
    if not source.layout.has_header:
        return dict(zip(wanted, _by_place(columns, wanted, source.grid.notes), strict=True))
    found = find_names(names, wanted)
    if missing := [name for name in wanted if name in required and name not in found]:
        hint = "" if found else "; if that row is data, set the option 'header'"
        raise InputError(
            f"missing column{'s' * (len(missing) > 1)} {abridged(missing)}; "
            f"the header has {abridged(names)}{hint}"
        )
    spare = set(names) - set(wanted)
    if twice := [name for name in wanted if name in required and f"{name} (2)" in spare]:
        raise InputError(
            f"several columns are called {abridged(twice)}; rename or remove all but one"
        )
    return {name: columns[place] for name, place in found.items()}


def _by_place(columns: list[Column], wanted: Sequence[str], notes: list[str]) -> list[Column]:
    # A trailing separator, or labels left blank.
    has_spare = len(columns) == len(wanted) + 1 and not any(columns[-1].counts)
    by_order = columns[:-1] if has_spare else columns
    positions = [position for name in wanted if (position := position_in(name))]
    note = "The file has no header (see the option 'header'), so its columns were taken as {}."
    if len(positions) == len(wanted) and max(positions) <= len(by_order):
        if max(positions) > len(wanted):
            notes.append(note.format("laid out in training"))
        return [columns[position - 1] for position in positions]
    if len(by_order) == len(wanted):
        notes.append(note.format(abridged(wanted)))
        return by_order
    raise InputError(
        f"the file has no header and {len(columns)} columns; add a header, or give just these "
        f"{len(wanted)} in this order: {abridged(wanted)}"
    )


def read_feature(column: Column, source: Source, feature: KnownFeature) -> Any:
    """One column, as numbers on the training scale or as the training categories."""
    told = with_markers(feature.notation, source)
    if feature.categories:
        return _known_categories(column, source, told, feature.categories)
    told = replace(told, unit=told.unit or "")
    values, found = plain_numbers(column, source, told) or read_numbers(
        column, source, told, scan(column, told)
    )
    unit, trained = found.unit or "", feature.notation.unit
    # A row of units says nothing against a training table that had none.
    if not feature.notation.accepts(unit) and (trained or unit != column.unit):
        had = f"was in {trained}" if trained else "had bare numbers"
        raise InputError(
            f"column {column.name!r} is in {unit}, but in training it {had}; convert it"
        )
    if trained == "%" and not unit and 0 < np.abs(np.nan_to_num(values)).max() <= 1:
        raise InputError(
            f"column {column.name!r} looks like fractions, but in training it was in %; "
            "write each value as text with its % sign"
        )
    if trained is None and unit:
        source.note(column, f"it is in {unit}; the model does not record its unit, so check that")
    return values


def _known_categories(
    column: Column, source: Source, told: Notation, categories: Sequence[str]
) -> pd.Categorical:
    markers = set(map(key_of, told.markers))
    cells = [cell for cell in column.counts if key_of(cell) not in markers]
    places = dict(zip(cells, told.match(cells, categories), strict=True))
    name_of = {cell: categories[place] for cell, place in places.items() if place >= 0}
    if unseen := [cell for cell in cells if cell not in name_of and not is_missing(cell)]:
        source.note(column, f"not seen in training, so taken as missing: {abridged(unseen)}")
    return recoded(column, name_of | {cell: cell for cell in unseen}, [*categories, *unseen])
