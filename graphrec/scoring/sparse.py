"""Weights on a few of very many papers, terms or authors.

Their cost follows how many are set. SciPy's sparse vectors would do, but each of their products
takes time in proportion to the corpus.
"""

import threading
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from graphrec.scoring.blocks import add_rows, block, times
from graphrec.scoring.corpus import Floats, Mask, Matrix, Rows, distinct

TINY = np.float32(1e-12)
PUSH_BUDGET = 200_000  # stored values that one step may read
SCAN = 30  # so many columns can be scanned in the time that one value takes to sort

_local = threading.local()


class Vector:
    """`values` at the distinct, ascending `rows`, and 0 elsewhere. Never changed in place.

    `matrix @ vector` gives a number for each row of the matrix.
    """

    __slots__ = ("rows", "values")
    __array_ufunc__ = None  # NumPy leaves products with it to this class

    def __init__(self, rows: Rows, values: Floats) -> None:
        self.rows, self.values = rows, values

    @classmethod
    def of(cls, dense: Floats | Mask) -> Vector:
        rows = (dense != dense.dtype.type(0)).nonzero()[0]  # a plain 0 would convert a mask
        return cls(rows, dense[rows].astype(np.float32, copy=False))

    @classmethod
    def row(cls, matrix: Matrix, row: int) -> Vector:
        cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
        return cls(matrix.indices[cells], matrix.data[cells])

    @classmethod
    def summed(cls, rows: Rows, values: Floats | float = 1.0) -> Vector:
        """From rows in any order; the values of one row add up."""
        found = distinct(rows)
        dense = _zeros(found[-1] + 1 if len(found) else 0)
        try:
            np.add.at(dense, rows, np.asarray(values, np.float32))
            return cls(found, dense.take(found))
        finally:
            dense[found] = 0

    def dense(self, size: int) -> Floats:
        values = np.zeros(size, np.float32)
        values[self.rows] = self.values
        return values

    def at(self, rows: Rows) -> Floats:
        return self._laid_out(0, lambda dense: dense.take(rows, mode="clip"))

    def __rmatmul__(self, matrix: Matrix) -> Floats:
        return self._laid_out(matrix.shape[1], lambda dense: times(matrix, dense))

    def __mul__(self, factors: Floats | Mask | np.floating[Any] | float) -> Vector:
        """By one number, or by an array with a number for every possible row."""
        if isinstance(factors, np.ndarray):
            return self.revalued(self.values * factors.take(self.rows))
        return self.revalued(self.values * factors)

    def __add__(self, other: Vector) -> Vector:
        if other.rows is self.rows:
            return self.revalued(self.values + other.values)
        if not (len(self.rows) and len(other.rows)):
            return self if len(self.rows) else other
        rows, values = (self.rows, other.rows), (self.values, other.values)
        return Vector.summed(np.concatenate(rows), np.concatenate(values))

    def __pow__(self, power: float) -> Vector:
        return self.revalued(self.values**power)

    def revalued(self, values: Floats) -> Vector:
        return Vector(self.rows, values)

    def relative(self) -> Vector:
        return self.revalued(relative(self.values))

    def unit(self) -> Vector:
        return self.revalued(unit(self.values))

    def top(self, count: int) -> Vector:
        """The `count` largest positive values."""
        return self._part(strongest(self.values, count))

    def before(self, end: int) -> Vector:
        return self._part(slice(self.rows.searchsorted(end)))

    def without(self, rows: Rows) -> Vector:
        """With 0 at these rows."""
        if not len(self.rows):
            return self
        places, values = self.rows.searchsorted(rows), self.values.copy()
        values[places[self.rows.take(places, mode="clip") == rows]] = 0
        return self.revalued(values)

    def _part(self, places: Rows | slice) -> Vector:
        return Vector(self.rows[places], self.values[places])

    def _laid_out(self, size: int, read: Callable[[Floats], Any]) -> Floats:
        dense = _zeros(max(size, self.rows[-1] + 1 if len(self.rows) else 0))
        try:
            dense[self.rows] = self.values
            result: Floats = read(dense)
            return result
        finally:
            dense[self.rows] = 0


NOTHING = Vector(np.empty(0, np.intp), np.empty(0, np.float32))


def _zeros(size: int) -> Floats:
    """This thread's array of more than `size` zeros. Whoever writes to it clears it again."""
    if len(zeros := getattr(_local, "zeros", NOTHING.values)) <= size:
        zeros = _local.zeros = np.zeros(size + size // 8 + 1, np.float32)
    return zeros


def _sums(matrix: Matrix, weightings: Iterable[Floats]) -> list[Vector]:
    """For each weighting of the rows, their sum, in all the columns that any of them has."""
    dense, found, sums = _zeros(matrix.shape[1]), distinct(matrix.indices), []
    for weights in weightings:
        try:
            add_rows(matrix, weights, dense)
            sums.append(Vector(found, dense.take(found)))
        finally:
            dense[found] = 0
    return sums


def combine(matrix: Matrix, rows: Rows, weightings: Floats) -> list[Vector]:
    """`weightings @ matrix[rows]`: several weighted sums of the same few rows."""
    return _sums(block(matrix, rows), weightings)


def push(matrix: Matrix, rows: Rows, weights: Floats, budget: int = PUSH_BUDGET) -> Vector:
    """The weighted sum of `rows`. Past the budget, long and light rows are left out."""
    lengths = matrix.indptr[1:].take(rows) - matrix.indptr.take(rows)
    if lengths.sum() > budget:
        order = np.argsort(-weights / np.sqrt(lengths + 1), kind="stable")
        keep = order[: max(1, np.searchsorted(lengths[order].cumsum(), budget))]
        rows, weights = rows[keep], weights[keep]
    return total(block(matrix, rows), weights)


def spread(matrix: Matrix, vector: Vector, count: int, budget: int = PUSH_BUDGET) -> Vector:
    """`vector @ matrix`, from the vector's `count` strongest entries."""
    best = vector.top(count)
    return push(matrix, best.rows, best.values, budget)


def total(matrix: Matrix, weights: Floats | None = None) -> Vector:
    """The sum of all rows of a small matrix, weighted if weights are given."""
    weights = np.ones(matrix.shape[0], np.float32) if weights is None else weights
    if len(matrix.indices) * SCAN < (width := matrix.shape[1]):
        return _sums(matrix, [weights])[0]
    dense = _zeros(width)[:width]
    try:
        add_rows(matrix, weights, dense)
        return Vector.of(dense)
    finally:
        dense.fill(0)


def strongest(values: Floats, count: int) -> Rows:
    """The positions, ascending, of the `count` largest positive values. Ties go to the first."""
    bar = 0
    if len(values) > 8 * count + 2_000:
        # A sample gives a bar that about three times as many pass; only those need sorting.
        bar = max(np.sort(values[:: count // 4 + 1])[-12], 0)
    rows = (values > bar).nonzero()[0]
    if bar and len(rows) < count:
        rows = (values > 0).nonzero()[0]
    if len(rows) <= count:
        return rows
    values = values[rows]
    least = np.partition(values, -count)[-count]
    keep = values >= least
    if extra := np.count_nonzero(keep) - count:
        keep[(values == least).nonzero()[0][-extra:]] = False
    return np.asarray(rows[keep])


def relative(values: Floats) -> Floats:
    """Scaled so that the largest is 1."""
    return np.asarray(values / values.max(initial=TINY))


def unit(values: Floats) -> Floats:
    return np.asarray(values / (np.sqrt(values @ values) + TINY))
