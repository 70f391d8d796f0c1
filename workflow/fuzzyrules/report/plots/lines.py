"""Figures with a line a method: accuracy against N, convergence, and swept settings."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fuzzyrules.report.style import (
    COLUMN_WIDTH,
    GREY,
    PAGE_WIDTH,
    plot_style,
    series_style,
    shorten,
)
from fuzzyrules.report.wording import heading

_MOST_MARKERS = 12
_DODGE = 0.24  # of the distance between two values of a setting


def _banded_lines(
    fits: pd.DataFrame, x: str, y: str, labels: Mapping[str, str]
) -> tuple[Figure, Axes]:
    """Each method's mean of the accuracy `y` over seeds, within one standard deviation."""
    figure = Figure(figsize=(COLUMN_WIDTH, 2.7))
    axes = figure.subplots()
    lines = {}
    for index, method in enumerate(labels):
        by_x = fits[fits["method"] == method].groupby(x)[y]
        mean, deviation, style = 100 * by_x.mean(), 100 * by_x.std(), series_style(index)
        if mean.empty:
            continue
        every = -(-len(mean) // _MOST_MARKERS)
        (lines[method],) = axes.plot(mean, markevery=(index * every // len(labels), every), **style)
        low, high = (mean - deviation).clip(lower=0), (mean + deviation).clip(upper=100)
        axes.fill_between(mean.index, low, high, color=style["color"], alpha=0.11, lw=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    names = [shorten(labels[method], 16) for method in lines]
    figure.legend(
        lines.values(),
        names,
        loc="outside lower center",
        ncols=3,
        columnspacing=1,
        labelspacing=0.2,
    )
    return figure, axes


@plot_style()
def accuracy_against_n(
    fits: pd.DataFrame, title: str, n_classes: int, labels: Mapping[str, str]
) -> Figure:
    """The paper's Figure 2 for one data set; `labels` gives the methods' order and names."""
    figure, axes = _banded_lines(fits, "n_clusters", "test_accuracy", labels)
    if fits.empty:
        axes.text(0.5, 0.5, "No fit finished", ha="center", transform=axes.transAxes)
    elif fits["n_clusters"].min() < n_classes <= fits["n_clusters"].max():
        axes.axvline(n_classes, color=GREY, ls=":", lw=0.9)
    axes.set(title=shorten(title, 40), xlabel="Clusters, N", ylabel="Test accuracy (%)")
    return figure


@plot_style()
def convergence(history: pd.DataFrame, labels: Mapping[str, str]) -> Figure:
    """The best training accuracy against the generation, as a mean over the data sets."""
    by_seed = history.groupby(["method", "seed", "generation"], as_index=False)["train_accuracy"]
    figure, axes = _banded_lines(by_seed.mean(), "generation", "train_accuracy", labels)
    axes.set(xlabel="Generation", ylabel="Best training accuracy (%)")
    return figure


def _draw_setting(axes: Axes, means: pd.DataFrame, measure: str, lines: Sequence[str]) -> None:
    values = list(means["value"].unique())
    for line, points in means.groupby("learner", sort=False):
        points = points.set_index("value").reindex(values)
        index = lines.index(str(line))
        # Side by side, so that the bars of different lines do not hide each other.
        x = np.arange(len(values)) + _DODGE * ((index + 0.5) / len(lines) - 0.5)
        style = series_style(index)
        axes.plot(x, points[measure], gid=line, **style)
        mean, deviation = points[measure], points[f"{measure}_sd"]
        axes.vlines(x, mean - deviation, mean + deviation, color=style["color"], lw=0.7, alpha=0.7)
    ticks = [shorten(value, 16) for value in values]
    slant: dict[str, Any] = {"rotation": 35, "ha": "right"} if len("".join(ticks)) > 20 else {}
    axes.set_xticks(range(len(values)), ticks, rotation_mode="anchor", **slant)
    axes.margins(x=0.08)


@plot_style()
def sweep(means: pd.DataFrame, measures: Mapping[str, str]) -> Figure:
    """A column of panels for each `setting` and a row for each measure, a line a `learner`.

    Each measure has its error bar in a column of its name and `_sd`. The settings' values are
    text, and evenly spaced in the order in which they come.
    """
    settings, lines = list(means["setting"].unique()), list(means["learner"].unique())
    width = min(PAGE_WIDTH, COLUMN_WIDTH + 1.85 * (len(settings) - 1))
    figure = Figure(figsize=(width, max(1.45 * len(measures) + 1, 3)))
    panels = figure.subplots(
        len(measures), len(settings), sharex="col", sharey="row", squeeze=False
    )
    for row, (measure, label) in zip(panels, measures.items(), strict=True):
        for axes, setting in zip(row, settings, strict=True):
            _draw_setting(axes, means[means["setting"] == setting], measure, lines)
        row[0].set_ylabel(shorten(label, 26))
        if means[measure].max() > 30 * means[measure].min() > 0:
            row[0].set_yscale("log")
            row[0].yaxis.set_major_formatter("{x:,.10g}")
            row[0].minorticks_off()
    for axes, setting in zip(panels[0], settings, strict=True):
        axes.set_title(shorten(heading(setting), 28))
    handles = {line.get_gid(): line for axes in panels[0] for line in axes.lines}
    names = [shorten(name, 24) for name in handles]
    figure.legend(handles.values(), names, loc="outside lower center", ncols=int(width / 1.7))
    figure.align_ylabels()
    return figure
