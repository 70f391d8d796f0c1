"""What a user can tell the reader where a file is ambiguous."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

from fuzzyrules.errors import InputError

ColumnKey = str | int  # a column's name, or its position counted from 1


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
    skip_rows, keep_rows : sequence of int
        Rows to leave out, and rows that are data although they look like a note or a total.
    separator : str, optional
        One character, ``"tab"`` or ``"space"``.
    decimal : {".", ","}, optional
        The decimal mark, for numbers such as ``1,234`` that read both ways.
    encoding : str, optional
        The encoding of a text file.
    categorical, ignore, keep : sequence of str or int
        Columns to read as categories; to leave out; and to use as they are written, although
        they look like ids or dates, with ``-999``, ``NA`` and each spelling as values.
    gaps : sequence of str
        Further cells that mean a missing value, such as ``"-999"``.
    leak_guard : bool
        Whether copies of a row, and rows with the same id, stay on one side of a split.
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
        rows = [*self.skip_rows, *self.keep_rows, 1 if self.header_row is None else self.header_row]
        if not all(isinstance(row, Integral) and int(row) > 0 for row in rows):
            raise InputError("'header_row', 'skip_rows' and 'keep_rows' count rows from 1")
        if self.header not in (None, True, False) or (self.header is False and self.header_row):
            raise InputError("the option 'header' is true, or false if no 'header_row' is given")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"the option 'decimal' is '.' or ',', not {self.decimal!r}")
        if not re.fullmatch(r'tab|space|[^"\r\n]', str(self.separator or ",")):
            raise InputError("the option 'separator' is one character, 'tab' or 'space'")


AUTOMATIC = ReadOptions()
