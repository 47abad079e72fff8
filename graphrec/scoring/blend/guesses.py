"""The likely place in the graph of a text whose references are unknown.

Guesses feed signals of their own. They are never citations, and no reason mentions them.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from graphrec.scoring.arithmetic import for_pieces, reciprocal
from graphrec.scoring.blend.arrays import ages, authorship, freshness, newest, novelty, searched
from graphrec.scoring.carrying import renewed
from graphrec.scoring.corpus import Corpus, Floats, Mask, Matrix, Rows, compact, derived
from graphrec.scoring.sparse import TINY, Vector, relative
from graphrec.scoring.splicing import taken
from graphrec.scoring.tfidf import bm25, text_vectors, tfidf

LOOKALIKES = 30  # papers whose references stand in for the unknown ones
GUESSES = 40  # references for each paper
SEARCH_TERMS = 50
MOST_TEXTS = 20  # of one query; of more, an even sample is placed
NEW_YEARS = 4  # an older paper is placed by those that cite it
MOST_GUESSED, MOST_SEARCHED = 8_000, 30_000  # the newest of each


def is_bare(corpus: Corpus) -> Mask:
    """The papers without a reference list. They cite something; what is unknown."""
    return np.asarray(np.diff(corpus.references.indptr) == 0)


def bare_share(corpus: Corpus) -> float:
    """The share of the newest papers that are bare."""
    return float(novelty(corpus) @ is_bare(corpus) / (novelty(corpus).sum() + TINY))


@derived
def lookalikes(corpus: Corpus) -> Matrix:
    """Papers × papers: for a new bare paper, the closest that have references, summing to 1."""
    bare, age = is_bare(corpus), ages(corpus)
    rows = newest(age, bare & (age < NEW_YEARS), MOST_GUESSED)
    stale = _to_guess(corpus, lookalikes, rows)
    found = _closest(corpus, rows[stale[rows]], newest(age, ~bare, MOST_SEARCHED))
    return renewed(corpus, lookalikes, stale, found[stale])


def _to_guess(corpus: Corpus, guesses: Callable[[Corpus], Matrix], wanted: Rows) -> Mask:
    """All papers but those `wanted` ones that keep their earlier `guesses`."""
    stale = np.ones(len(corpus), bool)
    if earlier := corpus.earlier:
        had = taken(np.diff(guesses(earlier.corpus).indptr) > 0, earlier.rows["papers"], False)
        stale[wanted] = (earlier.changed | ~had)[wanted]
    return stale


def _closest(corpus: Corpus, rows: Rows, among: Rows) -> Matrix:
    """Papers × papers: the lookalikes of `rows`."""
    if not (len(rows) and len(among)):
        return Matrix((len(corpus), len(corpus)), dtype=np.float32)
    text, authors = _largest(tfidf(corpus)[rows], SEARCH_TERMS), authorship(corpus)[rows]
    by_term, by_author = Matrix(tfidf(corpus)[among].T), Matrix(authorship(corpus)[among].T)
    recent = freshness(corpus)[among] + 0.5

    def closest(piece: slice) -> Matrix:
        words, people = text[piece] @ by_term, authors[piece] @ by_author
        return _nearest((words + words.multiply(people) + 0.2 * people).toarray() * recent)

    found = sparse.vstack(for_pieces(closest, np.full(len(rows), len(among) / 4))).tocoo()
    cells = found.data, (rows[found.coords[0]], among[found.coords[1]])
    return compact(sparse.coo_array(cells, shape=(len(corpus), len(corpus))))


def _nearest(likeness: Floats, sharpness: float = 2.5) -> Matrix:
    """The `LOOKALIKES` of each row, as shares that favour the closest."""
    count = min(LOOKALIKES, likeness.shape[1])
    columns = np.argpartition(-likeness, count - 1)[:, :count]
    shares = np.take_along_axis(likeness, columns, 1) ** sharpness
    shares *= reciprocal(shares.sum(1, keepdims=True))
    found = Matrix(
        (shares.ravel(), columns.ravel(), np.arange(len(shares) + 1) * count), likeness.shape
    )
    found.eliminate_zeros()
    return found


@derived
def guessed_references(corpus: Corpus) -> Matrix:
    """Papers × (papers, then stubs): how likely each is to be among the unknown references."""
    alike = lookalikes(corpus)
    stale = _to_guess(corpus, guessed_references, np.flatnonzero(np.diff(alike.indptr)))
    guesses = references_like(corpus, alike[stale])
    return renewed(corpus, guessed_references, stale, guesses, columns="citable")


def references_like(corpus: Corpus, alike: Matrix) -> Matrix:
    """For each row of lookalikes, the likeliest of them and of their references."""
    themselves = Matrix(
        (2 * alike.data, alike.indices, alike.indptr), (alike.shape[0], corpus.references.shape[1])
    )
    return _largest(compact(alike @ corpus.references + themselves), GUESSES)


def lookalikes_of(corpus: Corpus, counts: Matrix) -> Matrix:
    """Texts × papers: the lookalikes of texts that are not in the corpus, from their stems."""
    found, counts = [], counts[:: counts.shape[0] // MOST_TEXTS + 1]
    texts = text_vectors(corpus, counts)
    for place in range(counts.shape[0]):
        stems, text = Vector.row(counts, place), Vector.row(texts, place)
        if len(rows := searched(corpus, text, 2 * SEARCH_TERMS).top(6 * LOOKALIKES).rows):
            likeness = relative(tfidf(corpus)[rows] @ text) + relative(bm25(corpus, rows, stems))
            near = _nearest(likeness[None], sharpness=4)
            found.append(Matrix((near.data, rows[near.indices], near.indptr), (1, len(corpus))))
    return compact(sparse.vstack(found or [Matrix((0, len(corpus)))]))


def _largest(matrix: Matrix, count: int) -> Matrix:
    """`matrix` with only the `count` largest values of each row, in place."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    order = np.lexsort((-matrix.data, rows))
    matrix.data[order[np.arange(len(order)) - matrix.indptr[rows] >= count]] = 0
    matrix.eliminate_zeros()
    return matrix
