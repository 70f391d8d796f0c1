"""A report is passed on, so it names a file but not the folders of the user's machine."""

import re
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

from fuzzyrules.results.folder import Results
from fuzzyrules.results.schema import RunRecord

_ROOT = r"(?:file://)?(?:/|[A-Za-z]:[\\/]+|\\\\)"
# The folders at the start of an absolute path within a sentence. Their names may hold spaces.
_FOLDERS = re.compile(rf"(?<![^\s'\"(=\[]){_ROOT}(?:[^\s\\/][^\\/'\"\n:;,]*[\\/]+)+(?=\S)")


def without_private_paths(results: Results) -> Results:
    """The results with each absolute path in their config and messages cut to its last part."""
    run = results.run.model_dump()
    run["config"] = _in_settings(run["config"])
    run["learners"] = _in_settings(run["learners"])
    for dataset in run["datasets"]:
        dataset["notes"] = list(map(in_text, dataset["notes"]))
        dataset["route"] = in_text(dataset["route"])
        dataset["missing"] = dataset["missing"] and in_text(dataset["missing"])
    causes = results.failures["cause"].map(in_text, na_action="ignore")
    failures = results.failures.assign(cause=causes)
    return replace(results, run=RunRecord.model_validate(run), failures=failures)


def in_text(text: str) -> str:
    """Leave out the folders of each absolute path. A web address stays whole.

    >>> in_text("No file '/home/me/My data/a.csv'; see https://example.org/data/a.csv")
    "No file 'a.csv'; see https://example.org/data/a.csv"
    """
    return _FOLDERS.sub("", text)


def _in_settings(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _in_settings(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_in_settings, value))
    if not (isinstance(value, str) and re.match(rf"{_ROOT}\w", value)):
        return value
    path = PureWindowsPath(value)  # which knows both kinds of slash
    return f"{path.parent.name}/{path.name}" if "*" in path.name else path.name
