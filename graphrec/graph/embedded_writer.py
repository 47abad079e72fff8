"""Building one generation of the embedded graph, by bulk COPY."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ladybug
import polars as pl

from graphrec import cypher
from graphrec.errors import StoreError
from graphrec.graph.embedded import MAX_FILE_BYTES
from graphrec.progress import Progress
from graphrec.tables import SCHEMAS, Tables

_NODES = ("Paper", "Author", "Keyword")


def bulk_tables(tables: Tables) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each of Ladybug's tables, with ids in place of row numbers."""
    papers, authors, keywords = tables.papers, tables.authors, tables.keywords
    yield from zip(_NODES, (papers, authors, keywords), strict=True)
    for name, edges, ends in (
        ("CITES", tables.cites, {"source": papers, "target": papers}),
        ("WROTE", tables.wrote, {"author": authors, "paper": papers}),
        ("HAS_KEYWORD", tables.has_keyword, {"paper": papers, "keyword": keywords}),
        ("COAUTHORED", tables.coauthored, {"source": authors, "target": authors}),
    ):
        ids = [nodes["id"].gather(edges[end]).alias(end) for end, nodes in ends.items()]
        yield name, pl.DataFrame([*ids, *edges.drop(list(ends))])


def write_graph(tables: Tables, path: Path, progress: Progress) -> None:
    """Write a new graph file, and check that every row arrived."""
    try:
        with (
            # Compression would save a fifth of the file, and cost a third of the time.
            ladybug.Database(path, compression=False, max_db_size=MAX_FILE_BYTES) as database,
            ladybug.Connection(database) as connection,
        ):
            connection.execute(cypher.text("schema/tables", "ladybug"))
            for done, (name, rows) in enumerate(bulk_tables(tables)):
                progress("Writing the graph", done, len(SCHEMAS))
                if len(rows):
                    _copy(connection, name, rows)
    except RuntimeError as error:
        raise StoreError(f"cannot write the graph in {path.parent}: {error}") from None


def _copy(connection: ladybug.Connection, name: str, rows: pl.DataFrame) -> None:
    shared = rows.to_arrow(compat_level=pl.CompatLevel.newest())  # strings are not copied
    connection.execute(f"COPY {name} FROM $rows", {"rows": shared})
    pattern = f"(:{name})" if name in _NODES else f"()-[:{name}]->()"
    counted: Any = connection.execute(f"MATCH {pattern} RETURN count(*)")
    if (arrived := counted.get_all()[0][0]) != len(rows):
        raise RuntimeError(f"{arrived} of {len(rows)} {name} rows arrived")
