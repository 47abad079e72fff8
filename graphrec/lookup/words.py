"""Which papers use a stem, without reading every paper's terms for each question."""

import re
import unicodedata
from collections.abc import Callable
from functools import wraps
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from graphrec.index import Index
from graphrec.model import names
from graphrec.scoring.corpus import Mask, Matrix, Rows, columns_of, row_of
from graphrec.scoring.tfidf import postings


def per_index[T](compute: Callable[[Index], T]) -> Callable[[Index], T]:
    """Compute on first use, and keep the result in memory for as long as the index lives."""
    kept: WeakKeyDictionary[Index, T] = WeakKeyDictionary()

    @wraps(compute)
    def get(index: Index) -> T:
        if index not in kept:
            kept[index] = compute(index)
        return kept[index]

    return get


def stem_columns(index: Index, stem: str) -> Rows:
    """Where a stem is among the terms, if anywhere.

    Chinese and other unspaced scripts are indexed by pairs, so one character is in many columns.
    """
    if len(stem) == 1 and not stem.isascii():
        return index.stems.containing(stem)
    found = index.stems.find_all([stem])
    return np.asarray(found[found >= 0])


def mentioning(index: Index, stem: str) -> Mask:
    """The papers with this stem, or this one character, in the title or abstract."""
    mask = np.zeros(len(index.papers), bool)
    for column in stem_columns(index, stem).tolist():
        mask |= using(index, column)
    return mask


def using(index: Index, stem: int) -> Mask:
    """The papers with this stem in the title or abstract."""
    corpus, common = index.corpus, _common_stems(index)
    if stem in common:
        return np.unpackbits(common[stem], count=len(corpus)).view(bool)
    mask = np.zeros(len(corpus), bool)
    if len(rows := row_of(postings(corpus), stem)):
        mask[rows] = True
    else:
        cells = np.flatnonzero(corpus.terms.indices == stem).astype(corpus.terms.indptr.dtype)
        mask[np.searchsorted(corpus.terms.indptr, cells, side="right") - 1] = True
        common[stem] = np.packbits(mask)
    return mask


def titled(index: Index, stem: int) -> Rows:
    """The papers, in order, with this stem in the title."""
    return row_of(_title_postings(index), stem)


def titled_with(index: Index, stem: str) -> Rows:
    """As `mentioning`, for titles alone."""
    columns = stem_columns(index, stem)
    if len(columns) == 1:
        return titled(index, columns[0])
    return columns_of(_title_postings(index), columns)


def title_letters(title: str) -> str:
    """What all ways to write a title share."""
    return "".join(names.words(title))


def respellings(text: str) -> list[str]:
    """The text, and with its indices as other sources write them: D³ is also D^3, D3 and D 3."""
    plain = unicodedata.normalize("NFKC", text)
    parted = re.sub(r"(?<=[^\W\d_])(?=\d)", " ", plain)
    joined = re.sub(r"[\^_]", "", plain), re.sub(r"(?<=[^\W\d_]) (?=\d\b)", "", plain)
    return list(dict.fromkeys([text, parted, *joined]))


def title_lengths(index: Index, rows: Rows) -> Rows:
    """How many distinct stems each title has."""
    starts = index.corpus.title_terms.indptr
    return np.asarray(starts[rows + 1] - starts[rows])


@per_index
def _common_stems(_: Index) -> dict[int, NDArray[np.uint8]]:
    """`postings` leaves out the commonest stems. Each gets a bit a paper when first asked for."""
    return {}


@per_index
def _title_postings(index: Index) -> Matrix:
    titles = index.corpus.title_terms
    present = np.ones(titles.nnz, bool)
    return Matrix((present, titles.indices, titles.indptr), shape=titles.shape).T.tocsr()
