"""The course of a whole search, from no rules to the model of the size that the rows deserve."""

from dataclasses import replace

import numpy as np

from fuzzyrules.learners.compact import settings
from fuzzyrules.learners.compact.fitting import Draft
from fuzzyrules.learners.compact.patterns import Grammar
from fuzzyrules.learners.compact.rows import sample
from fuzzyrules.learners.compact.search import Search
from fuzzyrules.learners.compact.table import BinnedRows, Table
from fuzzyrules.learners.compact.teacher import taught
from fuzzyrules.learners.compact.threads import Mapper

FIRST = 4000
GROWTH = 4
LATER = 6
MIDDLE = 10


def find(
    rows: BinnedRows, grammar: Grammar, max_rules: int, rng: np.random.Generator, mapper: Mapper
) -> tuple[Search, Draft]:
    """The best model found, and the search that can go on to shrink it."""
    if settings.TEACH and rows.targets.sum() <= 2000:
        rows = taught(grammar.columns, rows, rng)
    sizes = [len(rows)]
    while sizes[0] > 2 * FIRST:
        sizes.insert(0, sizes[0] // GROWTH)
    draft = None
    for size in sizes:
        table = Table(grammar.columns, sample(rows, size, rng))
        search = Search(table, grammar, rng, mapper, settings.PRICE, max_rules)
        start = search.refit(draft.patterns, draft.weights) if draft else search.refit()
        if size < len(rows):
            search = replace(search, base_price=settings.PRICE * settings.EXPLORE)
        rounds = 25 if draft is None else LATER if size == len(rows) else MIDDLE
        draft = search.improve(start, rounds, settings.PATIENCE)
    return search, draft
