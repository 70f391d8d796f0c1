"""How the two-stage learners and the report choose N, from training accuracies alone."""

from collections.abc import Mapping

from fuzzyrules.learners.defaults import RULE_PRICE


def most_clusters(n_classes: int) -> int:
    """The largest number of clusters to try, unless the user names one."""
    return max(10, n_classes + 4)


def choose_n(
    accuracies: Mapping[int, float], n_classes: int, rule_price: float = RULE_PRICE
) -> int:
    """The N with the best training accuracy less `rule_price` a cluster; the smallest of equals.

    An N under the number of classes is chosen only when there is no other.

    >>> choose_n({2: 0.99, 3: 0.95, 4: 0.96, 5: 0.962}, n_classes=3)
    4
    """
    counts = [n for n in sorted(accuracies) if n >= n_classes] or sorted(accuracies)
    # Rounded, so that a tie stays a tie after a trip through a text file.
    return max(counts, key=lambda n: round(accuracies[n] - rule_price * n, 9))
