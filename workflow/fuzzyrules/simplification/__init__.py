"""Making any rule base smaller while its training accuracy holds."""

from fuzzyrules.simplification.classifier import SimplifiedClassifier, simplify

__all__ = ["SimplifiedClassifier", "simplify"]
