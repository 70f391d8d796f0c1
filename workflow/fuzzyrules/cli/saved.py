"""The commands that start from a saved model: `show`, `predict` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fuzzyrules.cli.outputs import PICTURE_SUFFIXES, check_outputs, check_suffix, destination
from fuzzyrules.cli.reading import FILE_OPTIONS, TableFile, with_read_options
from fuzzyrules.cli.terminal import counted, remark, say
from fuzzyrules.data.options import ReadOptions
from fuzzyrules.errors import InputError
from fuzzyrules.export.formats import SUFFIXES, WRITERS, export_text

if TYPE_CHECKING:
    from fuzzyrules.model import RuleBase

ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A model that `fit -o` saved.")]
PREDICTION_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet")


def say_rules(base: "RuleBase") -> None:
    say(f"{base}\n\n{counted(base.n_rules, 'rule')}, {counted(base.n_conditions, 'condition')}")


def show(
    model: ModelFile,
    plot: Annotated[
        Path | None, typer.Option(help="Draw each rule's sets in this PNG, PDF or SVG file.")
    ] = None,
    from_rule: Annotated[
        int, typer.Option(metavar="N", help="Where the plot starts, if not all rules fit.")
    ] = 1,
) -> None:
    """Print a saved model's rules."""
    check_suffix(plot, PICTURE_SUFFIXES)
    check_outputs([plot], inputs=[model])
    from fuzzyrules.storage import load_saved

    base = load_saved(model).rule_base
    if not 1 <= from_rule <= max(len(base.numbered_rules), 1):
        raise InputError(f"There is no rule {from_rule}; the model has {len(base.numbered_rules)}.")
    if plot:  # first, since a pipe that closes early ends the command
        _draw_rules(base, from_rule - 1, plot)
    say_rules(base)


def _draw_rules(base: "RuleBase", first: int, path: Path) -> None:
    from fuzzyrules.report.rule_plot import rule_figure, rules_that_fit
    from fuzzyrules.report.style import save_figure

    drawn = rules_that_fit(base, first)
    save_figure(rule_figure(base, drawn), path)
    if drawn.stop < len(base.numbered_rules):
        advice = f"--from-rule {drawn.stop + 1} draws the next"
        remark(f"Drew rules {first + 1} to {drawn.stop} in {path}; {advice}.")
    else:
        remark(f"Drew the rules in {path}")


@with_read_options(FILE_OPTIONS)
def predict(
    model: ModelFile,
    file: TableFile,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A CSV, TSV, Excel or Parquet file.", show_default="print CSV"
        ),
    ] = None,
    *,
    reading: ReadOptions,
) -> None:
    """Add the prediction, its probabilities, its reasons and any caution to each row of a table."""
    check_outputs([output], inputs=[model, file])
    check_suffix(output, PREDICTION_SUFFIXES)
    from fuzzyrules.cli.predictions import read_rows, with_predictions
    from fuzzyrules.export.spreadsheets import write_table
    from fuzzyrules.storage import load_saved

    base = load_saved(model).rule_base
    rows = read_rows(file, base, reading)
    table, notes = with_predictions(base, rows)
    remark(*rows.notes, *notes)
    with destination(output) as stream:
        write_table(table, stream, output.suffix.lower() if output else ".csv", rows.X)
    if output:
        remark(f"Wrote {counted(len(table), 'row')} to {output}")


def export(
    model: ModelFile,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            metavar="|".join(WRITERS),
            help="What to write.",
            show_default="by the output's ending",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write.", show_default="print")
    ] = None,
) -> None:
    """Write a saved model as a web page, or for fuzzylite, MATLAB, plain Python or LaTeX."""
    check_outputs([output], inputs=[model])
    format = format or SUFFIXES.get(output.suffix.lower() if output else "")
    if not format:
        raise InputError(f"Choose a --format: {', '.join(WRITERS)}.")
    from fuzzyrules.export.fis import fis_notes
    from fuzzyrules.storage import load_saved

    saved = load_saved(model)
    base = saved.rule_base
    text = export_text(base, format.lower(), saved.assessment)
    with destination(output) as stream:
        stream.write(text.encode())
    if format.lower() == "fis":
        remark(*fis_notes(base))
    if output:
        remark(f"Wrote {output}")
