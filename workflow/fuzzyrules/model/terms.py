"""Fuzzy sets over one feature. A `label` replaces the word that printing would choose."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Rounding leaves about this much at a triangle's foot, which must not count as firing.
NEGLIGIBLE = 1e-9
# The labels of a partition with so many sets.
PARTITION_WORDS = {
    2: ("low", "high"),
    3: ("low", "medium", "high"),
    4: ("very low", "low", "high", "very high"),
    5: ("very low", "low", "medium", "high", "very high"),
}


def require(holds: bool, message: str) -> None:
    """Refuse a model part that is not well formed."""
    if not holds:
        raise ValueError(message)


def all_finite(*numbers: float) -> bool:
    return all(math.isfinite(number) for number in numbers)


@dataclass(frozen=True)
class _Term:
    """A subclass states its membership in whichever of the two forms is exact for it."""

    label: str = field(default="", kw_only=True)

    @property
    def is_crisp(self) -> bool:
        """Whether every membership is 0 or 1."""
        return False

    def membership(self, x: Floats) -> Floats:
        return np.exp(self.log_membership(x))

    def log_membership(self, x: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.membership(x))


@dataclass(frozen=True)
class Bell(_Term):
    """`1 / (1 + |(x − center) / width|^(2·slope))`."""

    center: float
    width: float
    slope: float
    kind: Literal["bell"] = field(default="bell", repr=False)

    def __post_init__(self) -> None:
        require(all_finite(self.center, self.width, self.slope), "a bell must be finite")
        require(self.width > 0 and self.slope > 0, "a bell's width and slope must be positive")

    def log_membership(self, x: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            log_distance = np.log(np.abs(x - self.center)) - math.log(self.width)
        return -np.logaddexp(0.0, 2 * self.slope * log_distance)


@dataclass(frozen=True)
class Sigmoid(_Term):
    """`1 / (1 + exp(−slope·(x − midpoint)))`: "high" if the slope is positive, else "low"."""

    midpoint: float
    slope: float
    kind: Literal["sigmoid"] = field(default="sigmoid", repr=False)

    def __post_init__(self) -> None:
        require(all_finite(self.midpoint, self.slope), "a sigmoid must be finite")
        require(self.slope != 0, "a sigmoid must rise or fall")

    def log_membership(self, x: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return -np.logaddexp(0.0, -self.slope * (x - self.midpoint))


@dataclass(frozen=True)
class Band(_Term):
    """A soft range: a rising sigmoid times a falling one."""

    rise: Sigmoid
    fall: Sigmoid
    kind: Literal["band"] = field(default="band", repr=False)

    def __post_init__(self) -> None:
        require(self.rise.slope > 0 > self.fall.slope, "a band must rise and then fall")

    def log_membership(self, x: Floats) -> Floats:
        return self.rise.log_membership(x) + self.fall.log_membership(x)


@dataclass(frozen=True)
class Trapezoid(_Term):
    """Rises from `start`, is 1 from `top_start` to `top_end` inclusive, and falls to `end`.

    Equal tops make a triangle, infinite corners a shoulder, and vertical sides a crisp interval.
    """

    start: float
    top_start: float
    top_end: float
    end: float
    kind: Literal["trapezoid"] = field(default="trapezoid", repr=False)

    def __post_init__(self) -> None:
        require(
            self.start <= self.top_start <= self.top_end <= self.end,
            "a trapezoid's corners must be in order",
        )
        require(
            all(
                foot == top or all_finite(foot, top)
                for foot, top in ((self.start, self.top_start), (self.end, self.top_end))
            ),
            "a trapezoid's sloping sides must be finite",
        )

    @property
    def is_crisp(self) -> bool:
        return self.start == self.top_start and self.top_end == self.end

    def membership(self, x: Floats) -> Floats:
        rise = _side(x, self.start, self.top_start)
        fall = _side(-x, -self.end, -self.top_end)
        degrees = np.minimum(rise, fall)
        return np.where(degrees < NEGLIGIBLE, 0.0, degrees)


def _side(x: Floats, foot: float, top: float) -> Floats:
    if foot == top:
        return (x >= top).astype(np.float64)
    return (np.clip(x, foot, top) - foot) / (top - foot)


@dataclass(frozen=True)
class Categories(_Term):
    """A degree for each of the feature's categories, in their order."""

    degrees: tuple[float, ...]
    kind: Literal["categories"] = field(default="categories", repr=False)

    def __post_init__(self) -> None:
        require(all(0 <= degree <= 1 for degree in self.degrees), "degrees must lie in [0, 1]")

    @classmethod
    def crisp(cls, count: int, *members: int) -> "Categories":
        """The set that holds the categories numbered `members`, out of `count`."""
        return cls(tuple(float(code in members) for code in range(count)))

    @property
    def is_crisp(self) -> bool:
        return set(self.degrees) <= {0, 1}

    def membership(self, x: Floats) -> Floats:
        return np.asarray(self.degrees, dtype=np.float64)[np.asarray(x).astype(np.intp)]


@dataclass(frozen=True)
class Degree(_Term):
    """A ready-made membership degree, read from the feature numbered `column`."""

    column: int
    kind: Literal["degree"] = field(default="degree", repr=False)

    def membership(self, x: Floats) -> Floats:
        return np.clip(x, 0.0, 1.0)


@dataclass(frozen=True)
class Missing(_Term):
    """Holds for no known value. Its condition has a `gap` of 1, and so reads "is missing"."""

    kind: Literal["missing"] = field(default="missing", repr=False)

    @property
    def is_crisp(self) -> bool:
        return True

    def membership(self, x: Floats) -> Floats:
        return np.zeros(np.shape(x))


Term = Bell | Sigmoid | Band | Trapezoid | Categories | Degree | Missing
