"""How the learners stand against each other, by the run's `rank_by`."""

from functools import cached_property
from typing import Any

import pandas as pd

from fuzzyrules.evaluation import statistics
from fuzzyrules.results.folder import Results
from fuzzyrules.results.schema import LearnerRecord

_FIT = ["dataset", "learner"]
_TEST_COLUMNS = ["wins", "losses", "ties", "lead", "p", "p_holm"]


def is_handicapped(record: LearnerRecord) -> bool:
    """Whether it was trained on spoiled labels, which no other learner can be ranked against."""
    return bool((record.params | record.sweep).get("label_noise"))


def _settings(record: LearnerRecord) -> tuple[str, dict[str, Any]]:
    """What is fitted, before any simplifying."""
    return record.learner, record.params | record.sweep | {"simplify": None}


def _failed_splits(results: Results) -> pd.DataFrame:
    """The comparison's failures: not the refits', nor the grid's."""
    failed = results.failures.dropna(subset="split")
    return failed[failed["learner"].isin(results.learners)]


def _as_seen_by(learner: str, tests: pd.DataFrame) -> pd.DataFrame:
    """The tests of pairs that `learner` is in, turned so that it is first, by the other's name."""
    tests = tests.reindex(columns=_TEST_COLUMNS)
    first = tests[tests.index.isin([learner], level="first")].droplevel("first")
    second = tests[tests.index.isin([learner], level="second")].droplevel("second")
    turned = second.assign(wins=second["losses"], losses=second["wins"], lead=-second["lead"])
    return pd.concat([turned, first]).rename_axis("learner")


