"""Writing a table so that a spreadsheet runs none of it, and shows text as text."""

from typing import BinaryIO

import pandas as pd

from fuzzyrules.errors import InputError
from fuzzyrules.export.escaping import spreadsheet_text

# A worksheet's limits.
_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_575, 16_384, 32_767
_WIDEST_COLUMN = 60
# A number that a worksheet holds exactly: no leading zero, no exponent, no sign but a minus.
_PLAIN_NUMBER = r"-?(0|[1-9][0-9]*)(\.[0-9]+)?"
_MOST_DIGITS = 15


def write_table(table: pd.DataFrame, stream: BinaryIO, suffix: str, read: pd.DataFrame) -> None:
    """Write Parquet, a workbook or delimited text. `read` has the features as understood."""
    if suffix == ".parquet":
        table.to_parquet(stream, index=False)
    elif suffix == ".xlsx":
        _write_workbook(table, stream, read)
    else:
        safe = table.apply(lambda column: _as_text(column) if column.dtype == "str" else column)
        header = list(map(_cell, table.columns))
        separator = "\t" if suffix == ".tsv" else ","
        safe.to_csv(stream, sep=separator, header=header, index=False, lineterminator="\n")


def _as_text(column: pd.Series) -> pd.Series:
    return column.map({text: _cell(text) for text in column.dropna().unique()})


def _cell(text: str) -> str:
    # The writer quotes a line feed, but would leave a lone carriage return to end the row.
    return spreadsheet_text(text.replace("\r\n", "\n").replace("\r", "\n"))


def _write_workbook(table: pd.DataFrame, stream: BinaryIO, read: pd.DataFrame) -> None:
    from xlsxwriter import Workbook

    widths = [max(len(name), _longest(column)) for name, column in table.items()]
    if len(table) > _MOST_ROWS or len(widths) > _MOST_COLUMNS or max(widths) > _MOST_CHARACTERS:
        raise InputError(
            f"A worksheet holds {_MOST_ROWS:,} rows, {_MOST_COLUMNS:,} columns and "
            f"{_MOST_CHARACTERS:,} characters in a cell; write a .csv or .parquet file instead."
        )
    columns = [_with_numbers(column, read.get(name)) for name, column in table.items()]
    with Workbook(stream, {"constant_memory": True}) as book:
        sheet, bold = book.add_worksheet("predictions"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for j, (name, width) in enumerate(zip(table.columns, widths, strict=True)):
            sheet.set_column(j, j, min(width + 2, _WIDEST_COLUMN))
            sheet.write_string(0, j, name, bold)
        for i, row in enumerate(zip(*columns, strict=True), start=1):
            for j, value in enumerate(row):
                if isinstance(value, str):
                    if value:  # `write` would take some text for a formula or a link
                        sheet.write_string(i, j, value)
                elif not pd.isna(value):
                    sheet.write(i, j, value)


def _with_numbers(column: pd.Series, read: pd.Series | None) -> pd.Series:
    """The column with its numbers as numbers. Codes such as 007 or 1.10 stay text."""
    if column.dtype != "str" or column.name in ("prediction", "rule"):
        return column
    if read is not None and read.notna().any():
        is_number = read.notna() & column.str.fullmatch(r"[-+0-9.,eE ]+") & (read.dtype == float)
        return column.astype(object).mask(is_number, read.astype(object))
    filled = column[column.fillna("") != ""]
    if not (filled.str.fullmatch(_PLAIN_NUMBER) & (filled.str.len() <= _MOST_DIGITS)).all():
        return column
    numbers = filled.astype(float)
    return numbers.reindex(column.index) if numbers.nunique() == filled.nunique() else column


def _longest(column: pd.Series) -> int:
    return int(column.fillna("").str.len().max()) if column.dtype == "str" and len(column) else 8
