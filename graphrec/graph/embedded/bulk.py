"""Whole tables into and out of a Ladybug file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import ladybug
import polars as pl

from graphrec import cypher
from graphrec.graph.embedded.memory import reservations
from graphrec.graph.store import EXPORT_BATCH


@contextmanager
def connected(
    path: Path, growth: int = 0, buffer_bytes: int = 0, **options: Any
) -> Iterator[ladybug.Connection]:
    """A connection to a file that no reader has yet, or a read-only one.

    The file may gain up to `growth` bytes.
    """
    size = path.stat().st_size if path.exists() else 0
    options |= reservations(size + growth, buffer_bytes)
    with (
        # Compression would save a fifth of the file, and cost a third of the time.
        ladybug.Database(path, compression=False, **options) as database,
        ladybug.Connection(database) as connection,
    ):
        yield connection


def run(
    connection: ladybug.Connection,
    name: str,
    *labels: str,
    rows: pl.DataFrame | None = None,
    properties: Sequence[str] = (),
) -> ladybug.QueryResult:
    """Run `cypher/<name>.cypher`, which may read `$rows`. Their strings are not copied."""
    given = {} if rows is None else {"rows": rows.to_arrow(compat_level=pl.CompatLevel.newest())}
    query = cypher.labelled(name, "ladybug", *labels, properties=properties)
    return cast(ladybug.QueryResult, connection.execute(query, given))


def held_nodes(connection: ladybug.Connection, label: str) -> pl.DataFrame:
    """Each node's `id`, its checksum, and its `place` in the file."""
    with run(connection, "write/held_nodes", label) as result:
        return pl.DataFrame(result.get_as_arrow(EXPORT_BATCH))
