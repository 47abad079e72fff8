"""Files that a crash leaves whole, old or new, and whose later damage is noticed."""

import errno
import hashlib
import os
import secrets
import shutil
from collections.abc import Buffer, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import xxhash

from graphrec.errors import StoreError

_FULL = 1 << 20  # a disk with fewer bytes free counts as full


class WriteError(StoreError):
    """A new file could not be written, and the old one is as it was."""


class NoSpaceError(WriteError):
    """The disk or a quota is full."""

    def __init__(self, place: Path, advice: str = "free some and try again") -> None:
        super().__init__(f"space ran out on the disk that holds {place}; {advice}")


class DamageError(StoreError):
    """One of the originals, the catalogue or state.db, is not as graphrec left it."""

    def __init__(self, path: Path, fault: str, holds: str) -> None:
        super().__init__(
            f"{path} {fault}. `graphrec repair` keeps what can be read, and says what is lost;"
            f" `graphrec import BACKUP` takes the {holds} back to the time of a backup"
        )
        self.path, self.fault = path, fault


def out_of_space(error: Exception, folder: Path) -> bool:
    """Whether a write below `folder` failed for lack of space. Ask before deleting its remains.

    Native libraries pass on the system's words at best, and nothing after a short write.
    """
    if any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)):
        return True
    with suppress(OSError):
        return not getattr(error, "errno", None) and shutil.disk_usage(folder).free < _FULL
    return False


def flush_to_disk(path: Path) -> None:
    """Wait until a file, or a folder's list of names, would survive a power cut."""
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which becomes `path` if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        yield scratch
        flush_to_disk(scratch)
        scratch.replace(path)
        flush_to_disk(path.parent)
    finally:
        scratch.unlink(missing_ok=True)


Seal = tuple[int, int, str]  # size, time of change, checksum


def seal(path: Path) -> Seal:
    """What `intact` needs to notice later that a finished file was damaged."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns, checksum(path)


def write_sealed(path: Path, pieces: Iterable[Buffer]) -> Seal:
    """Write a new file, and return its `seal` without reading it again."""
    summed = xxhash.xxh3_64()
    with path.open("xb") as file:
        for piece in pieces:
            summed.update(piece)
            file.write(piece)
    status = path.stat()
    return status.st_size, status.st_mtime_ns, summed.hexdigest()


def intact(path: Path, sealed: Seal) -> bool:
    """Whether the file is as it was sealed. It is read only if its time of change moved."""
    size, changed, summed = sealed
    try:
        status = path.stat()
        return status.st_size == size and (
            status.st_mtime_ns == changed or checksum(path) == summed
        )
    except FileNotFoundError:
        return False


def checksum(path: Path, algorithm: Any = xxhash.xxh3_64) -> str:
    """A checksum of the file's content, by one of xxhash's or hashlib's algorithms."""
    with path.open("rb") as file:
        return str(hashlib.file_digest(file, algorithm).hexdigest())


def last_change(path: Path) -> tuple[int, ...]:
    """Differs after any write to the file, also one that puts its time back; empty if missing."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@cache
def code_stamp() -> str:
    """A checksum of every file of graphrec, wherever it lies: what made a merge or an index.

    No list of the modules that matter could be trusted to stay complete.
    """
    specs = map(find_spec, ("graphrec", "graphrec.cypher", "graphrec.loaders"))
    checksums = set()
    for top in (Path(spec.origin).parent for spec in specs if spec and spec.origin):
        for folder, below, names in os.walk(top):
            below[:] = (name for name in below if name[0] != "." and name != "__pycache__")
            for name in names:
                if name[0] != ".":
                    with open(f"{folder}/{name}", "rb", 0) as file:  # noqa: PTH123  (Path is slow)
                        checksums.add(xxhash.xxh3_64_digest(os.fsencode(name) + file.read()))
    return xxhash.xxh3_64_hexdigest(b"".join(sorted(checksums)))
