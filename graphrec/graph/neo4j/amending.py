"""Applying a changeset to a Neo4j graph that holds its base."""

import polars as pl

from graphrec.graph.layout import Edges, Layout
from graphrec.graph.neo4j.connection import UnknownOutcomeError
from graphrec.graph.neo4j.mirror import (
    CONSTRAINTS,
    DELETE_BATCH,
    NODE_BATCH,
    check_ids,
    run_labelled,
    totals,
)
from graphrec.graph.neo4j.stamp import Lease, Ownership
from graphrec.graph.store import CHECKSUM
from graphrec.model.changes import Changes
from graphrec.model.progress import Progress


def amend(ownership: Ownership, changes: Changes, progress: Progress) -> bool:
    """False if the graph was or is not as expected; `mirror` then puts it right."""
    gone, new = Layout.sides(changes)
    check_ids(new)
    stamp = ownership.connection.writing(ownership.stamp)
    ownership.check_owner(stamp)
    held = totals(ownership)
    if not stamp or (stamp.revision, stamp.writer, stamp.totals) != (changes.base, None, held):
        return False
    ownership.constrain(*CONSTRAINTS)
    if changes.revision == changes.base:
        return True
    wanted = {
        name: count - gone.counts()[name] + new.counts()[name] for name, count in held.items()
    }
    try:
        if (lease := Lease(ownership)).found != stamp:
            return False
        _write(lease, gone, new, progress)
        if totals(ownership) != wanted:
            return False
        lease.finish(changes.revision, wanted)
    except UnknownOutcomeError:
        return False
    return True


def _write(lease: Lease, gone: Layout, new: Layout, progress: Progress) -> None:
    def send(query: str, kind: str | Edges, rows: pl.DataFrame, size: int = NODE_BATCH) -> None:
        for done, batch in enumerate(rows.iter_slices(size)):
            progress("Writing changes in Neo4j", done * size, len(rows))
            run_labelled(lease, query, kind, rows=batch.to_dicts())

    # A node's checksum covers its outgoing edges. 0 matches none, so `mirror` would compare them.
    unknown = pl.lit(0).alias(CHECKSUM)
    for edges in gone.edges:
        send("drop_edges", edges, edges.rows.select("source", "target"))
    for label, nodes in new.nodes.items():
        old, nodes = gone.nodes[label].select("id"), nodes.with_columns(unknown)
        send("drop_nodes", label, old.join(nodes, "id", "anti"), DELETE_BATCH)
        send("update_nodes", label, nodes.join(old, "id", "semi"))
        send("create_nodes", label, nodes.join(old, "id", "anti"))
        edited = [edges for edges in (*gone.edges, *new.edges) if edges.source == label]
        sources = pl.concat([old.clear(), *(e.rows.select(id="source") for e in edited)]).unique()
        send("update_nodes", label, sources.join(nodes, "id", "anti").with_columns(unknown))
    for edges in new.edges:
        send("add_edges", edges, edges.rows)
