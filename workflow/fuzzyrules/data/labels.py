"""Choosing the label column and reading its classes."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fuzzyrules.data import limits
from fuzzyrules.data.categories import read_categories
from fuzzyrules.data.cells import (
    TRUTH,
    abridged,
    is_missing,
    is_missing_number,
    key_of,
    readings,
    tidy,
)
from fuzzyrules.data.grid import Column
from fuzzyrules.data.names import LABEL_NAMES
from fuzzyrules.data.notation import Notation
from fuzzyrules.data.numbers import Scan, read_numbers, scan
from fuzzyrules.data.source import Source
from fuzzyrules.errors import InputError

_LIKELY_NAMES = re.compile(r"outcome|diagnosis|species|result|status|survived|response|category|y")
_MOST_CANDIDATE_CLASSES = 30
_PLACEHOLDERS = "-–—."
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def find_label(source: Source) -> Column:
    """The column that the file, or a name that leaves no doubt, gives as the label."""
    columns = source.layout.columns
    if source.grid.target is not None:
        return source.column(source.grid.target)
    named = [column for column in columns if key_of(column.name) in LABEL_NAMES]
    rivals = [column for column in columns if _LIKELY_NAMES.fullmatch(key_of(column.name))]
    # Away from the last place and beside "survived", "class" may be a passenger's.
    if len(named) == 1 and (not rivals or named[0] is columns[-1]):
        return named[0]
    is_outcome = not named and len(rivals) == 1 and key_of(columns[-1].name) == "outcome"
    if is_outcome or (source.grid.format in ("ARFF", "KEEL") and not source.grid.unused):
        return columns[-1]
    raise InputError(f"name the label column with --target (or target); {_candidates(columns)}")


def _candidates(columns: Sequence[Column]) -> str:
    found = []
    for position, column in enumerate(columns, start=1):
        if len(column.cells.unique()) > 10 * _MOST_CANDIDATE_CLASSES:
            continue
        classes = len({key_of(cell) for cell in column.counts if not is_missing(cell)})
        if 1 < classes <= _MOST_CANDIDATE_CLASSES:
            name = repr(column.name) if column.is_named else position
            found.append(f"{name} ({classes} values)")
    if len(found) > 40:
        found[20:-20] = ["..."]
    return f"candidates: {', '.join(found)}" if found else "no column has just a few values"


def read_labels(column: Column, source: Source) -> tuple[pd.Series, np.ndarray]:
    """The labels, as text, integers or booleans, and a mask of the rows that have one."""
    told, kind = Notation(tuple(source.options.gaps)), column.declared.kind
    is_vouched = column.name in source.as_written | source.names_of(source.options.categorical)
    found = scan(column, told)
    is_numeric = bool(found.numbers) and not found.words and not found.unit
    if kind != "category" and not is_vouched:
        if (
            len(found.numbers) > max(_MOST_CANDIDATE_CLASSES, 4 * len(found.words))
            and not is_numeric
        ):
            raise _continuous(column.name, len(found.numbers))
        _refuse_doubtful_classes(column, told, is_numeric and len(found.numbers) > 1)
    if is_numeric and kind != "category":
        values = read_numbers(column, source, told, found).values
        labelled = ~np.isnan(values)
        if not is_vouched:
            _refuse_continuous(column.name, values[labelled])
        if kind != "text" and _are_integers(column, found, told, values[labelled]):
            return pd.Series(values[labelled].astype(np.int64), name=column.name), labelled
    classes = read_categories(column, source, told).values
    if kind != "category" and not is_vouched:
        classes = _without_placeholders(classes)
    labelled, names = ~classes.isna(), list(classes.categories)
    labels = pd.Series(classes[labelled], name=column.name).astype(str)
    if sorted(map(key_of, names)) == ["false", "true"]:
        return labels.map(lambda each: TRUTH[key_of(each)]).astype(bool), labelled
    is_integer = kind != "text" and all(map(_INTEGER.fullmatch, names))
    return labels.astype(np.int64) if is_integer else labels, labelled


def _are_integers(column: Column, found: Scan, told: Notation, values: np.ndarray) -> bool:
    """Whether the classes lose nothing as integers: 1.0 is 1, but 01 beside it is another."""
    if (values % 1).any() or np.abs(values).max(initial=0) >= 2**53:
        return False
    # "none" is a class by now, and so is a dash beside a single number.
    others = [
        c for c in column.counts.keys() - found.numbers - {*told.markers} if not is_missing(c)
    ]
    if any(cell.strip(_PLACEHOLDERS) or len(found.numbers) == 1 for cell in others):
        return False
    zeros = {
        (min(each.values()), len(cell) - len(cell.lstrip("0")))
        for cell, each in found.numbers.items()
    }
    return len(zeros) == len({value for value, _ in zeros})


def _refuse_doubtful_classes(column: Column, told: Notation, is_numeric: bool) -> None:
    """Stop where a wrong guess would lose a class or merge two."""
    cells = [cell for cell in column.counts if cell not in told.markers]
    for cell in cells:
        is_word = is_numeric and cell.isalpha() and is_missing_number(cell) and not is_missing(cell)
        if is_word or cell in ("null", "Null"):
            raise column.fault(
                cell,
                "may be a class or a missing label; list the column under the option 'keep', or "
                "the cell under the option 'gaps'",
            )
    # Y and y are one answer, and a rare spelling is a slip, but CO is not Co.
    short = Counter({c: column.counts[c] for c in cells if c.isalpha() and len(c) <= 2})
    for cell, count in short.items():
        twins = [
            c
            for c in short
            if c != cell and c.lower() == cell.lower() and count <= short[c] < 3 * count
        ]
        is_genotype = len(cell) == 2 and cell[0].lower() == cell[1].lower()
        if twins and count > 2 and not is_genotype and cell.lower() not in (*TRUTH, "m", "ok"):
            raise column.fault(
                cell,
                f"and {twins[0]!r} may be one class or two; spell them alike, or list the column "
                "under the option 'keep' to keep them apart",
            )


def _without_placeholders(classes: pd.Categorical) -> pd.Categorical:
    """A dash or a dot is a missing label, unless it is one of two classes or stands beside `+`."""
    marks = [each for each in classes.categories if not each.strip(_PLACEHOLDERS)]
    are_classes = len(classes.categories) - len(marks) < 2 or "+" in "".join(classes.categories)
    return classes if are_classes else classes.remove_categories(marks)


def read_known_labels(
    column: Column, source: Source, classes: Sequence[Any], told: Notation
) -> tuple[pd.Series, np.ndarray]:
    """Like `read_labels`, in the type and spellings of a training table's `classes`."""
    codes, distinct = column.factorized
    places = told.match(distinct, list(map(str, classes)))
    values = [classes[place] if place >= 0 else None for place in places]
    unseen: dict[str, object] = {}
    for index, cell in enumerate(distinct):
        if values[index] is not None or is_missing(cell) or cell in told.markers:
            continue
        if isinstance(classes[0], str):
            if cell.strip(_PLACEHOLDERS):
                values[index] = unseen.setdefault(key_of(cell), tidy(cell))
        elif not is_missing_number(cell):
            number = next(iter(readings(cell).values()), 0.5)
            if isinstance(classes[0], bool) or number % 1 != 0 or abs(number) >= 2**53:
                raise column.fault(cell, f"is unlike the training classes {abridged(classes)}")
            values[index] = None if number in told.marker_numbers else int(number)
    new = sorted({value for value in values if value is not None} - set(classes))
    if new and not set(classes).intersection(values):
        raise InputError(
            f"none of the classes {abridged(new)} is a training class ({abridged(classes)})"
        )
    if new:
        source.grid.notes.append(
            f"Classes not seen in training, which no model can predict: {abridged(new)}. "
            "The option 'gaps' leaves out their rows."
        )
    labels = pd.Series(np.array(values, dtype=object)[codes], name=column.name)
    labelled = labels.notna().to_numpy()
    return labels[labelled].astype(pd.Series(classes).dtype).reset_index(drop=True), labelled


