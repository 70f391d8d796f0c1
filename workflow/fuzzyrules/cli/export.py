"""`fuzzyrules export`."""

from pathlib import Path
from typing import Annotated

import typer

from fuzzyrules.cli.outputs import check_outputs, destination
from fuzzyrules.cli.show import ModelFile
from fuzzyrules.cli.terminal import remark
from fuzzyrules.errors import InputError
from fuzzyrules.export.formats import SUFFIXES, WRITERS, export_text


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
    """Write a saved model as a web page, Python, LaTeX, FLL or .fis."""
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
