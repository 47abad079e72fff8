"""The graph as matrices: all that scoring ever sees."""

import copy
import threading
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, cast

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphrec.model.records import MAX_COAUTHORS

Rows = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Matrix = sparse.csr_array  # float32 values and sorted int32 indices
Array = NDArray[Any] | Matrix
Axis = Literal["papers", "citable", "authors", "keywords", "stems"]  # citable: papers, then stubs
# From pieces, their type and their total length to one array, which need not be in memory.
Join = Callable[[Iterable[NDArray[Any]], np.dtype[Any], int], NDArray[Any]]

EARLIEST_YEAR = 1500
FAR_GAP = 50  # years without a paper, after which even many dates are placeholders, such as 2099
NEAR_GAP = 50  # papers that some empty years would hold, at the rate before them
STRAY_SHARE = 0.02  # of the dated papers: after such years, so few dates are typos


@dataclass(frozen=True, eq=False)
class Corpus:
    """A row is a loaded paper (never a stub). Rows and author columns are in order of id.

    The arrays may be memory-mapped and read-only.
    """

    terms: Matrix  # papers × stems: counts in title and abstract. May be bytes: see `floats`
    title_terms: Matrix  # the same columns, for the title alone
    subtitled: Mask  # the title has two parts, as when it names a system or an idea
    references: Matrix  # papers × (papers, then stubs): 1 where the row cites the column
    bylines: Matrix  # papers × authors: the author's position, from 1
    keywords: Matrix  # papers × keywords: 1
    dates: Rows  # YYYYMMDD with zeros for unknown parts; 0 without a year. See `years`
    venues: Rows  # a number for each venue; -1 without one
    embeddings: Floats  # papers × dimensions, unit length; no columns without the extra
    derived: MutableMapping[str, Array] = field(default_factory=dict, repr=False)
    earlier: Earlier | None = field(default=None, repr=False)  # only while an index is built

    def __len__(self) -> int:
        return len(self.dates)

    def size(self, axis: Axis) -> int:
        wide = {"citable": self.references, "authors": self.bylines, "keywords": self.keywords}
        return len(self) if axis == "papers" else int((wide | {"stems": self.terms})[axis].shape[1])

    def arrays(self) -> dict[str, Array]:
        """The arrays that everything else is derived from."""
        return {f.name: getattr(self, f.name) for f in fields(self) if f.repr}


@dataclass(frozen=True, eq=False)
class Earlier:
    """The corpus before a load, from which `graphrec.scoring.carrying` takes derived values."""

    corpus: Corpus
    rows: Mapping[Axis, Rows]  # for each of today's, its earlier number, ascending; -1 if it is new
    changed: Mask  # see `carrying.changed`
    relinked: Mask  # those, and the papers that cite a stub that became a paper, or the reverse
    due: bool  # see `carrying.outdated`
    join: Join


DERIVATIONS: dict[str, Callable[[Corpus], Array]] = {}
SHORTCUTS: dict[Callable[[Corpus], Array], Callable[[Corpus, Earlier], Array]] = {}


def derived[A: Array](compute: Callable[[Corpus], A]) -> Callable[[Corpus], A]:
    """Compute an array once for each corpus. The index saves it with the corpus."""
    name, computing = compute.__name__, threading.RLock()

    def get(corpus: Corpus) -> A:
        if name not in corpus.derived:
            with computing:
                if name not in corpus.derived:
                    earlier, shortcut = corpus.earlier, SHORTCUTS.get(get)
                    corpus.derived[name] = (
                        shortcut(corpus, earlier) if earlier and shortcut else compute(corpus)
                    )
        return cast(A, corpus.derived[name])

    if name in DERIVATIONS:
        raise ValueError(f"two derived arrays are called {name}")
    get.__doc__, get.__module__ = compute.__doc__, compute.__module__
    DERIVATIONS[name] = get
    return get


def compact(matrix: Any) -> Matrix:
    """Any sparse matrix in the form that `Matrix` promises."""
    result = Matrix(matrix, dtype=np.float32)
    result.sum_duplicates()
    result.indices, result.indptr = sparse.safely_cast_index_arrays(result, np.int32)
    return result


def uses(matrix: Matrix) -> Rows:
    """How many rows have a value in each column."""
    counts = np.zeros(matrix.shape[1], np.int64)
    np.add.at(counts, matrix.indices, 1)  # bincount would copy the indices
    return counts


def revalued(matrix: Matrix, values: Floats | Rows) -> Matrix:
    """`matrix` with other stored values; its structure is shared."""
    result = copy.copy(matrix)  # a new matrix would check the structure again
    result.data = values
    return result


def floats(matrix: Matrix) -> Matrix:
    """For arithmetic on some rows of `terms`. For all of them, there is `tfidf.word_counts`."""
    return revalued(matrix, matrix.data.astype(np.float32, copy=False))


def ones(matrix: Matrix) -> Matrix:
    """`matrix` with 1 in place of each stored value."""
    return revalued(matrix, np.ones(matrix.nnz, np.float32))


def all_ones(values: NDArray[Any]) -> bool:
    """Whether these could be the stored values of `ones`. Most that are not are hardly read."""
    if values.dtype != np.float32 or values.ndim != 1 or (values[:100] != 1).any():
        return False
    return not values.strides[0] or bool(values.min(initial=1) == 1 == values.max(initial=1))


