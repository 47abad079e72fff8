"""Checking a graph file against the tables that it should hold.

Ladybug has garbled rows other than those that were changed, so an amended file is read whole.
One checksum is taken twice, of the file and of the tables.
"""

from typing import Any

import ladybug
import polars as pl

from graphrec.graph.embedded.bulk import held_nodes, run
from graphrec.graph.layout import Layout
from graphrec.graph.store import CHECKSUM


def check_counts(connection: ladybug.Connection, layout: Layout) -> None:
    """Raise RuntimeError unless the file has as many nodes and edges as `layout`."""
    with run(connection, "schema/counts") as result:
        counts: Any = result.get_all()
    for name, arrived in counts:
        if arrived != (expected := layout.counts()[name]):
            raise RuntimeError(f"{arrived} of {expected} {name} rows arrived")


def holds_exactly(connection: ladybug.Connection, layout: Layout) -> bool:
    """Whether every property of every node is there, and every edge, from both of its ends."""

    def checksums_agree(query: str, rows: pl.DataFrame, names: list[str], *labels: str) -> bool:
        if rows.is_empty():  # the counts have shown it
            return True
        with run(connection, query, *labels, rows=rows, properties=names) as result:
            return len({checksum for (checksum,) in result.get_all()}) == 1

    check_counts(connection, layout)
    places = {}
    for label, nodes in layout.checksummed.items():
        if not checksums_agree("write/audit_nodes", nodes, nodes.columns[1:], label):
            return False
        held = held_nodes(connection, label)
        places[label] = nodes.select(CHECKSUM).join(held, CHECKSUM, maintain_order="left")["place"]
    return all(
        checksums_agree("write/audit_edges", edges.between(places), edges.properties, *edges.labels)
        for edges in layout.edges
    )
