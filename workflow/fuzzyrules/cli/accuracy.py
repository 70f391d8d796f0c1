"""The cross-validation that `fit` prints."""

from collections.abc import Sequence
from pathlib import Path

from fuzzyrules.cli.terminal import progress, remark, say, say_table
from fuzzyrules.data.loaded import LoadedTable
from fuzzyrules.evaluation.cross_validation import (
    Accuracy,
    FrontPoint,
    cross_validate,
    cross_validate_front,
    majority_rate,
)
from fuzzyrules.evaluation.splits import Split, kfold_at_most, rare_class_notes
from fuzzyrules.learners.base import RuleClassifier


def splits_of(table: LoadedTable, folds: int, seed: int) -> list[Split]:
    """Stratified folds: fewer than asked if there are fewer rows, or groups in the column aside."""
    groups = table.aside.iloc[:, 0] if table.aside.shape[1] else None
    return kfold_at_most(table.y, folds, seed, groups)


def say_accuracy(
    model: RuleClassifier, table: LoadedTable, splits: list[Split], front_plot: Path | None
) -> None:
    """Print the model's accuracy beside the majority class's, and the front if it has a plot."""
    with progress(splits, "Cross-validating") as steps:
        accuracy = cross_validate(model, table.X, table.y, steps)
    majority = majority_rate(table.y)
    say(f"Cross-validated accuracy: {_text(accuracy)} (SD of {len(splits)} folds)")
    say(f"Majority-class rate:      {majority:.1%}")
    # Small classes are absent from some test folds, which costs a pooled accuracy nothing.
    remark(*(note for note in rare_class_notes(table.y, splits) if "training rows" in note))
    if front_plot:
        with progress(splits, "Tracing the front") as steps:
            front = cross_validate_front(model, table.X, table.y, steps)
        _say_front(front)
        _draw_front(front, FrontPoint(model.rule_base_, accuracy), majority, front_plot)


def _say_front(front: Sequence[FrontPoint]) -> None:
    rows = ((each.model.n_conditions, each.model.n_rules, _text(each.accuracy)) for each in front)
    say()
    say_table(("Conditions", "Rules", "Cross-validated accuracy"), rows, ">>>")
    say("\nTo take one of these sizes, fit again with --max-conditions.")


def _draw_front(
    front: Sequence[FrontPoint], fitted: FrontPoint, majority: float, path: Path
) -> None:
    from fuzzyrules.report.front import front_figure
    from fuzzyrules.report.style import save_figure

    save_figure(front_figure(front, fitted, majority), path)
    say(f"Drew the front in {path}")


def _text(accuracy: Accuracy) -> str:
    return f"{accuracy.mean:.1%} ± {100 * accuracy.spread:.1f}"
