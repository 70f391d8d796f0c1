"""Columns of text: one spelling for each category."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fuzzyrules.data.cells import (
    TRUTH,
    abridged,
    is_missing,
    key_of,
    quoted,
    tidy,
    without_zero_decimals,
)
from fuzzyrules.data.grid import Column
from fuzzyrules.data.names import words_of
from fuzzyrules.data.notation import Notation
from fuzzyrules.data.source import Source

_GENOTYPE = re.compile(r"(?:([a-z])\1)+", re.I)
_TICKS = {"x", "×", "✓", "✔", "√", "☑", "☒", "✗", "✘", "*", "+", "checked", "ja", "oui", "si", "sí"}
_TICKS |= {word for word, truth in TRUTH.items() if truth}
_PLAIN_WORDS = {*TRUTH, "male", "pos", "neg", "low", "high", "on", "off"}
_PLACE = re.compile(r"\b(region|continent|country|market|territory|geo)")


class Categories(NamedTuple):
    """A column's values, and how they were written."""

    values: pd.Categorical
    notation: Notation


def read_categories(column: Column, source: Source, told: Notation) -> Categories:
    """Cells that differ only in case or spacing become one category, spelt as most of them are."""
    markers = set(map(key_of, told.markers))
    cells = [cell for cell in column.counts if tidy(cell) and key_of(cell) not in markers]
    if column.declared.kind == "category":
        name_of = {cell: cell for cell in cells}
    elif column.name in source.as_written:
        name_of = {cell: tidy(cell) for cell in cells if cell.isalpha() or not is_missing(cell)}
    else:
        name_of = _spellings(column, source, [cell for cell in cells if not is_missing(cell)])
        if "NA" in cells or "na" in cells:
            name_of |= _na_if_a_value(column, source, "NA" if "NA" in cells else "na", name_of)
    held = set(name_of.values())
    order = [name for name in map(str.strip, column.declared.order) if name in held]
    values = recoded(column, name_of, order or sorted(held), ordered=bool(order))
    return Categories(values, replace(told, unit="", aliases=column.declared.codes))


def _spellings(column: Column, source: Source, cells: list[str]) -> dict[str, str]:
    texts = {cell: without_zero_decimals(tidy(cell)) for cell in cells}
    # The genotype Aa is not aa.
    keys = {c: text if _GENOTYPE.fullmatch(text) else key_of(text) for c, text in texts.items()}
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for cell in cells:
        spellings[keys[cell]][texts[cell]] += column.counts[cell]
    chosen = {key: max(sorted(seen), key=seen.__getitem__) for key, seen in spellings.items()}
    merged = [
        f"{abridged(sorted(set(seen) - {chosen[key]}))} as {quoted(chosen[key])}"
        for key, seen in spellings.items()
        if len(seen) > 1
    ]
    if merged:
        source.note(column, f"read {'; '.join(merged[:5])}. The option 'keep' keeps them apart")
    return {cell: chosen[keys[cell]] for cell in cells}


def _na_if_a_value(
    column: Column, source: Source, na: str, name_of: Mapping[str, str]
) -> dict[str, str]:
    """NA is North America beside EMEA and APAC, unless the file also writes it among numbers."""
    others = set(name_of.values())
    is_alike = str.isupper if na.isupper() else lambda code: code.islower() and len(code) == 2
    codes = [each for each in others if is_alike(each) and len(each) <= 5]
    is_code = len(codes) > len(others) / 2 and max(map(len, codes)) > 1
    is_likely = bool(_PLACE.search(words_of(column.name))) or (
        is_code and _PLAIN_WORDS.isdisjoint(key_of(code) for code in codes if len(code) > 1)
    )
    if is_likely and not source.writes_na:
        source.note(column, f"read {na} as a value; if it is none, list it under the option 'gaps'")
        return {na: na}
    if is_likely or not source.writes_na:
        source.note(column, f"read {na} as a missing value; the option 'keep' makes it a category")
    return {}


def read_ticks(column: Column, source: Source, told: Notation) -> Categories | None:
    """A column that has one mark or nothing, in which a blank is an answer like the mark."""
    if column.cells.index("").as_py() < 0 or column.declared.kind in ("category", "number"):
        return None
    marks = sorted(cell for cell in column.counts if not is_missing(cell))
    keys = set(map(key_of, marks)) - set(map(key_of, told.markers))
    if keys and keys <= _TICKS:
        name_of = {"": "no"} | {mark: "yes" for mark in marks if key_of(mark) in keys}
    elif len(keys) == 1 and re.match(r"[^\W\d]", min(keys)) and keys != {"blank"}:
        words = [mark for mark in marks if key_of(mark) in keys]
        name_of = {"": "blank"} | dict.fromkeys(words, tidy(words[0]))
    else:
        return None
    source.note(
        column, f"read a blank as {name_of['']!r}; the option 'keep' makes it a missing value"
    )
    values = recoded(column, name_of, sorted(set(name_of.values())))
    return Categories(values, replace(told, unit="", aliases=tuple(name_of.items())))


def recoded(
    column: Column, name_of: Mapping[str, str], categories: Sequence[str], *, ordered: bool = False
) -> pd.Categorical:
    """The column with each cell replaced by its category. A cell that has none is missing."""
    codes, distinct = column.factorized
    place_of: dict[str | None, int] = {name: place for place, name in enumerate(categories)}
    places = np.array([place_of.get(name_of.get(cell), -1) for cell in distinct], dtype=int)
    return pd.Categorical.from_codes(places[codes], list(categories), ordered=ordered)