def narrowed(matrix: Matrix) -> tuple[Matrix, Rows]:
    """`matrix` with only the columns that it uses, then an empty one; and which those are."""
    used, columns = np.unique(matrix.indices, return_inverse=True)
    return Matrix((matrix.data, columns, matrix.indptr), (matrix.shape[0], len(used) + 1)), used


def positions_in(known: NDArray[Any], sought: NDArray[Any]) -> Rows:
    """Where each sought value is in `known`, or -1."""
    if not len(known):
        return np.full(len(sought), -1)
    order = np.argsort(known)
    found = order[np.searchsorted(known[order], sought) % len(known)]
    return np.where(known[found] == sought, found, -1)


def row_of(matrix: Matrix, row: int) -> Rows:
    """The columns, in order, in which one row has a value."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def touched(matrix: Matrix, rows: Rows) -> Rows:
    """The column of each value in `rows`, with repeats."""
    return matrix.indices[cells_of(matrix, rows)[0]]


def cells_of(matrix: Matrix, rows: Rows) -> tuple[Rows, Rows]:
    """Where the values of `rows` are stored, and how many each row has."""
    ends = matrix.indptr[rows + 1]
    lengths = ends - matrix.indptr[rows]
    cells = (ends - lengths.cumsum()).repeat(lengths)
    cells += np.arange(len(cells))
    return cells, lengths


def distinct(*parts: Rows) -> Rows:
    """All the rows, once each and in order. `np.unique` takes ten times as long."""
    rows = np.concatenate(parts) if len(parts) > 1 else parts[0]
    if len(rows) > 1_000 and (size := rows.max() + 1) < 16 * len(rows):
        found = np.zeros(size, bool)
        found[rows] = True
        return found.nonzero()[0]
    rows, first = np.sort(rows), np.ones(len(rows), bool)
    np.not_equal(rows[1:], rows[:-1], out=first[1:])
    return rows[first].astype(np.intp, copy=False)


def columns_of(matrix: Matrix, rows: Rows) -> Rows:
    """The columns, in order, in which any of `rows` has a value."""
    return distinct(touched(matrix, rows))


@derived
def stray_dates(corpus: Corpus) -> Mask:
    """The papers that are dated absurdly early, or cut off after the corpus's last years.

    The corpus alone decides, so that a list never depends on the clock.
    """
    stated = corpus.dates // 10_000
    found, counts = np.unique(stated[stated >= EARLIEST_YEAR], return_counts=True)
    last, kept, passed = found.max(initial=0), counts.sum(), np.int64(0)
    for place in range(len(found) - 1, 0, -1):
        gap, passed = found[place] - found[place - 1], passed + counts[place]
        rate = counts[:place][-3:].max()
        if gap > FAR_GAP and passed < kept / 2:
            last, kept, passed = found[place - 1], kept - passed, np.int64(0)
        elif (gap - 1) * rate >= NEAR_GAP and passed <= round(STRAY_SHARE * kept):
            last = found[place - 1]
    return np.asarray((stated > 0) & ((stated < EARLIEST_YEAR) | (stated > last)))


@derived
def years(corpus: Corpus) -> Rows:
    """Each paper's year; 0 if it is unknown or stray."""
    return np.where(stray_dates(corpus), 0, corpus.dates // 10_000).astype(np.int16)


@derived
def term_uses(corpus: Corpus) -> Rows:
    """How many papers have each stem."""
    return uses(corpus.terms)


@derived
def cites(corpus: Corpus) -> Matrix:
    """Papers × papers: `references` without the stubs."""
    return compact(corpus.references[:, : len(corpus)])


@derived
def cited_by(corpus: Corpus) -> Matrix:
    """(Papers, then stubs) × papers: 1 where the column cites the row."""
    return compact(corpus.references.T)


@derived
def wrote(corpus: Corpus) -> Matrix:
    """Authors × papers: the author's position."""
    return compact(corpus.bylines.T)


@derived
def coauthorship(corpus: Corpus) -> Matrix:
    """Authors × authors: papers written together, as on the graph's COAUTHORED edges."""
    return written_with(corpus, np.arange(corpus.size("authors")))


def written_with(corpus: Corpus, authors: Rows) -> Matrix:
    """These rows of `coauthorship`."""
    papers = wrote(corpus)[authors]
    small = np.diff(corpus.bylines.indptr)[papers.indices] <= MAX_COAUTHORS
    papers = revalued(papers, small.astype(np.float32))
    papers.eliminate_zeros()
    together = compact(papers @ ones(corpus.bylines))
    together.data[together.indices == authors.repeat(np.diff(together.indptr))] = 0
    together.eliminate_zeros()
    return together


def coauthor_distances(corpus: Corpus, authors: Rows, hops: int) -> tuple[Rows, Rows]:
    """What the Cypher query of this name finds, for a corpus that no store holds, such as a cut."""
    distances, ring = np.full(corpus.bylines.shape[1], -1, np.int8), authors
    distances[ring] = 0
    for distance in range(1, hops + 1):
        reached = coauthorship(corpus)[ring].indices
        distances[reached[distances[reached] < 0]] = distance
        ring = np.flatnonzero(distances == distance)
    people = np.flatnonzero(distances > 0)
    return people, distances[people]
