"""The node that says which home owns the graph, and which revision the graph holds."""

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from neo4j.exceptions import ClientError

from graphrec import cypher
from graphrec.errors import StoreError
from graphrec.graph.neo4j.connection import Connection, Transaction, run
from graphrec.graph.store import Row

FORMAT = 1


@dataclass(frozen=True)
class Stamp:
    owner: str  # the home's id, a space, and words for people
    revision: str | None  # the last one that was mirrored completely
    writer: str | None  # set from the start of a load until its end
    imported: str | None  # the revision that neo4j-admin imported, until a sync adopts it
    totals: dict[
        str, int
    ]  # of that revision, by label and type; empty if an older version wrote it

    @property
    def owner_label(self) -> str:
        return self.owner.partition(" ")[2] or self.owner


class Ownership:
    """One home's standing in one database."""

    def __init__(self, connection: Connection, owner: str) -> None:
        self.connection = connection
        self.owner = owner
        self._where = f"Neo4j at {connection.address}"

    def stamp(self, transaction: Transaction, query: str = "schema/stamp") -> Stamp | None:
        return self._checked(run(transaction, query))

    def read_stamp(self) -> Stamp | None:
        return self._checked(self.connection.read(cypher.text("schema/stamp"), {}))

    def _checked(self, rows: list[Row]) -> Stamp | None:
        if not rows:
            return None
        found = rows[0]["stamp"]
        if found["format"] > FORMAT:
            raise StoreError(
                f"the graph in {self._where} was written by a newer graphrec "
                f"(format {found['format']}); upgrade graphrec"
            )
        revision, writer, imported = map(found.get, ("revision", "writer", "imported"))
        return Stamp(
            found["owner"], revision, writer, imported, json.loads(found.get("totals", "{}"))
        )

    def is_ours(self, stamp: Stamp) -> bool:
        """Only ids count, so a home may be moved."""
        return stamp.owner.partition(" ")[0] == self.owner.partition(" ")[0]

    def check_owner(self, stamp: Stamp | None) -> None:
        if stamp and not self.is_ours(stamp):
            raise StoreError(
                f"the graph in {self._where} belongs to another home ({stamp.owner_label}); "
                "work from that home, or run `graphrec sync --take-over`"
            )

    def check_labels(self, transaction: Transaction) -> None:
        if rows := run(transaction, "schema/foreign_labels"):
            labels = ", ".join(f":{row['label']}" for row in rows)
            raise StoreError(
                f"{self._where} holds {labels} nodes that graphrec did not write, so nothing was "
                "changed; relabel them, or use another database (NEO4J_DATABASE) or server"
            )

    def check_writable(self, transaction: Transaction) -> Stamp | None:
        stamp = self.stamp(transaction)
        self.check_owner(stamp)
        self.check_labels(transaction)
        return stamp

    def constrain(self, *names: str) -> None:
        """Make the constraints in `cypher/schema/unique_<name>.cypher`, where they are missing."""

        def missing() -> list[str]:
            held = {row["name"] for row in self.connection.write("schema/constraints")}
            return [name for name in names if f"graphrec_{name}" not in held]

        for name in missing():
            try:
                self.connection.write(f"schema/unique_{name}")
            except StoreError:
                if name in missing():  # otherwise another process has just made it
                    raise

    def writing[T](self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in a transaction that no change of owner can overtake."""

        def guarded(transaction: Transaction) -> T:
            self.check_owner(self.stamp(transaction, "write/lock_stamp"))
            return work(transaction)

        return self.connection.writing(guarded)

    def take_over(self) -> None:
        def take(transaction: Transaction) -> None:
            stamp = self.stamp(transaction, "write/lock_stamp")
            self.check_labels(transaction)
            if stamp and not self.is_ours(stamp):
                run(transaction, "write/take_over", owner=self.owner, writer=secrets.token_hex(8))

        self.connection.writing(take)


class Lease:
    """The right to change the graph. The newest lease wins, so a killed load blocks nobody."""

    def __init__(self, ownership: Ownership) -> None:
        self.ownership = ownership
        self._token = secrets.token_hex(8)
        ownership.constrain("stamp")
        self.found = ownership.connection.writing(self._claim)  # the stamp as it was

    def _claim(self, transaction: Transaction) -> Stamp | None:
        ownership = self.ownership
        run(transaction, "write/create_stamp", owner=ownership.owner, format=FORMAT)
        stamp = ownership.stamp(transaction, "write/lock_stamp")
        ownership.check_owner(stamp)
        run(transaction, "write/begin_load", owner=ownership.owner, writer=self._token)
        return stamp

    def writing[T](self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in a transaction that commits only while this lease is the newest."""

        def fenced(transaction: Transaction) -> T:
            result = work(transaction)  # first, so that it overlaps another batch's commit
            self._check(transaction)
            return result

        try:
            return self.ownership.connection.writing(fenced)
        except StoreError as error:
            if isinstance(error.__cause__, ClientError):  # as when a newer load made the same node
                self.ownership.connection.writing(self._check)
            raise

    def finish(self, revision: str, totals: dict[str, int]) -> None:
        def end(transaction: Transaction) -> None:
            self._check(transaction)
            run(transaction, "write/end_load", revision=revision, totals=json.dumps(totals))

        self.ownership.connection.writing(end)

    def _check(self, transaction: Transaction) -> None:
        stamp = self.ownership.stamp(transaction, "write/lock_stamp")
        self.ownership.check_owner(stamp)
        if not stamp or stamp.writer != self._token:
            raise StoreError(
                "another load began writing to this Neo4j graph, so this one stopped; "
                "run `graphrec sync` when it is done"
            )
