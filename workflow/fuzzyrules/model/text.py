"""A rule base as text, from which alone a reader can work out every prediction."""

from fuzzyrules.model.clauses import condition_text, consequent_text, counts_text, start_points
from fuzzyrules.model.notes import notes
from fuzzyrules.model.numerals import significant_text
from fuzzyrules.model.rules import Rule, RuleBase


def rule_base_text(base: RuleBase) -> str:
    """The starting points, the numbered rules with a condition to a line, and how to use them."""
    rules, lines = base.numbered_rules, []
    width = len(f"Rule {len(rules)}: ")
    for number, rule in enumerate(rules, start=1):
        separator = "\n" + " " * width
        parts = [rule_text(base, rule, separator), *remarks(base, rule)]
        lines.append(f"Rule {number}: ".ljust(width) + separator.join(parts))
    blocks = (start_text(base), "\n".join(lines), "\n".join(notes(base)))
    return "\n\n".join(block for block in blocks if block)


def start_text(base: RuleBase) -> str:
    """Such as `Start: 38 points for healthy`; empty unless the model counts in points."""
    if not (base.points_to_double and base.rules):
        return ""
    return f"Start: {start_points(base)}"


def rule_text(base: RuleBase, rule: Rule, separator: str = " ") -> str:
    """One rule as a sentence."""
    consequent = consequent_text(base, rule)
    if not rule.conditions:
        return f"{opening_word(base)} {consequent}"
    premise = f"{separator}AND ".join(condition_text(base, each) for each in rule.conditions)
    return f"IF {premise}{separator}THEN {consequent}"


def opening_word(base: RuleBase) -> str:
    """How a rule without conditions begins: a share of the scores matters as the others fade."""
    return "ALWAYS" if base.strategy.takes_negative_votes else "OTHERWISE"


def remarks(base: RuleBase, rule: Rule) -> list[str]:
    """The lines below a rule: its weights where it is shortened, and the rows that it holds for."""
    weights = ", ".join(map(significant_text, rule.prefix_weights))
    lines = (weights and f"weights if shortened: {weights}", counts_text(base, rule))
    return [line for line in lines if line]
