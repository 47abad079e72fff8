"""The index on disk: a folder of NumPy files, opened by memory-mapping, and a list of them."""

import json
import math
import mmap
import secrets
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from graphrec.index import Ids, Index
from graphrec.index.strings import Strings
from graphrec.model.progress import Progress, silent
from graphrec.scoring.carrying import ON_DEMAND
from graphrec.scoring.corpus import DERIVATIONS, Array, Corpus, Matrix
from graphrec.system.files import flush_to_disk, intact, replacing, seal
from graphrec.system.heap import unmap_pages

Stored = dict[str, Any]  # of the list: a value, or where to find it
Mapper = Callable[..., memoryview]  # from an array entry's "file" to its bytes

CONTENTS = "contents.json"  # written last: a folder without it is unfinished
_CLASSES: dict[str, Any] = {cls.__name__: cls for cls in (Index, Corpus, Ids, Strings)}


class _Derived(dict[str, Array]):
    """The derived arrays of a saved corpus. Whoever computes a missing one saves it for all."""

    def __init__(self, folder: Path, arrays: dict[str, Array]) -> None:
        super().__init__(arrays)
        self._folder = folder

    def __contains__(self, name: object) -> bool:
        if not super().__contains__(name):
            with suppress(OSError, ValueError, KeyError):
                super().__setitem__(str(name), _open(self._folder / f"{name}.json"))
        return super().__contains__(name)

    def __setitem__(self, name: str, array: Array) -> None:
        super().__setitem__(name, array)
        with suppress(OSError):  # the home is read-only or full, or a load has replaced the index
            own = f"{name}-{secrets.token_hex(4)}"  # another process may be at it too
            try:
                entry = _write(array, self._folder, own)
                _flush(self._folder, own)
                _list(entry, self._folder / f"{name}.json")
            except OSError:
                for file in self._folder.glob(f"{own}*"):
                    file.unlink()
                raise
            super().__setitem__(name, _read(entry, _mapper(self._folder)))

    def __reduce__(self) -> tuple[type, tuple[dict[str, Array]]]:
        return dict, (dict(self),)


def save(index: Index, folder: Path, progress: Progress = silent) -> None:
    """Write the index with its derived arrays. Each leaves memory once it is on disk."""
    folder.mkdir(parents=True)
    contents, mapped = _write(index, folder, "index"), _mapper(folder)
    earlier = index.corpus.earlier
    corpus = replace(_read(contents["fields"]["corpus"], mapped), earlier=earlier)
    del index
    stored = contents["fields"]["corpus"]["fields"]["derived"]["fields"]

    def derive(name: str) -> None:
        stored[name] = _write(DERIVATIONS[name](corpus), folder, name)
        flushes.append(threads["disk"].submit(_flush, folder, name))
        corpus.derived[name] = _read(stored[name], mapped)
        if earlier:
            for each in corpus, earlier.corpus:
                for array in [*each.arrays().values(), *list(each.derived.values())]:
                    unmap_pages(*(vars(array).values() if isinstance(array, Matrix) else [array]))

    # The arrays of one package build on one another, so each package gets one thread.
    threads: dict[str, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(1))
    flushes = [threads["disk"].submit(_flush, folder, "index")]
    try:
        pending = [
            threads[compute.__module__.rpartition(".")[0]].submit(derive, name)
            for name, compute in DERIVATIONS.items()
            if not (earlier and compute in ON_DEMAND)
        ]
        for done, future in enumerate(as_completed(pending)):
            progress("Indexing signals", done, len(pending))
            future.result()
        for flushed in flushes:
            flushed.result()
    finally:
        for thread in reversed(threads.values()):
            thread.shutdown(cancel_futures=True)
    _share_ones(contents, folder)
    _list(contents, folder / CONTENTS)


def open_index(folder: Path) -> Index | None:
    """The index in `folder`; None if it is missing, unfinished or damaged."""
    try:
        index: Index = _open(folder / CONTENTS)
    except FileNotFoundError, ValueError, KeyError:
        return None
    derived = _Derived(folder, dict(index.corpus.derived))
    return replace(index, corpus=replace(index.corpus, derived=derived))


def _open(listing: Path) -> Any:
    return _read(json.loads(listing.read_bytes()), _mapper(listing.parent))


def _flush(folder: Path, name: str) -> None:
    for path in folder.glob(f"{name}.*"):
        flush_to_disk(path)


def _list(entry: Stored, listing: Path) -> None:
    with replacing(listing) as scratch:
        scratch.write_text(json.dumps(entry))


def _write(value: Any, folder: Path, name: str) -> Stored:
    if isinstance(value, str):
        return {"kind": "text", "text": value}
    if isinstance(value, np.ndarray):
        path = folder / f"{name}.npy"
        np.save(path, np.ascontiguousarray(value), allow_pickle=False)
        return {
            "kind": "array",
            "dtype": value.dtype.str,
            "shape": value.shape,
            "file": [path.name, path.stat().st_size - value.nbytes, *seal(path)],
        }
    entry: Stored = {"kind": type(value).__name__}
    if isinstance(value, Matrix):
        entry |= {"shape": list(map(int, value.shape)), "sorted": bool(value.has_canonical_format)}
        entry["ones"] = value.dtype == np.float32 and all(
            (part == 1).all() for part in np.array_split(value.data, 64)
        )
        parts = {"data": value.data, "indices": value.indices, "indptr": value.indptr}
    elif is_dataclass(value):
        parts = {f.name: getattr(value, f.name) for f in fields(value) if f.name != "earlier"}
    else:
        parts = value
    return entry | {"fields": {k: _write(v, folder, f"{name}.{k}") for k, v in parts.items()}}


def _share_ones(contents: Stored, folder: Path) -> None:
    """Let all the matrices that hold nothing but 1 use the values of the largest."""

    def found(entry: Stored) -> list[Stored]:
        if entry.get("ones"):
            return [entry["fields"]["data"]]
        return [data for part in entry.get("fields", {}).values() for data in found(part)]

    arrays = sorted(found(contents), key=lambda data: data["shape"])
    for data in arrays[:-1]:
        (folder / data["file"][0]).unlink()
        data["file"] = arrays[-1]["file"]


def _mapper(folder: Path) -> Mapper:
    @cache
    def mapped(name: str, header: int, size: int, changed: int, checksum: str) -> memoryview:
        if not intact(folder / name, (size, changed, checksum)):
            raise ValueError(f"{name} is damaged")
        # `np.load` would parse each header again, and make opening an index twice as slow.
        with (folder / name).open("rb") as file:
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))[header:]

    return mapped


def _read(entry: Stored, mapped: Mapper) -> Any:
    kind = entry["kind"]
    if kind == "text":
        return entry["text"]
    if kind == "array":
        values = np.frombuffer(mapped(*entry["file"]), entry["dtype"], math.prod(entry["shape"]))
        return values.reshape(entry["shape"])
    parts: dict[str, Any] = {k: _read(v, mapped) for k, v in entry["fields"].items()}
    if kind == Matrix.__name__:
        matrix = Matrix((parts["data"], parts["indices"], parts["indptr"]), tuple(entry["shape"]))
        if entry["sorted"]:
            matrix.has_canonical_format = True  # spares SciPy a pass over the whole file
        return matrix
    return parts if kind == "dict" else _CLASSES[kind](**parts)
