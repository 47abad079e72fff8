"""Checksums of a graph file, and of the rows that enter and leave it.

Ladybug has garbled rows other than those that were changed, so a file that it has rewritten is read
whole; one that has only gained a log is read around the changes. The checksums are sums over rows:
they must be the old ones, less what left and plus what entered.
"""

from itertools import zip_longest
from typing import Any

import ladybug
import polars as pl

from graphrec.graph.embedded.bulk import run
from graphrec.graph.embedded.files import Sums
from graphrec.graph.layout import Layout
from graphrec.graph.store import EXPORT_BATCH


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


def around(connection: ladybug.Connection, gone: Layout, new: Layout) -> list[Sums]:
    """`of_file` for these parts' nodes, and for the edges that share an end with one of theirs.

    The first has the edges that share a source, and the second those that share a target.
    """
    nodes = {}
    for label, rows in new.nodes.items():
        if len(ids := pl.concat([gone.nodes[label], rows]).select("id").unique()):
            names = rows.columns[1:]
            nodes[label] = _sum(
                connection, "write/audit_nodes_at", label, rows=ids, properties=names
            )
    sides = [nodes, dict(nodes)]
    for left, edges in zip(gone.edges, new.edges, strict=True):
        if len(rows := pl.concat([left.rows, edges.rows])):
            ends = {f"{end}s": rows[end].unique().to_list() for end in ("source", "target")}
            query, names = "write/audit_edges_at", edges.properties
            reply = _rows(connection, query, *edges.labels, properties=names, **ends)
            found = {side: sums for side, *sums in reply}
            for side, held in enumerate(sides):
                held[edges.type] = found.get(side, [0] * (len(names) + 2))
    return sides


def counts(connection: ladybug.Connection, layout: Layout) -> dict[str, int]:
    """The file's number of rows in each table. `layout` only names them."""
    nodes = {label: _sum(connection, "write/count_nodes", label)[0] for label in layout.nodes}
    return nodes | {
        edges.type: _sum(connection, "write/count_edges", *edges.labels)[0]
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


def plus(held: Sums, rows: Sums, sign: int = 1) -> Sums:
    """Tables may be missing from `rows`."""
    return {
        name: [
            old + sign * more for old, more in zip_longest(sums, rows.get(name, ()), fillvalue=0)
        ]
        for name, sums in held.items()
    }


def less(held: Sums, rows: Sums) -> Sums:
    return plus(held, rows, -1)


def _sum(connection: ladybug.Connection, query: str, *labels: str, **given: Any) -> list[int]:
    rows = _rows(connection, query, *labels, **given)
    if rows[0] != rows[-1]:
        raise RuntimeError(f"the edges of {labels[1]} differ between their ends")
    return rows[0]


def _rows(
    connection: ladybug.Connection, query: str, *labels: str, **given: Any
) -> list[list[int]]:
    with run(connection, query, *labels, **given) as result:
        rows: Any = result.get_all()
    return [[int(value or 0) for value in row] for row in rows]
