"""A few rows of a sparse matrix, and products with them, on SciPy's own kernels.

A list picks rows and multiplies them some hundred times, and SciPy's checks of each operand take
several times as long as the work. Only this file reaches past them.
"""

from typing import Any

import numpy as np
from scipy.sparse import _sparsetools

from graphrec.scoring.corpus import Floats, Matrix, Rows

_KERNELS: Any = _sparsetools


class Block(Matrix):
    """A `Matrix` that is quick to pick rows from, and to multiply with a `sparse.Vector`."""

    def __getitem__(self, key: Any) -> Any:
        are_rows = isinstance(key, np.ndarray) and key.ndim == 1 and key.dtype.kind == "i"
        return block(self, key) if are_rows else super().__getitem__(key)

    def __matmul__(self, other: Any) -> Any:
        defers = getattr(other, "__array_ufunc__", True) is None
        return NotImplemented if defers else super().__matmul__(other)


_EMPTY = vars(Block((0, 0)))


def block(matrix: Matrix, rows: Rows) -> Matrix:
    """`matrix[rows]`."""
    starts, (height, width) = matrix.indptr, matrix.shape
    bounds = np.zeros(len(rows) + 1, starts.dtype)
    np.add.accumulate(starts[1:].take(rows) - starts[:-1].take(rows), out=bounds[1:])
    columns, values = np.empty(bounds[-1], starts.dtype), np.empty(bounds[-1], matrix.data.dtype)
    rows = rows.astype(starts.dtype) % height
    _KERNELS.csr_row_index(len(rows), rows, starts, matrix.indices, matrix.data, columns, values)
    result = Block.__new__(Block)
    vars(result).update(
        _EMPTY, data=values, indices=columns, indptr=bounds, _shape=(len(rows), width)
    )
    return result


def times(matrix: Matrix, dense: Floats) -> Floats:
    """`matrix @ dense`, where `dense` has at least a number for each column."""
    result = np.zeros(matrix.shape[0], np.promote_types(matrix.data.dtype, dense.dtype))
    _KERNELS.csr_matvec(*matrix.shape, matrix.indptr, matrix.indices, matrix.data, dense, result)
    return result


def add_rows(matrix: Matrix, weights: Floats, dense: Floats) -> None:
    """Add `weights @ matrix` to `dense`, which has at least a float32 for each column."""
    (height, width), values = matrix.shape, matrix.data.astype(np.float32, copy=False)
    weights = weights.astype(np.float32, copy=False).reshape(height)
    _KERNELS.csc_matvec(width, height, matrix.indptr, matrix.indices, values, weights, dense)
