"""The embedded store: generations of a LadybugDB file, and a pointer to the current one.

A load writes a new generation, so files that have readers never change. They open them read-only
and keep them until they next ask for the revision.
"""

import secrets
import shutil
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import ladybug

from graphrec import cypher
from graphrec.errors import StoreError, UsageError
from graphrec.graph.embedded.files import POINTER, Files, log_of
from graphrec.graph.embedded.memory import explained, reservations
from graphrec.graph.guard import QUERY_ROWS, QUERY_SECONDS
from graphrec.graph.store import EXPORT_BATCH, Row
from graphrec.model.progress import Progress
from graphrec.system.files import (
    NoSpaceError,
    WriteError,
    out_of_space,
)

if TYPE_CHECKING:
    import pyarrow as pa

    from graphrec.model.changes import Changes
    from graphrec.model.tables import Tables

MOST_GROWTH = 2  # an amended file keeps the space of deleted rows, until it is written anew
MOST_CACHED = 256 << 20  # bytes of pages; a hard limit would make large queries fail
CACHE_CHECK_SECONDS = 0.1


class _Generation:
    """An open graph, which closes when the last thread lets go of it."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self._database = ladybug.Database(files.path, read_only=True, **reservations(files.seal[0]))
        self._idle: list[ladybug.Connection] = []  # kept for their cached query plans
        self._cache_checked = time.monotonic()
        self._log_bytes = self._bytes_held()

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
        return self._bytes_held() - self._log_bytes > MOST_CACHED

    def _bytes_held(self) -> int:
        with self.connection() as connection:
            return int(connection.execute(cypher.text("read/memory", "ladybug")).get_all()[0][0])


class EmbeddedStore:
    server = None  # nobody else can connect to it

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._generation: _Generation | None = None
        self._switching = threading.Lock()

    def describe(self) -> str:
        return f"embedded, in {self._folder}"

    def revision(self) -> str | None:
        """None also if the file is missing, damaged or from another Ladybug version."""
        files = self._sound_files()
        if (held := self._generation) and held.files != files:
            self.close()
        return files.revision if files else None

    def check_writable(self) -> None:
        """The graph is inside the home, so it is always ours."""

    def mirror(self, tables: Tables, progress: Progress) -> None:
        from graphrec.graph.embedded.writer import write_graph
        from graphrec.graph.layout import Layout

        with self._writing() as path:
            self._delete_old_files()
            write_graph(Layout.of(tables), path, progress).make_current()

    def amend(self, changes: Changes, progress: Progress) -> bool:
        from graphrec.graph.embedded.amending import amend_graph

        if not (old := self._amendable()) or old.revision != changes.base:
            return False
        with self._writing() as path, suppress(RuntimeError):
            amend_graph(changes, old, path, progress).make_current()
            return True
        return False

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

    def _sound_files(self) -> Files | None:
        tried = None
        while (files := Files.current(self._folder)) != tried:  # a load may switch the pointer
            if files and files.intact():
                return files
            tried = files
        return None

    def _amendable(self) -> Files | None:
        """The current files, unless deleted rows fill them or an attempt to amend has crashed."""
        if not (files := self._sound_files()) or len(list(self._folder.glob("*.lbug"))) > 1:
            return None
        return files if files.seal[0] < MOST_GROWTH * files.tight_size else None

    def _opened(self) -> _Generation | None:
        with self._switching:
            generation = self._generation
            while not generation and (files := self._sound_files()):
                self._generation = generation = _open(files)
            return generation

    @contextmanager
    def _connection(self, threads: int = 0) -> Iterator[Any]:
        """With so many threads; 0 is for all."""
        if not (generation := self._generation or self._opened()):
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
        keep = {self._folder / POINTER}
        if files := Files.current(self._folder):
            keep |= {files.path, log_of(files.path)}
        for path in self._folder.iterdir():
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            elif path not in keep:
                with suppress(PermissionError):  # Windows refuses while a reader holds it
                    path.unlink()


def _open(files: Files) -> _Generation | None:
    """None if a load has just deleted them. Without its log, the file would open as older."""
    try:
        generation = _Generation(files)
    except RuntimeError as error:
        if not files.intact():
            return None
        raise StoreError(f"cannot open {files.path}: {explained(error)}") from None
    return generation if files.intact() else None


def _plain(value: Any) -> Any:
    """Nodes and relationships as their properties, and a path as the list of both."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "_LABEL" in value:
        return {k: v for k, v in value.items() if k[0] != "_" and v is not None}
    return {key.lower() if key[:1] == "_" else key: _plain(item) for key, item in value.items()}
