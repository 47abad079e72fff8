"""Making a Neo4j graph equal to the merged tables, by writing only what differs.

Digests show which nodes changed, and only those nodes' edges are compared. After a load that was
cut short, or when the totals come out wrong, all edges are. No state is kept outside the graph.
"""

from collections.abc import Iterator
from typing import Any

import polars as pl

from graphrec import cypher
from graphrec.graph.neo4j_connection import UnknownOutcomeError, rows
from graphrec.graph.neo4j_layout import Edges, Layout
from graphrec.graph.neo4j_stamp import DIGEST, Lease, Ownership
from graphrec.graph.store import Row
from graphrec.progress import Progress
from graphrec.tables import Tables

NODE_BATCH = 5_000
EDGE_BATCH = 25_000
DELETE_BATCH = 1_000
ATTEMPTS = 5
_CONSTRAINTS = ("paper", "author", "keyword", "reader")


def mirror(ownership: Ownership, tables: Tables, progress: Progress) -> None:
    layout = Layout.of(tables)
    for _ in range(ATTEMPTS - 1):
        try:
            return _mirror(ownership, layout, progress)
        except UnknownOutcomeError:
            progress("Waiting for Neo4j")
    return _mirror(ownership, layout, progress)


def _mirror(ownership: Ownership, layout: Layout, progress: Progress) -> None:
    def totals_agree() -> bool:
        return ownership.connection.write("schema/counts") == [layout.counts()]

    stamp = ownership.connection.writing(ownership.check_writable)
    if stamp and stamp.revision == layout.revision and not stamp.writer and totals_agree():
        ownership.constrain(*_CONSTRAINTS)
        return
    lease = Lease(ownership)
    cut_short = bool(lease.found and lease.found.writer)
    if not (lease.found and lease.found.imported == layout.revision):
        _Pass(ownership, lease, layout, progress).run(all_edges=cut_short)
    ownership.constrain(*_CONSTRAINTS)
    if not totals_agree():  # someone edited the graph by hand
        _Pass(ownership, lease, layout, progress).run(all_edges=True)
    lease.finish(layout.revision)


