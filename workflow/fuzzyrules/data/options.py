"""What a user can tell the reader where a file is ambiguous."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

from fuzzyrules.errors import InputError

ColumnKey = str | int
"""A column's name, or its position counted from 1."""


@dataclass(frozen=True)
class ReadOptions:
    """Settings that overrule what the reader would work out from the file.

    Parameters
    ----------
    sheet : str or int, optional
        The workbook's sheet, by name or by position from 1.
    header : bool, optional
        Whether the table starts with a row of names.
    header_row : int, optional
        The row of names, counting the file's rows from 1. Rows above it are left out.
    skip_rows : sequence of int
        Rows to leave out, counted in the same way.
    keep_rows : sequence of int
        Rows that are data, although they look like a title, a note or a total.
    separator : str, optional
        One character, ``"tab"`` or ``"space"``.
    decimal : {".", ","}, optional
        The decimal mark, for numbers such as ``1,234`` that read both ways.
    encoding : str, optional
        The encoding of a text file.
    categorical : sequence of str or int
        Columns that hold categories, whatever they look like.
    ignore : sequence of str or int
        Columns to leave out.
    keep : sequence of str or int
        Columns to use as they are written: although they look like ids or dates, and with
        ``-999``, ``NA`` and each spelling as values of their own.
    gaps : sequence of str
        Further cells that mean a missing value, such as ``"-999"``.
    leak_guard : bool
        Whether copies of a row, and rows with the same id, stay on one side of a split.

    Examples
    --------
    >>> ReadOptions(decimal=",", ignore=["comment"]).ignore
    ('comment',)
    """

    sheet: str | int | None = None
    header: bool | None = None
    header_row: int | None = None
    skip_rows: Sequence[int] = ()
    keep_rows: Sequence[int] = ()
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    categorical: Sequence[ColumnKey] = ()
    ignore: Sequence[ColumnKey] = ()
    keep: Sequence[ColumnKey] = ()
    gaps: Sequence[str] = ()
    leak_guard: bool = True

    def __post_init__(self) -> None:
        for name in ("skip_rows", "keep_rows", "categorical", "ignore", "keep", "gaps"):
            given = getattr(self, name) or ()
            listed = (given,) if isinstance(given, str | int) else tuple(given)
            object.__setattr__(self, name, tuple(map(str, listed)) if name == "gaps" else listed)
        for name in ("header", "leak_guard"):
            if (value := getattr(self, name)) not in (None, True, False):
                raise InputError(f"the option {name!r} is true or false, not {value!r}")
        for name in ("header_row", "skip_rows", "keep_rows"):
            rows = getattr(self, name)
            for row in rows if isinstance(rows, tuple) and name != "header_row" else [rows]:
                if row is not None and not (isinstance(row, Integral) and int(row) > 0):
                    raise InputError(f"the option {name!r} counts rows from 1, so not {row!r}")
        if self.header is False and self.header_row:
            raise InputError("the option 'header_row' names a header, and 'header' denies one")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"the option 'decimal' is '.' or ',', not {self.decimal!r}")
        if self.separator not in (None, "tab", "space") and (
            len(str(self.separator)) != 1 or self.separator in ('"', "\n", "\r")
        ):
            raise InputError(
                f"the option 'separator' is one character, 'tab' or 'space', not {self.separator!r}"
            )
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"there is no encoding called {self.encoding!r}") from None


AUTOMATIC = ReadOptions()
