"""Joining rules of one class that differ in one condition, and dropping rules inside others."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations

import numpy as np
from scipy.sparse import csr_array

from fuzzyrules.model import Bell, Categories, Level, Rule, RuleBase, Term, Trapezoid
from fuzzyrules.simplification.draft import ALWAYS, Draft, Edit, Premise, Proposal, kept
from fuzzyrules.simplification.dropping import deletion

# Two conditions that every row meets one of, to this degree, together say nothing.
COVERED = 0.5 - 1e-9


def join_rules(draft: Draft) -> bool:
    """Quine and McCluskey's two reductions, for as long as either finds something."""
    changed = False
    while any(draft.apply_cheapest_first(find(draft)) for find in (_absorptions, _joins)):
        changed = True
    return changed


def with_twins_added(base: RuleBase) -> RuleBase:
    """Where rules add up, those with the same conditions and class are exactly one heavier rule."""
    if base.aggregation == "winner" or any(rule.prefix_weights for rule in base.rules):
        return base
    rules: dict[object, Rule] = {}
    for rule in base.rules:
        end, weight = rule.consequent, rule.weight
        key = frozenset(Counter(rule.conditions).items()), None if isinstance(end, Level) else end
        if (twin := rules.get(key)) is not None:
            weight += twin.weight
            if isinstance(end, Level) and isinstance(twin.consequent, Level) and weight:
                end = Level(
                    (rule.weight * end.value + twin.weight * twin.consequent.value) / weight
                )
        rules[key] = replace(twin or rule, consequent=end, weight=weight)
    return replace(base, rules=tuple(rules.values()))


def _conclusion(base: RuleBase, rule: Rule) -> int:
    """The class that a rule speaks for; its complement, if the rule speaks against it."""
    top = int(base.votes(rule).argmax())
    return ~top if rule.weight < 0 else top


def _rules_by_class(draft: Draft) -> list[list[int]]:
    groups: dict[int, list[int]] = {}
    for r, rule in enumerate(draft.base.rules):
        if draft.premises[r]:
            groups.setdefault(_conclusion(draft.base, rule), []).append(r)
    return list(groups.values())


def _absorptions(draft: Draft) -> Iterator[Proposal]:
    implies = _implications(draft)
    for rules in _rules_by_class(draft):
        premises = [list(set(kept(draft.premises[rule]))) for rule in rules]
        sizes = np.array([len(premise) for premise in premises])
        has = csr_array(
            (np.ones(sizes.sum()), np.concatenate(premises), np.append(0, sizes.cumsum())),
            shape=(len(rules), len(draft.conditions) + 1),
        )
        for rule, premise in zip(rules, premises, strict=True):
            follows = np.zeros(has.shape[1])
            follows[np.concatenate([implies[number] for number in premise])] = 1
            if outer := [
                rules[k] for k in np.flatnonzero(has @ follows == sizes) if rules[k] != rule
            ]:
                yield partial(_absorb, draft, rule, outer)


def _implications(draft: Draft) -> dict[int, list[int]]:
    """For each condition, those on its feature that every row meets at least as well."""
    on_feature: dict[int, list[int]] = {}
    for number in draft.users():
        on_feature.setdefault(draft.conditions[number].feature, []).append(number)
    implies = {}
    for numbers in on_feature.values():
        degrees = np.array([draft.degrees(number) for number in numbers])
        for number, own in zip(numbers, degrees, strict=True):
            implies[number] = np.compress((degrees >= own - 1e-9).all(axis=1), numbers).tolist()
    return implies


def _absorb(draft: Draft, rule: int, outer: list[int]) -> Edit:
    return deletion(draft, rule) if any(draft.premises[each] for each in outer) else {}


def _joins(draft: Draft) -> Iterator[Proposal]:
    for rules in _rules_by_class(draft):
        alike: dict[tuple[int, frozenset[int]], dict[int, int]] = {}
        for rule in rules:
            premise = frozenset(kept(draft.premises[rule]))
            for number in sorted(premise):
                rest = draft.conditions[number].feature, premise - {number}
                alike.setdefault(rest, {})[number] = rule
        for group in alike.values():
            for (own, rule), (other, partner) in permutations(group.items(), 2):
                before = {each: draft.premises[each] for each in (rule, partner)}
                for union in _unions(draft, own, other):
                    widened = tuple(union if each == own else each for each in before[rule])
                    if any(widened):
                        yield partial(_join, draft, before, {rule: widened, partner: ()})


def _join(draft: Draft, before: dict[int, Premise], edit: Edit) -> Edit:
    return edit if all(draft.premises[rule] == old for rule, old in before.items()) else {}


def _unions(draft: Draft, own: int, other: int) -> Iterator[int]:
    """The conditions that may stand for one or the other."""
    if np.maximum(draft.degrees(own), draft.degrees(other)).min() >= COVERED:
        yield ALWAYS
    first, second = draft.conditions[own], draft.conditions[other]
    terms = tuple(dict.fromkeys(first.terms + second.terms))
    # Where the strongest rule decides, two rules are exactly one with an "or".
    keeps_both = draft.base.aggregation == "winner" and not isinstance(terms[0], Categories)
    if not keeps_both:
        if len(terms) != 2 or not (span := _span(*terms)):
            return
        terms = (span,)
    union = draft.reshaped(first if first.gap >= second.gap else second, terms)
    if union.restricts:
        yield draft.number(union)


def _span(first: Term, second: Term) -> Term | None:
    """One set that spans two, unless there is a hole between them."""
    match first, second:
        case Categories(ones), Categories(others):
            return Categories(tuple(map(max, ones, others)))
        case Bell(), Bell() if abs(first.center - second.center) <= first.width + second.width:
            low = min(first.center - first.width, second.center - second.width)
            high = max(first.center + first.width, second.center + second.width)
            return Bell((low + high) / 2, (high - low) / 2, max(first.slope, second.slope))
        case Trapezoid(), Trapezoid() if max(first.start, second.start) < min(
            first.end, second.end
        ):
            lower = min(first, second, key=lambda term: (term.top_start, term.start))
            upper = max(first, second, key=lambda term: (term.top_end, term.end))
            return Trapezoid(lower.start, lower.top_start, upper.top_end, upper.end)
    return None
