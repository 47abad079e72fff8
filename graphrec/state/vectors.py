"""A cache of texts' vectors, in an SQLite file of its own."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from graphrec.errors import StoreError


class VectorCache:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")

    def keys(self) -> set[bytes]:
        return {key for (key,) in self._db.execute("SELECT key FROM vectors")}

    def get(self, key: bytes) -> bytes:
        (vector,) = self._db.execute("SELECT vector FROM vectors WHERE key = ?", (key,)).fetchone()
        return bytes(vector)

    def add(self, vectors: Iterable[tuple[bytes, bytes]]) -> None:
        with self._db:
            self._db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", vectors)


@contextmanager
def vector_cache(path: Path) -> Iterator[VectorCache]:
    try:
        with closing(sqlite3.connect(path, timeout=60)) as db:
            yield VectorCache(db)
    except sqlite3.Error as error:
        raise StoreError(f"{path}: {error}; this file is a cache, and safe to delete") from error
