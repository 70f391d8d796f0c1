"""Giving each of a feature's sets a word of its own."""

import math
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from fuzzyrules.model import Band, Bell, Condition, Feature, RuleBase, Sigmoid, Term, Trapezoid

Curve = Band | Bell | Sigmoid | Trapezoid

# Each word, and the place in a feature's range that it stands for.
PLAIN_WORDS = {"very low": 0.0, "low": 0.25, "medium": 0.5, "high": 0.75, "very high": 1.0}
FINE_WORDS = {
    "extremely low": -0.1,
    "quite low": 0.125,
    "fairly low": 0.375,
    "fairly high": 0.625,
    "quite high": 0.875,
    "extremely high": 1.1,
}
# What a fine word, and a number after a word, cost beside the squared distance of its place.
_FINE_COST, _NUMBER_COST = 0.125**2, 0.25**2


def with_distinct_words(base: RuleBase) -> RuleBase:
    """The same model, in which one word means one set of a feature."""
    curves: dict[int, dict[Curve, None]] = {}
    for condition in base.distinct_conditions:
        for term in condition.terms:
            if isinstance(term, Curve) and not _prints_as_numbers(term):
                curves.setdefault(condition.feature, {})[term] = None
    named = {j: _named(list(terms), base.features[j]) for j, terms in curves.items()}

    def renamed(condition: Condition) -> Condition:
        names = named.get(condition.feature, {})
        terms = dict.fromkeys(names.get(term, term) for term in condition.terms)
        return replace(condition, terms=tuple(terms))

    new = {condition: renamed(condition) for condition in base.distinct_conditions}
    rules = (
        replace(rule, conditions=tuple(new[c] for c in rule.conditions)) for rule in base.rules
    )
    return replace(base, rules=tuple(rules))


def _prints_as_numbers(term: Curve) -> bool:
    return term.is_crisp and not term.label


def _named(terms: list[Curve], feature: Feature) -> dict[Term, Term]:
    """Each set with its new label; nothing if their words differ already."""
    shapes = list(dict.fromkeys(replace(term, label="") for term in terms))
    present = {term.label or _favoured_value(term, feature) for term in terms}
    if len(terms) == 1 or (len(present) == len(terms) == len(shapes) and None not in present):
        return {}
    words = _words([_place(shape, feature) for shape in shapes])
    word_of = dict(zip(shapes, words, strict=True))
    return {term: replace(term, label=word_of[replace(term, label="")]) for term in terms}


def _favoured_value(term: Curve, feature: Feature) -> float | None:
    """On a column of two values, the one that a set without a label is printed as."""
    low, high = term.membership(np.array([feature.low, feature.high])) >= 0.5
    if low == high or not feature.two_valued:
        return None
    return feature.low if low else feature.high


def _place(term: Curve, feature: Feature) -> float:
    """Where a set lies in the feature's range. One that is open to a side stays on that side."""
    side = 0
    match term:
        case Bell():
            middle = term.center
        case Band():
            middle = (term.rise.midpoint + term.fall.midpoint) / 2
        case Sigmoid():
            middle, side = term.midpoint, 1 if term.slope > 0 else -1
        case Trapezoid() if math.isinf(term.start):
            middle, side = (term.top_end + term.end) / 2, -1
        case Trapezoid() if math.isinf(term.end):
            middle, side = (term.start + term.top_start) / 2, 1
        case Trapezoid():
            middle = (term.top_start + term.top_end) / 2
    place = min(max((middle - feature.low) / (feature.high - feature.low or 1.0), 0.0), 1.0)
    return 0.5 + 0.3 * side + 0.3 * (place - 0.5) if side else place


def _words(places: list[float]) -> list[str]:
    """A different word for each place, as near to it as can be. After "low", "low 2" follows."""
    offers = [
        (f"{word} {turn + 1}" if turn else word, place, cost + _NUMBER_COST * math.sqrt(turn))
        for turn in range(len(places))
        for words, cost in ((PLAIN_WORDS, 0.0), (FINE_WORDS, _FINE_COST))
        for word, place in words.items()
        if not (turn and cost)
    ]
    words, stands_for, costs = zip(*offers, strict=True)
    _, chosen = linear_sum_assignment(np.subtract.outer(places, stands_for) ** 2 + costs)
    return [words[k] for k in chosen]
