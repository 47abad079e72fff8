"""The hybrid model, after Liu, Li & Feng: a reader's favourite authors, keywords and references.

score(i) = w_a·S_a(i) + w_k·S_k(i) + w_r·S_r(i), with preferences and weights of the reader's own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from graphrec.scoring.arithmetic import reciprocal
from graphrec.scoring.base import Query, Ranking, best, no_rows
from graphrec.scoring.carrying import on_demand
from graphrec.scoring.corpus import (
    Corpus,
    Floats,
    Mask,
    Matrix,
    Rows,
    columns_of,
    compact,
    ones,
    touched,
    uses,
)
from graphrec.scoring.options import Options
from graphrec.scoring.sparse import Vector
from graphrec.scoring.tfidf import rarity

FACETS = ("authors", "keywords", "references")
CONSTANT = 0.001  # added to each variance, so that a facet of equal preferences still counts
FOLDS = 5
MIN_TUNING_MARKS = 4
GRID = np.array([(a, k, 5 - a - k) for a in range(6) for k in range(6 - a)]) / 5


@on_demand
def hybrid_features(corpus: Corpus) -> Matrix:
    """Papers × (authors, keywords, title terms, references): 1. A paper is its own reference."""
    references = corpus.references + sparse.eye_array(*corpus.references.shape, dtype=np.float32)
    parts = [corpus.bylines, corpus.keywords, corpus.title_terms, compact(references)]
    return ones(compact(sparse.hstack(parts, format="csr")))


@on_demand
def hybrid_uses(corpus: Corpus) -> Rows:
    """How many papers have each feature."""
    return uses(hybrid_features(corpus)).astype(np.int32)


@on_demand
def hybrid_rarity(corpus: Corpus) -> Floats:
    """For each feature, 1 if one paper has it, falling to nearly 0 if all do."""
    others, papers = np.maximum(hybrid_uses(corpus) - 1, 0), max(len(corpus), 1)
    return np.asarray(rarity(others, papers, least=0) / np.log(papers + 1, dtype=np.float32))


@on_demand
def hybrid_scale(corpus: Corpus) -> Floats:
    """Papers × facets: 1/√(the paper's number of features), so that long lists gain little."""
    columns = np.arange(hybrid_features(corpus).shape[1])
    counts = hybrid_features(corpus) @ _by_facet(corpus, columns, np.ones(len(columns)))
    return reciprocal(np.sqrt(counts))


def _starts(corpus: Corpus) -> Rows:
    """The first feature among the authors, the keywords, the title terms and the references."""
    widths = [matrix.shape[1] for matrix in (corpus.bylines, corpus.keywords, corpus.title_terms)]
    return np.cumsum([0, *widths])


def _facet_of(corpus: Corpus, columns: Rows) -> Rows:
    return np.searchsorted(_starts(corpus)[[1, 3]], columns, side="right")


def _by_facet(corpus: Corpus, columns: Rows, values: Floats) -> Floats:
    """Features × facets: each value in the column of its facet."""
    table = np.zeros((hybrid_features(corpus).shape[1], len(FACETS)), np.float32)
    table[columns, _facet_of(corpus, columns)] = values
    return table


@dataclass(frozen=True, eq=False)
class Favorites:
    """Columns of one of the corpus's matrices, the most preferred first."""

    columns: Rows
    preferences: Floats


@dataclass(frozen=True, eq=False)
class Learned:
    """What the marks say about a reader."""

    authors: Favorites  # columns of `bylines`
    keywords: Favorites  # of `keywords`
    title_terms: Favorites  # of `title_terms`
    references: Favorites  # of `references`: papers, then stubs
    weights: dict[str, float]  # for each of `FACETS`; they add up to 1 unless all are 0


@dataclass(frozen=True, eq=False)
class _Model:
    corpus: Corpus
    marked: Rows
    columns: Rows  # the features with a preference
    preferences: Floats

    @cached_property
    def sums(self) -> Floats:
        """Papers × facets: S, on a common scale. In each facet the unmarked papers reach ±1."""
        corpus = self.corpus
        by_facet = _by_facet(corpus, self.columns, self.preferences)
        sums = hybrid_features(corpus) @ by_facet * hybrid_scale(corpus)
        reach = np.abs(sums.T, order="C")
        reach[:, self.marked] = 0
        return np.asarray(sums * reciprocal(reach.max(axis=1, initial=0)))

    def telling(self) -> Mask:
        """Which preferences bear on an unmarked paper."""
        marked = Vector.summed(touched(hybrid_features(self.corpus), self.marked))
        others = hybrid_uses(self.corpus)[self.columns] > marked.at(self.columns)
        return np.asarray(others & (self.preferences != 0))


class Hybrid:
    def __init__(self, corpus: Corpus, options: Options | None = None):
        options = options or Options(method="hybrid")
        self._corpus = corpus
        self._given = np.array(options.weights or (1, 1, 1), np.float64)
        self._weighting = options.weighting or ("fixed" if options.weights else "variance")

    def rank(self, queries: Sequence[Query], top: int) -> Iterator[Ranking]:
        for query in queries:
            scores = self._contributions(query).sum(axis=1)
            rows = no_rows()
            if query.has_start or query.among is not None:
                rows = best(scores, query.eligible(self._corpus), top)
            yield Ranking(rows, scores[rows], np.zeros(len(rows), bool))

    def explain(self, query: Query, row: int) -> dict[str, float]:
        return dict(zip(FACETS, self._contributions(query)[row].tolist(), strict=True))

    def learned(self, query: Query, top: int = 10) -> Learned:
        """The subject's `top` favourites of each kind, and the three weights."""
        corpus = self._corpus
        model = self._model(query, query.seeds)
        starts = _starts(corpus)
        kinds = np.searchsorted(starts, model.columns, side="right") - 1
        columns = model.columns - starts[kinds]
        shown = model.preferences > 0
        shown &= (kinds != 3) | np.isin(columns, columns_of(corpus.references, query.seeds))
        authors, keywords, title_terms, references = (
            Favorites(columns[chosen], model.preferences[chosen])
            for chosen in (best(model.preferences, shown & (kinds == k), top) for k in range(4))
        )
        weights = dict(zip(FACETS, self._weights(query, model).tolist(), strict=True))
        return Learned(authors, keywords, title_terms, references, weights)

    def _contributions(self, query: Query) -> Floats:
        model = self._model(query, query.seeds)
        return np.asarray(model.sums * self._weights(query, model).astype(np.float32))

    def _model(self, query: Query, liked: Rows) -> _Model:
        """Preference = rarity · (liked − disliked papers with the feature) / marked papers."""
        corpus, features = self._corpus, hybrid_features(self._corpus)
        marked = np.concatenate([liked, query.disliked])
        signs = np.repeat(np.array([1, -1], np.float32), [len(liked), len(query.disliked)])
        shares = features[marked].T @ signs
        if outside := query.outside:
            parts = outside.bylines, outside.terms, outside.references
            for start, part in zip(_starts(corpus)[[0, 2, 3]], parts, strict=True):
                np.add.at(shares, start + part.indices, 1)
        shares /= max(len(marked) + len(outside or ()), 1)
        shares[query.followed] = 1
        shares[query.authors] = 0  # or everyone would be their own favourite
        columns = np.flatnonzero(shares != 0)
        preferences = shares[columns] * hybrid_rarity(corpus)[columns]
        return _Model(corpus, marked, columns, preferences)

    def _weights(self, query: Query, model: _Model) -> Floats:
        if self._weighting == "fixed":
            return np.asarray(self._given / self._given.sum())
        weights = self._by_variance(model)
        if self._weighting == "tuned" and len(query.seeds) >= MIN_TUNING_MARKS:
            return self._tuned(query, weights)
        return weights

    def _by_variance(self, model: _Model) -> Floats:
        weights = np.zeros(len(FACETS))
        facets, telling = _facet_of(self._corpus, model.columns), model.telling()
        for facet in range(len(FACETS)):
            if telling[facets == facet].any():  # a facet that tells no papers apart gets no weight
                preferences = model.preferences[facets == facet]
                weights[facet] = preferences.var(dtype=np.float64) + CONSTANT
                if self._weighting == "variance-max":
                    weights[facet] *= np.abs(preferences).max()
        return weights / (weights.sum() or 1)

    def _tuned(self, query: Query, start: Floats) -> Floats:
        """The weights that rank held-out liked papers highest; ties go to `start`'s nearest."""
        grid = np.vstack([start, GRID[~GRID[:, start == 0].any(axis=1)]])
        grid = grid[np.argsort(np.square(grid - start).sum(axis=1), kind="stable")]
        gains, seeds = np.zeros(len(grid)), query.seeds
        for fold in range(min(FOLDS, len(seeds))):
            held_out = seeds[fold::FOLDS]
            sums = self._model(query, np.setdiff1d(seeds, held_out)).sums
            rivals = np.delete(sums, np.concatenate([seeds, query.disliked]), axis=0)
            for i, weights in enumerate(grid.astype(np.float32)):
                scores = np.sort(rivals @ weights)
                ahead = len(scores) - np.searchsorted(scores, sums[held_out] @ weights - 1e-6)
                gains[i] += (1 / np.log2(2 + ahead)).sum()
        return np.asarray(grid[np.argmax(gains)])
