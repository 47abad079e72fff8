"""Bounded sparse steps. Their cost follows the rows they touch, not the size of the corpus."""

from typing import Any

import numpy as np

from graphrec.scoring.corpus import Floats, Matrix, Rows

TINY = np.float32(1e-12)
PUSH_BUDGET = 400_000  # stored values that one step may read


def sizes(matrix: Matrix, rows: Rows) -> Rows:
    """How many values each of `rows` holds."""
    return matrix.indptr[rows + 1] - matrix.indptr[rows]


def strongest(values: Floats, count: int) -> Rows:
    """The positions, ascending, of the `count` largest positive values. Ties go to the first."""
    floor = np.partition(values, -count)[-count] if len(values) > count else 0
    rows = np.flatnonzero(values >= floor if floor > 0 else values > 0)
    if len(rows) > count:
        rows = np.sort(rows[np.argsort(-values[rows], kind="stable")[:count]])
    return rows


def push(matrix: Matrix, rows: Rows, weights: Floats) -> Floats:
    """The weighted sum of `rows`. Past the budget, long and light rows are left out."""
    lengths = sizes(matrix, rows)
    if lengths.sum() > PUSH_BUDGET:
        order = np.argsort(-weights / np.sqrt(lengths + 1), kind="stable")
        keep = order[: max(1, np.searchsorted(lengths[order].cumsum(), PUSH_BUDGET))]
        rows, weights = rows[keep], weights[keep]
    return weights.astype(np.float32, copy=False) @ matrix[rows]


def spread(matrix: Matrix, vector: Floats, count: int) -> Floats:
    """`vector @ matrix`, from the vector's `count` strongest entries."""
    rows = strongest(vector, count)
    return push(matrix, rows, vector[rows])


def scatter(size: int, rows: Rows, values: Any) -> Floats:
    """A vector that holds `values` at `rows` and zeros elsewhere."""
    vector = np.zeros(size, np.float32)
    vector[rows] = values
    return vector


def peaked(vector: Floats) -> Floats:
    """`vector` scaled so that its largest value is 1."""
    return vector / vector.max(initial=TINY)


def unit(vector: Floats) -> Floats:
    return vector / (np.sqrt(vector @ vector) + TINY)


def row_maxima(matrix: Matrix, vector: Floats) -> Floats:
    """For each row, the largest entry of `vector` among its columns; 0 for an empty row."""
    result = np.zeros(len(matrix.indptr) - 1, np.float32)
    filled = np.flatnonzero(np.diff(matrix.indptr))
    result[filled] = np.maximum.reduceat(vector[matrix.indices], matrix.indptr[filled])
    return result


def revalued(matrix: Matrix, values: Floats) -> Matrix:
    """The pattern of `matrix` with other values; the indices are shared."""
    return Matrix((values, matrix.indices, matrix.indptr), shape=matrix.shape)
