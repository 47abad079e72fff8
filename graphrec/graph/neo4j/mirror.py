"""Making a Neo4j graph equal to the merged tables, by writing only what differs.

Checksums show which nodes changed, and only their edges are compared. After a load that was
cut short, or when the totals come out wrong, all edges are. No state is kept outside the graph.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from graphrec import cypher
from graphrec.errors import StoreError
from graphrec.graph.layout import Edges, Layout
from graphrec.graph.neo4j.connection import UnknownOutcomeError, rows
from graphrec.graph.neo4j.stamp import Lease, Ownership
from graphrec.graph.store import CHECKSUM, Row
from graphrec.model.progress import Progress
from graphrec.model.tables import Tables

NODE_BATCH = 5_000
EDGE_BATCH = 25_000
DELETE_BATCH = 1_000
ATTEMPTS = 5
MAX_ID_BYTES = 8_000
CONSTRAINTS = ("paper", "author", "keyword", "reader")


def checked_layout(tables: Tables) -> Layout:
    check_ids(layout := Layout.of(tables))
    return layout


def check_ids(layout: Layout) -> None:
    for label, frame in layout.nodes.items():
        for id_ in frame["id"].filter(frame["id"].str.len_bytes() > MAX_ID_BYTES):
            raise StoreError(
                f"Neo4j cannot index an id of more than {MAX_ID_BYTES:,} bytes; correct or "
                f"remove the source of the {label.lower()} {id_[:60]!r}…"
            )


def totals(ownership: Ownership) -> dict[str, int]:
    """How many nodes and edges the graph has, by label and type."""
    return {row["name"]: row["number"] for row in ownership.connection.write("schema/counts")}


def run_labelled(lease: Lease, name: str, kind: str | Edges, /, **parameters: Any) -> list[Row]:
    """Run `cypher/write/<name>.cypher` for a label or a type of edge."""
    labels = kind.labels if isinstance(kind, Edges) else (kind,)
    text = cypher.labelled(f"write/{name}", "neo4j", *labels)
    return lease.writing(lambda transaction: rows(transaction.run(text, parameters)))


def mirror(ownership: Ownership, tables: Tables, progress: Progress) -> None:
    layout = checked_layout(tables)
    for _ in range(ATTEMPTS - 1):
        try:
            return _mirror(ownership, layout, progress)
        except UnknownOutcomeError:
            progress("Waiting for Neo4j")
    return _mirror(ownership, layout, progress)


def _mirror(ownership: Ownership, layout: Layout, progress: Progress) -> None:
    stamp = ownership.connection.writing(ownership.check_writable)
    settled = stamp and stamp.revision == layout.revision and not stamp.writer
    if settled and totals(ownership) == layout.counts():
        ownership.constrain(*CONSTRAINTS)
        return
    lease = Lease(ownership)
    cut_short = bool(lease.found and lease.found.writer)
    if not (lease.found and lease.found.imported == layout.revision):
        _Pass(lease, layout, progress).run(all_edges=cut_short)
    ownership.constrain(*CONSTRAINTS)
    if totals(ownership) != layout.counts():  # someone edited the graph by hand
        _Pass(lease, layout, progress).run(all_edges=True)
    lease.finish(layout.revision, layout.counts())


@dataclass
class _Pass:
    """One comparison of the graph with the layout, and the writes that follow from it."""

    lease: Lease
    layout: Layout
    progress: Progress

    def __post_init__(self) -> None:
        self._run = partial(run_labelled, self.lease)
        # By label and row: Neo4j's element id, where it is known. Finding a node by it needs no
        # index, and it holds as long as the node, which only the lease's holder deletes.
        self.elements = {
            label: pl.repeat(None, len(frame), dtype=pl.String, eager=True)
            for label, frame in self.layout.nodes.items()
        }

    def run(self, all_edges: bool) -> None:
        self.progress("Comparing with Neo4j")
        held = {label: self._held_checksums(label) for label in self.layout.nodes}
        if any(map(len, held.values())):
            # A first load makes the constraints last, as indexing in bulk is faster.
            self.lease.ownership.constrain(*CONSTRAINTS)
        created, updated = {}, {}
        for label, checksums in held.items():
            created[label], updated[label] = self._write_nodes(label, checksums)
        for edges in self.layout.edges:
            new = created[edges.source]
            compared = ~new if all_edges else updated[edges.source]
            wanted = edges.rows.filter((new | compared).gather(edges.rows["source"]))
            self._create_edges(edges, self._delete_unwanted(edges, wanted, compared.arg_true()))

    def _held_checksums(self, label: str) -> pl.Series:
        (row,) = self._run("checksums", label)
        return pl.Series(row["checksums"], dtype=pl.Int64)

    def _write_nodes(self, label: str, held: pl.Series) -> tuple[pl.Series, pl.Series]:
        """Delete, update and create nodes. Returns masks of the created and the updated rows."""
        frame = self.layout.checksummed[label]
        outdated = held.filter(~held.is_in(frame[CHECKSUM].implode()))
        stale = pl.DataFrame(schema={"id": pl.String, "element": pl.String})
        if len(outdated):
            (row,) = self._run("nodes_by_checksum", label, checksums=outdated.unique().to_list())
            stale = pl.DataFrame(row, stale.schema)
        gone = stale.join(frame.select("id"), on="id", how="anti")
        self._delete("delete_nodes", label, gone, DELETE_BATCH)

        updated = frame["id"].is_in(stale["id"].implode())
        created = ~frame[CHECKSUM].is_in(held.implode()) & ~updated
        for query, mask in (("update_nodes", updated), ("create_nodes", created)):
            write = partial(self._send_nodes, query, label)
            written = self._in_batches(f"Writing :{label}", frame.filter(mask), NODE_BATCH, write)
            self._remember(label, mask.arg_true(), written)
        return created, updated

    def _send_nodes(self, query: str, label: str, batch: pl.DataFrame) -> list[str]:
        (row,) = self._run(query, label, rows=batch.to_dicts())
        return list(row["elements"])

    def _delete_unwanted(self, edges: Edges, wanted: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
        """Of the edges that leave `rows`, delete those not wanted. Returns the missing ones."""
        if rows.is_empty():
            return wanted
        sources = self.layout.nodes[edges.source].select("id")[rows]
        fetch = partial(self._held_edges, edges)
        held = pl.concat(self._in_batches(f"Comparing :{edges.type}", sources, NODE_BATCH, fetch))
        columns = edges.rows.columns
        kept = held.unique(columns).join(wanted, columns, "semi", nulls_equal=True)
        self._delete("delete_edges", edges, held.join(kept, "element", "anti"), EDGE_BATCH)
        return wanted.join(kept, columns, "anti", nulls_equal=True)

    def _held_edges(self, edges: Edges, batch: pl.DataFrame) -> pl.DataFrame:
        sources, targets = (self.layout.nodes[end]["id"] for end in (edges.source, edges.target))
        (row,) = self._run("edges", edges, ids=batch["id"].to_list())
        properties = row.pop("properties")
        return pl.DataFrame(row, dict.fromkeys(row, pl.String)).with_columns(
            *(
                pl.Series(name, [values.get(name) for values in properties], pl.Int64, strict=False)
                for name in edges.properties
            ),
            source=pl.lit(sources).search_sorted(pl.col("source")),
            target=pl.lit(targets).search_sorted(pl.col("target")),
        )

    def _create_edges(self, edges: Edges, missing: pl.DataFrame) -> None:
        self._find_elements(edges.source, missing["source"])
        self._find_elements(edges.target, missing["target"])

        def create(batch: pl.DataFrame) -> None:
            sources, source_places = np.unique(batch["source"], return_inverse=True)
            targets, target_places = np.unique(batch["target"], return_inverse=True)
            self._run(
                "create_edges",
                edges,
                elements=[
                    *self.elements[edges.source].gather(sources),
                    *self.elements[edges.target].gather(targets),
                ],
                sources=source_places.tolist(),
                targets=(target_places + len(sources)).tolist(),
                properties=batch[edges.properties].to_dicts() if edges.properties else None,
            )

        self._in_batches(f"Writing :{edges.type}", _by_community(missing), EDGE_BATCH, create)

    def _delete(self, query: str, kind: str | Edges, doomed: pl.DataFrame, size: int) -> None:
        """One batch at a time, as deletions lock their neighbours."""
        for done, batch in enumerate(doomed.iter_slices(size)):
            self.progress("Deleting in Neo4j", done * size, len(doomed))
            self._run(query, kind, elements=batch["element"].to_list())

    def _find_elements(self, label: str, rows: pl.Series) -> None:
        def find(batch: pl.DataFrame) -> list[str]:
            (row,) = self._run("elements", label, ids=batch["id"].to_list())
            return list(row["elements"])

        rows = rows.unique()
        unknown = rows.filter(self.elements[label].gather(rows).is_null())
        ids = self.layout.nodes[label].select("id")[unknown]
        self._remember(label, unknown, self._in_batches(f"Finding :{label}", ids, EDGE_BATCH, find))

    def _remember(self, label: str, rows: pl.Series, batches: list[list[str]]) -> None:
        elements = pl.Series(list(chain.from_iterable(batches)), dtype=pl.String)
        if len(elements) != len(rows):
            raise StoreError("something else changed the graph in Neo4j; run `graphrec sync`")
        self.elements[label].scatter(rows, elements)

    def _in_batches[T](
        self, stage: str, frame: pl.DataFrame, size: int, work: Callable[[pl.DataFrame], T]
    ) -> list[T]:
        """Two batches are under way at a time: one is sent and run while the other commits."""
        results: list[T] = []
        pool = ThreadPoolExecutor(2)
        try:
            for pending in [pool.submit(work, batch) for batch in frame.iter_slices(size)]:
                self.progress(f"{stage} in Neo4j", len(results) * size, len(frame))
                results.append(pending.result())
        finally:
            pool.shutdown(cancel_futures=True)
        return results


def _by_community(edges: pl.DataFrame) -> pl.DataFrame:
    """Put sources with similar targets next to each other.

    Neo4j pays for every node that a transaction touches, and this about halves them. Random
    vectors, averaged back and forth along the edges, come to share their signs in a community.
    """
    if len(edges) <= EDGE_BATCH:
        return edges
    sources, targets = (edges[end].to_numpy() for end in ("source", "target"))
    links = sparse.csr_array((np.ones(len(edges), np.float32), (sources, targets)))
    out_degree, in_degree = (np.maximum(links.sum(axis), 1)[:, None] for axis in (1, 0))
    vectors = np.random.default_rng(0).standard_normal((links.shape[0], 8), np.float32)
    for _ in range(4):
        vectors = links @ (links.T @ vectors / in_degree) / out_degree
    community = np.packbits(vectors > np.median(vectors[sources[::97]], axis=0), axis=1).ravel()
    return edges[np.lexsort((sources, community[sources]))]
