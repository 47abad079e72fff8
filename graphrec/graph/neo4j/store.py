"""The graph store on a Neo4j server or cluster."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

from graphrec import cypher
from graphrec.errors import StoreError
from graphrec.graph.neo4j.connection import Connection, Transaction, run
from graphrec.graph.neo4j.query import query
from graphrec.graph.neo4j.stamp import Ownership
from graphrec.graph.publishing import Publication
from graphrec.graph.store import EXPORT_BATCH, Row, TakeOverPlan
from graphrec.model.progress import Progress
from graphrec.model.settings import Neo4jSettings

if TYPE_CHECKING:
    import pyarrow as pa

    from graphrec.model.changes import Changes
    from graphrec.model.tables import Tables


class Neo4jStore:
    def __init__(self, settings: Neo4jSettings, owner: str) -> None:
        """`owner` is the home's id, a space, and words that tell people which home it is."""
        self.settings, self.server = settings, self
        self.connection = Connection(settings)
        self.ownership = Ownership(self.connection, owner)

    def describe(self) -> str:
        database = self.connection.settings.database
        return f"Neo4j at {self.connection.address}" + (f", database {database}" * bool(database))

    def revision(self) -> str | None:
        stamp = self.ownership.read_stamp()
        return stamp.revision if stamp else None

    def check_writable(self) -> None:
        self.connection.reading(self.ownership.check_writable)

    def mirror(self, tables: Tables, progress: Progress) -> None:
        from graphrec.graph.neo4j.mirror import mirror

        mirror(self.ownership, tables, progress)

    def amend(self, changes: Changes, progress: Progress) -> bool:
        from graphrec.graph.neo4j.amending import amend

        return amend(self.ownership, changes, progress)

    def read(self, name: str, *, hops: int | None = None, **parameters: object) -> list[Row]:
        return self.connection.read(cypher.text(f"read/{name}", hops=hops), parameters)

    def export(self, name: str, schema: pa.Schema, **parameters: object) -> Iterator[pa.Table]:
        import pyarrow as pa

        text = cypher.text(f"read/{name}")
        before = self.ownership.read_stamp()
        if not (before and before.writer):
            with self.connection.session() as session:
                result = session.run(text, parameters)
                while records := list(itertools.islice(result, EXPORT_BATCH)):
                    columns = dict(zip(result.keys(), zip(*records, strict=True), strict=True))
                    yield pa.table(columns, schema)
            if self.ownership.read_stamp() == before:
                return
        raise StoreError(
            f"the graph in {self.describe()} is being loaded, or its last load was cut short; "
            "wait, or run `graphrec sync` in the home that owns it"
        )

    def query(self, text: str, parameters: Mapping[str, object]) -> list[Row]:
        return query(self.connection, text, parameters)

    def take_over_plan(self, tables: Tables) -> TakeOverPlan | None:
        def plan(transaction: Transaction) -> TakeOverPlan | None:
            stamp = self.ownership.stamp(transaction)
            self.ownership.check_labels(transaction)
            if not stamp or self.ownership.is_ours(stamp):
                return None
            (held,) = run(transaction, "schema/contents")
            for table in ("papers", "authors", "keywords"):
                held[table] = len(set(held[table]).difference(getattr(tables, table)["id"]))
            return TakeOverPlan(stamp.owner_label, **held)

        return self.connection.reading(plan)

    def take_over(self) -> None:
        self.ownership.take_over()

    def publish(self, work: Callable[[Publication], None]) -> None:
        self.ownership.writing(lambda transaction: work(Publication(partial(run, transaction))))

    def browser_url(self) -> str:
        """Browser's address, on the host that NEO4J_URI names."""
        rows = self.connection.read(cypher.text("schema/http_address"), {})
        port = rows[0]["value"].rpartition(":")[2] if rows else 7474
        return f"http://{self.connection.host}:{port}/browser/"

    def close(self) -> None:
        self.connection.close()
