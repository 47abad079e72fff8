"""Where a new paper stands in a wave of work: how much like it came before, and how much after.

That foretells its citations long before there are any.
"""

import numpy as np
from scipy import sparse

from graphrec.scoring.arithmetic import for_pieces
from graphrec.scoring.blend.arrays import ages, newest
from graphrec.scoring.carrying import changed, renewed
from graphrec.scoring.corpus import Corpus, Floats, Matrix, Rows, derived, ones
from graphrec.scoring.splicing import taken
from graphrec.scoring.tfidf import tfidf, units

# By strangers, in order of time; then by its own authors.
KINDS = "followers", "contemporaries", "forerunners", "ancestors", "sequels", "prequels"
NEW_YEARS, MOST_NEW = 1.5, 8_000  # the papers that are placed
PAST_YEARS, MOST_PAST = 4, 24_000  # those that they are compared with
TELLING = 0.1  # the least weight of a term that counts
FAINT = 0.1  # a sum that says little; also what marks a paper as placed


@derived
def likeness_sums(corpus: Corpus) -> Floats:
    """Papers × `KINDS`: `FAINT` plus the squared cosines with papers of that kind; 0 if not new."""
    age, stale = ages(corpus), np.ones(len(corpus), bool)
    new, past = newest(age, age < NEW_YEARS, MOST_NEW), newest(age, age < PAST_YEARS, MOST_PAST)
    if earlier := corpus.earlier:
        placed = taken(likeness_sums(earlier.corpus)[:, 0] > 0, earlier.rows["papers"], False)
        stale[new] = (changed(corpus) | ~placed)[new]
    zeros: Floats = np.zeros((stale.sum(), len(KINDS)), np.float16)
    sums = renewed(corpus, likeness_sums, stale, zeros)
    sums[new[stale[new]]] = FAINT + _sums(corpus, new[stale[new]], past)
    if earlier:
        arrived = past[earlier.rows["papers"][past] < 0]
        sums[new[~stale[new]]] += _sums(corpus, new[~stale[new]], arrived)
    return sums


def wave(corpus: Corpus, kind: str) -> Floats:
    """On a log scale, on which the average new paper and all older ones have 0."""
    sums = likeness_sums(corpus)[:, KINDS.index(kind)]
    values, rows = np.zeros(len(sums), np.float32), np.flatnonzero(sums)
    logs = np.log(sums[rows], dtype=np.float32)
    values[rows] = logs - logs.sum() / max(len(rows), 1)
    return values


def _sums(corpus: Corpus, rows: Rows, among: Rows) -> Floats:
    if not (len(rows) and len(among)):
        return np.zeros((len(rows), len(KINDS)))
    text, authors = _telling(corpus, rows), ones(corpus.bylines[rows])
    by_term, by_author = Matrix(_telling(corpus, among).T), Matrix(corpus.bylines[among].T)
    times, time = np.unique(ages(corpus)[among], return_inverse=True)
    by_time = sparse.eye_array(len(times), dtype=np.float32, format="csr")[time]

    def sums(piece: slice) -> Floats:
        alike = text[piece] @ by_term
        alike.data **= 2
        alike.data[among[alike.indices] == rows[piece].repeat(np.diff(alike.indptr))] = 0
        own = (alike.multiply(ones(authors[piece] @ by_author)) @ by_time).toarray()
        others = (alike @ by_time).toarray() - own
        after = ages(corpus)[rows[piece], None] - times
        parts = (
            *(others * when for when in (after > 0, after == 0, (after < 0) & (after > -1))),
            others * (after <= -1),
            own * (after >= 0),
            own * (after < 0),
        )
        return np.stack([part.sum(1) for part in parts], 1)

    return np.vstack(for_pieces(sums, np.full(len(rows), len(among) / 4)))


def _telling(corpus: Corpus, rows: Rows) -> Matrix:
    text = tfidf(corpus)[rows]
    text.data[text.data < TELLING] = 0
    text.eliminate_zeros()
    return units(text)
