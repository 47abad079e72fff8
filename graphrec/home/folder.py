"""The home as a folder: who may read it, who may write now, and why a write failed."""

import os
import secrets
import socket
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path

from filelock import AcquireReturnProxy, FileLock, Timeout

from graphrec.errors import StoreError
from graphrec.model.progress import Progress
from graphrec.system.files import NoSpaceError, out_of_space, replacing

_OURS = (
    *("catalogue", "state.db*", "weights.json", "fetch.json", "jobs.toml", "digests", "id"),
    *("graph", "index", "embeddings", "damaged-*", "locks"),
    *("write.lock", "state.lock", "fetch.lock", ".has-*", ".*.partial*"),
)


def acquired(lock: FileLock, work: str, progress: Progress) -> AcquireReturnProxy[FileLock]:
    """The lock, for `with`. If another holds it, say that we wait for their `work`."""
    with suppress(Timeout):
        return lock.acquire(0)
    progress(f"Waiting for another {work} to finish")
    return lock.acquire()


class Folder:
    def __init__(self, path: Path, progress: Progress) -> None:
        self.path, self._progress = path, progress
        self._lock = FileLock(path / "write.lock")

    def read_only(self) -> bool:
        needed = self.path, Path(self._lock.lock_file)
        return any(path.exists() and not os.access(path, os.W_OK) for path in needed)

    def make_private(self) -> None:
        """Close our files to other users, and the folder too unless it holds anything else."""
        with suppress(OSError):  # not made yet, or not this user's to change
            entries = list(self.path.iterdir())
            ours = [path for path in entries if any(fnmatch(path.name, name) for name in _OURS)]
            for path in [*ours, self.path] if ours == entries else ours:
                with suppress(OSError):
                    if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
                        path.chmod(mode & ~0o077)

    def owner(self) -> str:
        """How Neo4j's stamp names this home: a random id, then where the home is."""
        path = self.path / "id"
        if not path.exists() and not self.read_only():
            with self.locked():
                if not path.exists():
                    with replacing(path) as scratch:
                        scratch.write_text(secrets.token_hex(8))
        id_ = path.read_text() if path.exists() else "none"
        return f"{id_} {socket.gethostname()}:{self.path}"

    @contextmanager
    def locked(self, wait: bool = True) -> Iterator[None]:
        """Hold the write lock. Without `wait`, raise `filelock.Timeout` if another holds it."""
        if self.read_only():
            raise StoreError(f"{self.path} is read-only; copy it to a folder that you can write")
        with self.disk_errors():
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            with acquired(self._lock, "load", self._progress) if wait else self._lock.acquire(0):
                try:
                    yield
                finally:
                    self.make_private()

    @contextmanager
    def disk_errors(self) -> Iterator[None]:
        """Turn the system's errors into ours."""
        try:
            yield
        except Timeout:
            raise
        except OSError as error:
            if out_of_space(error, self.path):
                raise NoSpaceError(self.path) from error
            place = error.filename or self.path
            raise StoreError(f"cannot use {place}: {error.strerror or error}") from error
