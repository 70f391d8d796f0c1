"""How each column of comparison.csv is named and written for a reader."""

import math
from dataclasses import dataclass

import pandas as pd

from fuzzyrules.evaluation.metric_names import PER_CLASS, STANDARD, is_of_one_class
from fuzzyrules.report.wording import ABSENT, capitalised, number
from fuzzyrules.results.folder import Results

_NOUNS = {
    "macro_f1": "macro F1",
    "f1": "F1",
    "f1_per_class": "F1 per class",
    "g_mean": "G-mean",
    "auc": "AUC",
    "roc_auc": "AUC",
    "matthews_corrcoef": "Matthews correlation",
    "cohen_kappa": "Cohen’s kappa",
    "brier_score_loss": "Brier score",
}
_SHARES = (*STANDARD, "accuracy_as_read", "g_mean", "recall", "precision", "f1", "jaccard")
_SIZES = ("rules", "conditions")


@dataclass(frozen=True)
class Measure:
    """A column of scores or sizes. A share of rows is shown in per cent."""

    column: str
    noun: str = ""
    higher_is_better: bool = True
    is_share: bool = True
    digits: int = 1
    is_of_one_class: bool = False

    @property
    def scale(self) -> int:
        return 100 if self.is_share else 1

    @property
    def title(self) -> str:
        """A heading, with the unit."""
        return capitalised(self.noun) + " (%)" * self.is_share

    @property
    def axis(self) -> str:
        return f"Test {self.noun}" + " (%)" * self.is_share

    @property
    def superlative(self) -> str:
        return "highest" if self.higher_is_better else "lowest"

    def text(self, value: float) -> str:
        """The value as it stands in a table, without the unit."""
        return number(self.scale * value, self.digits)

    def with_unit(self, value: float) -> str:
        return ABSENT if pd.isna(value) else self.text(value) + "%" * self.is_share

    def spread(self, mean: float, deviation: float | None) -> str:
        if deviation is None or math.isnan(deviation):
            return self.text(mean)
        return f"{self.text(mean)} ± {self.text(deviation)}"

    def difference(self, value: float) -> str:
        """The size of a difference between two scores."""
        return self.text(abs(value)) + " points" * self.is_share

    def within_range(self, values: pd.DataFrame) -> pd.DataFrame:
        """Cut intervals at 0 and 100%, if those are the limits."""
        return values.clip(0, 1) if self.is_share else values

    def best(self, values: pd.Series) -> float:
        return float(values.max() if self.higher_is_better else values.min())


ACCURACY = Measure("accuracy", "accuracy")
AS_READ = Measure("accuracy_as_read", "accuracy as read")


def measure(results: Results, column: str) -> Measure:
    """A metric of the run, or `rules` or `conditions`."""
    if column in _SIZES:
        return Measure(column, column, higher_is_better=False, is_share=False)
    is_own = column in results.run.higher_is_better
    is_share = not is_own and column.startswith(_SHARES)
    return Measure(
        column,
        noun=column if is_own else _NOUNS.get(column, column.replace("_", " ")),
        higher_is_better=results.higher_is_better(column),
        is_share=is_share,
        digits=1 if is_share else _digits(results.comparison.get(column, pd.Series(dtype=float))),
        is_of_one_class=not is_own and is_of_one_class(column),
    )


def ranking_measure(results: Results) -> Measure:
    return measure(results, results.run.rank_by)


def further_metrics(results: Results) -> list[Measure]:
    """The metrics beyond the standard three, but for those that have a column for each class."""
    per_class = {
        column for name in PER_CLASS for column in per_class_columns(results, name).values()
    }
    return [measure(results, name) for name in results.run.metrics if name not in per_class]


def per_class_columns(results: Results, name: str) -> dict[tuple[str, str], str]:
    """The run's columns of a metric such as `recall_per_class`, by data set and class."""
    stem, metrics = name.removesuffix("per_class"), set(results.run.metrics)
    return {
        (dataset, label): stem + label
        for dataset, record in results.datasets.items()
        for label in record.classes
        if stem + label in metrics
    }


def _digits(values: pd.Series) -> int:
    """Decimals that give a typical value about three digits."""
    typical = values[values != 0].abs().median()
    return 3 if pd.isna(typical) else min(max(2 - math.floor(math.log10(typical)), 0), 8)
