"""A copy of the current graph file, made while the catalogue merges, for the load to amend."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from graphrec.system.files import flush_to_disk


class Spare:
    def __init__(self, original: Path) -> None:
        self.original, self._path = original, original.with_suffix(".spare")
        self._thread = ThreadPoolExecutor(1)
        self._copied = self._thread.submit(self._copy)

    def move_to(self, path: Path) -> None:
        self._copied.result()
        self._path.replace(path)

    def discard(self) -> None:
        self._thread.shutdown()
        self._path.unlink(missing_ok=True)

    def _copy(self) -> None:
        try:
            shutil.copyfile(self.original, self._path)
        except OSError:
            self._path.unlink(missing_ok=True)  # the catalogue may need the room
            raise
        flush_to_disk(self._path)  # or Ladybug's checkpoint would wait for it
