"""The embedded store: generations of a LadybugDB file, and a pointer to the current one.

A load writes a new generation, so a file that has readers never changes. They open it read-only
and keep it until they next ask for the revision.
"""

import json
import secrets
import shutil
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import ladybug
import xxhash

from graphrec import cypher
from graphrec.errors import StoreError, UsageError
from graphrec.graph.embedded.memory import explained, reservations
from graphrec.graph.embedded.spare import Spare
from graphrec.graph.guard import QUERY_ROWS, QUERY_SECONDS
from graphrec.graph.store import EXPORT_BATCH, Row
from graphrec.model.progress import Progress
from graphrec.system.files import (
    NoSpaceError,
    WriteError,
    flush_to_disk,
    intact,
    out_of_space,
    replacing,
    seal,
)

if TYPE_CHECKING:
    import pyarrow as pa

    from graphrec.model.changes import Changes
    from graphrec.model.tables import Tables

MOST_GROWTH = 2  # an amended file keeps the space of deleted rows, until it is written anew
MOST_CACHED = 256 << 20  # bytes of pages; a hard limit would make large queries fail
CACHE_CHECK_SECONDS = 0.1


class _Generation:
    """An open graph file, which closes when the last thread lets go of it."""

    def __init__(self, path: Path, revision: str) -> None:
        self.name, self.revision = path.name, revision
        self._database = ladybug.Database(path, read_only=True, **reservations(path.stat().st_size))
        self._idle: list[ladybug.Connection] = []  # kept for their cached query plans
        self._cache_checked = time.monotonic()

    @contextmanager
    def connection(self, threads: int = 1) -> Iterator[Any]:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = ladybug.Connection(self._database)
        connection.set_max_threads_for_exec(threads)
        yield connection
        self._idle.append(connection)

    def cache_too_large(self) -> bool:
        """Whether it has cached more than `MOST_CACHED`. Only closing it frees that memory."""
        if time.monotonic() < self._cache_checked + CACHE_CHECK_SECONDS:
            return False
        self._cache_checked = time.monotonic()
        with self.connection() as connection:
            rows = connection.execute(cypher.text("read/memory", "ladybug")).get_all()
        return bool(rows[0][0] > MOST_CACHED)


