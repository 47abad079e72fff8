"""The papers that stand for a person, and how much each one counts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphrec.scoring.base import Outside, Query
from graphrec.scoring.blend.arrays import ages, papers_by_author
from graphrec.scoring.blend.guesses import lookalikes_of
from graphrec.scoring.blend.topics import mixes, points_at
from graphrec.scoring.corpus import Corpus, Floats, Mask, Matrix, Rows, columns_of
from graphrec.scoring.sparse import TINY, Vector, total
from graphrec.scoring.tfidf import text_vectors

MOST_SEEDS = 1_000
LEADING = 40  # seeds that each candidate is compared with one by one
YEARLY_FADE, SHARP_FADE = 0.4, 1.5
LEAST_WEIGHT = 0.03
_NONE = Matrix((0, 0), dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Seeds:
    """Heaviest first."""

    rows: Rows
    weights: Floats  # fading over a few years
    latest: Floats  # fading over a few months
    outside: Outside  # seeds that are not loaded, each of weight 1
    texts: Matrix  # their TF-IDF vectors
    lookalikes: Matrix  # some of them × papers

    @classmethod
    def of(cls, corpus: Corpus, query: Query) -> Seeds:
        """Own papers fade with their age, liked papers with that of the mark."""
        rows = query.seeds
        if not len(rows) and not query.has_text:
            rows = np.setdiff1d(
                columns_of(papers_by_author(corpus), query.followed), query.disliked
            )
        age = ages(corpus)[rows]
        behind = age - age.min(initial=np.inf)
        since = behind.copy()
        _, liked, marks = np.intersect1d(rows, query.liked, True, return_indices=True)
        since[liked] = 0 if query.liked_days is None else query.liked_days[marks] / 365
        weights = np.maximum(np.exp(-YEARLY_FADE * since), LEAST_WEIGHT)
        latest = np.exp(-SHARP_FADE * since)
        latest[liked] *= np.exp(-YEARLY_FADE * behind[liked])
        # Among equals, a fixed shuffle keeps the leading seeds from all being on one subject.
        order = np.lexsort((rows.astype(np.int64) * 40_503 % 65_537, -weights))[:MOST_SEEDS]
        if outside := query.outside:
            texts = text_vectors(corpus, outside.terms)
            alike = lookalikes_of(corpus, outside.terms)
        else:
            outside, texts, alike = Outside(_NONE, _NONE, _NONE), _NONE, _NONE
        return cls(rows[order], weights[order], latest[order], outside, texts, alike)

    def points(self, space: Floats) -> tuple[Floats, Floats]:
        """The seeds in a low-rank model, and 2 × seeds: their `weights` and `latest`.

        One that is not loaded stands amid its lookalikes.
        """
        points, alike = points_at(space, self.rows), self.lookalikes
        if not alike.nnz:
            return points, self.weightings[:2]
        guessed = mixes(alike, space)
        weights = np.full((2, len(guessed)), self.lookalike_weight, np.float32)
        return np.vstack([guessed, points]), np.hstack([weights, self.weightings[:2]])

    @cached_property
    def alike(self) -> Vector:
        """The `lookalikes` of all texts together."""
        return total(self.lookalikes)

    @property
    def lookalike_weight(self) -> float:
        """How many texts each row of `lookalikes` stands for."""
        return len(self.outside) / max(self.lookalikes.shape[0], 1)

    @cached_property
    def weightings(self) -> Floats:
        """3 × seeds: `weights`, `latest`, and 1 for all."""
        return np.array([self.weights, self.latest, np.ones_like(self.weights)])

    def mean(self, values: Floats | Mask) -> float:
        """The weighted mean of a value that each seed has."""
        return float(self.weights @ values / (self.weights.sum() + TINY))
