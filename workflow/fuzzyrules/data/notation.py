"""How a column was written, which a model remembers so that it reads new rows in the same way."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

# A frame carries its notations as one string, which pandas copies for free and saves in Parquet.
ATTRIBUTE = "fuzzyrules.notations"


@dataclass(frozen=True)
class Notation:
    """How one column of the training table was written.

    Attributes
    ----------
    markers : tuple of str
        Cells that mean a missing value, such as ``"-999"``, besides the usual ones.
    decimal : str
        The decimal mark, or ``""`` if nothing showed it.
    unit : str or None
        Such as ``"kg"`` or ``"%"``; ``""`` for bare numbers, and None if it was not recorded.
    aliases : tuple of (str, str)
        Cells that stand for a category of another name, such as ``("x", "yes")`` in a column of
        ticks. The cell ``""`` is a blank one.
    """

    markers: tuple[str, ...] = ()
    decimal: str = ""
    unit: str | None = None
    aliases: tuple[tuple[str, str], ...] = ()


PLAIN = Notation(unit="")


def attach_notations(frame: Any, notations: Mapping[str, Notation]) -> None:
    """Let a data frame carry its columns' notations to `fit`."""
    frame.attrs[ATTRIBUTE] = json.dumps({name: asdict(each) for name, each in notations.items()})


def notations_of(frame: Any) -> dict[str, Notation]:
    """The notations that a data frame carries, by column."""
    return {
        name: Notation(
            tuple(each["markers"]),
            each["decimal"],
            each["unit"],
            tuple((cell, category) for cell, category in each["aliases"]),
        )
        for name, each in json.loads(frame.attrs.get(ATTRIBUTE, "{}")).items()
    }
