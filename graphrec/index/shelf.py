"""Arrays as NumPy files in one folder, each written once and then only mapped."""

import io
import math
import mmap
import secrets
import threading
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from graphrec.scoring.corpus import all_ones
from graphrec.system.files import flush_to_disk, intact, write_sealed
from graphrec.system.heap import mapping_of

File = list[Any]  # its name, the length of its header, and its seal
Stored = dict[str, Any]  # of an index's list: a value, or where to find it

RUN = 1 << 18  # ones that are written at a time


class _Mapping(mmap.mmap):
    path: Path
    file: File


class Shelf:
    """Reads the arrays in `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._mapped: dict[str, memoryview] = {}

    def get(self, entry: Stored) -> NDArray[Any]:
        """Raises `ValueError` if its file is damaged or missing."""
        file = name, header, size, changed, checksum = list(entry["file"])
        if name not in self._mapped:
            if not intact(path := self.folder / name, (size, changed, checksum)):
                raise ValueError(f"{name} is damaged")
            # `np.load` would parse each header again, and make opening an index twice as slow.
            with path.open("rb") as opened:
                mapping = _Mapping(opened.fileno(), 0, access=mmap.ACCESS_READ)
            mapping.path, mapping.file = path, file
            self._mapped[name] = memoryview(mapping)[header:]
        values = np.frombuffer(self._mapped[name], entry["dtype"], math.prod(entry["shape"]))
        return values.reshape(entry["shape"])


class Writer(Shelf):
    """Adds arrays to `folder`, from any thread. An error in its `with` block takes them away."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._disk, self._counting = ThreadPoolExecutor(1), threading.Lock()
        self._flushes: list[Future[None]] = []
        self._made: list[Path] = []
        self._ones: File = []  # one list, shared by the entries of all arrays of ones
        self._listed: list[File] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._disk.shutdown(cancel_futures=True)
        for path in self._made if failure else ():
            path.unlink(missing_ok=True)

    def put(self, array: NDArray[Any], name: str) -> Stored:
        """The entry of an array. One that is already on disk is not written again."""
        file = None
        if array.size:
            file = self._ones_for(array.nbytes) if all_ones(array) else self._adopt(array, name)
        file = file or self._write([array], array.dtype, array.shape, name)
        self._listed.append(file)
        return _entry(array.dtype, array.shape, file)

    def join(self, pieces: Iterable[NDArray[Any]], dtype: np.dtype[Any], size: int) -> NDArray[Any]:
        """The pieces as one mapped array."""
        file = self._write(pieces, dtype, (size,), _own_name("spliced"))
        return self.get(_entry(dtype, (size,), file))

    def finish(self) -> None:
        """Wait until all entries would survive a power cut; delete the files that none needs."""
        for flushed in self._flushes:
            flushed.result()
        for path in set(self._made) - {self.folder / file[0] for file in self._listed}:
            path.unlink()

    def _adopt(self, array: NDArray[Any], name: str) -> File | None:
        """The file that begins with this array, if there is one that this folder can share."""
        if not (isinstance(mapping := mapping_of(array), _Mapping) and array.flags.c_contiguous):
            return None
        if np.frombuffer(mapping, np.uint8).ctypes.data + mapping.file[1] != array.ctypes.data:
            return None
        if mapping.path.parent == self.folder:
            return mapping.file
        with suppress(OSError):  # not every file system has links
            (path := self.folder / f"{name}.npy").hardlink_to(mapping.path)
            self._made.append(path)
            return [path.name, *mapping.file[1:]]
        return None

    def _ones_for(self, size: int) -> File:
        with self._counting:
            if not self._ones or self._ones[2] - self._ones[1] < size:
                run = np.ones(min(size // 4, RUN), np.float32)
                runs = math.ceil(size / run.nbytes)
                self._ones[:] = self._write(
                    repeat(run, runs), run.dtype, (runs * len(run),), _own_name("ones")
                )
        return self._ones

    def _write(
        self,
        pieces: Iterable[NDArray[Any]],
        dtype: np.dtype[Any],
        shape: tuple[int, ...],
        name: str,
    ) -> File:
        header, path = io.BytesIO(), self.folder / f"{name}.npy"
        np.lib.format.write_array_header_1_0(
            header, {"descr": dtype.str, "fortran_order": False, "shape": shape}
        )
        self._made.append(path)
        content = (np.ascontiguousarray(piece).reshape(-1).view(np.uint8).data for piece in pieces)
        sealed = write_sealed(path, chain([header.getbuffer()], content))
        self._flushes.append(self._disk.submit(flush_to_disk, path))
        return [path.name, header.tell(), *sealed]


def _entry(dtype: np.dtype[Any], shape: tuple[int, ...], file: File) -> Stored:
    return {"kind": "array", "dtype": dtype.str, "shape": shape, "file": file}


def _own_name(kind: str) -> str:
    return f"{kind}-{secrets.token_hex(8)}"