class _Pass:
    """One comparison of the graph with the layout, and the writes that follow from it."""

    def __init__(
        self, ownership: Ownership, lease: Lease, layout: Layout, progress: Progress
    ) -> None:
        self.ownership = ownership
        self.lease = lease
        self.layout = layout
        self.progress = progress
        # By label and row: Neo4j's element id, where it is known. Finding a node by it needs no
        # index, and it holds as long as the node, which only the lease's holder deletes.
        self.elements = {
            label: pl.repeat(None, len(frame), dtype=pl.String, eager=True)
            for label, frame in layout.nodes.items()
        }

    def run(self, all_edges: bool) -> None:
        self.progress("Comparing with Neo4j")
        held = {label: self._held_digests(label) for label in self.layout.nodes}
        if any(map(len, held.values())):
            # A first load makes the constraints last, as indexing in bulk is faster.
            self.ownership.constrain(*_CONSTRAINTS)
        created, updated = {}, {}
        for label, digests in held.items():
            created[label], updated[label] = self._write_nodes(label, digests)
        for edges in self.layout.edges:
            new = created[edges.source]
            compared = ~new if all_edges else updated[edges.source]
            wanted = edges.rows.filter((new | compared).gather(edges.rows["source"]))
            self._create_edges(edges, self._delete_unwanted(edges, wanted, compared.arg_true()))

    def _held_digests(self, label: str) -> pl.Series:
        (row,) = self._run("digests", label)
        return pl.Series(row["digests"], dtype=pl.Int64)

    def _write_nodes(self, label: str, held: pl.Series) -> tuple[pl.Series, pl.Series]:
        """Delete, update and create nodes. Returns masks of the created and the updated rows."""
        frame = self.layout.nodes[label]
        outdated = held.filter(~held.is_in(frame[DIGEST].implode()))
        stale = pl.DataFrame(schema={"id": pl.String, "element": pl.String})
        if len(outdated):
            (row,) = self._run("nodes_by_digest", label, digests=outdated.to_list())
            stale = pl.DataFrame(row, stale.schema)
        gone = stale.join(frame.select("id"), on="id", how="anti")
        for batch in self._batches(f"Deleting :{label}", gone, DELETE_BATCH):
            self._run("delete_nodes", label, elements=batch["element"].to_list())

        updated = frame["id"].is_in(stale["id"].implode())
        created = ~frame[DIGEST].is_in(held.implode()) & ~updated
        numbered = frame.with_row_index()
        for query, mask in (("update_nodes", updated), ("create_nodes", created)):
            for batch in self._batches(f"Writing :{label}", numbered.filter(mask), NODE_BATCH):
                (row,) = self._run(query, label, nodes=batch.drop("index").to_dicts())
                self._remember(label, batch["index"], row["elements"])
        return created, updated

    def _delete_unwanted(self, edges: Edges, wanted: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
        """Of the edges that leave `rows`, delete those not wanted. Returns the missing ones."""
        if rows.is_empty():
            return wanted
        batches = self._batches(f"Comparing :{edges.type}", rows.to_frame(), NODE_BATCH)
        held = pl.concat(self._held_edges(edges, batch.to_series()) for batch in batches)
        columns = edges.rows.columns
        kept = held.unique(columns).join(wanted, columns, "semi", nulls_equal=True)
        unwanted = held.join(kept, "element", "anti")
        for batch in self._batches(f"Deleting :{edges.type}", unwanted, EDGE_BATCH):
            self._run("delete_edges", edges, elements=batch["element"].to_list())
        return wanted.join(kept, columns, "anti", nulls_equal=True)

    def _held_edges(self, edges: Edges, rows: pl.Series) -> pl.DataFrame:
        sources, targets = (self.layout.nodes[end]["id"] for end in (edges.source, edges.target))
        (row,) = self._run("edges", edges, ids=sources.gather(rows).to_list())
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
        ordered = missing.sort("source")
        for batch in self._batches(f"Writing :{edges.type}", ordered, EDGE_BATCH):
            grouped = (
                batch.with_columns(
                    source=self.elements[edges.source].gather(batch["source"]),
                    target=self.elements[edges.target].gather(batch["target"]),
                )
                .group_by("source", maintain_order=True)
                .agg(pl.all())
            )
            self._run(f"create_{edges.type.lower()}", edges, groups=grouped.to_dicts())

    def _find_elements(self, label: str, rows: pl.Series) -> None:
        rows = rows.unique()
        unknown = rows.filter(self.elements[label].gather(rows).is_null())
        for batch in unknown.to_frame("row").iter_slices(EDGE_BATCH):
            ids = self.layout.nodes[label]["id"].gather(batch["row"])
            (row,) = self._run("elements", label, ids=ids.to_list())
            self._remember(label, batch["row"], row["elements"])

    def _remember(self, label: str, rows: pl.Series, elements: list[str]) -> None:
        self.elements[label].scatter(rows, pl.Series(elements, dtype=pl.String))

    def _batches(self, stage: str, frame: pl.DataFrame, size: int) -> Iterator[pl.DataFrame]:
        for start in range(0, len(frame), size):
            self.progress(f"{stage} in Neo4j", start, len(frame))
            yield frame.slice(start, size)

    def _run(self, name: str, kind: str | Edges, /, **parameters: Any) -> list[Row]:
        """Run `cypher/write/<name>.cypher` for a label or a type of edge.

        Neo4j 5 plans no index seek or label scan for a label that is a parameter, so the
        layout's constants replace the placeholders :Source, :TYPE and :Target.
        """
        text = cypher.text(f"write/{name}")
        if isinstance(kind, Edges):
            text = text.replace(":TYPE", f":{kind.type}").replace(":Target", f":{kind.target}")
        text = text.replace(":Source", f":{kind.source if isinstance(kind, Edges) else kind}")

        return self.lease.writing(lambda transaction: rows(transaction.run(text, parameters)))
