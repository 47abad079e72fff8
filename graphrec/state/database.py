"""state.db: what people typed, which no load can bring back."""

import os
import shutil
import sqlite3
import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from graphrec.errors import StoreError
from graphrec.system.files import DamageError, NoSpaceError, last_change, out_of_space, replacing

Connection = sqlite3.Connection

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
BUSY_SECONDS = 60


class State:
    """Opens a connection for each transaction, so threads and processes can share it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._log = path.with_name(f"{path.name}-wal")
        self.files = path, self._log, path.with_name(f"{path.name}-shm")
        self._witness = path.with_name(".has-state")  # tells a lost file from a new home
        self._sound: object = None  # the files' last change, when they passed `check`
        self._copy: tuple[object, State] | None = None
        self._copying = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view. Never waits for a writer, and needs no room or right to write."""
        with self._errors():
            try:
                connection = self._connect()
            except NoSpaceError, _ReadOnlyError:
                connection = self._connect_without_writing()
            with closing(connection):
                connection.execute("BEGIN")
                yield connection
                connection.execute("COMMIT")

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when the block ends."""
        with self._errors(), closing(self._connect()) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    def read(self, query: str, *values: object) -> list[sqlite3.Row]:
        """The rows of one query, in a transaction of its own."""
        with self.reading() as db:
            return db.execute(query, values).fetchall()

    def check(self) -> None:
        """Raise `DamageError` unless every page is sound. An unchanged file is read only once."""
        change = self._last_change()
        if change == self._sound and self.path.exists():
            return
        with self.reading() as db:
            (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise self._damage(f"is damaged ({verdict.splitlines()[-1]})")
        self._sound = change

    def _connect(self) -> sqlite3.Connection:
        """A connection to the file in today's format; a new home gets its file here."""
        # Before there was a witness, the lock file that a first use left was one.
        had_one = self._witness.exists() or self.path.with_suffix(".lock").exists()
        if not (found := self.path.exists()) and had_one:
            raise self._damage("is missing")
        if found and not self.path.stat().st_size:
            raise self._damage("is empty")
        if not all(os.access(p, os.W_OK) for p in (self.path, self.path.parent) if p.exists()):
            raise _ReadOnlyError(f"{self.path} is read-only, so nothing was changed")
        with self._errors():
            if not found:
                self._create()
            connection = _opened(self.path, "mode=rw")
            try:
                if self._version(connection) < len(MIGRATIONS):
                    with self._lock():
                        migrate(connection)
                connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL")
            except BaseException:
                connection.close()
                raise
        if not self._witness.exists():
            with suppress(OSError):
                self._witness.touch(0o600)
        return connection

    def _connect_without_writing(self) -> sqlite3.Connection:
        """SQLite writes beside a file to read its log, so a log or an old format needs a copy."""
        change = self._last_change()
        if self.path.exists() and not self._log_size():
            with closing(_opened(self.path, "immutable=1")) as probe:
                if self._version(probe) == len(MIGRATIONS):
                    return _opened(self.path, "immutable=1")
        with self._copying:
            if not self._copy or self._copy[0] != change:
                copy = State(Path(tempfile.mkdtemp(prefix="graphrec-"), self.path.name))
                weakref.finalize(copy, shutil.rmtree, copy.path.parent, ignore_errors=True)
                for file in filter(Path.exists, (self.path, self._log)):
                    shutil.copyfile(file, copy.path.with_name(file.name))
                self._copy = change, copy
            return self._copy[1]._connect()

    def _create(self) -> None:
        """The file appears whole, so an empty one is always a damaged one."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._lock():
            if not self.path.exists():
                with replacing(self.path) as scratch:
                    scratch.touch(0o600)  # SQLite gives its log the same mode
                    with closing(_opened(scratch, "mode=rw")) as connection:
                        migrate(connection)

    def _lock(self) -> FileLock:
        return FileLock(self.path.parent / "locks" / "state.lock")

    def _version(self, connection: sqlite3.Connection) -> int:
        if (version := _version(connection)) > len(MIGRATIONS):
            raise StoreError(
                f"{self.path} is from a newer graphrec (format {version}; this one reads up to "
                f"{len(MIGRATIONS)}); upgrade graphrec"
            )
        if version < 1:
            raise self._damage("holds no reader data")
        return version

    def _log_size(self) -> int:
        with suppress(FileNotFoundError):
            return self._log.stat().st_size
        return 0

    def _last_change(self) -> object:
        return last_change(self.path), self._log_size() and last_change(self._log)

    def _damage(self, fault: str) -> DamageError:
        return DamageError(self.path, fault, "readers")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self._damage(f"is damaged ({error})") from error
            failed_write = code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
            if code == sqlite3.SQLITE_FULL or (
                failed_write and out_of_space(error, self.path.parent)
            ):
                raise NoSpaceError(self.path) from error
            raise StoreError(f"cannot use {self.path}: {error}") from error


class _ReadOnlyError(StoreError):
    pass


def migrate(connection: sqlite3.Connection, to: int | None = None) -> None:
    """Bring a database, new or old, to today's format or `to` an earlier one."""
    for version, file in list(enumerate(MIGRATIONS, 1))[_version(connection) : to]:
        script = file.read_text("utf-8")
        connection.executescript(
            f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {version}; COMMIT"
        )
    connection.execute("PRAGMA journal_mode = WAL")


def _opened(path: Path, how: str) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?{how}"
    connection = sqlite3.connect(address, timeout=BUSY_SECONDS, isolation_level=None, uri=True)
    connection.row_factory = sqlite3.Row
    return connection


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
