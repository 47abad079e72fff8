"""How the merged tables lie in Neo4j: labels, relationship types and a digest on each node."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from graphrec.graph.neo4j_stamp import DIGEST
from graphrec.tables import Tables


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
    nodes: dict[str, pl.DataFrame]  # by label, with the digest as a column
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
        digested = {
            label: frame.with_columns(_digests(label, nodes, edges))
            for label, frame in nodes.items()
        }
        return cls(tables.revision, digested, edges)

    def counts(self) -> dict[str, int]:
        nodes = {label: len(frame) for label, frame in self.nodes.items()}
        return nodes | {edges.type: len(edges.rows) for edges in self.edges}


def _digests(label: str, nodes: dict[str, pl.DataFrame], edges: list[Edges]) -> pl.Series:
    """A hash of each node's properties and outgoing edges, whatever its row number.

    Another Polars version may hash differently. That costs one rewrite of the nodes, no more.
    """
    sums = nodes[label].hash_rows(seed=0).to_numpy(writable=True)
    for seed, kind in enumerate(edges, start=1):
        if kind.source == label:
            targets = nodes[kind.target]["id"].hash(seed=0).gather(kind.rows["target"])
            hashes = kind.rows.with_columns(target=targets).drop("source").hash_rows(seed=seed)
            np.add.at(sums, kind.rows["source"].to_numpy(), hashes.to_numpy())
    return pl.Series(DIGEST, sums.view(np.int64))