class EmbeddedStore:
    server = None  # nobody else can connect to it

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._pointer = folder / "current.json"
        self._generation: _Generation | None = None
        self._switching = threading.Lock()
        self._spare: Spare | None = None

    def describe(self) -> str:
        return f"embedded, in {self._folder}"

    def revision(self) -> str | None:
        """None also if the file is missing, damaged or from another Ladybug version."""
        generation = self._newest()
        return generation.revision if generation else None

    def check_writable(self) -> None:
        """The graph is inside the home, so it is always ours."""

    @contextmanager
    def preparing(self) -> Iterator[None]:
        if not self._spare and (current := self._amendable()):
            self._spare = Spare(current)
        try:
            yield
        finally:
            if spare := self._spare:
                self._spare = None
                spare.discard()

    def mirror(self, tables: Tables, progress: Progress) -> None:
        from graphrec.graph.embedded.writer import write_graph
        from graphrec.graph.layout import Layout

        with self._writing() as path:
            self._delete_old_files()
            sums = write_graph(Layout.of(tables), path, progress)
            self._switch(path, tables.revision, sums, path.stat().st_size)

    def amend(self, changes: Changes, progress: Progress) -> bool:
        from graphrec.graph.embedded.writer import amend_graph

        pointer = self._read_pointer()
        if pointer.get("revision") != changes.base:
            return False
        with self._writing() as path, self.preparing(), suppress(RuntimeError):
            if self._spare:
                sums = amend_graph(changes, self._spare, pointer["sums"], path, progress)
                self._switch(path, changes.revision, sums, pointer["tight_size"])
                return True
        return False

    def _switch(self, path: Path, revision: str, sums: object, tight_size: int) -> None:
        """Make `path` the current file. `tight_size` is its size when it was last written whole."""
        flush_to_disk(path)
        pointer = {"file": path.name, "revision": revision, "made_by": _made_by()}
        with replacing(self._pointer) as scratch:
            facts = {"seal": seal(path), "sums": sums, "tight_size": tight_size}
            scratch.write_text(json.dumps(pointer | facts))

    @contextmanager
    def _writing(self) -> Iterator[Path]:
        """Yields the path for a new generation. Afterwards, only the current one is left."""
        self.close()  # its address space is needed
        try:
            yield self._folder / f"{secrets.token_hex(8)}.lbug"
        except (OSError, RuntimeError) as error:
            if out_of_space(error, self._folder):
                raise NoSpaceError(self._folder) from None
            raise WriteError(
                f"cannot write the graph in {self._folder}: {explained(error)}"
            ) from None
        finally:
            self._delete_old_files()

    def read(self, name: str, *, hops: int | None = None, **parameters: object) -> list[Row]:
        with self._connection(threads=1) as connection:  # more only slow a small query down
            query = cypher.text(f"read/{name}", "ladybug", hops)
            return cast(list[Row], connection.execute(query, parameters).rows_as_dict().get_all())

    def export(self, name: str, schema: pa.Schema, **parameters: object) -> Iterator[pa.Table]:
        text = cypher.text(f"read/{name}", "ladybug")
        with self._connection() as connection:
            # `query_as_arrow` needs less memory, but in Ladybug 0.24 it loses nulls.
            result = connection.execute(text, parameters)
            table = result.get_as_arrow(EXPORT_BATCH).select(schema.names)
            result.close()
        for start in range(0, len(table), EXPORT_BATCH):
            yield table.slice(start, EXPORT_BATCH).cast(schema)

    def query(self, text: str, parameters: Mapping[str, object]) -> list[Row]:
        with self._connection() as connection:
            connection.set_query_timeout(QUERY_SECONDS * 1000)
            try:
                result = connection.execute(text, dict(parameters))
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

    def _newest(self) -> _Generation | None:
        with self._switching:
            generation = tried = None
            # A load may switch the pointer meanwhile.
            while not generation and (pointer := self._read_pointer()) != tried:
                generation, tried = self._open(pointer), pointer
            self._generation = generation
            return generation

    def _read_pointer(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._pointer.read_bytes()))
        except FileNotFoundError, ValueError:
            return {}

    def _sound_file(self, pointer: dict[str, Any]) -> Path | None:
        if pointer.get("made_by") != _made_by():
            return None
        path: Path = self._folder / pointer["file"]
        return path if intact(path, pointer["seal"]) else None

    def _amendable(self) -> Path | None:
        """The current file, unless deleted rows fill it or an attempt to amend it has crashed."""
        path = self._sound_file(pointer := self._read_pointer())
        if not path or len(list(self._folder.glob("*.lbug"))) > 1:
            return None
        return path if path.stat().st_size < MOST_GROWTH * pointer["tight_size"] else None

    def _open(self, pointer: dict[str, Any]) -> _Generation | None:
        if not (path := self._sound_file(pointer)):
            return None
        if (held := self._generation) and held.name == path.name:
            return held
        try:
            return _Generation(path, pointer["revision"])
        except (FileNotFoundError, RuntimeError) as error:
            if not path.exists():
                return None
            raise StoreError(f"cannot open {path}: {explained(error)}") from None

    @contextmanager
    def _connection(self, threads: int = 0) -> Iterator[Any]:
        """With so many threads; 0 is for all."""
        if not (generation := self._generation or self._newest()):
            raise StoreError("the embedded graph is empty; add papers with `graphrec load`")
        try:
            with generation.connection(threads) as connection:
                yield connection
            if generation.cache_too_large():
                self.close()
        except RuntimeError as error:
            raise StoreError(f"cannot read the graph in {self._folder}: {error}") from None

    def _delete_old_files(self) -> None:
        """Delete every generation but the current one. Its readers, if any, keep their copy."""
        self._folder.mkdir(parents=True, exist_ok=True)
        keep = {self._pointer.name, self._read_pointer().get("file")}
        for path in self._folder.iterdir():
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            elif path.name not in keep:
                with suppress(PermissionError):  # Windows refuses while a reader holds it
                    path.unlink()


def _made_by() -> list[str]:
    """A file serves only the Ladybug version and the schema that it was written with."""
    schema = cypher.text("schema/tables", "ladybug")
    return [str(ladybug.__version__), xxhash.xxh3_64_hexdigest(schema.encode())]


def _plain(value: Any) -> Any:
    """Nodes and relationships as their properties, and a path as the list of both."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "_LABEL" in value:
        return {k: v for k, v in value.items() if k[0] != "_" and v is not None}
    return {key.lower() if key[:1] == "_" else key: _plain(item) for key, item in value.items()}
