"""Columns that say which row it is or when, and so can give the class away.

Only a column's name and its set of values count: never the labels, nor the order of the rows.
"""

import re

import numpy as np

from fuzzyrules.data.cells import is_date, is_missing
from fuzzyrules.data.names import words_of
from fuzzyrules.data.source import Column
from fuzzyrules.errors import InputError

# These match a name's words, in lower case and joined by spaces.
_WHO = r"patient|pat|u?subj(ect)?|participant|respondent|person|customer|user|student|mouse|animal"
_THING = r"row|case|sample|record|obs|observation|serial|specimen|instance|accession|bar"
_NUMBER = r"code|number|num|no|nr|index|idx|key|name|id|#"
_ID = r"ids?|[pu]id|[ug]uid|identifier|rownames|mrn|seqn"
_NUMBERING = rf"(({_THING}|{_NUMBER}) ?)+|n|s[lr]?no|\w+ (no|nr|#)|(unnamed|(index )?level)( \d+)+"
# Each kind of name, with the distinct values that it needs: a number, and a share of the rows.
_ID_NAMES = (
    (re.compile(rf"({_WHO})( ?({_NUMBER}))+"), 3, 0),
    (re.compile(_WHO), 10, 0),
    (re.compile(rf"({_ID})( .*)?|.* ({_ID})"), 10, 1 / 20),
    (re.compile(_NUMBERING), 10, 1 / 5),
)
_MEASURE = re.compile(
    r"\b(years?|weeks?|days?|hours?|time|age|dose|temp(erature)?|price|cost|income|salary|revenue"
    r"|sales|amount|value|balance|pop(ulation)?|area|size|weight|mass|count|total|gnp|gdp)\b"
)
_DATE_NAME = re.compile(r"(?<!to )(?<!candi)date\b|\b(datum|fecha|dob|born|timestamp)|ed (at|on)$")
_EVENT_NAME = re.compile(r"\b(day|time|when|visit|start|end|birth|admi\w+|discharged?|created)$")


def holds_dates(column: Column, values: np.ndarray | None) -> bool:
    """Whether the cells are dates or times of day, or `values` count days under a date's name."""
    if values is None:
        cells = sorted(cell for cell in column.counts if not is_missing(cell))
        sample = cells[:: len(cells) // 200 + 1]
        return sum(map(is_date, sample)) > 0.8 * len(sample)
    # Days since 1900, as spreadsheets count them; or 20240131, or seconds since 1970.
    if _DATE_NAME.search(name := words_of(column.name)):
        fit = ((values > 3_000) & (values < 80_000)) | (values > 19_000_000)
    elif _EVENT_NAME.search(name):
        fit = (values > 32_800) & (values < 51_200)  # from 1990 to 2040
    else:
        return False
    return bool(fit.sum() > 0.9 * np.isfinite(values).sum())


def is_called_id(column: Column, distinct: int, rows: int) -> bool:
    """A name counts only with enough distinct values: `site_id` with three is a real feature."""
    name = words_of(column.name)
    needs = (max(count, share * rows) for kind, count, share in _ID_NAMES if kind.fullmatch(name))
    return any(distinct > min(need, rows / 2) for need in needs)


def numbers_rows(column: Column, values: np.ndarray, *, is_first: bool) -> bool:
    """Whether whole numbers are ids. Where they may as well be a measurement, the reader stops."""
    seen, rows = np.unique(values), len(values)
    # A measurement has about one tie for every two values that lie 1 apart. A count has none.
    ties, neighbours = rows - len(seen), int((np.diff(seen) == 1).sum())
    counts = rows >= 10 and neighbours >= max(20 * ties, min(20, 0.8 * rows))
    if is_called_id(column, len(seen), rows):
        return True
    if not column.is_named and (is_first or (counts and seen[0] <= 1)):
        return counts or (len(seen) >= 0.8 * rows >= 8 and bool(np.median(seen) >= 1e5))
    if _MEASURE.search(words_of(column.name)):
        return False
    is_long = rows >= 30 and ties <= rows / 50 and seen[-1] >= 1e5 and (seen % 10 > 0).mean() > 0.5
    if counts or (is_long and len({len(c) for c in column.counts if not is_missing(c)}) == 1):
        raise InputError(
            f"column {column.name!r} has another whole number in nearly every row; list it under "
            "the option 'ignore' if it is an id, or under the option 'keep' if it is a measurement"
        )
    if rows >= 20 and (np.diff(values) > 0).all():
        column.note("it rises from row to row; if it is an id, list it under the option 'ignore'")
    return False
