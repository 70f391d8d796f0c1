"""Classifiers from other libraries, which show what readability costs."""

from fuzzyrules.evaluation.baselines.by_name import make_baseline

__all__ = ["make_baseline"]
