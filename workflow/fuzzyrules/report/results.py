"""Moved to `fuzzyrules.results`."""

from fuzzyrules.results.folder import Results
from fuzzyrules.results.schema import COLUMNS, RunRecord, model_path

__all__ = ["COLUMNS", "Results", "RunRecord", "model_path"]
