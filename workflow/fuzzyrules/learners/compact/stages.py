"""The course of a whole search, from no rules to the model of the size that the rows deserve."""

import math
from dataclasses import replace

import numpy as np

from fuzzyrules.learners.compact.arithmetic import log
from fuzzyrules.learners.compact.fitting import Draft
from fuzzyrules.learners.compact.patterns import Grammar
from fuzzyrules.learners.compact.proposals import Proposer
from fuzzyrules.learners.compact.rows import sample
from fuzzyrules.learners.compact.search import Search
from fuzzyrules.learners.compact.table import BinnedRows, SearchTable
from fuzzyrules.learners.compact.teacher import taught
from fuzzyrules.learners.compact.threads import Mapper, serial

# What a condition must take off the summed log loss, where no loss is left.
PRICE = 0.65
# Chance does not grow with a table as its loss does, so the price eases from so many rows on.
EASED_FROM = 1000
# The share of the log odds against a column's being of use that each condition must make up.
SURCHARGE = 0.8
# The rounded reading's share of each row's weight.
AS_READ_SHARE = 0.19
# A table of more rows needs no teacher.
SMALL = 2000
# With more columns, or from this surcharge on, a teacher would learn little but noise.
NARROW = 500
MOSTLY_NOISE = 1.5
# A long table is first searched on samples, each this many times as large as the one before.
GROWTH = 4
LONGEST_FIRST_SAMPLE = 8000
FIRST_ROUNDS, MIDDLE_ROUNDS, LAST_ROUNDS = 30, 20, 6
# Samples are searched at a lower price: the further rows will bear out more conditions.
SAMPLE_DISCOUNT = 0.45


def find(
    rows: BinnedRows, grammar: Grammar, max_rules: int, rng: np.random.Generator, mapper: Mapper
) -> tuple[Search, Draft]:
    """The best model found, and the search that can go on to shrink it."""
    grammar.surcharge = _surcharge(sample(rows, LONGEST_FIRST_SAMPLE, rng), grammar, rng)
    is_small = rows.targets.sum() <= SMALL and len(grammar.columns) <= NARROW
    if is_small and grammar.surcharge < MOSTLY_NOISE:
        rows = taught(grammar.columns, rows, rng)
    sizes = [len(rows)]
    while sizes[0] > LONGEST_FIRST_SAMPLE:
        sizes.insert(0, sizes[0] // GROWTH)
    draft = None
    for size in sizes:
        part, is_last = sample(rows, size, rng), size == len(rows)
        easing = math.sqrt(math.sqrt(min(1, EASED_FROM / part.targets.sum())))
        price = PRICE * easing * (1 if is_last else SAMPLE_DISCOUNT)
        table = SearchTable(grammar.columns, part, AS_READ_SHARE)
        search = Search(table, grammar, rng, mapper, price, max_rules)
        rounds = FIRST_ROUNDS if draft is None else LAST_ROUNDS if is_last else MIDDLE_ROUNDS
        start = search.refit(draft)
        if len(sizes) == 1:  # some rules pay only in company, so they are let in cheaply at first
            start = replace(search, base_price=price / 2).improve(start, rounds, patience=1)
        draft = search.improve(start, rounds, patience=2)
    assert draft is not None
    return search, search.trimmed(draft)


def _surcharge(rows: BinnedRows, grammar: Grammar, rng: np.random.Generator) -> float:
    """What a condition must gain on top of its price where most columns seem to be noise.

    The odds that a column is of use are judged by how many tell more than chance by themselves.
    """
    table, count = SearchTable(grammar.columns, rows, as_read_share=0), len(grammar.columns)
    proposer = Proposer(table, grammar, Search(table, grammar, rng, serial, 1).refit(None), 1)
    gains = [proposer.scan(k, (), proposer.residuals[k])[0] for k in grammar.single_labels]
    telling = np.count_nonzero(np.max(gains, axis=0) > 2 + log(np.float32(count * len(gains))))
    return SURCHARGE * max(0.0, float(log(np.float32(count / (1 + 2 * telling)))))
