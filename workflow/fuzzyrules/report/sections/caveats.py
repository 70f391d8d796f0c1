"""What must be said wherever certain results are shown."""

from collections.abc import Iterable

from fuzzyrules.report import published
from fuzzyrules.report.document import Cell
from fuzzyrules.results.folder import Results


def missing_sets(results: Results) -> list[str]:
    return [
        f"{published.dataset_title(results, record.name)} is missing from this run: "
        f"{record.missing.rstrip('.')}."
        for record in results.run.datasets
        if record.missing
    ]


def missing_notes(results: Results) -> list[Cell]:
    return [Cell(sentence) for sentence in missing_sets(results)]


def home_ground(results: Results, learner: str, datasets: Iterable[str]) -> str:
    """A warning, if the learner is our own and these sets are among those that shaped it."""
    familiar = [name for name in datasets if name in published.paper_sets(results)]
    if results.learners[learner].learner != "compact" or not familiar:
        return ""
    return (
        "The compact learner is this project’s own, and was developed on the paper’s five data "
        "sets, so they may flatter it."
    )
