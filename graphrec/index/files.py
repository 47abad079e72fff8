"""The index on disk: a folder of NumPy files, opened by memory-mapping, and a list of them."""

import json
import secrets
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from graphrec.index import Ids, Index
from graphrec.index.shelf import Shelf, Stored, Writer
from graphrec.index.strings import Strings
from graphrec.model.progress import Progress, silent
from graphrec.scoring.blocks import Block
from graphrec.scoring.carrying import ON_DEMAND
from graphrec.scoring.corpus import DERIVATIONS, Array, Corpus, Matrix
from graphrec.system.files import replacing
from graphrec.system.heap import unmap_pages

CONTENTS = "contents.json"  # written last: a folder without it is unfinished
LARGE = 2 << 20  # bytes of a mapped array that a small load lets go of after each step
_CLASSES: dict[str, Any] = {cls.__name__: cls for cls in (Index, Corpus, Ids, Strings)}


class _Derived(dict[str, Array]):
    """The derived arrays of a saved corpus. Whoever computes a missing one saves it for all."""

    def __init__(self, shelf: Shelf, arrays: dict[str, Array]) -> None:
        super().__init__(arrays)
        self._shelf = shelf

    def __contains__(self, name: object) -> bool:
        if not super().__contains__(name):
            with suppress(OSError, ValueError, KeyError):
                super().__setitem__(str(name), _open(self._shelf, f"{name}.json"))
        return super().__contains__(name)

    def __setitem__(self, name: str, array: Array) -> None:
        super().__setitem__(name, array)
        # The home may be read-only or full, or a load may have replaced the index.
        with suppress(OSError, ValueError), Writer(self._shelf.folder) as writer:
            entry = _write(array, writer, f"{name}-{secrets.token_hex(4)}")  # others may be at it
            writer.finish()
            super().__setitem__(name, _read(entry, self._shelf))
            _list(entry, writer.folder / f"{name}.json")

    def __reduce__(self) -> tuple[type, tuple[dict[str, Array]]]:
        return dict, (dict(self),)


def save(index: Index, writer: Writer, progress: Progress = silent) -> None:
    """Write the index with its derived arrays. Each leaves memory once it is on disk."""
    contents, earlier = _write(index, writer, "index"), index.corpus.earlier
    corpus = replace(_read(contents["fields"]["corpus"], writer), earlier=earlier)
    del index
    stored = contents["fields"]["corpus"]["fields"]["derived"]["fields"]

    def derive(name: str) -> None:
        stored[name] = _write(DERIVATIONS[name](corpus), writer, name)
        corpus.derived[name] = _read(stored[name], writer)
        for each in (corpus, earlier.corpus) if earlier else ():
            for array in [*each.arrays().values(), *list(each.derived.values())]:
                parts = (
                    (array.data, array.indices, array.indptr)
                    if isinstance(array, Matrix)
                    else (array,)
                )
                unmap_pages(*(part for part in parts if part.nbytes > LARGE))

    # The arrays of one package build on one another, so each package gets one thread.
    threads: dict[str, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(1))
    try:
        pending = [
            threads[compute.__module__.rpartition(".")[0]].submit(derive, name)
            for name, compute in DERIVATIONS.items()
            if not (earlier and compute in ON_DEMAND)
        ]
        for done, future in enumerate(as_completed(pending)):
            progress("Indexing signals", done, len(pending))
            future.result()
    finally:
        for thread in reversed(threads.values()):
            thread.shutdown(cancel_futures=True)
    writer.finish()
    _list(contents, writer.folder / CONTENTS)


def open_index(folder: Path) -> Index | None:
    """The index in `folder`; None if it is missing, unfinished or damaged."""
    shelf = Shelf(folder)
    try:
        index: Index = _open(shelf, CONTENTS)
    except FileNotFoundError, ValueError, KeyError:
        return None
    derived = _Derived(shelf, dict(index.corpus.derived))
    return replace(index, corpus=replace(index.corpus, derived=derived))


def _open(shelf: Shelf, listing: str) -> Any:
    return _read(json.loads((shelf.folder / listing).read_bytes()), shelf)


def _list(entry: Stored, listing: Path) -> None:
    with replacing(listing) as scratch:
        scratch.write_text(json.dumps(entry))


def _write(value: Any, writer: Writer, name: str) -> Stored:
    if isinstance(value, str):
        return {"kind": "text", "text": value}
    if isinstance(value, np.ndarray):
        return writer.put(value, name)
    entry: Stored = {"kind": type(value).__name__}
    if isinstance(value, Matrix):
        entry["kind"] = Matrix.__name__
        entry |= {"shape": list(map(int, value.shape)), "sorted": bool(value.has_canonical_format)}
        parts = {"data": value.data, "indices": value.indices, "indptr": value.indptr}
    elif is_dataclass(value):
        parts = {f.name: getattr(value, f.name) for f in fields(value) if f.name != "earlier"}
    else:
        parts = value
    return entry | {"fields": {k: _write(v, writer, f"{name}.{k}") for k, v in parts.items()}}


def _read(entry: Stored, shelf: Shelf) -> Any:
    kind = entry["kind"]
    if kind == "text":
        return entry["text"]
    if kind == "array":
        return shelf.get(entry)
    parts: dict[str, Any] = {k: _read(v, shelf) for k, v in entry["fields"].items()}
    if kind == Matrix.__name__:
        matrix = Block((parts["data"], parts["indices"], parts["indptr"]), tuple(entry["shape"]))
        if entry["sorted"]:
            matrix.has_canonical_format = True  # spares SciPy a pass over the whole file
        return matrix
    return parts if kind == "dict" else _CLASSES[kind](**parts)
