"""Keeping glibc from holding on to memory that was freed. Elsewhere, nothing happens."""

import ctypes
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
