"""Ranking researchers: possible collaborators of some authors, or experts on some papers.

A score is a weighted sum of logarithms of the `SIGNALS`. `python -m tools.fit_people` fits the
weights; docs/people.md has the method.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphrec.model.records import MAX_COAUTHORS
from graphrec.scoring.arithmetic import reciprocal
from graphrec.scoring.base import Query, best
from graphrec.scoring.blend import arrays
from graphrec.scoring.blend.seeds import Seeds
from graphrec.scoring.corpus import (
    Corpus,
    Floats,
    Mask,
    Matrix,
    Rows,
    cited_by,
    touched,
    wrote,
    years,
)
from graphrec.scoring.sparse import Vector, push, relative, spread, total
from graphrec.scoring.tfidf import STEP, tfidf

HOPS = 3  # co-authorship distances that are read
CONFLICT_YEARS = 4
PAPERS_READ = 1_000  # in each step from papers to their authors or references
PEOPLE_READ = 200  # in each step from authors to their papers
QUERY_TERMS = 80
FAINT = 0.03  # of a tie's largest value: below this, it hardly differs from none


class Field:
    """What ties each author to one query. Properties are weights over papers, or over authors."""

    def __init__(self, corpus: Corpus, query: Query) -> None:
        self.corpus, self.query = corpus, query
        self.seeds = Seeds.of(corpus, query)
        self.fresh = arrays.freshness(corpus)
        # The papers that may speak for their authors.
        self.counted = np.ones(len(corpus), bool) if query.allowed is None else query.allowed.copy()
        self.counted[query.own] = self.counted[query.disliked] = False

    @cached_property
    def profile(self) -> Vector:
        """The subject's words."""
        words = push(tfidf(self.corpus).steps, self.seeds.rows, self.seeds.weights * STEP)
        return (words + total(self.seeds.texts)).unit()

    @cached_property
    def alike(self) -> Floats:
        """Papers, by their likeness to the subject's words. One close paper outweighs many."""
        found = arrays.searched(self.corpus, self.profile, QUERY_TERMS)
        return self._likeness(found.dense(len(self.corpus))) ** 3

    @cached_property
    def cited(self) -> Floats:
        """The papers and stubs that the subject cites."""
        rows, given = self.seeds.rows, self.seeds.outside.references
        shares = arrays.reference_shares(self.corpus)[rows]
        cited = push(self.corpus.references, rows, self.seeds.weights * shares)
        cited += total(given, reciprocal(np.sqrt(given.sum(axis=1) + 5)))
        return cited.dense(self.corpus.references.shape[1])

    @cached_property
    def citing(self) -> Floats:
        """The papers that cite the subject's."""
        citing = push(cited_by(self.corpus), self.seeds.rows, self.seeds.weights)
        return (citing * self.counted).dense(len(self.corpus))

    @cached_property
    def coupled(self) -> Floats:
        """Papers, by the references that they share with the subject."""
        corpus = self.corpus
        shared = _spread(
            cited_by(corpus), self.cited * arrays.reference_rarity(corpus), PAPERS_READ
        )
        return self._likeness(shared * arrays.reference_shares(corpus)) ** 2

    @cached_property
    def closeness(self) -> Floats:
        """Papers, by the words and the references that they share with the subject."""
        return self.alike + self.coupled / 2

    @cached_property
    def partners(self) -> Floats:
        """The subject's co-authors, by how much and how lately they wrote together."""
        return self._step(np.isin(np.arange(self.corpus.bylines.shape[1]), self.query.authors))

    @cached_property
    def walk(self) -> Floats:
        """Where a walk from the subject is after three joint papers, mostly recent ones."""
        return self._step(self._step(self.partners))

    @cached_property
    def distances(self) -> Rows:
        """Each author's minimal co-authorship distance, up to `HOPS`; otherwise 0."""
        distances = np.zeros(self.corpus.bylines.shape[1], np.int8)
        graph = self.query.neighbourhood(self.corpus, HOPS)
        distances[graph.coauthors] = graph.distances
        return distances

    def authors_of(self, papers: Floats) -> Floats:
        """Who wrote the strongest of the weighted papers."""
        return _spread(arrays.authorship(self.corpus), papers, PAPERS_READ)

    def _likeness(self, papers: Floats) -> Floats:
        """Up to 1. A liked paper is as close as the closest other one."""
        papers[self.query.liked] = 0
        papers = relative(papers * self.counted)
        papers[self.query.liked] = self.counted[self.query.liked]
        return papers

    def _step(self, people: Floats | Mask) -> Floats:
        corpus = self.corpus
        leaving = people / (arrays.author_activity(corpus) + np.float32(0.1))
        papers = _spread(arrays.papers_by_author(corpus), leaving, PEOPLE_READ)
        reached = self.authors_of(papers * self.fresh)
        reached[self.query.authors] = 0
        return reached


