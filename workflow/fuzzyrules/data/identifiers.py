"""Columns that say which row it is or when, and so can give the class away.

Only a column's name and its set of values count: never the labels, nor the order of the rows.
"""

import re

import numpy as np
import pandas as pd

from fuzzyrules.data.cells import is_date, is_missing
from fuzzyrules.data.grid import Column
from fuzzyrules.data.names import words_of
from fuzzyrules.errors import InputError

# These match a name's words, in lower case and joined by spaces.
_PERSON = r"(?:patient|participant|respondent|u?subj)"
_MAYBE_PERSON = r"(?:pat|subject|person|customer|client|user|student|mouse|rat|animal|donor)"
_THING = r"(?:row|case|sample|record|obs|observation|serial|specimen|instance|accession|bar)"
_NUMBER = r"(?:code|number|num|no|nr|index|idx|key|name|id|#)"
_ID_WORD = r"(?:ids?|[pu]id|[ug]uid|identifier|rownames|mrn|seqn)"
_SURELY_ID = re.compile(rf"{_PERSON}(?: ?{_NUMBER})+|{_MAYBE_PERSON}(?: ?{_NUMBER})+")
_LIKELY_ID = re.compile(rf"{_PERSON}|{_MAYBE_PERSON}")
_ID = re.compile(rf"{_ID_WORD}(?: .*)?|.* {_ID_WORD}")
_NUMBERING = re.compile(
    rf"(?:(?:{_THING}|{_NUMBER}) ?)+|n|s[lr]?no|\w+ (?:no|nr|#)"
    r"|unnamed \d+( \d+)?|index level \d+|level 0"
)
_MEASURE = re.compile(
    r"\b(years?|age|dose|temp(erature)?|price|cost|income|salary|revenue|sales|amount|value"
    r"|balance|pop(ulation)?|area|size|weight|mass|count|total|gnp|gdp)\b"
)
_DATE_NAME = re.compile(r"date\b|\b(date|datum|fecha|dob|born|birthday|timestamp)|ed (at|on)$")
# Days since 1900, as spreadsheets count them; 20240131; and seconds or less since 1970.
_DATE_NUMBERS = ((3_000, 80_000), (19_000_101, 21_001_231), (1e8, 1e19))


def holds_dates(column: Column, values: np.ndarray | None) -> bool:
    """Whether the cells are dates or times of day, or `values` count days under a date's name."""
    if values is None:
        cells = sorted(cell for cell in column.counts if not is_missing(cell))
        sample = cells[:: len(cells) // 200 + 1]
        return sum(map(is_date, sample)) > 0.8 * len(sample)
    if not _DATE_NAME.search(words_of(column.name)) or np.isnan(values).all():
        return False
    return any(
        ((low < values) & (values < high)).sum() > 0.8 * np.isfinite(values).sum()
        for low, high in _DATE_NUMBERS
    )


def is_called_id(column: Column, distinct: int, rows: int) -> bool:
    """A name counts only with enough distinct values: `site_id` with three is a real feature."""
    name = words_of(column.name)
    if _SURELY_ID.fullmatch(name):
        return distinct > min(3, rows / 2)
    if _LIKELY_ID.fullmatch(name):
        return distinct > min(10, rows / 2)
    if _ID.fullmatch(name):
        return distinct > min(rows / 2, max(10, rows / 20))
    return bool(_NUMBERING.fullmatch(name)) and distinct > min(0.8 * rows, max(10, rows / 5))


def is_id(column: Column, values: np.ndarray | pd.Categorical, *, is_first: bool) -> bool:
    """Whether the known `values` number or name the rows. Where that is open, the reader stops."""
    rows = len(values)
    if isinstance(values, pd.Categorical):
        distinct = len(values.categories)
        is_varied = distinct >= 0.9 * rows >= 9 or distinct > max(50, rows / 2)
        return is_varied or is_called_id(column, distinct, rows)
    if (values != np.rint(values)).any():
        return False
    seen = np.unique(values)
    if is_called_id(column, len(seen), rows):
        return True
    # A measurement has about one tie for every two values that lie 1 apart. A count has none.
    ties, neighbours = rows - len(seen), int((np.diff(seen) == 1).sum())
    counts = rows >= 10 and neighbours >= max(20 * ties, min(20, 0.8 * rows))
    if not column.is_named and (is_first or (counts and seen[0] <= 1)):
        return counts or (len(seen) >= 0.8 * rows >= 8 and bool(np.median(seen) >= 1e5))
    is_long = rows >= 30 and seen[0] >= 1e5 and len(f"{seen[0]:.0f}") == len(f"{seen[-1]:.0f}")
    is_code = is_long and ties <= rows / 50 and (seen % 10 != 0).mean() > 0.5
    if (counts or is_code) and not _MEASURE.search(words_of(column.name)):
        raise InputError(
            f"column {column.name!r} has a different whole number in nearly every row, from "
            f"{seen[0]:.0f} to {seen[-1]:.0f}; list it under the option 'ignore' if it is an id, "
            "or under the option 'keep' if it is a measurement"
        )
    return False
