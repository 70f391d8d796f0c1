"""Why a row got its class."""

from dataclasses import dataclass

import numpy as np

from fuzzyrules.model.inference import NO_RULE, trace_in_blocks
from fuzzyrules.model.rules import Label, RuleBase
from fuzzyrules.model.terms import Floats
from fuzzyrules.model.text import rule_text


@dataclass(frozen=True, slots=True)
class Firing:
    """The rule printed as number `rule` has its conditions met to the degree `strength`."""

    rule: int
    strength: float
    text: str


@dataclass(frozen=True, slots=True)
class Explanation:
    """One row's prediction, and the rules that fired on it, by falling strength × weight.

    `deciding_rule` is None where no rule fired. `stretched` says that only shortened rules did.
    Under the certainty semantics, the row's membership in the class lies in `interval`, with
    the given `certainty`.
    """

    prediction: Label
    probability: float
    fired: tuple[Firing, ...]
    deciding_rule: int | None
    stretched: bool = False
    interval: tuple[float, float] | None = None
    certainty: float | None = None

    def __str__(self) -> str:
        if self.deciding_rule is None:
            return f"{self.prediction}: no rule fired, so the default class answers."
        verdict = f"{self.prediction} (probability {self.probability:.2f})"
        verdict += f", by rule {self.deciding_rule}"
        if self.stretched:
            verdict += ", cut before its first failing condition since no whole rule fired"
        if self.interval:
            low, high = self.interval
            verdict += f"; membership in {'[' if low else '('}{low:g}, {high:g}]"
            verdict += f" with certainty {self.certainty:.2f}"
        lines = (f"  {each.strength:.3g}  rule {each.rule}: {each.text}" for each in self.fired)
        return "\n".join([verdict, *lines])


def explain(base: RuleBase, X: Floats) -> list[Explanation]:
    """An explanation for each encoded row."""
    texts = [rule_text(base, rule) for rule in base.rules]
    with np.errstate(divide="ignore"):
        log_weights = np.log(np.abs([rule.weight for rule in base.rules]))
    explanations = []
    for decisions, log_firing, _ in trace_in_blocks(base, X):
        for i, (top, rule) in enumerate(zip(decisions.predicted, decisions.rule, strict=True)):
            row = log_firing[i]
            fired = np.flatnonzero(np.isfinite(row))
            order = fired[np.argsort(-(row + log_weights)[fired], kind="stable")]
            interval = base.class_interval if rule != NO_RULE else None
            explanations.append(
                Explanation(
                    prediction=base.classes[top],
                    probability=float(decisions.probabilities[i, top]),
                    fired=tuple(Firing(int(r) + 1, float(np.exp(row[r])), texts[r]) for r in order),
                    deciding_rule=None if rule == NO_RULE else int(rule) + 1,
                    stretched=bool(decisions.stretched[i]),
                    interval=interval,
                    certainty=float(np.exp(row[rule])) if interval else None,
                )
            )
    return explanations
