"""What every method is given, and what it gives back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from graphrec.scoring.corpus import (
    Corpus,
    Floats,
    Mask,
    Matrix,
    Rows,
    cited_by,
    cites,
    coauthor_distances,
    columns_of,
    compact,
    distinct,
    ones,
    touched,
)


def no_rows() -> Rows:
    return np.empty(0, np.int32)


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """What lies around a person's own papers in the graph."""

    cited: Rows  # loaded papers that they cite
    citing: Rows  # papers that cite them
    coauthors: Rows  # in order: authors within as many co-authorships as the method reads
    distances: Rows  # their minimal distances, from 1


@dataclass(frozen=True, eq=False)
class Outside:
    """Texts that are not in the corpus, such as a sentence, a draft or a reader's private papers.

    Each is a row, in the columns of the corpus's matrices. What the corpus lacks is left out.
    """

    terms: Matrix  # counts of stems, in which a title's count twice
    references: Matrix  # 1 for each paper or stub that it cites; these may still be listed
    bylines: Matrix  # 1 for each author

    def __len__(self) -> int:
        return self.terms.shape[0]

    @classmethod
    def of(cls, corpus: Corpus, rows: Rows) -> Outside:
        """Papers of a corpus with the same columns, as if they were not loaded."""
        terms = compact(corpus.terms[rows] + corpus.title_terms[rows])
        return cls(terms, corpus.references[rows], ones(corpus.bylines[rows]))


@dataclass(frozen=True, eq=False)
class Query:
    """What a list starts from: any mix of papers, text, cited works and authors."""

    authors: Rows = field(default_factory=no_rows)  # the person's author records
    own: Rows = field(default_factory=no_rows)  # the papers of those records
    liked: Rows = field(default_factory=no_rows)  # marked relevant or serendipitous, or `--like`
    liked_days: Floats | None = None  # each liked paper's mark, in days before the newest mark
    outside: Outside | None = None  # each counts as one more liked paper
    disliked: Rows = field(default_factory=no_rows)
    hidden: Rows = field(default_factory=no_rows)  # marked known, already sent, by muted authors
    tags: Rows = field(default_factory=no_rows)  # keywords, once for each seed tagged so
    followed: Rows = field(default_factory=no_rows)  # authors
    graph: Neighbourhood | None = None  # from Cypher; see `neighbourhood`
    allowed: Mask | None = None  # papers that pass the filters; subjects often share one
    words_required: bool = False  # by the filters; what passes them is then above the floor
    among: Rows | None = None  # rank exactly these papers, known or not, by score alone

    @cached_property
    def seeds(self) -> Rows:
        return np.setdiff1d(distinct(self.own, self.liked), self.disliked, assume_unique=True)

    @property
    def has_start(self) -> bool:
        """Whether there is anything that a list could start from."""
        return bool(len(self.seeds) or len(self.followed) or self.has_text)

    @property
    def has_text(self) -> bool:
        """Whether it has `outside` texts with anything that the corpus knows."""
        return self.outside is not None and any(part.nnz for part in vars(self.outside).values())

    def neighbourhood(self, corpus: Corpus, hops: int) -> Neighbourhood:
        """`graph`; for a corpus that no store holds, such as a cut in time, its equal there."""
        return self.graph or Neighbourhood(
            columns_of(cites(corpus), self.own),
            columns_of(cited_by(corpus), self.own),
            *coauthor_distances(corpus, self.authors, hops),
        )

    def known(self, corpus: Corpus) -> Rows:
        """Papers that the subject wrote, cites, marked or hid."""
        cited = touched(corpus.references, self.own)
        cited = cited[cited < len(corpus)]
        return distinct(self.own, cited, self.liked, self.disliked, self.hidden)

    def eligible(self, corpus: Corpus) -> Mask:
        """Papers that may be listed."""
        if self.among is not None:
            mask = np.zeros(len(corpus), bool)
            mask[self.among] = True
            return mask
        mask = np.ones(len(corpus), bool) if self.allowed is None else self.allowed.copy()
        mask[self.known(corpus)] = False
        return mask


@dataclass(frozen=True, eq=False)
class Ranking:
    """A list of papers, in the order to show."""

    rows: Rows
    scores: Floats
    discoveries: Mask
    strengths: Rows | None = None  # `blend`: places in `results.STRENGTHS`
    contributions: Sequence[dict[str, float]] = ()  # `blend`: what `explain` gives for each
    lookalikes: Rows = field(default_factory=no_rows)  # `blend`: papers like the `outside` texts

    @classmethod
    def empty(cls) -> Ranking:
        return cls(no_rows(), np.zeros(0), np.zeros(0, bool))

    def reordered(self, order: Rows) -> Ranking:
        strengths = None if self.strengths is None else self.strengths[order]
        parts = self.contributions and [self.contributions[place] for place in order.tolist()]
        kept = self.rows[order], self.scores[order], self.discoveries[order]
        return Ranking(*kept, strengths, parts, self.lookalikes)


class Scorer(Protocol):
    """A method bound to a corpus. Deterministic, thread-safe, and the same in any batch."""

    def rank(self, queries: Sequence[Query], top: int) -> Iterator[Ranking]:
        """The best eligible papers of each subject. Equal scores are ordered by row."""

    def explain(self, query: Query, row: int) -> dict[str, float]:
        """Named contributions that add up to the score of any paper, listed or not."""


def best(scores: Floats, eligible: Mask, top: int) -> Rows:
    """The positions of the `top` highest eligible scores; ties go to the lower position."""
    rows = np.flatnonzero(eligible)
    values = scores[rows]
    if len(rows) > top:
        keep = values >= np.partition(values, -top)[-top]
        rows, values = rows[keep], values[keep]
    return rows[np.argsort(-values, kind="stable")[:top]]
