"""Words and numbers for one fuzzy set."""

import math
from itertools import groupby, pairwise

from fuzzyrules.model.features import Feature
from fuzzyrules.model.terms import (
    PARTITION_WORDS,
    Band,
    Bell,
    Categories,
    Degree,
    Missing,
    Sigmoid,
    Term,
    Trapezoid,
)

WORDS = PARTITION_WORDS[5]
# A sigmoid passes 10% and 90% at this many times 1/slope from its midpoint.
TENTH_TO_MIDPOINT = math.log(9)
NEARLY = 0.005


def term_text(term: Term, feature: Feature) -> str:
    """What follows "is" in a condition, such as `high (above about 128)`."""
    if isinstance(term, Missing):
        return "missing"
    if isinstance(term, Degree):
        return term.label or feature.name
    if isinstance(term, Categories):
        return term.label or _categories_text(term, feature)
    numbers = _numbers_text(term, feature)
    is_crisp = isinstance(term, Trapezoid) and _is_crisp(term)
    return numbers if is_crisp and not term.label else f"{term_word(term, feature)} ({numbers})"


def term_word(term: Bell | Sigmoid | Band | Trapezoid, feature: Feature) -> str:
    """The set's label, or a word for where it lies in the feature's range."""
    if term.label:
        return term.label
    match term:
        case Bell():
            return _position_word(term.center, feature)
        case Sigmoid():
            return "high" if term.slope > 0 else "low"
        case Band():
            return _position_word((term.rise.midpoint + term.fall.midpoint) / 2, feature)
        case Trapezoid():
            if math.isinf(term.start) or math.isinf(term.end):
                return "low" if math.isinf(term.start) else "high"
            return _position_word((term.top_start + term.top_end) / 2, feature)


def steepness_text(term: Term, feature: Feature) -> str:
    """How gradually a sigmoid or band changes, which its short text leaves unsaid."""
    if isinstance(term, Band):
        return f"{steepness_text(term.rise, feature)}, then {steepness_text(term.fall, feature)}"
    if not isinstance(term, Sigmoid):
        return ""
    reach = TENTH_TO_MIDPOINT / abs(term.slope)
    left, right = (number_text(term.midpoint + side * reach, feature, reach) for side in (-1, 1))
    before, after = ("10%", "90%") if term.slope > 0 else ("90%", "10%")
    return f"from {before} at {left} to {after} at {right}"


def number_text(value: float, feature: Feature, detail: float = 0.0) -> str:
    """A value, with the digits needed to place it in the feature's range and to show `detail`."""
    steps = [step for step in ((feature.high - feature.low) / 100, detail / 10) if step > 0]
    if not steps:
        return f"{value:.12g}"
    rounded = round(float(value), -math.floor(math.log10(min(steps))))
    return f"{rounded + 0.0:.15g}"  # adding zero drops the sign of −0


def _position_word(value: float, feature: Feature) -> str:
    if feature.is_constant:
        return "usual"
    position = (value - feature.low) / (feature.high - feature.low)
    return WORDS[round(min(max(position, 0.0), 1.0) * (len(WORDS) - 1))]


def _numbers_text(term: Bell | Sigmoid | Band | Trapezoid, feature: Feature) -> str:
    match term:
        case Bell():
            center, width = (number_text(x, feature, term.width) for x in (term.center, term.width))
            return f"about {center} ± {width}, slope {term.slope:.2g}"
        case Sigmoid():
            return f"{'above' if term.slope > 0 else 'below'} about {_midpoint(term, feature)}"
        case Band():
            return f"from about {_midpoint(term.rise, feature)} to {_midpoint(term.fall, feature)}"
        case Trapezoid():
            return _trapezoid_text(term, feature)


def _midpoint(term: Sigmoid, feature: Feature) -> str:
    return number_text(term.midpoint, feature, TENTH_TO_MIDPOINT / abs(term.slope))


def _is_crisp(term: Trapezoid) -> bool:
    return term.start == term.top_start and term.top_end == term.end


def _trapezoid_text(term: Trapezoid, feature: Feature) -> str:
    corners = (term.start, term.top_start, term.top_end, term.end)
    finite = sorted({corner for corner in corners if math.isfinite(corner)})
    detail = min((b - a for a, b in pairwise(finite)), default=0.0)
    start, top_start, top_end, end = (
        number_text(corner, feature, detail) if math.isfinite(corner) else "" for corner in corners
    )
    if not top_start:
        top = f"at most {top_end}" if top_end else "anything"
    elif not top_end:
        top = f"at least {top_start}"
    elif term.top_start == term.top_end:
        top = top_start if _is_crisp(term) else f"about {top_start}"
    else:
        top = f"between {top_start} and {top_end}"
    sides = ((start, term.start < term.top_start), (end, term.end > term.top_end))
    feet = [foot for foot, slopes in sides if slopes]
    return f"{top}, fading out at {' and '.join(feet)}" if feet else top


def _categories_text(term: Categories, feature: Feature) -> str:
    ranked = sorted(zip(feature.categories, term.degrees, strict=True), key=lambda pair: -pair[1])
    top = ranked[0][1]
    if top == 0:
        return "none of its categories"
    full = " or ".join(name for name, degree in ranked if degree >= top - NEARLY)
    lesser = [pair for pair in ranked if NEARLY <= pair[1] < top - NEARLY]
    partial = [
        f"{' or '.join(name for name, _ in alike)} {share}"
        for share, alike in groupby(lesser, key=lambda pair: f"{pair[1]:.0%}")
    ]
    notes = [f"{top:.0%}"] if top < 1 - NEARLY else []
    if partial:
        notes.append(f"partly {', '.join(partial)}")
    return f"{full} ({'; '.join(notes)})" if notes else full
