"""How the merged tables lie in Neo4j: labels, relationship types and a digest on each node."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from graphrec.errors import StoreError
from graphrec.graph.neo4j.stamp import DIGEST
from graphrec.tables import Tables

MAX_ID_BYTES = 8_000


@dataclass(frozen=True)
class Edges:
    type: str
    source: str  # the label at each end
    target: str
    rows: pl.DataFrame  # "source" and "target" as row numbers, then the properties

    @property
    def properties(self) -> list[str]:
        return self.rows.columns[2:]


@dataclass(frozen=True)
class Layout:
    revision: str
    nodes: dict[str, pl.DataFrame]  # by label
    edges: list[Edges]

    @classmethod
    def of(cls, tables: Tables) -> "Layout":
        def ends(frame: pl.DataFrame, source: str, target: str) -> pl.DataFrame:
            return frame.select(
                pl.col(source).alias("source"),
                pl.col(target).alias("target"),
                pl.exclude(source, target),
            )

        nodes = {"Paper": tables.papers, "Author": tables.authors, "Keyword": tables.keywords}
        edges = [
            Edges("CITES", "Paper", "Paper", tables.cites),
            Edges("WROTE", "Author", "Paper", ends(tables.wrote, "author", "paper")),
            Edges("HAS_KEYWORD", "Paper", "Keyword", ends(tables.has_keyword, "paper", "keyword")),
            Edges("COAUTHORED", "Author", "Author", tables.coauthored),
        ]
        for label, frame in nodes.items():
            for id_ in frame["id"].filter(frame["id"].str.len_bytes() > MAX_ID_BYTES):
                raise StoreError(
                    f"Neo4j cannot index an id of more than {MAX_ID_BYTES:,} bytes; correct or "
                    f"remove the source of the {label.lower()} {id_[:60]!r}…"
                )
        return cls(tables.revision, nodes, edges)

    def counts(self) -> dict[str, int]:
        nodes = {label: len(frame) for label, frame in self.nodes.items()}
        return nodes | {edges.type: len(edges.rows) for edges in self.edges}

    def digested(self, label: str) -> pl.DataFrame:
        """The nodes, each with a hash of its properties and outgoing edges, but not of its row.

        Another Polars version may hash differently. That costs one rewrite of the nodes, no more.
        """
        sums = self.nodes[label].hash_rows(seed=0).to_numpy(writable=True)
        for seed, edges in enumerate(self.edges, start=1):
            if edges.source == label:
                targets = self.nodes[edges.target]["id"].hash(seed=0).gather(edges.rows["target"])
                hashes = edges.rows.with_columns(target=targets).drop("source").hash_rows(seed=seed)
                np.add.at(sums, edges.rows["source"].to_numpy(), hashes.to_numpy())
        return self.nodes[label].with_columns(pl.Series(DIGEST, sums.view(np.int64)))
