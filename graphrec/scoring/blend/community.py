"""Signals from other readers' marks, in aggregate only."""

from collections.abc import Sequence

import numpy as np

from graphrec.scoring.base import Subject, no_rows
from graphrec.scoring.blend.vectors import peaked
from graphrec.scoring.corpus import Floats, Matrix, Rows, compact, ones

FEWEST_READERS = 20  # in a smaller group, even a count can point to a person
FEWEST_SUPPORTERS = 3


def likes_of(readers: Sequence[Subject], papers: int) -> Matrix:
    """Readers × papers: 1 where the reader liked the paper."""
    columns = np.concatenate([no_rows(), *(reader.liked for reader in readers)])
    starts = np.cumsum([0, *(len(reader.liked) for reader in readers)])
    return Matrix((np.ones(len(columns), np.float32), columns, starts), (len(readers), papers))


class Community:
    """Who liked what. A paper counts only once several readers have liked it."""

    def __init__(self, likes: Matrix) -> None:
        self._likes = ones(compact(likes))
        self._sizes = np.diff(self._likes.indptr).astype(np.float32)
        self._fans = compact(self._likes.T)

    def signals(self, rows: Rows, liked: Rows, neighbours: Floats) -> dict[str, Floats]:
        """For a reader who liked `liked`, whose own row is left out."""
        shared = np.bincount(self._fans[liked].indices, minlength=len(self._sizes))
        others = (self._sizes > 0) & ((shared < len(liked)) | (self._sizes > len(liked)))
        if others.sum() < FEWEST_READERS:
            return {}
        fans = self._fans[rows]
        support = fans @ others.astype(np.float32)
        enough = support >= FEWEST_SUPPORTERS
        alike = peaked(self._likes @ neighbours / (self._sizes + 3) * others) ** 2
        overlap = (shared * others / np.sqrt(self._sizes + 5)).astype(np.float32)
        return {
            "liked_by_readers": support * enough,
            "liked_by_similar_readers": fans @ alike * enough,
            "liked_with_seeds": fans @ overlap * enough,
        }
