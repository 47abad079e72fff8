"""Giving a share of a list to discoveries."""

import numpy as np

from graphrec.scoring.corpus import Mask, Rows


def interleave(unexpected: Mask, share: float, top: int) -> tuple[Rows, Mask]:
    """Positions to list from papers sorted best first, and which entries are discoveries.

    Every first n entries hold ⌊n·share⌋ discoveries, for as long as there are unexpected papers.
    """
    best, finds = iter(range(len(unexpected))), iter(np.flatnonzero(unexpected).tolist())
    listed: dict[int, bool] = {}
    found = 0
    for length in range(1, min(top, len(unexpected)) + 1):
        due = found + 1 <= length * share + 1e-9
        position = next((p for p in finds if p not in listed), None) if due else None
        if position is None:
            listed[next(p for p in best if p not in listed)] = False
        else:
            listed[position] = True
            found += 1
    return np.array(list(listed), np.intp), np.array(list(listed.values()), bool)
