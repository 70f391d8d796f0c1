"""A conjunction, together with the rows that it covers."""

from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from fuzzyrules.learners.covering import kernels
from fuzzyrules.learners.covering.degrees import (
    ONE,
    Billionths,
    Concept,
    Mask,
    RowNumbers,
    Steps,
)
from fuzzyrules.learners.covering.language import Language
from fuzzyrules.search.bitsets import to_integer, to_mask

# A conjunction that covers fewer rows is quicker to work out again than to bring up to date.
_WORTH_KEEPING = 1000
# The kept conjunctions' covers add up to at most this many times the table's rows.
_MOST_TABLES = 100


class _Memory:
    """The conjunctions that one class's latest searches met. The next ones meet most again."""

    def __init__(self, language: Language) -> None:
        self.is_left = np.ones(len(language.covers), bool)  # false once a rule covers a positive
        self.term_covers = [to_integer(term) for term in language.covers.T]
        self._kept: dict[Steps, Conjunction] = {}
        self._room = _MOST_TABLES * len(language.covers)

    def take(self, steps: Steps) -> "Conjunction | None":
        found = self._kept.pop(steps, None)
        self._room += found.size if found else 0
        return found

    def keep(self, conjunction: "Conjunction") -> None:
        if conjunction.size >= _WORTH_KEEPING:
            self._kept[conjunction.steps] = conjunction
            self._room -= conjunction.size
            while self._room < 0:
                self.take(next(iter(self._kept)))

    def clear(self) -> None:
        for steps in list(self._kept):
            self.take(steps)


class Conjunction:
    """An antecedent, with the rows that it α-covers among those still to be explained.

    Attributes
    ----------
    steps : tuple of int
        The terms appended or excluded so far, in ascending order.
    language : Appending or Excluding
        `language.covers[row, term]` tells whether a term α-covers a training row.
    concept : Concept
        The class being learned.
    """

    def __init__(
        self,
        language: Language,
        concept: Concept,
        steps: Steps,
        taken: Mask,
        cover: tuple[RowNumbers, Billionths, int],
        memory: _Memory,
    ) -> None:
        self._memory = memory
        self.language, self.concept, self.steps, self.taken = language, concept, steps, taken
        self._rows, self._degrees, self._n_positives = self._cover = cover
        self._tally: kernels.Integers | None = None

    @classmethod
    def most_general(cls, language: Language, concept: Concept) -> "Conjunction":
        rows = np.concatenate([concept.positives, concept.negatives])
        cover = rows, np.full(len(rows), ONE, np.int32), len(concept.positives)
        taken = np.zeros(language.covers.shape[1], bool)
        return cls(language, concept, (), taken, cover, _Memory(language))

    @property
    def size(self) -> int:
        """The number of rows that it covers."""
        return len(self._rows)

    @property
    def positives(self) -> RowNumbers:
        """The positive rows that it covers."""
        return self._rows[: self._n_positives]

    @property
    def negatives(self) -> RowNumbers:
        """The negative rows that it covers."""
        return self._rows[self._n_positives :]

    @property
    def positive_degrees(self) -> Billionths:
        """Its degree on each of `positives`, in billionths."""
        return self._degrees[: self._n_positives]

    @property
    def negative_degrees(self) -> Billionths:
        """Its degree on each of `negatives`, in billionths."""
        return self._degrees[self._n_positives :]

    @property
    def negatives_of_term(self) -> kernels.Integers:
        """For each term, how many of `negatives` it covers."""
        return self.tally_children()[kernels.NEGATIVES_OF_TERM]

    def open_steps(self) -> Mask:
        """For each term, whether the language allows it as the next step."""
        return self.language.open_steps(self.taken)

    def child(self, step: int) -> "Conjunction":
        steps = tuple(sorted((*self.steps, step)))
        if known := self._memory.take(steps):
            child = known._updated(self.concept)
        else:
            taken = self.taken.copy()
            taken[step] = True
            cover = kernels.narrow(self.language.tables, taken, step, *self._cover)
            child = Conjunction(self.language, self.concept, steps, taken, cover, self._memory)
        self._memory.keep(child)
        return child

    def setting_aside(self, positives: RowNumbers) -> "Conjunction":
        """The same conjunction, for the search that follows a rule that covers these rows."""
        is_left, before = self._memory.is_left, self.concept.positives
        is_left[positives] = False
        return self._updated(replace(self.concept, positives=before[is_left[before]]))

    def forget(self) -> None:
        """Free the memory of the searches so far."""
        self._memory.clear()

    def _updated(self, concept: Concept) -> "Conjunction":
        """Without the positives that were set aside. A tally is a sum, so theirs is subtracted."""
        cover, tally = self._cover, self._tally
        gone = np.flatnonzero(~self._memory.is_left[self.positives])
        if len(gone):
            stays = np.ones(self._n_positives, bool)
            stays[gone] = False
            cover = (
                np.concatenate([self.positives[stays], self.negatives]),
                np.concatenate([self.positive_degrees[stays], self.negative_degrees]),
                self._n_positives - len(gone),
            )
            if tally is not None:
                lost = self._rows[gone], self._degrees[gone], len(gone)
                tally = tally - kernels.tally_children(self.language.tables, self.taken, *lost)
        updated = Conjunction(self.language, concept, self.steps, self.taken, cover, self._memory)
        updated._tally = tally
        return updated

    def descendant(self, steps: Steps) -> "Conjunction":
        conjunction = self
        for step in steps:
            conjunction = conjunction.child(step)
        return conjunction

    def tally_children(self) -> kernels.Integers:
        """What each child covers, without building any."""
        if self._tally is None:
            self._tally = kernels.tally_children(self.language.tables, self.taken, *self._cover)
        return self._tally

    def tally_without_each(self, steps: Steps) -> kernels.Integers:
        """What `steps` would cover of this conjunction's rows, with each step undone in turn."""
        taken, numbers = np.zeros_like(self.taken), np.array(steps)
        taken[numbers] = True
        near = ~self._fails_two_clauses(steps)[self._rows]
        rows, n_positives = self._rows[near], np.count_nonzero(near[: self._n_positives])
        return kernels.tally_parents(self.language.tables, taken, numbers, rows, n_positives)

    def _fails_two_clauses(self, steps: Steps) -> Mask:
        """The table's rows that undoing one step cannot reach."""
        n_rows, once, twice = len(self.language.covers), 0, 0
        for clause in self.language.clauses(steps):
            fails = ((1 << n_rows) - 1) ^ reduce(or_, (self._memory.term_covers[t] for t in clause))
            once, twice = once | fails, twice | (once & fails)
        return to_mask(twice, n_rows)
