"""Researcher profiles and the ranking by cosine of Sugiyama & Kan (JCDL 2011).

A profile is a weighted sum of context vectors F(p), so it is held as a weight for each paper.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from graphrec.scoring.arithmetic import reciprocal, row_norms, weighted_sum
from graphrec.scoring.base import Query, Ranking, best, no_rows
from graphrec.scoring.corpus import Corpus, Floats, Matrix, Rows, cited_by
from graphrec.scoring.options import Options
from graphrec.scoring.profile_arrays import (
    decayed,
    tf_context,
    tf_context_norms,
)
from graphrec.scoring.similarities import AuthorProfiles, Similarities
from graphrec.scoring.tfidf import word_counts

BATCH = 32  # subjects that share one pass over the matrices
BATCH_VALUES = 8_000_000  # fewer of them, if their vectors would hold more than this


def is_junior(corpus: Corpus, query: Query) -> bool:
    """Whether the subject has one paper, which is not yet cited."""
    seeds = query.seeds
    return len(seeds) == 1 and cited_by(corpus)[seeds].nnz == 0


def unit_contexts(corpus: Corpus, rows: Rows) -> Matrix:
    """F(p)/‖F(p)‖ for a few papers."""
    vectors = Matrix(tf_context(corpus)[rows] @ word_counts(corpus))
    vectors.data *= np.repeat(reciprocal(tf_context_norms(corpus)[rows]), np.diff(vectors.indptr))
    return vectors


def mean_similarities(corpus: Corpus, rows: Rows) -> Floats:
    """For each paper, the mean of sim(F(paper), F(row)) over `rows`."""
    scale = reciprocal(tf_context_norms(corpus))
    weights = np.zeros(len(corpus), np.float32)
    weights[rows] = scale[rows] / len(rows)
    return _dots(corpus, [_vector(corpus, weights)])[:, 0] * scale


def _vector(corpus: Corpus, weights: Floats) -> Floats:
    """Σ w·F(p), over terms."""
    return weighted_sum(word_counts(corpus), weighted_sum(tf_context(corpus), weights))


def _text_context(corpus: Corpus, query: Query) -> Floats | float:
    """Σ F over the `outside` texts, as if they were papers that nothing cites; 0 without any."""
    if query.outside is None:
        return 0
    own, (citing, cited) = query.outside.terms, query.outside.references[:, : len(corpus)].nonzero()
    theirs = word_counts(corpus)[cited]
    cosines = own[citing].multiply(theirs).sum(axis=1) * reciprocal(
        row_norms(own)[citing] * row_norms(theirs)
    )
    return np.asarray(
        reciprocal(own.sum(axis=1)) @ own + cosines * reciprocal(theirs.sum(axis=1)) @ theirs
    )


def _dots(corpus: Corpus, vectors: list[Floats]) -> Floats:
    """Papers × vectors: F(p)·vector."""
    return np.asarray(tf_context(corpus) @ (word_counts(corpus) @ np.column_stack(vectors)))


def _length(vector: Floats) -> float:
    return float(np.sqrt(np.square(vector, dtype=np.float64).sum()))


@dataclass(frozen=True, eq=False)
class Group:
    """Other researchers whose profiles are added to the subject's."""

    name: str
    authors: Rows
    weights: Floats


class OtherResearchers(Protocol):
    """A way to choose and weigh other researchers."""

    def groups(self, query: Query, similarities: Similarities) -> list[Group]: ...


@dataclass(frozen=True, eq=False)
class _Profile:
    own: Floats  # the weight of each of the subject's papers
    groups: list[Group]
    own_scale: float  # the two factors that make `vector`
    added_scale: float
    vector: Floats  # over terms, of unit length


