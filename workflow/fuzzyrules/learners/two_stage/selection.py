"""Moved to `learners.cluster_count`."""

from fuzzyrules.learners.cluster_count import RULE_PRICE, choose_n, most_clusters

__all__ = ["RULE_PRICE", "choose_n", "most_clusters"]
