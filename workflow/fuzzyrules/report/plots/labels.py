"""Names beside points, placed so that they cover neither each other nor the points."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from fuzzyrules.report.style import GREY, shorten

# All lengths are in points.
_FONT_SIZE = 7
_MARKER_RADIUS = 3
_DISTANCES = (4.5, 9, 15, 22, 30, 40, 52, 66)
_ANGLES = np.radians([0, 180, 90, 270, 35, 325, 145, 215, 65, 295, 115, 245])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_STEPS = np.concatenate([distance * _DIRECTIONS for distance in _DISTANCES])

Array = NDArray[np.float64]


def _overlaps(centres: Array, half: Array | float, boxes: Array) -> Array:
    """How many of `boxes` (centre and half size) a box at each of `centres` would touch."""
    gaps = np.abs(centres[:, None] - boxes[:, :2]) - boxes[:, 2:] - half
    return (gaps < 0).all(axis=2).sum(axis=1)


def label_points(
    axes: Axes,
    labels: Mapping[str, tuple[float, float]],
    points: Array,
    segments: Array,
) -> None:
    """Write each name at the nearest free place; earlier names choose first.

    Names also avoid `segments`, straight lines given by their two ends, where that is cheap.
    This fixes the figure's layout, so call it last.
    """
    figure = axes.figure.figure
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    scale = 72 / figure.dpi
    low, high = axes.bbox.get_points() * scale
    markers = axes.transData.transform(points) * scale
    taken = np.column_stack([markers, np.full_like(markers, _MARKER_RADIUS)])
    starts, ends = (axes.transData.transform(segments[:, end]) * scale for end in (0, 1))
    lines = np.column_stack([starts + ends, np.abs(ends - starts)]) / 2
    for name, point in labels.items():
        text, font = shorten(name), FontProperties(size=_FONT_SIZE)
        width = text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        half = np.array([width / 2 + 1, _FONT_SIZE / 2 + 0.5])
        origin = axes.transData.transform(point) * scale
        # A label touches the end of its step with its nearest edge.
        centres = origin + _STEPS + np.sign(_STEPS.round(6)) * half
        lengths = np.hypot(*_STEPS.T)
        leaders = origin + np.linspace(0.3, 1, 8)[:, None, None] * _STEPS
        others = taken[(taken[:, :2] != origin).any(axis=1)]
        crossings = sum(_overlaps(dots, 0.0, others) for dots in leaders)
        is_outside = ((centres - half < low) | (centres + half > high)).any(axis=1)
        cost = 1000 * is_outside + 100 * _overlaps(centres, half, taken) + 4 * crossings + lengths
        cost += 12 * _overlaps(centres, half, lines)
        best = int(cost.round(6).argmin())
        offset: dict[str, Any] = {"xy": point, "textcoords": "offset points"}
        axes.annotate(
            text, xytext=centres[best] - origin, ha="center", va="center", font=font, **offset
        )
        taken = np.vstack([taken, [*centres[best], *half]])
        if lengths[best] > _DISTANCES[0] + 1:
            line = {"arrowstyle": "-", "lw": 0.4, "color": GREY, "shrinkA": 0, "shrinkB": 2}
            axes.annotate("", xytext=_STEPS[best], arrowprops=line, **offset)
            taken = np.vstack([taken, np.column_stack([leaders[:, best], np.ones((8, 2))])])
