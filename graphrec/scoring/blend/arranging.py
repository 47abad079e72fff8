"""From scored papers to a list: places for groups that must show, and variety among the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphrec.scoring.corpus import Floats, Mask, Matrix, Rows
from graphrec.scoring.sparse import Vector

# What a paper loses, in score, for each entry above it that is…
SAME_TOPIC = 0.3  # on just its topic; much less for one that is merely close
SAME_AUTHOR = 0.15  # by one of its authors
SAME_CIRCLE = 0.15  # by the person's co-authors or the seeds' authors, if it is too
ALLOWANCE = 0.5  # of those losses is waived, so that a few alike cost nothing
MEMORY = 0.9  # that part remains with each further entry, so long lists stay in order of score


@dataclass(frozen=True, eq=False)
class Quota:
    """Every first n entries hold ⌊n·least + lead⌋ to ⌈n·most⌉ members, if there are enough."""

    members: Mask
    least: float
    most: float = 1.0
    lead: float = 0.0
    extra: bool = False  # members that got a place by their score do not count


@dataclass(frozen=True, eq=False)
class Variety:
    topics: Floats  # papers × topics, of unit length
    authors: Matrix  # papers × authors
    in_circle: Mask

    def repetition(self, paper: int) -> Floats:
        """What each paper loses once this one is listed."""
        close = np.maximum(self.topics @ self.topics[paper], 0)
        mine = Vector.row(self.authors, paper)
        circle = SAME_CIRCLE * self.in_circle * self.in_circle[paper]
        return np.asarray(SAME_TOPIC * close**4 + SAME_AUTHOR * (self.authors @ mine > 0) + circle)


def arrange(
    scores: Floats, quotas: Sequence[Quota], variety: Variety, top: int
) -> tuple[Rows, Rows]:
    """The positions to list, and for each the quota that claimed its place, or -1.

    A longer list starts with the shorter one. Earlier quotas go first.
    """
    free, lost = np.ones(len(scores), bool), np.zeros(len(scores))
    listed, claims, counts = [], [], [0] * len(quotas)
    for length in range(1, min(top, len(scores)) + 1):
        allowed, claim = free, -1
        for quota, count in zip(quotas, counts, strict=True):
            if count >= length * quota.most and (others := allowed & ~quota.members).any():
                allowed = others
        for number, quota in enumerate(quotas):
            due = counts[number] + 1 <= length * quota.least + quota.lead + 1e-9
            if due and (members := free & quota.members).any():
                allowed, claim = members, number
                break
        taken = int(np.argmax(np.where(allowed, scores - np.maximum(lost - ALLOWANCE, 0), -np.inf)))
        free[taken] = False
        lost = MEMORY * lost + variety.repetition(taken)
        for number, quota in enumerate(quotas):
            counts[number] += int(claim == number if quota.extra else quota.members[taken])
        listed.append(taken)
        claims.append(claim)
    return np.array(listed, np.intp), np.array(claims, np.intp)
