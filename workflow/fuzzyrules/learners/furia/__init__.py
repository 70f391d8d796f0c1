"""The FURIA learner."""

from fuzzyrules.learners.furia.classifier import FURIA

__all__ = ["FURIA"]
