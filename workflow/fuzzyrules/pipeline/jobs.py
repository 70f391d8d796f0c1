"""What every job does around its work: keep a log, and end a fault with one line."""

import os
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fuzzyrules.errors import InputError
from fuzzyrules.files import write_text

ERROR = "Error: "


@contextmanager
def logged(log: str) -> Iterator[None]:
    """Send all output to `log`, and close it with the job's cost or with its error."""
    terminal = os.fdopen(os.dup(2), "w", errors="replace")
    try:
        with Path(log).open("w") as stream:  # by descriptor, for compiled code and the worker too
            os.dup2(stream.fileno(), 1)
            os.dup2(stream.fileno(), 2)
        yield
        print(f"Done: {sum(os.times()[:4]):.1f} CPU seconds{_peak_memory()}", flush=True)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        foreseen = isinstance(error, InputError | OSError)
        line = f"{ERROR}{error if foreseen else f'unexpected {type(error).__name__}; see {log}'}"
        print(line, file=terminal, flush=True)
        with suppress(OSError):  # the log may be on the disk that is full
            sys.stdout.flush()
            if not foreseen:
                traceback.print_exception(error)
            print(line, file=sys.stderr, flush=True)
        sys.exit(1)


def _peak_memory() -> str:
    try:
        from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
    except ImportError:  # on Windows
        return ""
    peak = max(getrusage(who).ru_maxrss for who in (RUSAGE_SELF, RUSAGE_CHILDREN))
    return f", {peak * (1 if sys.platform == 'darwin' else 1024) / 1e6:.0f} MB at the peak"


def finish(note: str, work: Path, unfinished: bool = False) -> None:
    """Leave a job's note. If it is `unfinished`, no later run takes these results as final."""
    if unfinished:
        (work / "unfinished").touch()
    write_text(note, f"{time.time()}\n")  # Snakemake overlooks a newer input that reads the same
