"""Every reader's liked papers as one matrix, which `blend` uses in aggregate."""

import threading

import numpy as np

from graphrec.index import Index
from graphrec.readers import LIKED
from graphrec.readers.state import State
from graphrec.scoring.base import Subject
from graphrec.scoring.blend.community import FEWEST_READERS, likes_of
from graphrec.scoring.corpus import Matrix

Stamp = tuple[int, int, int]  # a reader, their newest mark and their number of marks


class Likes:
    """Reads again only the readers whose marks have changed."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._revision: str | None = None
        self._readers: dict[Stamp, Subject] = {}
        self._lock = threading.Lock()

    def matrix(self, index: Index) -> Matrix | None:
        """Readers × papers; None if there are too few readers for it to be used."""
        with self._lock, self._state.reading() as db:
            query = "SELECT reader, max(id), count(*) FROM marks GROUP BY reader"
            stamps: list[Stamp] = [tuple(row) for row in db.execute(query)]
            if len(stamps) < FEWEST_READERS:
                return None
            known = self._readers if self._revision == index.revision else {}
            logs = {
                stamp: db.execute(
                    "SELECT paper, mark FROM marks WHERE reader = ? ORDER BY id", stamp[:1]
                ).fetchall()
                for stamp in stamps
                if stamp not in known
            }
            rows = iter(
                index.papers.rows([row[0] for log in logs.values() for row in log]).tolist()
            )
            for stamp, log in logs.items():
                newest = {next(rows): mark for _, mark in log}
                liked = sorted(row for row, mark in newest.items() if row >= 0 and mark in LIKED)
                known[stamp] = Subject(liked=np.array(liked, np.int32))
            self._revision, self._readers = index.revision, {s: known[s] for s in stamps}
            return likes_of(list(self._readers.values()), len(index.papers))
