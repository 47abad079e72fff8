"""Unrelated interests among one person's seeds, and a place in the list for each."""

from collections.abc import Iterator

import numpy as np

from graphrec.scoring.blend.arranging import Quota
from graphrec.scoring.blend.likeness import Exemplars
from graphrec.scoring.corpus import Floats
from graphrec.scoring.sparse import Vector

RELATED_LIKENESS = 0.1  # the mean likeness above which papers are on one interest
LEAST_SHARE = 0.15  # of the seeds' weight
MOST_INTERESTS = 4
ASSURED = 0.6  # of an interest's share of the seeds is its least share of a list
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

    def searches(self) -> Iterator[Vector]:
        """A text search for each interest."""
        return map(self._leading.search, self._groups)

    def quotas(self, likeness: Floats) -> Iterator[Quota]:
        """A part of the list for each interest. `likeness` is leading seeds × candidates."""
        if not self._groups:
            return
        shares = np.sum(self._groups, axis=1)
        closeness = np.array(self._groups) @ likeness / shares[:, None]
        for number, close in enumerate(closeness):
            bar = max(MEMBER_SHARE * close.max(initial=0), RELATED_LIKENESS / 2)
            members = (closeness.argmax(axis=0) == number) & (close > bar)
            yield Quota(members, ASSURED * shares[number], lead=0.4)
