"""Files that a crash leaves whole, old or new, and whose later damage is noticed."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import xxhash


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


Seal = tuple[int, int, str]  # size, time of change, digest


def seal(path: Path) -> Seal:
    """What `intact` needs to notice later that a finished file was damaged."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns, _digest(path)


def intact(path: Path, sealed: Seal) -> bool:
    """Whether the file is as it was sealed. It is read only if its time of change moved."""
    size, changed, digest = sealed
    try:
        status = path.stat()
        return status.st_size == size and (status.st_mtime_ns == changed or _digest(path) == digest)
    except FileNotFoundError:
        return False


def _digest(path: Path) -> str:
    digest = xxhash.xxh3_64()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
