"""How similar other researchers' profiles are to a subject's.

The index holds the profiles' lengths for the default γ. For another, they are costly, so each is
only bounded until a choice depends on it.
"""

from dataclasses import dataclass

import numpy as np

from graphrec.scoring.arithmetic import reciprocal
from graphrec.scoring.base import best
from graphrec.scoring.corpus import Corpus, Floats, Mask, Rows, revalued, wrote
from graphrec.scoring.options import DEFAULT_GAMMA
from graphrec.scoring.profile_arrays import (
    decayed,
    profile_norms,
    profile_weights,
    tf_context_norms,
    weighted_norms,
)

ROUNDING = np.float32(1.001)  # the bounds are this much wider than they need be


class AuthorProfiles:
    """Authors × papers of `weights`, and the `shortest` and `longest` that each ‖P(v)‖ can be."""

    def __init__(self, corpus: Corpus, gamma: float) -> None:
        self._corpus = corpus
        if gamma == DEFAULT_GAMMA:
            self.weights = profile_weights(corpus)
            self.shortest = self.longest = self._known = profile_norms(corpus)
            return
        self.weights = decayed(corpus, wrote(corpus), gamma)
        # No two papers' vectors have a negative cosine.
        norms, squares = tf_context_norms(corpus), revalued(self.weights, self.weights.data**2)
        self.shortest = np.sqrt(squares @ norms**2) / ROUNDING
        self.longest = self.weights @ norms * ROUNDING
        self._known = np.full(len(self.longest), np.nan, np.float32)

    def lengths(self, authors: Rows) -> Floats:
        if len(missing := authors[np.isnan(self._known[authors])]):
            self._known[missing] = weighted_norms(self._corpus, self.weights[missing])
        return self._known[authors]


@dataclass(frozen=True, eq=False)
class Similarities:
    """sim(P(u), P(v)), from each author's `dots` with the subject's profile of unit length."""

    profiles: AuthorProfiles
    dots: Floats

    def of(self, authors: Rows) -> Floats:
        """0 where P(v) is empty."""
        return self.dots[authors] * reciprocal(self.profiles.lengths(authors))

    def lowest(self, among: Mask, count: int) -> Rows:
        """The least similar of these authors who have a profile, in that order."""
        authors, low, high = self._bounds(among)
        return self._best(authors[low <= _nth(high, count)], count, -1)

    def highest(self, among: Mask, count: int, below: float) -> Rows:
        """The most similar of those who are less similar than `below`."""
        authors, low, high = self._bounds(among)
        possible = (low < below) & (high >= -_nth(-low[high < below], count))
        authors = authors[possible]
        return self._best(authors[self.of(authors) < below], count, 1)

    def _bounds(self, among: Mask) -> tuple[Rows, Floats, Floats]:
        authors = np.flatnonzero(among & (self.profiles.longest > 0))
        dots, profiles = self.dots[authors], self.profiles
        low = dots * reciprocal(profiles.longest[authors])
        return authors, low, dots * reciprocal(profiles.shortest[authors])

    def _best(self, authors: Rows, count: int, sign: int) -> Rows:
        return authors[best(sign * self.of(authors), np.ones(len(authors), bool), count)]


def _nth(values: Floats, count: int) -> float:
    """The `count`th smallest; infinite if there are fewer."""
    return float(np.partition(values, count - 1)[count - 1]) if len(values) >= count else np.inf
