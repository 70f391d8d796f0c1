"""A table as CSV, Markdown, LaTeX and plain text."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

import pandas as pd

from fuzzyrules.export.escaping import latex_text, spreadsheet_text
from fuzzyrules.report.document import Cell, ReportTable
from fuzzyrules.report.wording import printable

# What fits on a page of LaTeX's article class, in the size that is used here.
_PAGE_LINES = 53
_PAGE_CHARACTERS = 88
_HEADING_LINES = 4  # with the rules and the space around a tabular
_PROSE_CHARACTERS = 32  # in a line of a column that wraps
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]|~$#]|(?<!\w)_+|_+(?!\w)")


def to_csv(data: pd.DataFrame) -> str:
    def guard(value: object) -> object:
        return spreadsheet_text(value) if isinstance(value, str) else value

    guarded = data.rename(columns=guard)
    for position, kind in enumerate(data.dtypes):
        if not pd.api.types.is_numeric_dtype(kind):
            guarded.isetitem(position, data.iloc[:, position].map(guard))
    return guarded.to_csv(index=False, float_format="%.6g", lineterminator="\n")


def _full_headings(table: ReportTable) -> list[Cell]:
    """Column headings for the formats that cannot span columns."""
    groups = [title for title, span in table.groups for _ in range(span)]
    return [
        replace(cell, text=f"{group}: {cell.text}") if group else cell
        for group, cell in zip(groups or [""] * len(table.columns), table.headings, strict=True)
    ]


def _aligned(
    table: ReportTable, show: Callable[[Cell], str], headings: list[Cell]
) -> list[list[str]]:
    """The headings and the rows, each cell padded to the width of its column."""
    blanks = [Cell("")] * (len(table.columns) - 1)
    rows = [[Cell(row, bold=True), *blanks] if isinstance(row, str) else row for row in table.rows]
    texts = [list(map(show, row)) for row in [headings, *rows]]
    widths = [max(3, *map(len, column)) for column in zip(*texts, strict=True)]
    return [
        [
            text.ljust(width) if index < table.text_columns else text.rjust(width)
            for index, (text, width) in enumerate(zip(row, widths, strict=True))
        ]
        for row in texts
    ]


def _plain_cell(cell: Cell) -> str:
    return printable(cell.text) + (f" ({cell.mark})" if cell.mark else "")


def to_plain_text(table: ReportTable, most_rows: int) -> str:
    """The aligned columns, without the caption or the notes."""
    # A column must be wide enough for its share of the heading above it.
    groups = table.groups or [("", len(table.columns))]
    shares = [len(title) // span for title, span in groups for _ in range(span)]
    headings = [
        replace(cell, text=cell.text.rjust(share))
        for cell, share in zip(table.headings, shares, strict=True)
    ]
    header, *rows = _aligned(table, _plain_cell, headings)
    above, first = "", 0
    for title, span in table.groups:
        if title:
            above = f"{above}  ".ljust(len("  ".join([*header[:first], ""]))) + printable(title)
        first += span
    lines = [above, "  ".join(header), "-" * len("  ".join(header))]
    lines += ["  ".join(row).rstrip() for row in rows[:most_rows]]
    if len(rows) > most_rows:
        lines.append(f"and {len(rows) - most_rows} more rows in tables/{table.name}.md")
    return "\n".join(filter(None, lines))


def _markdown_text(text: str) -> str:
    text = _MARKDOWN_SYNTAX.sub(lambda found: "\\" + "\\".join(found[0]), printable(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _markdown_cell(cell: Cell) -> str:
    text = _markdown_text(cell.text)
    return (f"**{text}**" if cell.bold else text) + (f" ({cell.mark})" if cell.mark else "")


def to_markdown(table: ReportTable) -> str:
    header, *rows = _aligned(table, _markdown_cell, _full_headings(table))
    rule = [
        "-" * (len(text) - 1) + ("-" if index < table.text_columns else ":")
        for index, text in enumerate(header)
    ]
    paragraphs = [
        f"**{_markdown_text(table.title)}.** {_markdown_text(table.caption)}",
        "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows]),
        *(
            (f"({note.mark}) " if note.mark else "") + _markdown_text(note.text)
            for note in table.notes
        ),
    ]
    return "\n\n".join(paragraphs) + "\n"


def _latex_mark(cell: Cell) -> str:
    return rf"\textsuperscript{{{cell.mark}}}" if cell.mark else ""


def _latex_cell(cell: Cell) -> str:
    text = latex_text(cell.text)
    return (rf"\textbf{{{text}}}" if cell.bold else text) + _latex_mark(cell)


def _latex_row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _latex_head(table: ReportTable) -> list[str]:
    spans, rules, first = [], [], 1
    for title, span in table.groups:
        spans.append(rf"\multicolumn{{{span}}}{{c}}{{{latex_text(title)}}}")
        if title:
            rules.append(rf"\cmidrule(lr){{{first}-{first + span - 1}}}")
        first += span
    above = [_latex_row(spans), " ".join(rules)] if spans else []
    return [r"\toprule", *above, _latex_row(map(_latex_cell, table.headings)), r"\midrule"]


def _latex_body(rows: list[list[Cell] | str], n_columns: int) -> list[str]:
    span = rf"\addlinespace \multicolumn{{{n_columns}}}{{l}}"
    return [
        _latex_row(
            [rf"{span}{{\emph{{{latex_text(row)}}}}}"]
            if isinstance(row, str)
            else map(_latex_cell, row)
        )
        for row in rows
    ] + [r"\bottomrule"]


def _height(table: ReportTable, row: list[Cell] | str) -> int:
    prose = row[-1].text if table.ends_in_prose and not isinstance(row, str) else ""
    return 1 + len(prose) // _PROSE_CHARACTERS


def _pages(table: ReportTable) -> list[list[ReportTable]]:
    """The parts of a table on each page. A longtable would not shrink to the margins."""
    pages: list[list[ReportTable]] = [[]]
    note_lines = sum(1 + len(note.text) // _PAGE_CHARACTERS for note in table.notes)
    room = max(_PAGE_LINES - note_lines, _PAGE_LINES // 3)
    lines = 2 * (len(table.caption) // _PAGE_CHARACTERS)  # a caption's letters are larger
    for block in table.column_blocks(_PAGE_CHARACTERS):
        heights = [_height(table, row) for row in block.rows]
        if pages[-1] and lines + _HEADING_LINES + sum(heights) > room:
            pages.append([])
            lines = 0
        pages[-1].append(replace(block, rows=[]))
        lines += _HEADING_LINES
        for row, height in zip(block.rows, heights, strict=True):
            # A heading needs a row under it.
            if pages[-1][-1].rows and lines + height + isinstance(row, str) > room:
                pages.append([replace(block, rows=[])])
                lines = _HEADING_LINES
            pages[-1][-1].rows.append(row)
            lines += height
    return pages


def _tabular(table: ReportTable) -> list[str]:
    align = "l" * table.text_columns + "r" * (len(table.columns) - table.text_columns)
    if table.ends_in_prose:
        align = align[:-1] + r"p{0.45\linewidth}"
    return [
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{align}}}",
        *_latex_head(table),
        *_latex_body(table.rows, len(table.columns)),
        r"\end{tabular}}\par\medskip",
    ]


def latex_label(name: str) -> str:
    """The label of the table `name`, in characters that LaTeX takes as they are.

    >>> latex_label("scores_keel.glass"), latex_label("a#b")
    ('tab:scores_keel.glass', 'tab:a-23-b')
    """
    return "tab:" + re.sub(r"[^A-Za-z0-9_.+-]", lambda found: f"-{ord(found[0]):x}-", name)


def to_latex(table: ReportTable) -> str:
    """A table to `\\input`. Its first line names the packages that it needs."""
    title = latex_text(table.title)
    caption = rf"\caption[{{{title}}}]{{{title}. {latex_text(table.caption)}}}"
    caption += rf"\label{{{latex_label(table.name)}}}"
    notes = [rf"\par\noindent {_latex_mark(note)}{latex_text(note.text)}" for note in table.notes]
    pages, floats = _pages(table), []
    for number, parts in enumerate(pages, start=1):
        lines = [
            r"\begin{table}[htbp]",
            r"\centering",
            caption if number == 1 else r"\tablename~\thetable, continued\par",
            r"\smallskip\footnotesize\setlength{\tabcolsep}{3pt}",
            *(line for part in parts for line in _tabular(part)),
            r"\raggedright",
            *(notes if number == len(pages) else []),
            r"\end{table}",
        ]
        floats.append("\n".join([*lines, ""]))
    return "% Needs \\usepackage{booktabs,graphicx}\n" + "\\clearpage\n".join(floats)
