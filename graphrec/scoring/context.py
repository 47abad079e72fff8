"""Context vectors: a paper's text plus that of its references and of the papers that cite it.

With the text vectors X as rows and W the citation matrix weighted by cosines, the context vectors
are F = K·X with K = I + W + Wᵀ. F is many times larger than X, so only K and the norms are kept.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
from scipy import sparse

from graphrec.scoring.corpus import Floats, Matrix, Rows, compact

PIECE = 2_000_000  # stored values that one thread handles at a time
THREADS = min(os.cpu_count() or 1, 8)


def in_pieces(compute: Callable[[slice], Floats], costs: Rows | Floats) -> Floats:
    """One value per item, computed in threads over runs of items that cost about `PIECE`."""
    spent = np.cumsum(costs, dtype=np.float64)
    if not len(spent):
        return np.empty(0, np.float32)
    cuts = np.searchsorted(spent, np.arange(PIECE, spent[-1], PIECE))
    pieces = [slice(a, b) for a, b in pairwise(np.unique([0, *cuts, len(spent)]))]
    if len(pieces) == 1:
        return compute(pieces[0])
    with ThreadPoolExecutor(THREADS) as pool:  # SciPy's sparse kernels release the GIL
        return np.concatenate(list(pool.map(compute, pieces)))


def row_sums(matrix: Matrix, values: Floats) -> Floats:
    """The sum, in each row of `matrix`, of `values`, which stand in for its stored values."""
    sums = np.zeros(matrix.shape[0], np.float32)
    filled = np.flatnonzero(np.diff(matrix.indptr))
    sums[filled] = np.add.reduceat(values, matrix.indptr[filled])
    return sums


def _norms(matrix: Matrix) -> Floats:
    return np.sqrt(row_sums(matrix, np.square(matrix.data)))


def row_norms(matrix: Matrix) -> Floats:
    """The Euclidean length of each row."""
    return in_pieces(lambda rows: _norms(matrix[rows]), np.diff(matrix.indptr))


def product_norms(*factors: Matrix) -> Floats:
    """The row lengths of a product of matrices, without ever holding the product."""
    first, *rest = factors
    costs: Floats = np.diff(factors[-1].indptr).astype(np.float32)
    for factor in reversed(factors[:-1]):
        costs = row_sums(factor, costs[factor.indices])

    def norms(rows: slice) -> Floats:
        product = first[rows]
        for factor in rest:
            product = product @ factor
        return _norms(product)

    return in_pieces(norms, costs)


def reciprocal(values: Floats) -> Floats:
    """1/x, and 0 where x is 0."""
    return np.divide(1, values, out=np.zeros_like(values), where=values != 0)


def edge_cosines(features: Matrix, links: Matrix) -> Matrix:
    """`links` (papers × papers) with each value replaced by the cosine of its two ends."""
    sources = np.repeat(np.arange(links.shape[0], dtype=np.int32), np.diff(links.indptr))
    targets = links.indices
    sizes = np.diff(features.indptr)
    scale = reciprocal(row_norms(features))

    def cosines(edges: slice) -> Floats:
        a, b = sources[edges], targets[edges]
        shared = features[a].multiply(features[b])
        return row_sums(shared, shared.data) * scale[a] * scale[b]

    values = in_pieces(cosines, sizes[sources] + sizes[targets])
    return Matrix((values, links.indices, links.indptr), shape=links.shape)


def context_matrix(features: Matrix, cites: Matrix) -> Matrix:
    """K = I + W + Wᵀ. It is symmetric, and a mutual citation counts twice."""
    weights = edge_cosines(features, cites)
    return compact(sparse.eye_array(cites.shape[0], dtype=np.float32) + weights + weights.T)


def weighted_sum(matrix: Matrix, weights: Floats) -> Floats:
    """The rows of `matrix`, times `weights`, added up. Reads few rows if few weights are set."""
    weights = weights.astype(np.float32, copy=False)  # or SciPy would convert the whole matrix
    rows = np.flatnonzero(weights)
    if len(rows) > len(weights) // 16:
        return np.asarray(matrix.T @ weights)
    return np.asarray(matrix[rows].T @ weights[rows])
