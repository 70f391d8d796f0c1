"""Where a number's ramps may start and end: round numbers, spread over the bulk of its values."""

import math

import numpy as np

from fuzzyrules.learners.compact.arithmetic import Indices
from fuzzyrules.model.terms import Floats

# A wild value lies beyond an empty stretch this many times as wide as all the ordinary values.
WILD_DISTANCE = 1.5
# At most this share of the distinct values, at each end, is wild. A sentinel is one value.
WILD_SHARE = 0.1
FEWEST_ORDINARY = 4
# How far rounding may move a knot, as a share of the way to its neighbour.
LEEWAY = 0.45


def place_knots(values: Floats, mass: Floats, count: int) -> Floats:
    """Up to about `count` knots for the sorted distinct `values`, which carry `mass` each."""
    bulk = ordinary(values)
    inner, is_discrete = values[bulk], bulk.stop - bulk.start <= count
    targets = inner[quantile_positions(mass[bulk], count)]
    # Where a sentinel is common, a knot at that end of the bulk lets a rule tell it from the rest.
    common = mass.sum() / (2 * count)
    if mass[: bulk.start].sum() > common:
        targets = np.union1d(targets, 2 * inner[0] - inner[1] if is_discrete else inner[0])
    if mass[bulk.stop :].sum() > common:
        targets = np.union1d(targets, 2 * inner[-1] - inner[-2] if is_discrete else inner[-1])
    room = LEEWAY * np.diff(targets)
    below, above = np.append(room[0], room), np.append(room, room[-1])
    if is_discrete:  # a knot stays close to its own value
        below = above = np.minimum(below, above) / 2
    lows = np.maximum(targets - below, min(inner[0], targets[0]))
    highs = np.minimum(targets + above, max(inner[-1], targets[-1]))
    windows = zip(targets.tolist(), lows.tolist(), highs.tolist(), strict=True)
    return np.unique([roundest(*window) for window in windows])


def ordinary(values: Floats) -> slice:
    """The sorted distinct values that are neither wild nor sentinels."""
    most = min(max(2, int(WILD_SHARE * len(values))), (len(values) - FEWEST_ORDINARY + 1) // 2)
    if most < 1:
        return slice(0, len(values))
    steps = np.diff(values)
    start, stop = most, len(values) - most
    # From the middle outwards, so that one wild value cannot hide another.
    while True:
        reach = WILD_DISTANCE * (values[stop - 1] - values[start])
        low_breaks = np.flatnonzero(steps[:start] > reach)
        high_breaks = np.flatnonzero(steps[stop - 1 :] > reach)
        first = int(low_breaks[-1]) + 1 if len(low_breaks) else 0
        last = stop + int(high_breaks[0]) if len(high_breaks) else len(values)
        if (first, last) in ((start, stop), (0, len(values))):
            return slice(first, last)
        start, stop = first, last


def quantile_positions(mass: Floats, count: int) -> Indices:
    """The positions of about `count` values that share out the mass evenly."""
    if len(mass) <= count:
        return np.arange(len(mass))
    for _ in range(3):  # a value that most rows share would otherwise take most of the knots
        mass = np.minimum(mass, 2 * mass.sum() / count)
    reached = np.cumsum(mass)
    return np.unique(reached.searchsorted((np.arange(count) + 0.5) * (reached[-1] / count)))


def roundest(target: float, low: float, high: float) -> float:
    """The number from `low` to `high` with the fewest digits; of several, the nearest `target`."""
    if low <= 0 <= high:
        return 0.0
    if high - low < 1e-300:
        return target
    first = math.floor(math.log10(high - low)) + 2
    for power in (first, first - 1, first - 2):
        for digit in (10, 5):
            step = float(f"{digit}e{power - 1}")
            least, most = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
            if least <= most:
                multiple = min(max(round(target / step), least), most)
                return min(max(float(f"{multiple * digit}e{power - 1}"), low), high)
    return target
