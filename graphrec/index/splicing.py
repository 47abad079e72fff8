"""One matrix from the rows of several, copying each value once. SciPy would copy it twice."""

import numpy as np

from graphrec.scoring.corpus import Matrix, Rows

_RUNS_AT_ONCE = 50_000


def spliced(parts: list[Matrix], rows: Rows, width: int) -> Matrix:
    """These `rows` of the `parts`, laid below one another. Empties the list, to free memory."""
    part = np.repeat(np.arange(len(parts)), [each.shape[0] for each in parts])[rows]
    begin = np.concatenate([each.indptr[:-1] for each in parts])[rows]
    end = np.concatenate([each.indptr[1:] for each in parts])[rows]
    starts = np.r_[0, np.cumsum(end - begin)].astype(np.int32)

    # Rows that follow one another in a part are copied together.
    follows = np.zeros(len(rows) + 1, bool)
    follows[1:-1] = (part[1:] == part[:-1]) & (begin[1:] == end[:-1])
    firsts, lasts = np.flatnonzero(~follows[:-1]), np.flatnonzero(~follows[1:])
    runs = np.stack([part[firsts], begin[firsts], end[lasts], starts[firsts]], axis=1)

    data, indices = np.empty(starts[-1], np.float32), np.empty(starts[-1], np.int32)
    for some in np.array_split(runs, len(runs) // _RUNS_AT_ONCE + 1):
        for number, low, high, place in some.tolist():
            data[place : place + high - low] = parts[number].data[low:high]
            indices[place : place + high - low] = parts[number].indices[low:high]
    parts.clear()
    return Matrix((data, indices, starts), (len(rows), width))
