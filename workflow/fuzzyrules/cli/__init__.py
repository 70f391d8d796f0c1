"""The `fuzzyrules` command."""

from fuzzyrules.cli.commands import app, main

__all__ = ["app", "main"]
