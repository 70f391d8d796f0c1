"""Figures with a row a learner: a score with its interval, and the critical-difference diagram."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scikit_posthocs import critical_difference_diagram

from fuzzyrules.evaluation import statistics
from fuzzyrules.report.measures import ACCURACY, Measure
from fuzzyrules.report.plots.kinds import KINDS, kind_handles
from fuzzyrules.report.style import COLUMN_WIDTH, INK, PAGE_WIDTH, plot_style, shorten

MOST_LEARNERS = 40
_ROW_HEIGHT = 0.16  # inches


@plot_style()
def intervals(
    panels: Mapping[str, pd.DataFrame], kinds: Mapping[str, str], measure: Measure = ACCURACY
) -> Figure:
    """A panel for each table of `mean`, `low` and `high`, and a row for each learner of `kinds`."""
    width = min(PAGE_WIDTH, COLUMN_WIDTH + 0.6 + 1.4 * (len(panels) - 1))
    figure = Figure(figsize=(width, _ROW_HEIGHT * len(kinds) + 1.05))
    row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (title, table) in zip(row, panels.items(), strict=True):
        shown = (measure.scale * table.reindex(list(kinds))).assign(y=range(len(kinds)))
        axes.axvline(measure.best(shown["mean"]), color=INK, lw=0.6, ls=":")
        for kind, rows in shown.groupby(kinds):
            axes.hlines(rows["y"], rows["low"], rows["high"], color=KINDS[kind]["color"], lw=1)
            axes.plot(rows["mean"], rows["y"], ls="", **KINDS[kind])
        axes.set_title(shorten(title, 14 if len(panels) > 3 else 24))
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.tick_params(axis="y", length=0)
    row[0].set_yticks(range(len(kinds)), [shorten(name) for name in kinds])
    row[0].set_ylim(len(kinds) - 0.4, -0.6)
    figure.supxlabel(measure.axis, size="medium")
    if handles := kind_handles(kinds.values()):
        figure.legend(
            handles=handles, loc="outside upper center", ncols=4, columnspacing=1, handletextpad=0
        )
    return figure


@plot_style()
def critical_difference(scores: pd.DataFrame, kinds: Mapping[str, str] | None = None) -> Figure:
    """Mean ranks, with bars that join learners whom Nemenyi's test cannot tell apart.

    `scores` has a row a data set and a column a learner, and higher is better. All are ranked, and
    the best `MOST_LEARNERS` are drawn, in the colours of their `kinds`.
    """
    ranks = statistics.mean_ranks(scores).head(MOST_LEARNERS)
    gap = statistics.critical_difference(scores.shape[1], len(scores))
    is_close = np.abs(np.subtract.outer(ranks.to_numpy(), ranks.to_numpy())) < gap
    figure = Figure()
    axes = figure.subplots()
    drawn = critical_difference_diagram(
        ranks,
        pd.DataFrame(is_close.astype(float), index=ranks.index, columns=ranks.index),
        ax=axes,
        color_palette={name: KINDS[kinds[name]]["color"] if kinds else INK for name in ranks.index},
        label_fmt_left="{label}",
        label_fmt_right="{label}",
        elbow_props={"lw": 0.7},
        marker_props={"s": 10},
        crossbar_props={"color": INK, "linewidth": 2.2},
        text_h_margin=0.04 * max(np.ptp(ranks), 1),
    )
    for label in drawn["labels"]:
        name = label.get_text()
        label.set(text=f" {shorten(name)} ({ranks[name]:.1f}) ", color=INK)
    low, high = axes.dataLim.intervalx
    axes.set_xlim(low, high)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines["top"].set_visible(True)
    axes.grid(False)
    axes.set_title(f"Mean rank; the critical difference is {gap:.1f}", loc="center", pad=18)
    if kinds and (handles := kind_handles(kinds[name] for name in ranks.index)):
        for handle in handles:
            handle.set(marker="", ls="-")
        figure.legend(handles=handles, loc="outside lower center", ncols=4)
    figure.set_size_inches(0.9 * PAGE_WIDTH, _ROW_HEIGHT * axes.dataLim.height + 0.9)
    return figure
