"""Comparing a few papers, one by one, with many."""

import numpy as np

from graphrec.scoring.blend.arrays import SIDE_SEARCH, searched
from graphrec.scoring.blend.topics import graph_topics, points_at
from graphrec.scoring.corpus import Corpus, Floats, Matrix, Rows
from graphrec.scoring.sparse import Vector, total

TOPIC_PART = 0.3


class Exemplars:
    """The papers in `rows`, whose TF-IDF vectors are `text`."""

    def __init__(self, corpus: Corpus, rows: Rows, text: Matrix) -> None:
        self.rows, self._corpus, self._text = rows, corpus, text
        # Their terms are numbered from 1, so that they fit a small dense matrix; 0 takes the rest.
        self._columns = np.zeros(text.shape[1], np.int32)
        self._columns[text.indices] = np.arange(1, text.nnz + 1, dtype=np.int32)
        self._dense = np.zeros((text.nnz + 1, len(rows)), np.float32)
        papers = np.repeat(np.arange(len(rows)), np.diff(text.indptr))
        self._dense[self._columns[text.indices], papers] = text.data
        self.between = self._dense.T @ self._dense

    def cosines(self, text: Matrix) -> Floats:
        """These papers × the rows of `text`."""
        cells = text.data, self._columns.take(text.indices), text.indptr
        return np.asarray((Matrix(cells, shape=(text.shape[0], len(self._dense))) @ self._dense).T)

    def likeness(self, rows: Rows, cosines: Floats) -> Floats:
        """These papers × `rows`: the `cosines` of their texts, and more for a shared topic."""
        topics = graph_topics(self._corpus)
        shared = np.maximum(points_at(topics, self.rows) @ points_at(topics, rows).T, 0)
        return np.asarray(cosines + TOPIC_PART * shared * shared)

    def search(self, weights: Floats) -> Vector:
        """Each paper's rough likeness in text to the weighted sum of these."""
        return searched(self._corpus, total(self._text, weights), 30, SIDE_SEARCH)
