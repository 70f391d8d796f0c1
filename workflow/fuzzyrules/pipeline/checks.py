"""Checks of a config's metrics and control, made before any fit."""

from collections.abc import Iterator
from contextlib import contextmanager

from fuzzyrules.errors import InputError
from fuzzyrules.evaluation.metric_names import STANDARD
from fuzzyrules.pipeline.config import check_choice
from fuzzyrules.pipeline.plan import Plan


def check_comparison(plan: Plan) -> None:
    config = plan.config
    if config.control is not None:
        # A learner trained on spoilt labels is not ranked.
        ranked = [v.name for v in plan.variants if not v.for_fitting()["label_noise"]]
        with _about("control"):
            check_choice(config.control, [*ranked, *plan.recorded], "learner")
    if any(each not in STANDARD for each in config.all_metrics):
        _check_metrics(plan)


def _check_metrics(plan: Plan) -> None:
    # These are slow to import, and most runs need no check.
    from fuzzyrules.evaluation.metrics import check_metric, make_metric
    from fuzzyrules.results.schema import COLUMNS
    from fuzzyrules.suites.recorded_metrics import check_ranking

    config = plan.config
    plan.metric_code.make_importable()
    with _about("rank_by" if config.ranking_metric == config.ranking_entry else "metrics"):
        make_metric(config.ranking_entry)
    with _about("metrics"):
        for metric in config.all_metrics:
            check_metric(metric)
            if isinstance(metric, dict) and metric["name"] in COLUMNS["comparison"]:
                raise InputError(f"comparison.csv has a column {metric['name']!r} already")
    if plan.recorded:
        has_positive = any(data.positive is not None for data in plan.datasets.values())
        with _about("rank_by"):
            check_ranking(config.ranking_entry, has_positive)


@contextmanager
def _about(key: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"config, {key}: {error}") from None
