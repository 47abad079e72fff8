"""The embedded store: write-once LadybugDB files, and a pointer to the current one.

Changing a Ladybug file in place is slow and has lost edges, so a load builds a new generation.
Readers open a generation read-only and keep it until they next ask for the revision.
"""

import json
import secrets
import shutil
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import ladybug

from graphrec import cypher
from graphrec.errors import StoreError, UsageError
from graphrec.files import flush_to_disk, intact, replacing, seal
from graphrec.graph.guard import QUERY_ROWS, QUERY_SECONDS
from graphrec.graph.store import Row
from graphrec.progress import Progress

if TYPE_CHECKING:
    import pyarrow as pa

    from graphrec.tables import Tables

EXPORT_BATCH = 20_000
MAX_FILE_BYTES = 1 << 38  # Ladybug reserves this much address space for each open file


class _Generation:
    """An open graph file, which closes when the last thread lets go of it."""

    def __init__(self, path: Path, revision: str) -> None:
        self.name, self.revision = path.name, revision
        self._database = ladybug.Database(path, read_only=True, max_db_size=MAX_FILE_BYTES)
        self._idle: list[ladybug.Connection] = []  # kept for their cached query plans

    @contextmanager
    def connection(self) -> Iterator[ladybug.Connection]:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = ladybug.Connection(self._database)
        yield connection
        self._idle.append(connection)


class EmbeddedStore:
    dialect = "ladybug"

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._pointer = folder / "current.json"
        self._generation: _Generation | None = None
        self._switching = threading.Lock()

    def describe(self) -> str:
        return f"embedded, in {self._folder}"

    def revision(self) -> str | None:
        """None also if the file is missing, damaged or from another Ladybug version."""
        with self._switching:
            tried = None
            while (pointer := self._read_pointer()) != tried:  # a load may switch it meanwhile
                if pointer and (generation := self._open(pointer)):
                    self._generation = generation
                    return generation.revision
                tried = pointer
            self._generation = None
            return None

    def check_writable(self) -> None:
        """The graph is inside the home, so it is always ours."""

    def mirror(self, tables: "Tables", progress: Progress) -> None:
        from graphrec.graph.embedded_writer import write_graph

        self._sweep()
        path = self._folder / f"{secrets.token_hex(8)}.lbug"
        try:
            write_graph(tables, path, progress)
            flush_to_disk(path)
            pointer = {
                "file": path.name,
                "revision": tables.revision,
                "ladybug": ladybug.__version__,
                "seal": seal(path),
            }
            with replacing(self._pointer) as scratch:
                scratch.write_text(json.dumps(pointer))
        finally:
            self._sweep()

    def read(self, name: str, *, hops: int | None = None, **parameters: object) -> list[Row]:
        with self._connection() as connection:
            query = cypher.text(f"read/{name}", self.dialect, hops)
            return cast(list[Row], _run(connection, query, parameters).rows_as_dict().get_all())

    def export(self, name: str, schema: "pa.Schema", **parameters: object) -> Iterator["pa.Table"]:
        with self._connection() as connection:
            # `query_as_arrow` needs less memory, but in Ladybug 0.22 it loses nulls.
            result = _run(connection, cypher.text(f"read/{name}", self.dialect), parameters)
            table = result.get_as_arrow(EXPORT_BATCH).select(schema.names)
            result.close()
        if len(table) > EXPORT_BATCH:
            self.close()  # or the pages that the scan read would stay in memory
        for start in range(0, len(table), EXPORT_BATCH):
            yield table.slice(start, EXPORT_BATCH).cast(schema)

    def query(self, text: str, parameters: Mapping[str, object]) -> list[Row]:
        with self._connection() as connection:
            connection.set_query_timeout(QUERY_SECONDS * 1000)
            try:
                result = _run(connection, text, parameters)
            except RuntimeError as error:
                cause = str(error).splitlines()[0]
                if cause.startswith("Interrupted"):
                    cause = f"it ran for more than {QUERY_SECONDS} s"
                raise UsageError(f"the query failed: {cause}") from None
            connection.set_query_timeout(0)
            if result.get_num_tuples() > QUERY_ROWS:
                raise UsageError(f"the query gives more than {QUERY_ROWS:,} rows; add a LIMIT")
            return [_plain(row) for row in result.rows_as_dict().get_all()]

    def close(self) -> None:
        self._generation = None

    def _read_pointer(self) -> dict[str, Any] | None:
        try:
            return dict(json.loads(self._pointer.read_bytes()))
        except (FileNotFoundError, ValueError):
            return None

    def _open(self, pointer: dict[str, Any]) -> _Generation | None:
        path = self._folder / pointer["file"]
        if pointer["ladybug"] != ladybug.__version__ or not intact(path, pointer["seal"]):
            return None
        if self._generation and self._generation.name == path.name:
            return self._generation
        try:
            return _Generation(path, pointer["revision"])
        except RuntimeError as error:
            if not path.exists():
                return None
            raise StoreError(f"cannot open {path}: {error}") from None

    @contextmanager
    def _connection(self) -> Iterator[ladybug.Connection]:
        if self._generation is None:
            self.revision()
        if (generation := self._generation) is None:
            raise StoreError("the embedded graph is empty; add papers with `graphrec load`")
        try:
            with generation.connection() as connection:
                yield connection
        except RuntimeError as error:
            raise StoreError(f"cannot read the graph in {self._folder}: {error}") from None

    def _sweep(self) -> None:
        """Delete every generation but the current one. Its readers, if any, keep their copy."""
        self._folder.mkdir(parents=True, exist_ok=True)
        keep = {self._pointer.name, (self._read_pointer() or {}).get("file")}
        for path in self._folder.iterdir():
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            elif path.name not in keep:
                with suppress(PermissionError):  # Windows refuses while a reader holds it
                    path.unlink()


def _run(
    connection: ladybug.Connection, query: str, parameters: Mapping[str, object]
) -> ladybug.QueryResult:
    return cast(ladybug.QueryResult, connection.execute(query, dict(parameters)))


def _plain(value: Any) -> Any:
    """Nodes and relationships as their properties, and a path as the list of both."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "_LABEL" in value:
        return {k: v for k, v in value.items() if not k.startswith("_") and v is not None}
    return {key.lower() if key[:1] == "_" else key: _plain(item) for key, item in value.items()}
