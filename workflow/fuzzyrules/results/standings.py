"""How the learners stand against each other: the numbers behind the comparison."""

from functools import cached_property

import pandas as pd

from fuzzyrules.evaluation import statistics
from fuzzyrules.results.folder import Results
from fuzzyrules.results.schema import LearnerRecord

_FIT = ["dataset", "learner"]


def is_handicapped(record: LearnerRecord) -> bool:
    """Whether it was trained on spoiled labels, which no other learner can be ranked against."""
    return bool((record.params | record.sweep).get("label_noise"))


def _failed_splits(results: Results) -> pd.DataFrame:
    """The comparison's failures: not the refits', nor the grid's."""
    failed = results.failures.dropna(subset="split")
    return failed[failed["learner"].isin(results.learners)]


class Standings:
    """Scores by data set and learner.

    A learner that failed on any split of a set has no score on that set, since the splits that
    it finished may be the easy ones, and so it has no mean over the sets.
    """

    def __init__(self, results: Results) -> None:
        self.results = results
        failed = _failed_splits(results)
        self.causes: dict[tuple[str, str], str] = failed.groupby(_FIT)["cause"].first().to_dict()
        finished = ~pd.MultiIndex.from_frame(results.comparison[_FIT]).isin(list(self.causes))
        self.fits = results.comparison[finished]
        self.means = self.fits.drop(columns="split").groupby(_FIT).mean(numeric_only=True)
        self.learners = [
            name for name, record in results.learners.items() if not is_handicapped(record)
        ]
        self.guessers = [
            name for name in self.learners if results.learners[name].learner == "majority"
        ]
        scored = set(self.fits.loc[self.fits["learner"].isin(self.learners), "dataset"])
        self.datasets = [name for name in results.datasets if name in scored]

    def by_set(self, column: str) -> pd.DataFrame:
        """The mean of a column of comparison.csv, with a row a data set and a column a learner."""
        return self.means[column].unstack().reindex(index=self.datasets, columns=self.learners)

    @cached_property
    def overall(self) -> pd.DataFrame:
        """A row a learner, the most accurate first: means over the sets, and the mean rank."""
        columns = ["accuracy", "rules", "conditions", "fit_seconds"]
        table = pd.DataFrame({name: self.by_set(name).mean(skipna=False) for name in columns})
        table["mean_rank"] = statistics.mean_ranks(self.by_set("accuracy"))
        order = table.round(10).sort_values(
            ["accuracy", "conditions", "mean_rank"], ascending=[False, True, True]
        )
        return table.loc[order.index]

    @cached_property
    def rule_learners(self) -> pd.DataFrame:
        """The rows of `overall` that have an accuracy and a size, and are no baselines."""
        sized = self.overall.dropna(subset=["accuracy", "conditions"])
        records = self.results.learners
        return sized.loc[[name for name in sized.index if records[name].kind != "baseline"]]

    @cached_property
    def by_split(self) -> dict[str, pd.DataFrame]:
        """For each set, accuracy with a row a split and a column a learner, the best first."""
        ranked = self.fits[self.fits["learner"].isin(self.learners)]
        tables = {}
        for dataset in self.datasets:
            scores = ranked[ranked["dataset"] == dataset].pivot(
                index="split", columns="learner", values="accuracy"
            )
            best_first = self.means.loc[dataset].loc[scores.columns].round(10)
            best_first = best_first.sort_values(["accuracy", "conditions"], ascending=[False, True])
            tables[dataset] = scores[best_first.index]
        return tables

    @cached_property
    def intervals(self) -> dict[str, pd.DataFrame]:
        records = self.results.datasets
        return {
            name: statistics.accuracy_intervals(
                scores, records[name].train_rows, records[name].test_rows
            )
            for name, scores in self.by_split.items()
        }

    @cached_property
    def paired_tests(self) -> dict[str, pd.DataFrame]:
        """Each pair's test, the better learner first, on the sets where there can be one."""
        return {
            name: statistics.paired_t_tests(scores, self.results.datasets[name].test_to_train)
            for name, scores in self.by_split.items()
            if min(scores.shape) > 1
        }

    def behind_leader(self, dataset: str) -> pd.DataFrame:
        """The tests of a set's most accurate learner against each of the others."""
        if dataset not in self.paired_tests:
            return pd.DataFrame(columns=["mean", "p", "p_holm"], dtype=float)
        return self.paired_tests[dataset].xs(self.by_split[dataset].columns[0])

    @cached_property
    def ranks(self) -> pd.Series:
        """Mean ranks, the best first, and of equals the more accurate."""
        return self.overall["mean_rank"].sort_values(kind="stable")

    @cached_property
    def signed_rank_tests(self) -> pd.DataFrame:
        """Each pair's test across the sets, the better-ranked learner first."""
        return statistics.signed_rank_tests(self.by_set("accuracy")[self.ranks.index])