class Standings:
    """Scores by data set and learner.

    A learner that failed on any split of a set has no score on that set, since the splits that
    it finished may be the easy ones, and so it has no mean over the sets.
    """

    def __init__(self, results: Results) -> None:
        self.results, self.rank_by = results, results.run.rank_by
        self.sign = 1 if results.higher_is_better(self.rank_by) else -1
        failed = _failed_splits(results)
        self.causes: dict[tuple[str, str], str] = failed.groupby(_FIT)["cause"].first().to_dict()
        finished = ~pd.MultiIndex.from_frame(results.comparison[_FIT]).isin(list(self.causes))
        self.fits = results.comparison[finished]
        self.fits = self.fits.reindex(columns=self.fits.columns.union([self.rank_by], sort=False))
        by_fit = self.fits.drop(columns="split").groupby(_FIT)
        self.means = by_fit.mean(numeric_only=True)
        self.deviations = by_fit.std(numeric_only=True)
        records = results.learners
        self.learners = [name for name, record in records.items() if not is_handicapped(record)]
        self.guessers = [name for name in self.learners if records[name].learner == "majority"]
        self.control = results.run.control if results.run.control in self.learners else None
        self._ranked = self.fits[self.fits["learner"].isin(self.learners)]
        scored = set(self._ranked.dropna(subset=self.rank_by)["dataset"])
        self.datasets = [name for name in results.datasets if name in scored]

    def by_set(self, column: str) -> pd.DataFrame:
        """The mean of a column of comparison.csv, with a row a data set and a column a learner."""
        return self.means[column].unstack().reindex(index=self.datasets, columns=self.learners)

    @cached_property
    def merits(self) -> pd.DataFrame:
        """`by_set` of the metric to rank by, with the sign that makes higher better."""
        return self.sign * self.by_set(self.rank_by)

    def best_first(self, means: pd.DataFrame) -> pd.DataFrame:
        """Learners' rows in order of merit. Of equals the smaller model is first."""
        keys, directions = [self.rank_by, "conditions"], [self.sign < 0, True]
        return means.loc[means[keys].round(10).sort_values(keys, ascending=directions).index]

    @cached_property
    def overall(self) -> pd.DataFrame:
        """A row a learner, the best first: each column's mean over the sets, and the mean rank."""
        cells = pd.MultiIndex.from_product([self.datasets, self.learners], names=_FIT)
        means = self.means.reindex(cells).groupby("learner").mean(skipna=False)
        ranks = statistics.mean_ranks(self.merits)
        return self.best_first(means.reindex(ranks.index).assign(mean_rank=ranks))

    def on_set(self, dataset: str) -> pd.DataFrame:
        """The means over one set's splits of the learners that finished it, the best first."""
        means = self.means.loc[dataset]
        return self.best_first(means[means.index.isin(self.learners)])

    @cached_property
    def rule_learners(self) -> pd.DataFrame:
        """The rows of `overall` that have a score and a size, and are no baselines."""
        sized = self.overall.dropna(subset=[self.rank_by, "conditions"])
        records = self.results.learners
        return sized.loc[[name for name in sized.index if records[name].kind != "baseline"]]

    @cached_property
    def simplified(self) -> dict[str, str]:
        """For each simplified learner that also ran as it is, the name of that original."""
        records = [self.results.learners[name] for name in self.learners]
        return {
            short.name: whole.name
            for short in records
            for whole in reversed(records)
            if short.simplified and not whole.simplified and _settings(short) == _settings(whole)
        }

    @cached_property
    def undefined(self) -> pd.DataFrame:
        """The fits that finished, but on whose test rows the metric to rank by has no value."""
        return self._ranked.loc[self._ranked[self.rank_by].isna(), [*_FIT, "split"]]

    @cached_property
    def by_split(self) -> dict[str, pd.DataFrame]:
        """For each set, the scores with a row a split and a column a learner, the best first."""
        scored = self._ranked[[*_FIT, "split", self.rank_by]].dropna().groupby("dataset")
        tables = {}
        for name in self.datasets:
            fits = scored.get_group(name)
            scores = fits.pivot(index="split", columns="learner", values=self.rank_by)
            tables[name] = scores[self.on_set(name).index.intersection(scores.columns, sort=False)]
        return tables

    @cached_property
    def intervals(self) -> dict[str, pd.DataFrame]:
        """For each set, each learner's `mean` with its 95% interval from `low` to `high`."""
        tables = {}
        for name, scores in self.by_split.items():
            record = self.results.datasets[name]
            if self.rank_by == "accuracy":
                table = statistics.accuracy_intervals(scores, record.train_rows, record.test_rows)
            else:
                table = statistics.corrected_t_tests(scores, record.test_to_train)
            tables[name] = table[["mean", "low", "high"]]
        return tables

    @cached_property
    def paired_tests(self) -> dict[str, pd.DataFrame]:
        """The tests within each set that allows any. The control or the better learner is first."""
        records = self.results.datasets
        return {
            name: statistics.paired_t_tests(scores, records[name].test_to_train, self.control)
            for name, scores in self.by_split.items()
            if min(scores.shape) > 1 and (self.control is None or self.control in scores)
        }

    def tests_on_set(self, dataset: str, learner: str) -> pd.DataFrame:
        """One learner against each other on a set. `lead` is positive where it is ahead."""
        if dataset not in self.paired_tests:
            return pd.DataFrame(columns=_TEST_COLUMNS, dtype=float)
        tests = self.paired_tests[dataset]
        return _as_seen_by(learner, tests.assign(lead=self.sign * tests["mean"]))

    @cached_property
    def ranks(self) -> pd.Series:
        """Mean ranks, the best first, and of equals the one with the better mean."""
        return self.overall["mean_rank"].sort_values(kind="stable")

    @cached_property
    def signed_rank_tests(self) -> pd.DataFrame:
        """The tests across the sets. The control or the better-ranked learner is first."""
        return statistics.signed_rank_tests(self.merits[self.ranks.index], self.control)

    def tests_across_sets(self, learner: str) -> pd.DataFrame:
        """One learner against each other, over all sets. `lead` is positive where it is ahead."""
        return _as_seen_by(learner, self.signed_rank_tests)
