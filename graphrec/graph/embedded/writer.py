"""Writing one generation of the embedded graph: from nothing, or by amending a copy of the last.

Both only `COPY` and delete. Ladybug's `MERGE` is slow and loses edges, and one `SET` makes it
rewrite whole columns of text. So a node that changes is replaced, with all its edges.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import ladybug
import polars as pl

from graphrec.graph.embedded import audit
from graphrec.graph.embedded.bulk import connected, run
from graphrec.graph.embedded.memory import outgrown
from graphrec.graph.embedded.spare import Spare
from graphrec.graph.layout import Edges, Layout
from graphrec.model.changes import Changes
from graphrec.model.progress import Progress

SCAN_BYTES = 256 << 20  # a scan has no use for the pages behind it
WRITE_BYTES = 512 << 20  # Ladybug rewrites one column of 131,072 nodes at a time


def write_graph(layout: Layout, path: Path, progress: Progress) -> audit.Sums:
    """Write a new graph file, and check that every row arrived."""
    room = _likely_bytes(layout)
    while True:
        try:
            with connected(path, room) as connection:
                run(connection, "schema/tables")
                _copy(connection, bulk_tables(layout), len(layout.counts()), progress)
            break
        except RuntimeError as error:
            if not outgrown(error):
                raise
        room *= 2
        for file in path.parent.glob(f"{path.name}*"):
            file.unlink()
    with connected(path, read_only=True, buffer_bytes=SCAN_BYTES) as connection:
        sums = audit.of_file(connection, layout)
    for name, expected in layout.counts().items():
        if sums[name][0] != expected:
            raise RuntimeError(f"{sums[name][0]} of {expected} {name} rows arrived")
    return sums


def amend_graph(
    changes: Changes, spare: Spare, held: audit.Sums, path: Path, progress: Progress
) -> audit.Sums:
    """Apply `changes` to the `spare` copy of a file with the sums `held`, which becomes `path`.

    Raises RuntimeError unless the result is exactly right.
    """
    progress("Comparing with the graph")
    gone, new = Layout.sides(changes)
    with connected(spare.original, read_only=True, buffer_bytes=SCAN_BYTES) as connection:
        # Deleting a node deletes its edges, so those that should stay are written back.
        lost = [_edges_at(connection, edges, gone) for edges in gone.edges]
        cut = [_without(edges, rows) for edges, rows in zip(gone.edges, lost, strict=True)]
        back = [_without(rows, edges) for edges, rows in zip(gone.edges, lost, strict=True)]
        gone, new = _with_edges(gone, back), _with_edges(new, back)
        taken = audit.of_rows(connection, gone)

    spare.move_to(path)
    growth = path.stat().st_size  # if that is too little, the graph is written anew
    with connected(path, growth, WRITE_BYTES, auto_checkpoint=False) as connection:
        run(connection, "write/begin")
        for edges in cut:
            for source, target, *_ in edges.rows.iter_rows():
                run(connection, "write/drop_edge", *edges.labels, source=source, target=target)
        for label, nodes in gone.nodes.items():
            if len(nodes):
                run(connection, "write/drop_nodes", label, rows=nodes.select("id"))
        run(connection, "write/commit")
        tables = [*new.nodes.items(), *((edges.type, edges.rows) for edges in new.edges)]
        _copy(connection, tables, len(tables), progress)
    progress("Checking the graph")
    with connected(path, read_only=True, buffer_bytes=SCAN_BYTES) as connection:
        sums = audit.of_file(connection, new)
        if sums != audit.expected(held, taken, audit.of_rows(connection, new)):
            raise RuntimeError("the amended graph is not what it should be")
    return sums


def _edges_at(connection: ladybug.Connection, edges: Edges, part: Layout) -> Edges:
    """The file's edges of one type that touch the nodes of `part`."""
    found: list[Any] = []
    for query, label in ("write/edges_from", edges.source), ("write/edges_to", edges.target):
        if ids := part.nodes[label]["id"].to_list():
            with run(
                connection, query, *edges.labels, properties=edges.properties, ids=ids
            ) as rows:
                found += rows.get_all()
    return replace(edges, rows=pl.DataFrame(found, edges.rows.schema, orient="row").unique())


def _without(edges: Edges, others: Edges) -> Edges:
    return replace(edges, rows=edges.rows.join(others.rows, ["source", "target"], "anti"))


def _with_edges(part: Layout, more: list[Edges]) -> Layout:
    pairs = zip(part.edges, more, strict=True)
    return replace(part, edges=[replace(a, rows=pl.concat([a.rows, b.rows])) for a, b in pairs])


def _likely_bytes(layout: Layout) -> int:
    """Somewhat more than the size of a file that holds `layout`."""
    frames = [*layout.nodes.values(), *(edges.rows for edges in layout.edges)]
    return (16 << 20) + sum(int(1.5 * rows.estimated_size()) + 60 * len(rows) for rows in frames)


def _copy(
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


def bulk_tables(layout: Layout) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each of Ladybug's tables."""
    yield from layout.nodes.items()
    ids = {label: nodes["id"] for label, nodes in layout.nodes.items()}
    for edges in layout.edges:
        yield edges.type, edges.between(ids)
