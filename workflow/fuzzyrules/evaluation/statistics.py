"""Intervals and tests for comparing learners, within a data set and across data sets.

Scores come as a DataFrame with a column a learner, and higher is better: negate a loss. Within a
set its rows are splits. Across sets they are data sets, and NaN is a failure.
"""

import math

import numpy as np
import pandas as pd
import scipy  # which loads scipy.stats on first use: the paper's tables never need it
from numpy.typing import ArrayLike, NDArray

ALPHA = 0.05
_DIGITS = 10  # means that are equal on paper differ in their last bits
_MOST_SETS_FOR_EXACT_TEST = 50


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Adjust p-values by Holm's step-down procedure. A NaN is no test, and stays NaN."""
    adjusted = np.array(p_values, dtype=float)
    # statsmodels would do this, but collects all garbage on each call: seconds, in a wide run.
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    stepped = adjusted[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(stepped), 1)
    return adjusted


def corrected_t_tests(values: pd.DataFrame, test_to_train: float) -> pd.DataFrame:
    """Each column's `mean`, 95% interval (`low`, `high`), and two-sided test against zero.

    Splits share training rows, so the variance of a mean over n of them is taken to be
    ``s² (1/n + test_to_train)`` (Nadeau and Bengio, 2003). One split gives a mean alone. A
    split on which the value is NaN does not count.

    Examples
    --------
    >>> tests = corrected_t_tests(pd.DataFrame({"a": [0.7, 0.8, 0.9, 0.8]}), test_to_train=0.25)
    >>> tests.loc["a", ["low", "high"]].round(3).tolist()
    [0.616, 0.984]
    """
    n = values.count()
    mean = values.mean().round(_DIGITS + 2)
    error = values.std().round(_DIGITS) * np.sqrt(1 / n + test_to_train)
    margin = scipy.stats.t.ppf(1 - ALPHA / 2, n - 1) * error
    t = mean / error
    p = pd.Series(2 * scipy.stats.t.sf(t.abs(), n - 1), index=mean.index)
    # Equal values on a few splits are no certainty; the sign test says what they are worth.
    p = p.mask(error == 0, np.where(mean == 0, 1.0, 2.0 ** (1 - n)))
    return pd.DataFrame({"mean": mean, "low": mean - margin, "high": mean + margin, "t": t, "p": p})


def accuracy_intervals(scores: pd.DataFrame, train_rows: float, test_rows: float) -> pd.DataFrame:
    """Each learner's `mean` accuracy, and its corrected 95% interval from `low` to `high`.

    Where scores have no spread, as on a single split, it is Wilson's interval for one test set.
    """
    intervals = corrected_t_tests(scores, test_rows / train_rows)[["mean", "low", "high"]]
    has_spread = intervals["high"] > intervals["low"]
    spare = scipy.stats.norm.ppf(1 - ALPHA / 2) ** 2 / test_rows
    mean = intervals["mean"]
    margin = np.sqrt(spare * mean * (1 - mean) + spare**2 / 4)
    for end, side in (("low", -1), ("high", 1)):
        wilson = (mean + spare / 2 + side * margin) / (1 + spare)
        intervals[end] = intervals[end].where(has_spread, wilson)
    return intervals.clip(0, 1)


def _differences(scores: pd.DataFrame, control: str | None) -> pd.DataFrame:
    """The first learner's scores less the second's, for every pair or for the control's pairs."""
    if control is not None:
        scores = scores[[control, *scores.columns.drop(control)]]
    first, second = np.triu_indices(scores.shape[1], 1)
    if control is not None:
        first, second = first[first == 0], second[first == 0]
    values = scores.to_numpy(dtype=float)
    pairs = pd.MultiIndex.from_arrays(
        [scores.columns[first], scores.columns[second]], names=["first", "second"]
    )
    return pd.DataFrame((values[:, first] - values[:, second]).round(_DIGITS), columns=pairs)


def paired_t_tests(
    scores: pd.DataFrame, test_to_train: float, control: str | None = None
) -> pd.DataFrame:
    """`corrected_t_tests` of every pair's differences on one set, with `p_holm` over those pairs.

    With a `control`, the pairs are that learner and each of the others.
    """
    tests = corrected_t_tests(_differences(scores, control), test_to_train)
    return tests.assign(p_holm=holm(tests["p"]))


def ranks(scores: pd.DataFrame) -> pd.DataFrame:
    """Rank the learners on each set, 1 being best. Equals share a rank; failures share the last."""
    return scores.round(_DIGITS).rank(axis=1, ascending=False, na_option="bottom")


def mean_ranks(scores: pd.DataFrame) -> pd.Series:
    """Each learner's mean rank over the sets, best first.

    Examples
    --------
    >>> mean_ranks(pd.DataFrame({"a": [0.9, None], "b": [0.8, 0.7], "c": [0.7, 0.6]})).to_dict()
    {'b': 1.5, 'a': 2.0, 'c': 2.5}
    """
    return ranks(scores).mean().sort_values(kind="stable")


def friedman_test(scores: pd.DataFrame) -> tuple[float, float]:
    """Friedman's χ², corrected for ties, and its p-value. It takes three learners or more."""
    ranked = ranks(scores)
    if (ranked.nunique(axis=1) == 1).all():
        return 0.0, 1.0
    statistic, p = scipy.stats.friedmanchisquare(*ranked.to_numpy().T)
    return float(statistic), float(p)


def critical_difference(n_learners: int, n_sets: int) -> float:
    """The gap in mean rank at which Nemenyi's test tells two learners apart."""
    q = scipy.stats.studentized_range.ppf(1 - ALPHA, n_learners, np.inf) / math.sqrt(2)
    return float(q * math.sqrt(n_learners * (n_learners + 1) / (6 * n_sets)))


def signed_rank_tests(scores: pd.DataFrame, control: str | None = None) -> pd.DataFrame:
    """Every pair's wins, ties and losses over the sets, and Wilcoxon's test with Holm's adjustment.

    With a `control`, the pairs are that learner and each of the others. `lead` is the sum of the
    signed ranks, which is positive where the first learner is ahead. Tied sets split their ranks
    between the two sides. A failure loses by more than any difference that was measured.
    """
    differences = _differences(scores, control)
    finished = _differences(scores.notna(), control)
    differences = differences.fillna(finished * (2 * differences.abs().max().fillna(0) + 1))
    # SciPy's own choice is a permutation test whenever there are ties, far too slow for all pairs.
    method = "exact" if len(scores) <= _MOST_SETS_FOR_EXACT_TEST else "asymptotic"
    test = scipy.stats.wilcoxon(differences.to_numpy(), zero_method="zsplit", method=method, axis=0)
    return pd.DataFrame(
        {
            "wins": (differences > 0).sum(),
            "ties": (differences == 0).sum(),
            "losses": (differences < 0).sum(),
            "lead": (np.sign(differences) * differences.abs().rank()).sum(),
            "statistic": test.statistic,
            "p": test.pvalue,
            "p_holm": holm(test.pvalue),
        }
    )


def sets_needed(n_learners: int, control: str | None = None) -> int:
    """The fewest sets on which `signed_rank_tests` can find anything, even from a clean sweep.

    Examples
    --------
    >>> sets_needed(2), sets_needed(21), sets_needed(21, control="mine")
    (6, 14, 10)
    """
    n_pairs = math.comb(n_learners, 2) if control is None else n_learners - 1
    return math.floor(math.log2(2 * n_pairs / ALPHA)) + 1
