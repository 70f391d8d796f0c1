"""The FH-GBML learner."""

from fuzzyrules.learners.fh_gbml.classifier import FHGBML

__all__ = ["FHGBML"]
