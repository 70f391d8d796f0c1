"""The FARC-HD learner."""

from fuzzyrules.learners.farc_hd.classifier import FARCHD

__all__ = ["FARCHD"]
