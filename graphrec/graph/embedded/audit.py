"""Checking a graph file against the tables that it should hold.

Ladybug has garbled rows other than those that were changed, so an amended file is read whole.
One checksum is taken twice, of the file and of the tables.
"""

from typing import Any

import ladybug
import polars as pl

from graphrec.graph.embedded.bulk import execute, held_nodes
from graphrec.graph.layout import Layout
from graphrec.graph.store import CHECKSUM


def check_counts(connection: ladybug.Connection, layout: Layout) -> None:
    for name, expected in layout.counts().items():
        pattern = f"(:{name})" if name in layout.nodes else f"()-[:{name}]->()"
        (arrived,) = _one_row(connection, f"MATCH {pattern} RETURN count(*)")
        if arrived != expected:
            raise RuntimeError(f"{arrived} of {expected} {name} rows arrived")


def holds_exactly(connection: ladybug.Connection, layout: Layout) -> bool:
    """Whether every property of every node is there, and every edge, from both of its ends."""
    check_counts(connection, layout)
    places = {}
    for label, nodes in layout.checksummed.items():
        properties = [f"n.{column}" for column in nodes.columns]
        if not _agree(connection, nodes, [f"MATCH (n:{label})"], properties):
            return False
        held = held_nodes(connection, label)
        places[label] = nodes.select(CHECKSUM).join(held, CHECKSUM, maintain_order="left")["place"]
    for edges in layout.edges:
        match = f"MATCH (a:{edges.source})-[r:{edges.type}]->(b:{edges.target})"
        walks = [f"{match} HINT (a JOIN r) JOIN b", f"{match} HINT (b JOIN r) JOIN a"]
        values = ["offset(id(a))", "offset(id(b))", *(f"r.{name}" for name in edges.properties)]
        rows = edges.between(places[edges.source], places[edges.target])
        if not _agree(connection, rows, walks, values):
            return False
    return True


def _agree(
    connection: ladybug.Connection, rows: pl.DataFrame, matches: list[str], values: list[str]
) -> bool:
    """Whether each of `matches` finds `values` that equal the columns of `rows`."""
    if rows.is_empty():  # the counts have shown it
        return True
    expected = _one_row(connection, f"LOAD FROM $rows {_checksum(rows.columns)}", rows)
    return all(_one_row(connection, f"{m} {_checksum(values)}") == expected for m in matches)


def _checksum(values: list[str]) -> str:
    """A sum over rows, so that their order does not matter."""
    row = ", ".join(f"v{number}: {value}" for number, value in enumerate(values))
    return f"RETURN count(*), CAST(sum(hash({{{row}}})) AS STRING)"


def _one_row(connection: ladybug.Connection, query: str, rows: pl.DataFrame | None = None) -> Any:
    with execute(connection, query, rows) as result:
        return result.get_all()[0]
