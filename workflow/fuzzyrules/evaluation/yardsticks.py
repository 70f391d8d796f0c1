"""The old names of `evaluation.baselines`, until their last users have switched."""

from fuzzyrules.evaluation.baselines import make_baseline as make_yardstick
from fuzzyrules.evaluation.baselines.encoding import for_tables

__all__ = ["for_tables", "make_yardstick"]
