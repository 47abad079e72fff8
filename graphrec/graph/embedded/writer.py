"""Writing one generation of the embedded graph: from nothing, or by amending a copy of the last.

Both only `COPY` and delete. Ladybug's `MERGE` is slow and loses edges, and one `SET` makes it
rewrite whole columns of text. So a node that differs is replaced, with all its edges. Co-authorship
is copied whole, as replacing each author of a new paper would take longer.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import ladybug
import polars as pl

from graphrec.graph.embedded import audit
from graphrec.graph.embedded.bulk import connected, held_nodes, run
from graphrec.graph.embedded.memory import outgrown
from graphrec.graph.embedded.spare import Spare
from graphrec.graph.layout import Layout
from graphrec.graph.store import CHECKSUM
from graphrec.model.progress import Progress
from graphrec.model.tables import Tables

Masks = dict[str, pl.Series]  # some rows of each label

MOST_AMENDED = 0.03  # of the nodes; past that, writing all of them is as fast


def layout_of(tables: Tables) -> Layout:
    return Layout.of(tables, checksum_edges_of=("Paper",))


def write_graph(layout: Layout, path: Path, progress: Progress) -> None:
    """Write a new graph file, and check that every row arrived."""
    room = _likely_bytes(layout)
    while True:
        try:
            with connected(path, room) as connection:
                run(connection, "schema/tables")
                run(connection, "schema/coauthored")
                _copy(connection, layout, None, progress)
                audit.check_counts(connection, layout)
                return
        except RuntimeError as error:
            if not outgrown(error):
                raise
        room *= 2
        for file in path.parent.glob(f"{path.name}*"):
            file.unlink()


def amend_graph(layout: Layout, spare: Spare, path: Path, progress: Progress) -> bool:
    """Write the graph by replacing, in the `spare` copy, the nodes that differ.

    False, and `path` is of no use, if too many differ or the result is not exactly `layout`.
    """
    progress("Comparing with the graph")
    stale, new = {}, {}
    with connected(spare.original, read_only=True) as connection:
        for label, wanted in layout.checksummed.items():
            held = held_nodes(connection, label)
            stale[label] = held.join(wanted.select(CHECKSUM), CHECKSUM, "anti").select("id")
            new[label] = ~wanted[CHECKSUM].is_in(held[CHECKSUM].implode())
    changed = sum(max(len(stale[label]), int(new[label].sum())) for label in new)
    if changed > MOST_AMENDED * sum(map(len, new.values())):
        return False

    spare.move_to(path)
    growth = path.stat().st_size  # if that is too little, the graph is written anew
    with connected(path, growth, auto_checkpoint=False) as connection:  # one, at the end, is enough
        run(connection, "schema/coauthored")
        for label, rows in stale.items():
            if len(rows):
                run(connection, "write/drop_nodes", label, rows=rows)
        _copy(connection, layout, new, progress)
    progress("Checking the graph")
    memory = max(path.stat().st_size // 2, 256 << 20)  # a scan has no use for the pages behind it
    with connected(path, read_only=True, buffer_bytes=memory) as connection:
        return audit.holds_exactly(connection, layout)


def _likely_bytes(layout: Layout) -> int:
    """Somewhat more than the size of a file that holds `layout`."""
    frames = [*layout.nodes.values(), *(edges.rows for edges in layout.edges)]
    return (16 << 20) + sum(int(1.5 * rows.estimated_size()) + 60 * len(rows) for rows in frames)


def _copy(
    connection: ladybug.Connection, layout: Layout, only: Masks | None, progress: Progress
) -> None:
    for done, (name, rows) in enumerate(bulk_tables(layout, only)):
        progress("Writing the graph", done, len(layout.counts()))
        if len(rows):
            run(connection, "write/copy", name, rows=rows)
    run(connection, "write/checkpoint")


def bulk_tables(layout: Layout, only: Masks | None = None) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each of Ladybug's tables: whole, or `only` some nodes and the edges that touch them."""
    for label, nodes in layout.checksummed.items():
        yield label, nodes.filter(only[label]) if only else nodes
    ids = {label: nodes["id"] for label, nodes in layout.nodes.items()}
    for edges in layout.edges:
        rows = edges.rows
        if only and edges.type != "COAUTHORED":
            sources, targets = only[edges.source], only[edges.target]
            rows = rows.filter(sources[rows["source"]] | targets[rows["target"]])
        yield edges.type, replace(edges, rows=rows).between(ids)
