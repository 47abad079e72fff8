"""Checksums of a graph file, and of the rows that enter and leave it.

Ladybug has garbled rows other than those that were changed, so an amended file is read whole. Its
checksums are sums over rows: they must be the old file's, less what left and plus what entered.
"""

from itertools import zip_longest
from typing import Any

import ladybug
import polars as pl

from graphrec.graph.embedded.bulk import run
from graphrec.graph.layout import Layout
from graphrec.graph.store import EXPORT_BATCH

Sums = dict[str, list[int]]  # by label and type: the number of rows, and their checksums


def of_file(connection: ladybug.Connection, layout: Layout) -> Sums:
    """Covers every property of every node, and every edge. `layout` only names them.

    Raises RuntimeError if an edge is not the same from both of its ends.
    """
    sums = {
        label: _sum(connection, "write/audit_nodes", label, properties=nodes.columns[1:])
        for label, nodes in layout.nodes.items()
    }
    return sums | {
        edges.type: _sum(
            connection, "write/audit_edges", *edges.labels, properties=edges.properties
        )
        for edges in layout.edges
    }


def of_rows(connection: ladybug.Connection, part: Layout) -> Sums:
    """What these rows, by id, add to `of_file`. The file must hold the ends of their edges."""

    def places(label: str, ids: pl.Series) -> pl.Series:
        with run(connection, "write/places", label, rows=ids.unique().to_frame("id")) as result:
            found = pl.DataFrame(result.get_as_arrow(EXPORT_BATCH))
        return ids.replace_strict(found["node"], found["place"], default=-1, return_dtype=pl.Int64)

    sums = {}
    for label, nodes in part.nodes.items():
        if len(nodes):
            names = nodes.columns[1:]
            sums[label] = _sum(connection, "write/audit_node_rows", rows=nodes, properties=names)
    for edges in part.edges:
        if len(rows := edges.rows):
            pair = places(edges.source, rows["source"]) * 2**32 + places(
                edges.target, rows["target"]
            )
            rows = rows.with_columns(pair=pair)
            names = edges.properties
            sums[edges.type] = _sum(
                connection, "write/audit_edge_rows", rows=rows, properties=names
            )
    return sums


def expected(held: Sums, gone: Sums, new: Sums) -> Sums:
    """Tables without rows may be missing from `gone` and `new`."""
    sums = {}
    for name, before in held.items():
        terms = zip_longest(before, gone.get(name, ()), new.get(name, ()), fillvalue=0)
        sums[name] = [old - left + entered for old, left, entered in terms]
    return sums


def _sum(connection: ladybug.Connection, query: str, *labels: str, **given: Any) -> list[int]:
    with run(connection, query, *labels, **given) as result:
        rows: Any = result.get_all()
    if rows[0] != rows[-1]:
        raise RuntimeError(f"the edges of {labels[1]} differ between their ends")
    return [int(value or 0) for value in rows[0]]
