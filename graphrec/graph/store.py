"""What graphrec asks of a graph store: mirror the merged tables, and run Cypher."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from graphrec.graph.publishing import Publication
from graphrec.model.progress import Progress
from graphrec.model.settings import Neo4jSettings

if TYPE_CHECKING:
    import pyarrow as pa

    from graphrec.model.changes import Changes
    from graphrec.model.tables import Tables

Row = dict[str, Any]

CHECKSUM = (
    "graphrec_digest"  # on every node of ours in Neo4j, and so what tells them from foreign ones
)
EXPORT_BATCH = 20_000  # rows


@dataclass(frozen=True)
class TakeOverPlan:
    """Whose graph it is, and how much of it a take-over and a sync would delete."""

    owner: str
    papers: int
    authors: int
    keywords: int
    readers: int
    recommendations: int


class Server(Protocol):
    """What a store offers when other programs and homes can reach it too."""

    settings: Neo4jSettings

    def publish(self, work: Callable[[Publication], None]) -> None:
        """Change what is published, in one transaction. Only the owning home may."""

    def browser_url(self) -> str:
        """Neo4j Browser's address."""

    def take_over_plan(self, tables: Tables) -> TakeOverPlan | None:
        """None if no other home owns the graph."""

    def take_over(self) -> None:
        """Become the owner, and delete what the other home published. `mirror` does the rest."""


class Store(Protocol):
    """Safe to share between threads. Every failure is a `GraphrecError` of one line."""

    @property
    def server(self) -> Server | None:
        """None for a graph inside the home. A server is written only when a user asks."""

    def describe(self) -> str:
        """Where the graph is, for people; holds no secret."""

    def revision(self) -> str | None:
        """The revision that was last mirrored completely; None if there is none."""

    def check_writable(self) -> None:
        """Refuse if the graph belongs to another home or to another program."""

    def mirror(self, tables: Tables, progress: Progress) -> None:
        """Make the graph equal to `tables`. If cut short, a second call completes it."""

    def amend(self, changes: Changes, progress: Progress) -> bool:
        """Apply `changes`. False if that could not be done, and then `mirror` is needed."""

    def read(self, name: str, *, hops: int | None = None, **parameters: object) -> list[Row]:
        """Run `cypher/read/<name>.cypher`."""

    def export(self, name: str, schema: pa.Schema, **parameters: object) -> Iterator[pa.Table]:
        """Run `cypher/read/<name>.cypher`, whose result is large, in batches of this schema."""

    def query(self, text: str, parameters: Mapping[str, object]) -> list[Row]:
        """Run a user's Cypher, refusing any that writes or reaches outside the graph.

        Values are plain data; a node or relationship becomes a dict of its properties.
        """

    def close(self) -> None: ...
