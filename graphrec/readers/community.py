"""Everyone's liked papers as one matrix, which `blend` uses in aggregate.

A row is a person, not a reader: whoever adds many interests must not pass for a crowd.
"""

import threading
from itertools import chain

import numpy as np

from graphrec.index import Index
from graphrec.model.readers import LIKED
from graphrec.scoring.blend.community import FEWEST_READERS
from graphrec.scoring.corpus import Matrix, compact, ones
from graphrec.state import marks
from graphrec.state.database import State

Stamp = tuple[int, int, int, str]  # a reader, their newest mark, their number of marks, the person


class Likes:
    """Reads again only the readers whose marks have changed."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._revision: str | None = None
        self._readers: dict[Stamp, list[int]] = {}
        self._lock = threading.Lock()

    def matrix(self, index: Index) -> Matrix | None:
        """People × papers; None if there are too few people for it to be used."""
        with self._lock, self._state.reading() as db:
            stamps = marks.stamps(db)
            if len({stamp[-1] for stamp in stamps}) < FEWEST_READERS:
                return None
            known = self._readers if self._revision == index.revision else {}
            logs = {stamp: marks.log(db, stamp[0]) for stamp in stamps if stamp not in known}
            ids = [row["record"] or row["paper"] for log in logs.values() for row in log]
            rows = iter(index.papers.rows(ids).tolist())
            for stamp, log in logs.items():
                newest = {next(rows): row["mark"] for row in log}
                known[stamp] = [row for row, mark in newest.items() if row >= 0 and mark in LIKED]
            self._revision, self._readers = index.revision, {s: known[s] for s in stamps}
        people: dict[str, list[int]] = {}
        for stamp in stamps:
            people.setdefault(stamp[-1], []).extend(known[stamp])
        rows_of = np.repeat(np.arange(len(people)), [len(liked) for liked in people.values()])
        columns = np.fromiter(chain.from_iterable(people.values()), np.int32)
        likes = Matrix(
            (np.ones(len(columns)), (rows_of, columns)), (len(people), len(index.papers))
        )
        return ones(compact(likes))