class ProfileScorer:
    """`basic`; with other researchers, the `du` methods and `can`."""

    def __init__(self, corpus: Corpus, options: Options, others: OtherResearchers | None = None):
        self._corpus, self._options, self._others = corpus, options, others
        self._paper_scale = reciprocal(tf_context_norms(corpus))

    def rank(self, queries: Sequence[Query], top: int) -> Iterator[Ranking]:
        widest = max(*self._corpus.terms.shape, self._corpus.bylines.shape[1], 1)
        size = max(1, min(BATCH, BATCH_VALUES // widest))
        for start in range(0, len(queries), size):
            batch = queries[start : start + size]
            dots = _dots(self._corpus, [profile.vector for profile in self._profiles(batch)])
            for query, column in zip(batch, dots.T, strict=True):
                scores = column * self._paper_scale
                rows = no_rows()
                if len(query.seeds) or query.has_text or query.among is not None:
                    rows = best(scores, query.eligible(self._corpus), top)
                yield Ranking(rows, scores[rows], np.zeros(len(rows), bool))

    def explain(self, query: Query, row: int) -> dict[str, float]:
        (profile,) = self._profiles([query])
        paper = unit_contexts(self._corpus, np.array([row])).toarray()[0]
        dots = _dots(self._corpus, [paper])[:, 0].astype(np.float64)
        parts = {}
        written = np.intersect1d(query.seeds, query.own)
        liked = np.setdiff1d(query.seeds, written)
        for name, rows in (("own papers", written), ("liked papers", liked)):
            if len(rows):
                parts[name] = profile.own_scale * float(profile.own[rows] @ dots[rows])
        if query.has_text:
            context = _text_context(self._corpus, query)
            parts["the text"] = profile.own_scale * float((paper * context).sum())
        for group in profile.groups:
            parts[group.name] = profile.added_scale * float(self._papers_of([group]) @ dots)
        return parts

    def neighbors(self, query: Query) -> list[Group]:
        """The other researchers in the subject's profile, with their weights."""
        return self._profiles([query])[0].groups

    def _profiles(self, queries: Sequence[Query]) -> list[_Profile]:
        weights = [self._own_weights(query) for query in queries]
        vectors = [
            _vector(self._corpus, own) + _text_context(self._corpus, query)
            for own, query in zip(weights, queries, strict=True)
        ]
        groups: list[list[Group]] = [[] for _ in queries]
        if self._others:
            dots = self._authors.weights @ _dots(self._corpus, vectors)
            for i, (query, vector) in enumerate(zip(queries, vectors, strict=True)):
                similarities = Similarities(self._authors, dots[:, i] / (_length(vector) or 1))
                groups[i] = self._others.groups(query, similarities)
        return [self._mixed(*parts) for parts in zip(weights, vectors, groups, strict=True)]

    def _mixed(self, own: Floats, vector: Floats, groups: list[Group]) -> _Profile:
        own_scale = added_scale = 1.0
        if groups:
            added = _vector(self._corpus, self._papers_of(groups))
            if (share := self._options.neighbor_share) is not None and added.any():
                own_scale = (1 - share) / (_length(vector) or 1)
                added_scale = share / _length(added)
            vector = own_scale * vector + added_scale * added
        length = _length(vector) or 1
        return _Profile(own, groups, own_scale / length, added_scale / length, vector / length)

    def _own_weights(self, query: Query) -> Floats:
        """Own papers fade with the years before the newest; liked ones with the age of the mark."""
        gamma, count = self._options.gamma, len(query.own)
        own = Matrix((np.ones(count), query.own, [0, count]), shape=(1, len(self._corpus)))
        weights = decayed(self._corpus, own, gamma).toarray()[0]
        days = 0 if query.liked_days is None else query.liked_days
        weights[query.liked] = np.maximum(weights[query.liked], np.exp(-gamma * days / 365.25))
        weights[query.disliked] = 0
        return np.asarray(weights)

    def _papers_of(self, groups: list[Group]) -> Floats:
        """The weight of each paper in Σ w·P(v)."""
        weights = np.zeros(self._authors.weights.shape[0], np.float32)
        for group in groups:
            weights[group.authors] = group.weights
        return weighted_sum(self._authors.weights, weights)

    @cached_property
    def _authors(self) -> AuthorProfiles:
        return AuthorProfiles(self._corpus, self._options.gamma)
