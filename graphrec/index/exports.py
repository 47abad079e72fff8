"""What the index asks of the graph, and the answers as Arrow tables."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphrec.index.strings import Strings
from graphrec.scoring.corpus import Rows

Export = Callable[..., Iterable[pa.Table]]  # as `Store.export`

TEXT, TEXTS = pa.string(), pa.list_(pa.string())
_NODE = {"id": TEXT, "aliases": TEXTS}
_EDGES = {"id": TEXT, "targets": TEXTS}
SCHEMAS = {
    "export_papers": _NODE
    | {"stub": pa.bool_(), "venue": TEXT}
    | {"year": pa.int64(), "date": TEXT, "kind": TEXT, "retracted": pa.bool_()},
    "export_texts": {"id": TEXT, "title": TEXT, "abstract": TEXT},
    "export_authors": _NODE | {"name": TEXT},
    "export_keywords": {"id": TEXT, "name": TEXT},
    "export_citations": _EDGES,
    "export_bylines": _EDGES | {"positions": pa.list_(pa.int64())},
    "export_paper_keywords": _EDGES,
}


def batches(export: Export, name: str, **parameters: object) -> Iterator[pa.Table]:
    """At least one, which may be empty."""
    schema = pa.schema(SCHEMAS[name])
    yield schema.empty_table()
    yield from export(name, schema, **parameters)


def rows_among(ids: pa.Array, among: pa.Array) -> Rows:
    """The position of each of `ids`, or -1."""
    return np.asarray(pc.index_in(ids, among).fill_null(-1), np.int32)


def to_strings(column: pa.Array) -> Strings:
    texts = pa.chunked_array(column).fill_null("").cast(pa.large_string()).combine_chunks()
    starts = np.cumsum(np.r_[0, pc.binary_length(texts)], dtype=np.int64)
    return Strings(np.frombuffer(texts.buffers()[2], np.uint8)[: starts[-1]], starts)


def from_strings(strings: Strings) -> pa.Array:
    buffers = pa.py_buffer(strings.starts), pa.py_buffer(strings.data)
    return pa.LargeStringArray.from_buffers(len(strings), *buffers).cast(TEXT)
