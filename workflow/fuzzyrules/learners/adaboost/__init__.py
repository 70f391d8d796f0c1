"""The Fuzzy AdaBoost learner."""

from fuzzyrules.learners.adaboost.classifier import FuzzyAdaBoost

__all__ = ["FuzzyAdaBoost"]
