"""Sparse weights behave as the dense arrays that they stand for."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.sparse import random_array

from graphrec.scoring.blocks import add_rows, block, times
from graphrec.scoring.corpus import distinct
from graphrec.scoring.sparse import NOTHING, Vector, total


def agrees(seed):
    rng = np.random.default_rng(seed)
    size, count = rng.choice([1, 40, 5_000, 200_000]), rng.choice([0, 3, 2_000])
    rows, values = rng.integers(size, size=(2, count)), rng.random((2, count), "f4")
    a, b = (Vector.summed(*pair) for pair in zip(rows, values, strict=True))
    x, y = (np.bincount(*pair, size) for pair in zip(rows, values, strict=True))
    some = rng.integers(size, size=30)
    matrix = random_array((9, size), density=min(1, 900 / size), format="csr", rng=rng, dtype="f4")

    def same(found, expected):
        found = found.dense(size) if isinstance(found, Vector) else found
        np.testing.assert_allclose(found, expected, rtol=1e-3)

    assert distinct(*rows).tolist() == np.unique(rows).tolist()
    same(a + b * 2, x + 2 * y)
    same(a**2 * y, x * x * y)
    same(a.at(some), x[some])
    same(matrix @ a, matrix @ x)
    same(a.without(some), x * ~np.isin(np.arange(size), some))
    same(a.before(size // 2), x * (np.arange(size) < size // 2))
    same(total(matrix, weights := rng.random(9, "f4")), weights @ matrix)
    return True


def test_every_operation_in_several_threads_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(agrees, range(80)))


def test_a_failed_step_leaves_nothing_behind():
    with pytest.raises(TypeError):
        Vector.summed(np.array([3, 7])).at(np.array([0.5]))
    assert not NOTHING.at(np.arange(10)).any()


@pytest.mark.parametrize("kind", ["f4", "f8", "u1"])
@pytest.mark.parametrize("rows", [[], [3], [7, 0, 7, -1]])
def test_blocks_are_what_scipy_gives(kind, rows):
    rng, rows = np.random.default_rng(0), np.array(rows, int)
    matrix = (random_array((9, 30), density=0.2, format="csr", rng=rng) * 99).astype(kind)
    found, expected = block(matrix, rows), matrix[rows]
    found.check_format()
    assert vars(found).keys() == vars(expected).keys()
    assert (found.dtype, found.toarray().tolist()) == (kind, expected.toarray().tolist())
    dense, weights, sums = rng.random(30, "f4"), rng.random(len(rows)), np.zeros(30, "f4")
    assert times(found, dense).tolist() == (found @ dense).tolist() == (expected @ dense).tolist()
    add_rows(found, weights, sums)
    np.testing.assert_allclose(sums, weights @ expected, rtol=1e-5)
    with pytest.raises(IndexError):
        block(matrix, np.array([9]))
