"""Numbers and lists as a reader would write them."""

from collections.abc import Iterable

import pandas as pd

ABSENT = "–"


def number(value: float, digits: int = 1) -> str:
    return ABSENT if pd.isna(value) else f"{value:z,.{digits}f}".replace("-", "−")


def percent(fraction: float) -> str:
    """A fraction in per cent or in points, without the unit."""
    return number(100 * fraction)


def signed(fraction: float) -> str:
    """A difference in points, with its sign."""
    return ("+" if round(100 * fraction, 1) > 0 else "") + percent(fraction)


def amount(value: float) -> str:
    """A size or a time: about three digits, whatever its scale."""
    return number(value, 0 if abs(value) >= 100 else 1 if abs(value) >= 1 or value == 0 else 3)


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p, 3 if p < 0.1 else 2)


def p_clause(p: float) -> str:
    clause = f"p {p_value(p)}" if p < 0.001 else f"p = {p_value(p)}"
    return clause.replace(" ", "\N{NO-BREAK SPACE}")


def count(n: float, noun: str) -> str:
    """`n` of something, whole or a mean.

    >>> count(1, "rule"), count(2.54, "rule"), count(3, "class")
    ('1 rule', '2.5 rules', '3 classes')
    """
    text = number(n, 0 if n >= 100 else 1).removesuffix(".0")
    return f"{text} {noun}" + ("" if text == "1" else "es" if noun.endswith("s") else "s")


def join_names(items: Iterable[str], most: int = 6) -> str:
    """Join names as in a sentence, and count those that would make it too long.

    >>> join_names("abc"), join_names("abcde", most=3)
    ('a, b and c', 'a, b and 3 others')
    """
    names = list(items)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def heading(column: str) -> str:
    """A column's name as a heading: `conjunctions_examined` becomes "Conjunctions examined"."""
    return capitalised(column.replace("_", " "))


def printable(text: str) -> str:
    """Blank out line breaks and the control characters that a terminal would obey."""
    return "".join(char if char.isprintable() else " " for char in text)
