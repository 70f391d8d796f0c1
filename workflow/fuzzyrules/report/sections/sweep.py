"""What each swept setting does to accuracy, size and the cost of the search."""

from collections import Counter
from functools import partial

import pandas as pd

from fuzzyrules.report.document import Block, Cell, Chart, Export, Fold, Gallery, Section, Table
from fuzzyrules.report.plots import lines
from fuzzyrules.report.sections.caveats import missing_notes
from fuzzyrules.report.wording import amount, count, heading, listing, percent
from fuzzyrules.results.schema import LearnerRecord
from fuzzyrules.results.standings import Standings


def _variant_means(standings: Standings, variants: list[LearnerRecord]) -> tuple[pd.DataFrame, int]:
    """Each variant's means over the sets that all finished, and the number of those sets.

    A variant that finished no set has no means, and does not hold the others back.
    """
    names = [record.name for record in variants]
    means = standings.means[standings.means.index.isin(names, level="learner")]
    finished = means.groupby("dataset").size()
    common = finished.index[finished == len(means.index.unique("learner"))]
    means = means[means.index.isin(common, level="dataset")].groupby("learner").mean()
    return means.reindex(names), len(common)


def _by_setting(means: pd.DataFrame, variants: list[LearnerRecord]) -> pd.DataFrame:
    """Means by setting, learner and value, over whatever else an entry sweeps.

    A line bears its learner's name, or its entry's if two entries of a learner sweep one setting.
    """
    entries = {(key, record.learner, record.entry) for record in variants for key in record.sweep}
    rivals = Counter((key, learner) for key, learner, _ in entries)
    rows = [
        {
            "setting": key,
            "learner": record.entry
            if record.kind == "own" or rivals[key, record.learner] > 1
            else record.learner,
            "value": str(value),
            **means.loc[record.name],
        }
        for record in variants
        for key, value in record.sweep.items()
    ]
    groups = pd.DataFrame(rows).groupby(["setting", "learner", "value"], sort=False, as_index=False)
    table = groups.mean(skipna=False)
    order = pd.DataFrame(
        {
            "setting": pd.factorize(table["setting"])[0],
            "value": pd.to_numeric(table["value"], errors="coerce"),
        }
    )
    return table.loc[order.sort_values(["setting", "value"]).index]


def _effect(setting: str, rows: pd.DataFrame) -> str:
    accuracy = (
        rows.pivot(index="learner", columns="value", values="accuracy").dropna().mean().dropna()
    )
    if len(accuracy) < 2:
        return ""
    if percent(accuracy.min()) == percent(accuracy.max()):
        return f"{heading(setting)} leaves mean accuracy at {percent(accuracy.min())}%."
    first, last = sorted([accuracy.idxmin(), accuracy.idxmax()], key=list(rows["value"]).index)
    return (
        f"Mean accuracy is {percent(accuracy[first])}% with {setting} = {first} and "
        f"{percent(accuracy[last])}% with {setting} = {last}."
    )


def _table(
    standings: Standings, means: pd.DataFrame, measures: dict[str, str], caption: str
) -> Table:
    table = Table(
        "sweep",
        "The swept settings",
        caption,
        ["Learner", "Value", *measures.values()],
        means,
        text_columns=2,
        notes=missing_notes(standings.results),
    )
    for setting, rows in means.groupby("setting", sort=False):
        table.rows.append(heading(setting))
        for learner, values in rows.groupby("learner", sort=False):
            for position, (_, row) in enumerate(values.iterrows()):
                accuracy, *others = row[list(measures)]
                name = Cell("" if position else learner)
                table.add(name, row["value"], percent(accuracy), *map(amount, others))
    return table


def _under_noise(means: pd.DataFrame, variants: list[LearnerRecord]) -> list[Block]:
    """Which values of the other settings stand up to noise, which their means alone would hide."""
    rows = [
        {
            "setting": f"label noise, by {key}",
            "learner": f"{key} = {value}",
            "value": record.sweep["label_noise"],
            "accuracy": 100 * means.at[record.name, "accuracy"],
        }
        for record in variants
        for key, value in record.sweep.items()
        if "label_noise" in record.sweep and key != "label_noise"
    ]
    if not rows:
        return []
    groups = pd.DataFrame(rows).groupby(["setting", "learner", "value"], sort=False, as_index=False)
    points = groups.mean(skipna=False).sort_values("value", kind="stable")
    points["value"] = points["value"].map("{:g}".format)
    title, draw = "Accuracy under noise", partial(lines.sweep, points, {"accuracy": "Accuracy (%)"})
    caption = "A line for each value of a setting, as a mean over the variants that have it."
    return [Gallery(title, caption, [Chart("sweep_noise", title, draw)])]


def _variants(standings: Standings) -> list[LearnerRecord]:
    return [record for record in standings.results.run.learners if record.sweep]


def effects(standings: Standings) -> list[str]:
    """A sentence on each swept setting."""
    if not (variants := _variants(standings)):
        return []
    means = _by_setting(_variant_means(standings, variants)[0], variants)
    return [_effect(setting, rows) for setting, rows in means.groupby("setting", sort=False)]


def sweep_section(standings: Standings) -> Section:
    title = "Swept settings"
    if not (variants := _variants(standings)):
        return Section(title, [])
    each, n_sets = _variant_means(standings, variants)
    if not n_sets:
        return Section(title, ["No data set was finished by all the swept variants."])
    sizes = each[["rules", "conditions", *standings.results.search_statistics]]
    measures = {"accuracy": "Accuracy (%)"}
    measures |= {name: heading(name) for name in sizes.dropna(axis=1, how="all")}
    means = _by_setting(each[list(measures)], variants)
    settings = list(means["setting"].unique())
    intro = f"The run tried {count(len(variants), 'variant')} over {listing(settings)}."
    if "label_noise" in settings:
        intro += " Noise spoils only training labels; noisy variants appear only here."
    caption = (
        f"Means over the splits, over {count(n_sets, 'data set')} that all variants finished, and "
        "over any other setting that is swept with it."
    )
    draw = partial(lines.sweep, means.assign(accuracy=100 * means["accuracy"]), measures)
    swept = pd.DataFrame([record.sweep for record in variants], index=each.index)
    blocks: list[Block] = [
        intro,
        Gallery("The effect of each setting", caption, [Chart("sweep", title, draw)]),
        *_under_noise(each, variants),
        Fold("The figures behind the plot", [_table(standings, means, measures, caption)]),
        Export("sweep_variants", pd.concat([swept, each], axis=1).reset_index()),
    ]
    return Section(title, blocks)
