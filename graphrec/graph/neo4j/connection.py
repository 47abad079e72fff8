"""Transactions on a Neo4j server or cluster, with every failure as one clear line."""

import logging
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import neo4j
from neo4j import exceptions

from graphrec import cypher
from graphrec.errors import StoreError
from graphrec.graph.store import Row
from graphrec.model.settings import Neo4jSettings

Transaction = neo4j.ManagedTransaction

OLDEST_VERSION = (5, 26)
CONNECT_SECONDS = 5
READ_RETRY_SECONDS = 5  # someone is waiting
WRITE_RETRY_SECONDS = 120  # enough for a restart or a change of leader
_URI = re.compile(
    r"(?P<address>(?:bolt|neo4j)(?:\+s|\+ssc)?://(?P<host>[\w.-]+|\[[\da-f:.]+\])(?::(?P<port>\d+))?"
    r"(?:\?[\w=&.-]+)?)/?",
    re.IGNORECASE,
)

# The driver logs each retry as a warning, which would land in the terminal.
logging.getLogger("neo4j").addHandler(logging.NullHandler())
logging.getLogger("neo4j").propagate = False


class UnknownOutcomeError(StoreError):
    """The connection broke during a commit, so the transaction may or may not have happened."""


def rows(result: neo4j.Result) -> list[Row]:
    keys = result.keys()
    return [dict(zip(keys, record, strict=True)) for record in result]


def run(transaction: Transaction, name: str, /, **parameters: object) -> list[Row]:
    """The rows of `cypher/<name>.cypher`."""
    return rows(transaction.run(cypher.text(name), parameters))


def one_line(error: exceptions.Neo4jError) -> str:
    return (error.message or str(error)).strip().splitlines()[0]


class Connection:
    """Connects on first use. Bookmarks make each transaction see the ones before it."""

    def __init__(self, settings: Neo4jSettings) -> None:
        self.settings = settings
        uri = _URI.fullmatch(settings.uri.strip())
        if not uri or int(uri["port"] or 0) > 65_535:  # not shown, as it may hold a password
            raise StoreError(
                "NEO4J_URI must look like neo4j://localhost:7687; "
                "the user and password go in NEO4J_USERNAME and NEO4J_PASSWORD"
            )
        self.address, self.host = uri["address"], uri["host"]
        self._driver: neo4j.Driver | None = None
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self._lock = threading.Lock()

    def reading[T](self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in a retried transaction that cannot write; in a cluster, on a reader."""
        with self.session() as session:
            return session.execute_read(work)

    def writing[T](self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in a patiently retried transaction; in a cluster, on the leader."""
        with self.session(WRITE_RETRY_SECONDS) as session:
            return session.execute_write(work)

    def read(self, text: str, parameters: dict[str, object]) -> list[Row]:
        """Like `reading`, in one round trip instead of three unless a retry is needed."""
        with self.session() as session:
            try:
                return rows(session.run(text, parameters))
            except (exceptions.DriverError, exceptions.Neo4jError) as error:
                if not error.is_retryable():
                    raise
        return self.reading(lambda transaction: rows(transaction.run(text, parameters)))

    def write(self, name: str, /, **parameters: object) -> list[Row]:
        return self.writing(lambda transaction: run(transaction, name, **parameters))

    @contextmanager
    def session(self, retry_seconds: float = READ_RETRY_SECONDS) -> Iterator[neo4j.Session]:
        with (
            self._explaining(),
            self._connected().session(
                database=self.settings.database,
                default_access_mode=neo4j.READ_ACCESS,
                bookmark_manager=self._bookmarks,
                max_transaction_retry_time=retry_seconds,
            ) as session,
        ):
            yield session

    def close(self) -> None:
        with self._lock:
            if self._driver:
                self._driver.close()
            self._driver = None

    def _connected(self) -> neo4j.Driver:
        with self._lock:
            if not self._driver:
                driver = self._new_driver()
                try:
                    self._check_version(driver)
                except BaseException:
                    driver.close()
                    raise
                self._driver = driver
            return self._driver

    def _new_driver(self) -> neo4j.Driver:
        return neo4j.GraphDatabase.driver(
            self.address,
            auth=(self.settings.username, self.settings.password),
            connection_timeout=CONNECT_SECONDS,
            connection_acquisition_timeout=CONNECT_SECONDS * 2,
            liveness_check_timeout=60,
            initial_retry_delay=0.2,
            retry_delay_multiplier=1.4,
            fetch_size=5_000,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )

    def _check_version(self, driver: neo4j.Driver) -> None:
        """The first contact. It is not retried, so a wrong address fails at once."""
        with driver.session(
            database=self.settings.database, default_access_mode=neo4j.READ_ACCESS
        ) as session:
            version = session.run(cypher.text("schema/version")).value()[0]
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_VERSION:
            raise StoreError(
                f"Neo4j at {self.address} is version {version}; "
                "graphrec needs {}.{} or later.".format(*OLDEST_VERSION)
            )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        where = f"Neo4j at {self.address}"
        try:
            yield
        except exceptions.IncompleteCommit as error:
            raise UnknownOutcomeError(f"{where} went away during a write; try again") from error
        except exceptions.Neo4jError as error:
            code = error.code or ""
            if "Bookmark" in code:  # the database was replaced by one with a shorter history
                self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
            if isinstance(error, exceptions.AuthError):
                raise StoreError(
                    f"{where} refused the user {self.settings.username!r}; "
                    "check NEO4J_USERNAME and NEO4J_PASSWORD"
                ) from error
            if code.endswith("DatabaseNotFound"):
                raise StoreError(
                    f"{where} has no database {self.settings.database!r}; check NEO4J_DATABASE"
                ) from error
            raise StoreError(f"{where} failed: {one_line(error)}") from error
        except (exceptions.DriverError, OSError, UnicodeError) as error:
            raise StoreError(
                f"cannot reach {where} ({_cause(error)}); start it, or check NEO4J_URI"
            ) from error


def _cause(error: BaseException) -> str:
    """The first line of the failure at the root of the driver's chain."""
    if isinstance(error, BaseExceptionGroup):
        return _cause(error.exceptions[0])
    if error.__cause__:
        return _cause(error.__cause__)
    return (getattr(error, "strerror", None) or str(error) or "timed out").splitlines()[0]
