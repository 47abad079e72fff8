"""Splicing gives what dense indexing does, wherever the pieces are cut."""

import numpy as np
import pytest

from graphrec.scoring import arithmetic
from graphrec.scoring.corpus import compact
from graphrec.scoring.splicing import overlaid


def join(pieces, dtype, size):
    whole = np.concatenate(list(pieces))
    assert (whole.dtype, len(whole)) == (dtype, size)
    return whole


def sources(random, size):
    """Some are removed, some are new, and the others keep their order."""
    kept = np.flatnonzero(random.random(size) < random.choice([0, 0.7, 1]))
    return np.insert(kept, random.integers(0, len(kept) + 1, random.integers(3)), -1)


@pytest.mark.parametrize("piece", [0, 7, 1000])
def test_any_overlay(piece, monkeypatch):
    monkeypatch.setattr(arithmetic, "PIECE", piece)
    random = np.random.default_rng(piece)
    for _ in range(200):
        shape, most = random.integers(0, 8, 2), random.choice([2, 5])
        old = random.integers(0, most, shape)
        rows, columns = (sources(random, size) for size in shape)
        kept = np.pad(old, (0, 1))[np.ix_(rows, columns)]
        added = random.integers(0, most, kept.shape) * (kept == 0) * random.integers(2)

        found = overlaid(compact(old), rows, columns, compact(added), join)
        wanted = compact(kept + added)
        assert found.shape == wanted.shape
        for part in ("indptr", "indices", "data"):
            assert getattr(found, part).tolist() == getattr(wanted, part).tolist()