def unlabelled_rows(label: Column, labelled: np.ndarray) -> dict[str, list[int]]:
    """The lines without a label, as an entry of `left_out_rows`."""
    if not labelled.any():
        raise InputError(f"no row has a label in column {label.name!r}")
    return {} if labelled.all() else {"no label": label.lines[~labelled].tolist()}


def _refuse_continuous(name: str, values: np.ndarray) -> None:
    distinct, counts = np.unique(values, return_counts=True)
    is_scattered = len(distinct) > len(values) / 2
    if (distinct % 1 == 0).all():
        has_tail = len(distinct) > _MOST_CANDIDATE_CLASSES and (counts <= 2).sum() >= 3
        is_continuous = has_tail or (is_scattered and len(distinct) > 10)
    else:
        is_continuous = is_scattered or len(distinct) > 10
    if is_continuous:
        raise _continuous(name, len(distinct))


def _continuous(name: str, distinct: int) -> InputError:
    return InputError(
        f"the target {name!r} is continuous ({distinct:,} different numbers), and these learners "
        "classify; group it into classes, or, if each number is a class, list it under the "
        "option 'categorical'"
    )


def check_classes(labels: pd.Series, notes: list[str]) -> None:
    """Refuse labels from which nothing can be learnt, and point out likely slips."""
    classes, subject = labels.nunique(), f"the target {labels.name!r}"
    limits.CLASSES.check(classes, subject)
    if classes == 1:
        raise InputError(f"{subject} has only one class, {str(labels.iloc[0])!r}")
    if classes > max(10, 0.9 * len(labels)):
        raise InputError(f"{subject} differs in nearly every row, so it names rows, not classes")
    if len(lone := labels.drop_duplicates(keep=False)):
        notes.append(
            f"Classes with one row only, perhaps misspelt: {abridged(lone.tolist())}. "
            "The option 'gaps' leaves out the rows of a class."
        )
