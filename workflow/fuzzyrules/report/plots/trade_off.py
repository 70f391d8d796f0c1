"""A score against the size of the model, with the Pareto front."""

import math
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator

from fuzzyrules.report.measures import ACCURACY, Measure
from fuzzyrules.report.plots.kinds import KINDS, kind_handles
from fuzzyrules.report.plots.labels import label_points
from fuzzyrules.report.style import INK, PAGE_WIDTH, plot_style, shorten
from fuzzyrules.report.wording import number

MOST_LABELS = 28  # beyond this many, only the front and the user's own learners are named


def with_conditions(learners: pd.DataFrame) -> pd.DataFrame:
    """The learners that have a place in the plot."""
    return learners[learners["conditions"] > 0].dropna(subset="score")


def pareto_front(learners: pd.DataFrame, higher_is_better: bool = True) -> list[str]:
    """Those that no other beats in `score` or `conditions` without loss, the smallest first.

    >>> table = pd.DataFrame({"conditions": [2, 5, 9], "score": [0.8, 0.7, 0.9]}, list("abc"))
    >>> pareto_front(table), pareto_front(table, higher_is_better=False)
    (['a', 'c'], ['a', 'b'])
    """
    points = with_conditions(learners).round(10)
    merit = points["score"] if higher_is_better else -points["score"]
    best = merit.groupby(points["conditions"]).max()
    rising = best[best > best.cummax().shift(fill_value=-math.inf)]
    on_front = points[merit == points["conditions"].map(rising)]
    return list(on_front.sort_values("conditions", kind="stable").index)


def _draw_points(
    axes: Axes, points: pd.DataFrame, kinds: Mapping[str, str], simplified: Mapping[str, str]
) -> list[Line2D]:
    """A marker for each learner, hollow if it is a simplified one. Returns the legend's entries."""
    for (kind, is_hollow), rows in points.groupby([kinds, simplified.__contains__]):
        style, face = KINDS[kind], "white" if is_hollow else "auto"
        axes.plot(rows["conditions"], rows["score"], ls="", ms=4.5, mfc=face, zorder=3, **style)
    for short, whole in simplified.items():
        pair = points.loc[[whole, short]]
        axes.plot(pair["conditions"], pair["score"], color=KINDS[kinds[short]]["color"], lw=0.5)
    handles = kind_handles(kinds[name] for name in points.index)
    if simplified:
        handles.append(Line2D([], [], lw=0.5, mfc="white", **KINDS[kinds[min(simplified)]]))
        handles[-1].set_label("Simplified")
    return handles


def _draw_levels(
    axes: Axes, scores: pd.Series, kinds: Mapping[str, str], digits: int
) -> list[Line2D]:
    """A level line for each of the user's models that have no size, and for the best others."""
    own_first = sorted(scores.index, key=lambda name: kinds[name] != "own")
    dashes = ["--", ":", "-.", (0, (8, 2)), (0, (5, 1.5, 1, 1.5, 1, 1.5))]
    return [
        axes.axhline(
            scores[name],
            color=KINDS[kinds[name]]["color"],
            lw=1.1 if kinds[name] == "own" else 0.7,
            ls=dash,
            label=f"{shorten(name, 18)} ({number(scores[name], digits)})",
        )
        for name, dash in zip(own_first, dashes, strict=False)
    ]


@plot_style()
def trade_off(
    learners: pd.DataFrame,
    kinds: Mapping[str, str],
    measure: Measure = ACCURACY,
    simplified: Mapping[str, str] | None = None,
    title: str = "",
) -> Figure:
    """A point for each row of `score` and `conditions`; a level line for those with no size.

    `simplified` gives the original of each simplified learner, and a line joins the two.
    """
    learners = learners[["conditions"]].assign(score=measure.scale * learners["score"])
    learners = learners.sort_values("score", ascending=not measure.higher_is_better, kind="stable")
    points = with_conditions(learners)
    front = pareto_front(points, measure.higher_is_better)
    joined = {a: b for a, b in (simplified or {}).items() if {a, b} <= set(points.index)}
    figure = Figure(figsize=(0.8 * PAGE_WIDTH, 4.3))
    axes = figure.subplots()
    handles = _draw_points(axes, points, kinds, joined)
    left, right = points["conditions"].min() / 2, points["conditions"].max() * 2
    sizes, heights = points.loc[front].to_numpy().T
    steps = [*sizes, right], [*heights, heights[-1]]
    handles += axes.step(*steps, where="post", color=INK, lw=0.9, label="Pareto front")
    unsized = learners.loc[learners["conditions"].isna(), "score"].dropna()
    level_lines = _draw_levels(axes, unsized, kinds, measure.digits)
    handles += level_lines
    corners = np.column_stack([np.repeat(steps[0], 2)[1:], np.repeat(steps[1], 2)[:-1]])
    segments = [*pairwise(corners), *(points.loc[list(pair)].to_numpy() for pair in joined.items())]
    for line in level_lines:
        segments.append(np.column_stack([(left, right), line.get_ydata()]))
    axes.set(xscale="log", xlim=(left, right), title=shorten(title, 60))
    axes.set(xlabel="Conditions in the model", ylabel=measure.axis)
    axes.margins(y=0.09)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if right < 2000 * left else (1,)))
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.minorticks_off()
    axes.grid(False)
    names = [str(handle.get_label()) for handle in handles]
    figure.legend(handles, names, loc="outside lower center", ncols=4, columnspacing=1)
    others = [name for name in points.index if name not in joined]  # a line leads to the rest
    if len(others) > MOST_LABELS:
        others = [name for name in others if kinds[name] == "own"][:MOST_LABELS]
    named = {name: tuple(points.loc[name]) for name in [*front, *others]}
    label_points(axes, named, points.to_numpy(), np.array(segments))
    return figure
