"""state.db: what people typed, which no load can bring back."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from graphrec.errors import StoreError

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
BUSY_SECONDS = 60


class State:
    """Opens a connection for each transaction, so threads and processes can share it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view; never waits for a writer."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when the block ends."""
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            connection = sqlite3.connect(self.path, BUSY_SECONDS, isolation_level=None)
            with closing(connection):
                connection.row_factory = sqlite3.Row
                if _version(connection) != len(MIGRATIONS):
                    self._migrate(connection)
                connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL")
                connection.execute(begin)
                yield connection
                connection.execute("COMMIT")
        except sqlite3.Error as error:
            raise StoreError(f"cannot use {self.path}: {error}") from error

    def _migrate(self, connection: sqlite3.Connection) -> None:
        if (version := _version(connection)) > len(MIGRATIONS):
            raise StoreError(
                f"{self.path} is from a newer graphrec (format {version}; this one reads up to "
                f"{len(MIGRATIONS)}); upgrade graphrec"
            )
        with FileLock(self.path.with_suffix(".lock")):
            connection.execute("PRAGMA journal_mode = WAL")
            for version in range(_version(connection), len(MIGRATIONS)):
                script = MIGRATIONS[version].read_text("utf-8")
                connection.executescript(
                    f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {version + 1}; COMMIT"
                )


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
