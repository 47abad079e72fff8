"""Ranking papers by the words of a search."""

from dataclasses import dataclass

import numpy as np

from graphrec.index import Index
from graphrec.index.words import possible_stems, stems_of_each
from graphrec.lookup.people import called
from graphrec.lookup.words import mentioning, title_lengths, titled_with
from graphrec.model import names
from graphrec.scoring.base import best, no_rows
from graphrec.scoring.corpus import Floats, Mask, Rows, cited_by, columns_of, wrote
from graphrec.scoring.tfidf import rarity

MAX_WORDS = 64


@dataclass(frozen=True, eq=False)
class _Word:
    """The papers that one word leads to."""

    found: Mask
    in_title: Rows
    by_name: Rows

    def scores(self, index: Index, rows: Rows) -> Floats:
        strengths, among = self.found[rows].astype(float), np.zeros(len(self.found), bool)
        among[self.in_title] = True
        strengths[among[rows]] = 2 + 2 / title_lengths(index, rows[among[rows]])
        strengths[np.isin(rows, self.by_name)] = 3
        strengths *= rarity(np.array(np.count_nonzero(self.found)), len(self.found))
        return np.asarray(strengths)


class Matches:
    """The papers that have some of a text's words, in their own text or in an author's name."""

    def __init__(self, index: Index, text: str) -> None:
        self._index, size = index, len(index.papers)
        sought = _sought(text.split()[:MAX_WORDS])
        self._matched, self._words = np.zeros(size, np.uint16), list[_Word]()
        self._with_all = np.full(size, bool(sought))
        for stem, token in sought.items():
            self._add(stem, token)

    def __len__(self) -> int:
        return int(np.count_nonzero(self._matched))

    @property
    def on_topic(self) -> int:
        """How many papers have all of the words in their title or abstract."""
        return int(np.count_nonzero(self._with_all))

    def best(self, top: int) -> Rows:
        """By how many words they match, then by rare words in short titles."""
        matched = self._matched
        least = max(int(matched.max(initial=0)), 1)
        while least > 1 and np.count_nonzero(matched >= least) < top:
            least -= 1
        rows = np.flatnonzero(matched >= least)  # the score cannot lift any other into the list
        starts = cited_by(self._index.corpus).indptr
        score = sum((word.scores(self._index, rows) for word in self._words), np.zeros(len(rows)))
        score *= 1 + 0.03 * np.log1p(starts[rows + 1] - starts[rows])
        return rows[best(matched[rows] + score / (score + 1), np.ones(len(rows), bool), top)]

    def _add(self, stem: str, token: str) -> None:
        """A word leads to a paper by an author, the title or, least, the abstract.

        An author counts most, unless more papers use the word than are by people called so.
        """
        index = self._index
        found, in_title = mentioning(index, stem), titled_with(index, stem)
        self._with_all &= found
        # One character is a word; spelt in Latin letters, it would be many people's name.
        name = names.words(token)[-1:] if len(token) > 1 else []
        authored = columns_of(wrote(index.corpus), called(index, *name))
        is_name = len(authored) >= np.count_nonzero(found)
        found[authored] = True
        self._matched += found
        self._words.append(_Word(found, in_title, authored if is_name else no_rows()))


def _sought(tokens: list[str]) -> dict[str, str]:
    """The token of each stem. Unless it opens a title, "Das" is a name and no stop word."""
    kept = stems_of_each(tokens)
    for place, token in enumerate(tokens):
        if token.istitle() and (place or len(tokens) <= 2):
            kept[place] = tuple(possible_stems(token))
    return {stem: token for token, each in zip(tokens, kept, strict=True) for stem in each}
