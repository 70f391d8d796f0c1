"""Which of a table's columns become features, and whether they are numbers or categories."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fuzzyrules.data import limits
from fuzzyrules.data.categories import Categories, read_categories, read_ticks
from fuzzyrules.data.cells import abridged, is_number, key_of, split_unit
from fuzzyrules.data.grid import Column
from fuzzyrules.data.identifiers import holds_dates, is_called_id, is_id
from fuzzyrules.data.notation import Notation, attach_notations
from fuzzyrules.data.numbers import Numbers, Scan, check_extremes, plain_numbers, read_numbers, scan
from fuzzyrules.data.source import Source
from fuzzyrules.errors import InputError

IGNORED = "it is listed under 'ignore'"
EMPTY = "it is empty"
ID = "it only numbers or names the rows"
_DATES = "it holds dates or times"
_FEW = 12


class Selection(NamedTuple):
    """The features, and the reason for each column that is none."""

    X: pd.DataFrame
    left_out: dict[str, str]


def select_features(source: Source, taken: set[str], labelled: np.ndarray) -> Selection:
    """Read every column that is not `taken`, in the rows that are `labelled`."""
    options, told = source.options, Notation(tuple(source.options.gaps))
    ignored, categorical = source.names_of(options.ignore), source.names_of(options.categorical)
    features: dict[str, Numbers | Categories] = {}
    left_out = {}
    for whole in source.layout.columns:
        if (name := whole.name) in taken:
            continue
        column, noted = whole.only(labelled), len(source.grid.notes)
        found: Numbers | Categories | str
        if name in ignored:
            found = IGNORED
        elif name in categorical:
            found = read_categories(column, source, told)
        elif name in source.as_written:
            found = plain_numbers(column, source, told) or _by_its_cells(column, source, told)
        else:
            found = _feature_or_reason(column, source, told)
        if isinstance(found, str) or pd.isna(found.values).all():
            left_out[name] = found if isinstance(found, str) else EMPTY
            del source.grid.notes[noted:]
            continue
        if isinstance(found, Categories):
            advice = "; group them, or list the column under the option 'ignore'"
            limits.CATEGORIES.check(len(found.values.categories), f"column {name!r}", advice)
        features[name] = found
    if not features:
        reasons = "; ".join(f"{name!r}: {why}" for name, why in list(left_out.items())[:5])
        raise InputError(f"no column is left as a feature ({reasons}); see the option 'keep'")
    X = pd.DataFrame({name: each.values for name, each in features.items()})
    attach_notations(X, _notations(features, options.decimal))
    return Selection(X, left_out)


def _notations(
    features: dict[str, Numbers | Categories], decimal: str | None
) -> dict[str, Notation]:
    """A column of whole numbers shows no decimal mark, so it takes that of the others."""
    marks = {each.notation.decimal for each in features.values()} - {""}
    usual = decimal or (marks.pop() if len(marks) == 1 else "")
    return {
        name: replace(each.notation, decimal=usual)
        if isinstance(each, Numbers) and not each.notation.decimal
        else each.notation
        for name, each in features.items()
    }


def _feature_or_reason(
    column: Column, source: Source, told: Notation
) -> Numbers | Categories | str:
    if column.name in source.grid.unused:
        return "the file does not list it as an input"
    plain = None if column.declared.kind == "category" else plain_numbers(column, source, told)
    if column.declared.kind == "date" or holds_dates(column, plain.values if plain else None):
        return _DATES
    ticks = None if plain and (plain.values > 1).any() else read_ticks(column, source, told)
    lacks_name = source.layout.has_header and not column.is_named
    if ticks and not lacks_name:
        return ticks
    try:
        found = plain or _by_its_cells(column, source, told)
    except InputError:
        if is_called_id(column, len(column.counts), len(column.cells)):  # 17, 18, 18b
            return ID
        raise
    known = found.values[~pd.isna(found.values)]
    is_text = isinstance(found, Categories)
    is_distinct = is_text and len(known.categories) == len(known) > 1
    if not len(known):
        return EMPTY
    if len(known) < len(column.cells) / 5 and (lacks_name or is_distinct):
        return "it holds only a few notes"
    is_first = column.name == source.layout.columns[0].name
    if lacks_name and is_first and (is_distinct if is_text else not (known % 1).any()):
        return ID  # where pandas and R write their row names
    if is_id(column, known, is_first=is_first):
        return ID
    if isinstance(found, Numbers):
        check_extremes(column, source, found.values)
        if len(known) >= 20 and (known[1:] > known[:-1]).all() and not (known % 1).any():
            source.note(column, "it rises from row to row; if it is an id, set the option 'ignore'")
    return found


def _by_its_cells(column: Column, source: Source, told: Notation) -> Numbers | Categories:
    """Read a column that is not plain numbers as what its cells show it to be."""
    if column.declared.kind != "category":
        found, advice = scan(column, told), "the option 'categorical' makes them categories"
        if column.declared.kind == "number" or _holds_numbers(column, found):
            if found.unit:
                source.note(column, f"read as numbers, in {found.unit}; {advice}")
            if nothing := [c for c in column.counts if key_of(c) in ("none", "nil")]:
                source.note(column, f"read {abridged(nothing)} as a missing number; {advice}")
            return read_numbers(column, source, told, found)
        if found.numbers and 0 < len(found.words) <= _FEW:
            source.note(
                column,
                f"read as categories, since it has {abridged(found.words)} beside numbers; "
                "list what means a missing value under the option 'gaps'",
            )
    return read_categories(column, source, told)


def _holds_numbers(column: Column, found: Scan) -> bool:
    """Whether the column is meant to hold numbers, so that a word in it is a fault."""
    if not found.words:
        return len(found.numbers) > (bool(found.unit) and len(column.cells) > 1)
    numbers = sum(column.counts[cell] for cell in found.numbers)
    words = sum(column.counts[cell] for cell in found.words)
    if len(found.numbers) + len(found.words) <= _FEW and words > max(1, 0.02 * numbers):
        return False  # a scale such as 2, 3, 4, "5more"
    if numbers >= 4 * words or (numbers > words == 1):
        return True
    if len(found.numbers) > _FEW >= len(found.words):
        return True  # measurements, many of them "<LOD"
    is_measured = all(is_number(split_unit(word.lstrip("<>≤≥~ "))[0]) for word in found.words)
    return (
        is_measured
        and len({split_unit(word)[1] for word in found.words}) <= 4
        and len(column.counts) > _FEW
    )
