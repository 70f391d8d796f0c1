"""The table that `predict` writes."""

from typing import BinaryIO

import numpy as np
import pandas as pd

from fuzzyrules.data.new_rows import MatchedTable
from fuzzyrules.export.escaping import spreadsheet_text
from fuzzyrules.model import RuleBase
from fuzzyrules.model.features import encode
from fuzzyrules.model.inference import NO_RULE, Decisions, decide


def with_predictions(base: RuleBase, rows: MatchedTable) -> tuple[pd.DataFrame, list[str]]:
    """The file's cells with the answers on their right, and what the user should know of them."""
    decisions = decide(base, encode(rows.X, base.features))
    answers = pd.DataFrame(
        {
            "prediction": pd.Series(base.classes).iloc[decisions.predicted].array,
            **{
                f"probability_{label}": decisions.probabilities[:, k]
                for k, label in enumerate(base.classes)
            },
            "rule": _rule_numbers(decisions),
        },
        index=rows.cells.index,
    )
    renamed = {}
    for name in rows.cells.columns.intersection(answers.columns):
        renamed[name] = f"{name} (input)"
        while renamed[name] in rows.cells or renamed[name] in answers:
            renamed[name] += " (input)"
    notes = [f"The file's own column {old!r} is now {new!r}." for old, new in renamed.items()]
    if idle := int((decisions.rule == NO_RULE).sum()):
        notes.append(
            f"No rule fired on {idle:,} of {len(answers):,} rows; they get the default class."
        )
    return pd.concat([rows.cells.rename(columns=renamed), answers], axis=1), notes


def write_table(table: pd.DataFrame, stream: BinaryIO, suffix: str) -> None:
    """Write Parquet as it is, and delimited text so that a spreadsheet runs none of it."""
    if suffix == ".parquet":
        table.to_parquet(stream, index=False)
        return
    safe = table.apply(lambda column: _as_text(column) if column.dtype == "str" else column)
    header = list(map(_cell, table.columns))
    separator = "\t" if suffix == ".tsv" else ","
    safe.to_csv(stream, sep=separator, header=header, index=False, lineterminator="\n")


def _rule_numbers(decisions: Decisions) -> np.ndarray:
    numbers = np.strings.add(
        (decisions.rule + 1).astype(str), np.where(decisions.stretched, " (shortened)", "")
    )
    return np.where(decisions.rule == NO_RULE, "default", numbers)


def _as_text(column: pd.Series) -> pd.Series:
    return column.map({text: _cell(text) for text in column.dropna().unique()})


def _cell(text: str) -> str:
    # The writer quotes a line feed, but would leave a lone carriage return to end the row.
    return spreadsheet_text(text.replace("\r\n", "\n").replace("\r", "\n"))
