"""`compact`: a few short rules that give whole points to the classes."""

from fuzzyrules.learners.compact.classifier import CompactClassifier

__all__ = ["CompactClassifier"]
