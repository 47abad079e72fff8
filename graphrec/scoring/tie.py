"""One fact that ties a paper to a subject."""

from dataclasses import dataclass, field

import numpy as np

from graphrec.scoring.base import no_rows
from graphrec.scoring.corpus import Floats, Matrix, Rows, row_of

SHOWN_TERMS = 3


@dataclass(frozen=True, eq=False)
class Tie:
    kind: str
    strength: float  # how telling it is; only orders the ties of one paper
    count: int = 0
    papers: Rows = field(default_factory=no_rows)  # columns of `corpus.references`
    authors: Rows = field(default_factory=no_rows)
    columns: Rows = field(default_factory=no_rows)  # of `corpus.terms` or `corpus.keywords`
    named: int | None = None  # the loaded paper that it leads through
    text: int | None = None  # or the row of `Query.outside`


def shared_terms(texts: Matrix, place: int, text: Floats) -> Rows:
    """The stems that add most to the cosine of one of `texts` and `text`."""
    terms = row_of(texts, place)
    terms = terms[(-text[terms] * values_of(texts, place)).argsort(kind="stable")[:SHOWN_TERMS]]
    return np.asarray(terms[text[terms] > 0])


def values_of(matrix: Matrix, row: int) -> Floats:
    return np.asarray(matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]])
