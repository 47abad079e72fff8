"""Giving back memory that is no longer needed. Where the system has no way, nothing happens."""

import ctypes
import mmap
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8  # from malloc.h


def share_heap() -> None:
    """Call before threads start. With a heap each, every one keeps the most that it ever used."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def trim_heap() -> None:
    """Give free memory back to the system. Large arrays are not put there, so it would lie idle."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def unmap_pages(*arrays: object) -> None:
    """Stop holding the pages of the files that these arrays map. They come back when read."""
    for file in map(mapping_of, arrays):
        if file is not None and hasattr(file, "madvise"):
            file.madvise(mmap.MADV_DONTNEED)


def mapping_of(array: object) -> mmap.mmap | None:
    """The mapped file that an array is a view of."""
    while (base := getattr(array, "base", None)) is not None:
        array = base
    return file if isinstance(file := getattr(array, "obj", None), mmap.mmap) else None
