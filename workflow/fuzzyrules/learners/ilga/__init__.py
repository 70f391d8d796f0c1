"""The ILGA learner."""

from fuzzyrules.learners.ilga.classifier import ILGA

__all__ = ["ILGA"]
