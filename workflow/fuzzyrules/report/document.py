"""What a report is made of. All text here is plain: each format escapes it as it writes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLUMN_PADDING = 2  # characters

Anchor = tuple[str, ...]  # a place in the page: a learner's name, and perhaps a data set's


@dataclass(frozen=True)
class Cell:
    text: str
    bold: bool = False
    mark: str = ""  # the letters of its footnotes
    link: Anchor = ()
    detail: str = ""  # a second line, for the page alone


def _cells(items: Sequence[Cell | str]) -> list[Cell]:
    return [Cell(item) if isinstance(item, str) else item for item in items]


@dataclass
class ReportTable:
    """A table as it is shown, and, in `data`, its unrounded numbers for the CSV file.

    A table with no `name` is shown in the report and not written to files.
    """

    name: str
    title: str
    caption: str
    columns: Sequence[Cell | str]
    data: pd.DataFrame = field(default_factory=pd.DataFrame)
    groups: Sequence[tuple[str, int]] = ()  # headings above the columns, with their spans
    text_columns: int = 1  # this many are aligned left; the rest hold numbers
    rows: list[list[Cell] | str] = field(default_factory=list)  # a string heads the rows below
    notes: list[Cell] = field(default_factory=list)
    may_split: bool = False  # whether its columns may go on below, when they do not fit the page

    @property
    def headings(self) -> list[Cell]:
        return _cells(self.columns)

    @property
    def ends_in_prose(self) -> bool:
        """Whether the last column holds sentences, which must wrap."""
        return self.text_columns == len(self.columns)

    def add(self, *cells: Cell | str) -> None:
        self.rows.append(_cells(cells))

    def footnote(self, text: str | None) -> str:
        """Add a footnote, unless it is there already or empty, and return its letter."""
        if not text:
            return ""
        marks = {note.text: note.mark for note in self.notes if note.mark}
        if text not in marks:
            laps, letter = divmod(len(marks), 26)
            marks[text] = chr(ord("a") + letter) * (laps + 1)
            self.notes.append(Cell(text, mark=marks[text]))
        return marks[text]

    def column_widths(self) -> list[int]:
        """About how many characters each column takes."""
        rows = [self.headings, *(row for row in self.rows if not isinstance(row, str))]
        columns = zip(*rows, strict=True)
        return [_COLUMN_PADDING + max(len(cell.text) for cell in column) for column in columns]

    def column_blocks(self, characters: int) -> list["ReportTable"]:
        """The table in parts of about so many characters across, each with the text columns."""
        if not self.may_split:
            return [self]
        widths = self.column_widths()
        kept = list(range(self.text_columns))
        blocks: list[list[int]] = []
        for j in range(self.text_columns, len(widths)):
            if not blocks or sum(widths[k] for k in [*blocks[-1], j]) > characters:
                blocks.append([*kept])
            blocks[-1].append(j)
        return [
            replace(
                self,
                columns=[self.columns[j] for j in block],
                rows=[r if isinstance(r, str) else [r[j] for j in block] for r in self.rows],
            )
            for block in blocks
        ]


@dataclass(frozen=True)
class Chart:
    """A figure that is drawn only when it is saved, so that one is in memory at a time."""

    name: str
    title: str
    draw: Callable[[], "Figure"]


@dataclass(frozen=True)
class Gallery:
    """Figures that share a caption."""

    title: str
    caption: str
    charts: Sequence[Chart]


@dataclass(frozen=True)
class Export:
    """Numbers too many to show, written only as a CSV file."""

    name: str
    title: str
    data: pd.DataFrame


@dataclass(frozen=True)
class Verbatim:
    text: str


@dataclass(frozen=True)
class Claim:
    statement: str
    verdict: str
    evidence: str


@dataclass(frozen=True)
class Fold:
    """Detail that the reader opens."""

    title: str
    blocks: Sequence["Block"]
    aside: str = ""
    is_open: bool = False
    anchor: Anchor = ()


Block = str | ReportTable | Gallery | Export | Verbatim | Claim | Fold


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    """Every block, those inside folds too."""
    for block in blocks:
        yield block
        if isinstance(block, Fold):
            yield from walk(block.blocks)
