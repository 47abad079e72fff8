"""The index on disk: a folder of NumPy files, opened by memory-mapping, and a list of them."""

import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from graphrec.files import flush_to_disk, intact, replacing, seal
from graphrec.index import Ids, Index
from graphrec.index.strings import Strings
from graphrec.progress import Progress, silent
from graphrec.scoring.corpus import DERIVATIONS, Corpus, Matrix

CONTENTS = "contents.json"  # written last: a folder without it is unfinished
_CLASSES: dict[str, Any] = {cls.__name__: cls for cls in (Index, Corpus, Ids, Strings)}


def save(index: Index, folder: Path, progress: Progress = silent) -> None:
    """Write the index with every derived array. Each leaves memory once it is on disk."""
    folder.mkdir(parents=True)
    contents = _write(index, folder, "index")
    corpus = replace(_read(contents["fields"]["corpus"], folder), earlier=index.corpus.earlier)
    del index
    stored = contents["fields"]["corpus"]["fields"]["derived"]["fields"]

    def derive(name: str) -> None:
        stored[name] = _write(DERIVATIONS[name](corpus), folder, name)
        corpus.derived[name] = _read(stored[name], folder)

    # The arrays of one package build on one another, so each package gets one thread.
    threads: dict[str, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(1))
    try:
        pending = [
            threads[compute.__module__.rpartition(".")[0]].submit(derive, name)
            for name, compute in DERIVATIONS.items()
        ]
        for done, future in enumerate(as_completed(pending)):
            progress("Indexing signals", done, len(pending))
            future.result()
    finally:
        for thread in threads.values():
            thread.shutdown(cancel_futures=True)
    for path in folder.iterdir():
        flush_to_disk(path)
    with replacing(folder / CONTENTS) as scratch:
        scratch.write_text(json.dumps(contents))


def open_index(folder: Path) -> Index | None:
    """The index in `folder`; None if it is missing, unfinished or damaged."""
    try:
        index: Index = _read(json.loads((folder / CONTENTS).read_bytes()), folder)
    except (FileNotFoundError, ValueError, KeyError):
        return None
    return index


def _write(value: Any, folder: Path, name: str) -> dict[str, Any]:
    if isinstance(value, str):
        return {"kind": "text", "text": value}
    if isinstance(value, np.ndarray):
        path = folder / f"{name}.npy"
        np.save(path, np.ascontiguousarray(value), allow_pickle=False)
        form: dict[str, Any] = {"dtype": value.dtype.str, "shape": value.shape}
        form["offset"] = path.stat().st_size - value.nbytes
        return {"kind": "array", "file": path.name, "seal": seal(path), "form": form}
    entry: dict[str, Any] = {"kind": type(value).__name__}
    if isinstance(value, Matrix):
        entry |= {"shape": list(map(int, value.shape)), "sorted": bool(value.has_canonical_format)}
        parts = {"data": value.data, "indices": value.indices, "indptr": value.indptr}
    elif is_dataclass(value):
        parts = {f.name: getattr(value, f.name) for f in fields(value) if f.name != "earlier"}
    else:
        parts = value
    return entry | {"fields": {k: _write(v, folder, f"{name}.{k}") for k, v in parts.items()}}


def _read(entry: dict[str, Any], folder: Path) -> Any:
    kind = entry["kind"]
    if kind == "text":
        return entry["text"]
    if kind == "array":
        if not intact(folder / entry["file"], entry["seal"]):
            raise ValueError(f"{entry['file']} is damaged")
        # `np.load` parses the header with `ast`, which in Python 3.11.5 to 3.11.7 fails in threads.
        return np.asarray(np.memmap(folder / entry["file"], mode="r", **entry["form"]))
    parts: dict[str, Any] = {k: _read(v, folder) for k, v in entry["fields"].items()}
    if kind == Matrix.__name__:
        matrix = Matrix((parts["data"], parts["indices"], parts["indptr"]), tuple(entry["shape"]))
        if entry["sorted"]:
            matrix.has_canonical_format = True  # spares SciPy a pass over the whole file
        return matrix
    return parts if kind == "dict" else _CLASSES[kind](**parts)
