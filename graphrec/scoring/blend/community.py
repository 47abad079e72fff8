"""Signals from other readers' marks, in aggregate only."""

from collections.abc import Sequence

import numpy as np

from graphrec.scoring.base import Query, no_rows
from graphrec.scoring.corpus import Floats, Matrix, Rows, compact, narrowed, ones, positions_in
from graphrec.scoring.sparse import Vector, relative

FEWEST_READERS = 20  # in a smaller group, even a count can point to a person
FEWEST_SUPPORTERS = 3


def likes_of(readers: Sequence[Query], papers: int) -> Matrix:
    """Readers × papers: 1 where the reader liked the paper."""
    columns = np.concatenate([no_rows(), *(reader.liked for reader in readers)])
    starts = np.cumsum([0, *(len(reader.liked) for reader in readers)])
    return Matrix((np.ones(len(columns), np.float32), columns, starts), (len(readers), papers))


class Community:
    """Who liked what. A paper counts only once several readers have liked it."""

    def __init__(self, likes: Matrix) -> None:
        self._likes = ones(compact(likes))
        self._sizes = np.diff(self._likes.indptr).astype(np.float32)
        # A row for each paper that anyone liked, and an empty last one for all others.
        likes, self._papers = narrowed(self._likes)
        self._fans = compact(likes.T)

    def others(self, liked: Rows, neighbours: Vector) -> Floats:
        """3 × readers: everyone but a reader who liked `liked`, in three weightings.

        They are: equally; by how they like the weighted `neighbours`; by the likes in common.
        """
        shared = np.bincount(self._fans_of(liked).indices, minlength=len(self._sizes))
        others = (self._sizes > 0) & ((shared < len(liked)) | (self._sizes > len(liked)))
        others &= others.sum() >= FEWEST_READERS
        alike = relative(self._likes @ neighbours / (self._sizes + 3) * others) ** 2
        return np.array([others, alike, shared * others / np.sqrt(self._sizes + 5)], np.float32)

    def support(self, rows: Rows, others: Floats) -> Floats:
        """3 × `rows`: the weights of the `others` who liked each paper, if enough of them did."""
        support = (self._fans_of(rows) @ others.T).T
        return np.asarray(support * (support[0] >= FEWEST_SUPPORTERS))

    def favourites(self, others: Floats) -> Vector:
        """The papers that enough of the `others` liked, by how like the reader those are."""
        _, alike, shared = self.support(self._papers, others)
        return Vector(self._papers, relative(alike) + relative(shared))

    def _fans_of(self, rows: Rows) -> Matrix:
        return self._fans[positions_in(self._papers, rows)]
