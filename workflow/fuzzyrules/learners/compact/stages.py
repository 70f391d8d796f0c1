"""The course of a whole search, from no rules to the model of the size that the rows deserve."""

from dataclasses import replace

import numpy as np

from fuzzyrules.learners.compact import settings
from fuzzyrules.learners.compact.fitting import Draft
from fuzzyrules.learners.compact.patterns import Grammar
from fuzzyrules.learners.compact.search import Search
from fuzzyrules.learners.compact.table import BinnedRows, Table
from fuzzyrules.learners.compact.threads import Mapper


def find(
    rows: BinnedRows, grammar: Grammar, max_rules: int, rng: np.random.Generator, mapper: Mapper
) -> tuple[Search, Draft]:
    """The best model found, and the search that can go on to shrink it."""
    search = Search(Table(grammar.columns, rows), grammar, rng, mapper, settings.PRICE, max_rules)
    draft = search.refit()
    if settings.EXPLORE < 1:
        draft = replace(search, base_price=settings.PRICE * settings.EXPLORE).improve(draft, 25, 1)
    return search, search.improve(draft, 25, settings.PATIENCE)