def _spread(matrix: Matrix, weights: Floats, count: int) -> Floats:
    return spread(matrix, Vector.of(weights), count).dense(matrix.shape[1])


@dataclass(frozen=True)
class Signal:
    """`of` gives each author a number from 0. Only a `tie` can bring someone onto a list."""

    name: str
    of: Callable[[Field], Floats | Mask]
    tie: bool = True


def _share_alike(field: Field) -> Floats:
    activity = arrays.author_activity(field.corpus)
    return field.authors_of(field.alike * field.fresh) / (activity + np.float32(0.5))


SIGNALS = (
    Signal("words", lambda f: f.authors_of(f.alike)),
    Signal("recent words", lambda f: f.authors_of(f.alike * f.fresh)),
    Signal("focus", _share_alike),
    Signal("cited", lambda f: f.authors_of(f.cited[: len(f.corpus)] * f.counted)),
    Signal("citing", lambda f: f.authors_of(f.citing * f.fresh)),
    Signal("references", lambda f: f.authors_of(f.coupled * f.fresh)),
    Signal("walk", lambda f: f.walk),
    Signal("two steps", lambda f: f.distances == 2),
    Signal("three steps", lambda f: f.distances == 3),
    Signal("activity", lambda f: arrays.author_activity(f.corpus), tie=False),
    Signal("papers", lambda f: np.diff(wrote(f.corpus).indptr).astype(np.float32), tie=False),
)
COLLABORATORS = {
    "words": 0.15,
    "recent words": -0.27,
    "focus": 0.63,
    "cited": 0.15,
    "citing": 0.06,
    "references": 0.24,
    "walk": 0.62,
    "two steps": 0.52,
    "three steps": 0.34,
    "activity": 0.47,
    "papers": -0.03,
}
EXPERTS = {
    "words": 0.26,
    "recent words": 0.32,
    "focus": 0.43,
    "cited": 0.16,
    "references": 0.48,
    "activity": 0.62,
    "papers": -0.08,
}


def measured(field: Field, signals: Sequence[Signal], barred: Rows) -> tuple[Rows, Floats]:
    """The authors with any tie, but for the barred, and authors × signals for them."""
    values = [(signal.tie, signal.of(field)) for signal in signals]
    tied = np.logical_or.reduce([value > 0 for tie, value in values if tie])
    tied[barred] = False
    people = np.flatnonzero(tied)
    columns = [
        np.log1p(relative(value[people].astype(np.float32)) / FAINT)
        if tie
        else np.log(value[people] + 0.1)
        for tie, value in values
    ]
    return people, np.column_stack(columns)


def rank(field: Field, weights: Mapping[str, float], barred: Rows, top: int) -> tuple[Rows, Floats]:
    """The best authors and their scores. Equal scores are ordered by row."""
    signals = [signal for signal in SIGNALS if signal.name in weights]
    people, table = measured(field, signals, barred)
    scores = (table * [weights[signal.name] for signal in signals]).sum(axis=1)
    places = best(scores, np.ones(len(people), bool), top)
    return people[places], scores[places]


def conflicted(corpus: Corpus, authors: Rows, papers: Rows) -> Rows:
    """These authors, and whoever has written with one of them lately.

    That is since `CONFLICT_YEARS` before the oldest of `papers`, or without any before the
    corpus's newest papers. An undated paper counts as recent.
    """
    age, written = arrays.ages(corpus), np.unique(touched(wrote(corpus), authors))
    recent = (age[written] <= age[papers].max(initial=0) + CONFLICT_YEARS) | (
        years(corpus)[written] == 0
    )
    small = corpus.bylines.indptr[written + 1] - corpus.bylines.indptr[written] <= MAX_COAUTHORS
    return np.union1d(authors, touched(corpus.bylines, written[recent & small]))
