"""Unrelated interests among one person's seeds, and a place in the list for each."""

from collections.abc import Iterator

import numpy as np

from graphrec.scoring.blend.likeness import Exemplars
from graphrec.scoring.corpus import Floats

RELATED_LIKENESS = 0.1  # the mean likeness above which papers are on one interest
LEAST_SHARE = 0.15  # of the seeds' weight
MOST_INTERESTS = 4
HEAD = 7  # every interest is to show among this many best papers
MEMBER_SHARE = 0.5  # of the likeness of an interest's closest candidate


class Interests:
    """Groups of the leading seeds that have nothing to do with each other; none if all do."""

    def __init__(self, leading: Exemplars, weights: Floats) -> None:
        self._leading = leading
        left = weights[: len(leading.rows)] / weights[: len(leading.rows)].sum()
        likeness = leading.likeness(leading.rows, leading.between)
        groups: list[Floats] = []
        while len(groups) < MOST_INTERESTS and left.sum() >= LEAST_SHARE:
            related = (likeness > RELATED_LIKENESS) * left
            core = related[np.argmax(related.sum(axis=1) * (left > 0))]
            if core.sum() < LEAST_SHARE:
                break
            group = left * ((likeness @ core > RELATED_LIKENESS * core.sum()) | (core > 0))
            groups.append(group)
            left = left - group
        self._groups = groups if len(groups) > 1 else []

    def searches(self) -> Iterator[Floats]:
        """A text search for each interest."""
        return map(self._leading.search, self._groups)

    def lifts(self, scores: Floats, likeness: Floats, pool: int) -> Floats:
        """What to add to `scores` so that no interest is missing from the head of the list.

        All papers of an interest get the same. The first `pool` papers decide how much.
        """
        lifts = np.zeros_like(scores)
        if not self._groups or pool <= HEAD:
            return lifts
        shares = np.sum(self._groups, axis=1)
        closeness = np.array(self._groups) @ likeness / shares[:, None]
        nearest = closeness.argmax(axis=0)
        places = np.maximum(1, (HEAD * 0.6 * shares).astype(int))
        members = [
            (nearest == group)
            & (close > max(MEMBER_SHARE * close[:pool].max(), RELATED_LIKENESS / 2))
            for group, close in enumerate(closeness)
        ]
        # Reserve each interest's best papers, and fill the other places by score.
        order = np.argsort(-scores[:pool], kind="stable")
        kept = [order[mask[order]][:count] for mask, count in zip(members, places, strict=True)]
        free = order[~np.isin(order, np.concatenate(kept))]
        bar = scores[free[min(HEAD - sum(map(len, kept)), len(free) - 1)]] + 1e-3
        for mask, rows in zip(members, kept, strict=True):
            lifts[mask] = (bar - scores[rows]).max(initial=0)
        return lifts
