"""Writing a generation of the embedded graph from nothing."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from graphrec.graph.embedded import audit
from graphrec.graph.embedded.bulk import connected, copy_tables, reading, run
from graphrec.graph.embedded.files import Files
from graphrec.graph.embedded.memory import outgrown
from graphrec.graph.layout import Layout
from graphrec.model.progress import Progress
from graphrec.system.files import flush_to_disk, seal


def write_graph(layout: Layout, path: Path, progress: Progress) -> Files:
    """Write a new graph file, and check that every row arrived."""
    room = _likely_bytes(layout)
    while True:
        try:
            with connected(path, room) as connection:
                run(connection, "schema/tables")
                copy_tables(connection, bulk_tables(layout), len(layout.counts()), progress)
            break
        except RuntimeError as error:
            if not outgrown(error):
                raise
        room *= 2
        for file in path.parent.glob(f"{path.name}*"):
            file.unlink()
    with reading(path) as connection:
        sums = audit.of_file(connection, layout)
    for name, expected in layout.counts().items():
        if sums[name][0] != expected:
            raise RuntimeError(f"{sums[name][0]} of {expected} {name} rows arrived")
    flush_to_disk(path)
    return Files(path, layout.revision, seal(path), sums, path.stat().st_size)


def _likely_bytes(layout: Layout) -> int:
    """Somewhat more than the size of a file that holds `layout`."""
    frames = [*layout.nodes.values(), *(edges.rows for edges in layout.edges)]
    return (16 << 20) + sum(int(1.5 * rows.estimated_size()) + 60 * len(rows) for rows in frames)


def bulk_tables(layout: Layout) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each of Ladybug's tables."""
    yield from layout.nodes.items()
    ids = {label: nodes["id"] for label, nodes in layout.nodes.items()}
    for edges in layout.edges:
        yield edges.type, edges.between(ids)
