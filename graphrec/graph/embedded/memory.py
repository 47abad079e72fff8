"""How much address space Ladybug may reserve when it opens a file.

Left alone it takes 8 TiB for the file's pages and 80% of the machine's memory for its work.
"""

import os
import sys
from pathlib import Path
from typing import Any

_LEAST_FILE = 64 << 20
_LEAST_BUFFER = 128 << 20


def reservations(file_bytes: int, buffer_bytes: int = 0) -> dict[str, Any]:
    """Options for a `ladybug.Database` whose file stays below `file_bytes`."""
    if free := _free_address_space():
        share = max(free // 6, _LEAST_BUFFER)  # the rest is for the tables and the index
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        buffer_bytes = min(buffer_bytes or memory * 4 // 5, share)
    power_of_two = 1 << (max(file_bytes, _LEAST_FILE) - 1).bit_length()
    return {"max_db_size": power_of_two, "buffer_pool_size": buffer_bytes}


def outgrown(error: Exception) -> bool:
    """Whether Ladybug failed because a file passed the size that was reserved for it."""
    return "max_db_size" in str(error)


def explained(error: Exception) -> str:
    """Ladybug's words, with the remedy if it was refused memory."""
    refused = "Buffer manager exception" in str(error) and _free_address_space()
    return f"{error} Raise the limit that `ulimit -v` sets." if refused else str(error)


def _free_address_space() -> int | None:
    """What `ulimit -v` leaves; None without a limit."""
    if sys.platform != "linux":
        return None
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    if limit == resource.RLIM_INFINITY:
        return None
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    return max(limit - used, 1)
