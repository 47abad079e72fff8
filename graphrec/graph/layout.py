"""How the merged tables lie in a store: labels, relationship types and a checksum on each node."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from graphrec.graph.store import CHECKSUM
from graphrec.model.changes import Changes, Frames
from graphrec.model.tables import Tables


@dataclass(frozen=True)
class Edges:
    type: str
    source: str  # the label at each end
    target: str
    rows: pl.DataFrame  # "source" and "target" as row numbers or ids, then the properties

    @property
    def properties(self) -> list[str]:
        return self.rows.columns[2:]

    @property
    def labels(self) -> tuple[str, str, str]:
        return self.source, self.type, self.target

    def between(self, values: Mapping[str, pl.Series]) -> pl.DataFrame:
        """`rows`, with each end's value (such as its id, by label) in place of its row number."""
        return self.rows.with_columns(
            source=values[self.source].gather(self.rows["source"]),
            target=values[self.target].gather(self.rows["target"]),
        )


@dataclass(frozen=True)
class Layout:
    revision: str
    nodes: dict[str, pl.DataFrame]  # by label
    edges: list[Edges]

    @classmethod
    def of(cls, tables: Tables) -> Layout:
        return cls._arranged(tables.revision, vars(tables))

    @classmethod
    def sides(cls, changes: Changes) -> tuple[Layout, Layout]:
        """What leaves the graph and what enters it. The ends of their edges are ids."""
        return cls._arranged(changes.base, changes.gone), cls._arranged(
            changes.revision, changes.new
        )

    @classmethod
    def _arranged(cls, revision: str, tables: Frames) -> Layout:
        wrote = tables["wrote"].select(source="author", target="paper", position="position")
        has_keyword = tables["has_keyword"].select(source="paper", target="keyword")
        nodes = {label: tables[f"{label.lower()}s"] for label in ("Paper", "Author", "Keyword")}
        edges = [
            Edges("CITES", "Paper", "Paper", tables["cites"]),
            Edges("WROTE", "Author", "Paper", wrote),
            Edges("HAS_KEYWORD", "Paper", "Keyword", has_keyword),
            Edges("COAUTHORED", "Author", "Author", tables["coauthored"]),
        ]
        return cls(revision, nodes, edges)

    def counts(self) -> dict[str, int]:
        nodes = {label: len(frame) for label, frame in self.nodes.items()}
        return nodes | {edges.type: len(edges.rows) for edges in self.edges}

    @cached_property
    def checksummed(self) -> dict[str, pl.DataFrame]:
        """The nodes, each with a hash of its properties and outgoing edges, but not of its row.

        Another Polars version may hash differently. That costs one rewrite of the nodes, no more.
        """
        ids = {label: frame["id"].hash(seed=0) for label, frame in self.nodes.items()}
        sums = {
            label: frame.hash_rows(seed=0).to_numpy(writable=True)
            for label, frame in self.nodes.items()
        }
        for seed, edges in enumerate(self.edges, start=1):
            hashes = edges.between(ids).hash_rows(seed=seed)
            np.add.at(sums[edges.source], edges.rows["source"].to_numpy(), hashes.to_numpy())
        return {
            label: frame.with_columns(pl.Series(CHECKSUM, sums[label].view(np.int64)))
            for label, frame in self.nodes.items()
        }
