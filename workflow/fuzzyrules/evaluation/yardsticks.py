"""The old names of `evaluation.baselines`, until their last users have switched."""

from fuzzyrules.evaluation.baselines import for_tables
from fuzzyrules.evaluation.baselines import make_baseline as make_yardstick

__all__ = ["for_tables", "make_yardstick"]
