"""What ties a paper to the texts of a query that are not loaded, such as a draft."""

from collections.abc import Iterator

import numpy as np

from graphrec.model.records import MAX_COAUTHORS
from graphrec.scoring.base import Outside
from graphrec.scoring.corpus import Corpus, Floats, Matrix, Rows, row_of, touched
from graphrec.scoring.sparse import Vector
from graphrec.scoring.tfidf import text_vectors
from graphrec.scoring.tie import Tie, shared_terms

CLOSE = 0.1  # the cosine from which two texts are called close


class TextTies:
    """A tie's `text` is a row of `outside`: the one that the paper is most strongly tied to."""

    def __init__(self, corpus: Corpus, outside: Outside, lookalikes: Rows) -> None:
        self._corpus, self._outside = corpus, outside
        self._texts = text_vectors(corpus, outside.terms)
        self._alike = lookalikes

    def of(self, row: int, text: Vector, endorsers: Rows) -> Iterator[Tie]:
        """`text` is the paper's TF-IDF vector, and `endorsers` are others' papers that cite it."""
        corpus, outside = self._corpus, self._outside
        closeness = self._texts @ text
        if closeness.max() > 0:
            place = int(closeness.argmax())
            kind = "close-to-text" if closeness[place] >= CLOSE else "words-of-text"
            terms = shared_terms(self._texts, place, text)
            yield Tie(kind, 3 + 5 * closeness[place], columns=terms, text=place)
        if (count := len(alike := np.intersect1d(endorsers, self._alike))) > 1:
            alike = alike[np.argsort(-corpus.dates[alike], kind="stable")]
            yield Tie("cited-by-alike", 3 + np.log(count), count, alike)
        if outside.references.nnz:
            beside = touched(corpus.references, endorsers)
            for kind, strength, works in (
                ("cited-by-text", 7, np.array([row])),
                ("beside-cited", 3.2, beside[beside != row]),
                ("references-of-text", 2.5, row_of(corpus.references, row)),
            ):
                place, found = _most_of(outside.references, works, closeness)
                if count := len(found):
                    shown = found[found != row]
                    yield Tie(kind, strength + np.log(count), count, shown, text=place)
        if outside.bylines.nnz and len(byline := row_of(corpus.bylines, row)) <= MAX_COAUTHORS:
            place, authors = _most_of(outside.bylines, byline, closeness)
            if len(authors):
                yield Tie("by-author-of-text", 4, len(authors), authors=authors, text=place)


def _most_of(matrix: Matrix, columns: Rows, closeness: Floats) -> tuple[int, Rows]:
    """The row that has most of these columns, and those, the most often named first."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    counts = np.bincount(rows[np.isin(matrix.indices, columns)], minlength=matrix.shape[0])
    place = int((counts + closeness / 2).argmax())
    found, times = np.unique(columns[np.isin(columns, row_of(matrix, place))], return_counts=True)
    return place, found[np.argsort(-times, kind="stable")]
