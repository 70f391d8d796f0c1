"""`fuzzyrules bundle`."""

from pathlib import Path
from typing import Annotated

import typer

from fuzzyrules.cli.outputs import check_suffix
from fuzzyrules.cli.terminal import remark, say


def bundle(
    results: Annotated[Path, typer.Argument(help="The outdir of a finished run.")] = Path(
        "results"
    ),
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The zip file.", show_default="RESULTS-bundle.zip"),
    ] = None,
    with_data: Annotated[
        bool, typer.Option("--with-data", help="Also pack your own data, and predictions on it.")
    ] = False,
) -> None:
    """Pack a run for reviewers. It has the config, your modules, pins, splits and results."""
    from fuzzyrules.pipeline.bundle import write_bundle

    archive = output or Path(f"{results.resolve().name}-bundle.zip")
    check_suffix(archive, [".zip"])
    withheld = write_bundle(results, archive, with_data)
    say(f"Wrote {archive}. Its README.md says how to repeat the run.")
    if withheld:
        remark(
            f"Left out the rows of {', '.join(withheld)}, and the predictions on them; --with-data "
            "adds them. The report still shows their columns, classes, rules and any odd cells."
        )
