"""Whole tables into and out of a Ladybug file."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, cast

import ladybug
import polars as pl

from graphrec import cypher
from graphrec.graph.embedded.memory import reservations
from graphrec.model.progress import Progress

SCAN_BYTES = 256 << 20  # a scan has no use for the pages behind it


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


def reading(path: Path) -> AbstractContextManager[ladybug.Connection]:
    return connected(path, read_only=True, buffer_bytes=SCAN_BYTES)


def copy_tables(
    connection: ladybug.Connection,
    tables: Iterable[tuple[str, pl.DataFrame]],
    count: int,
    progress: Progress,
) -> None:
    for done, (name, rows) in enumerate(tables):
        progress("Writing the graph", done, count)
        if len(rows):
            run(connection, "write/copy", name, rows=rows)
    run(connection, "write/checkpoint")


def run(
    connection: ladybug.Connection,
    name: str,
    *labels: str,
    rows: pl.DataFrame | None = None,
    properties: Sequence[str] = (),
    **given: Any,
) -> ladybug.QueryResult:
    """Run `cypher/<name>.cypher`, which may read `$rows`. Their strings are not copied."""
    if rows is not None:
        given["rows"] = rows.to_arrow(compat_level=pl.CompatLevel.newest())
    query = cypher.labelled(name, "ladybug", *labels, properties=properties)
    return cast(ladybug.QueryResult, connection.execute(query, given))
