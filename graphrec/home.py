"""The home folder: keeps the store and the index in step with the catalogue.

Whatever changes them holds one file lock. Readers take no lock unless they find work to do.
"""

import secrets
import shutil
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import xxhash
from filelock import FileLock, Timeout

import graphrec.scoring.methods  # noqa: F401  (registers the derived arrays)
from graphrec.catalogue import Catalogue
from graphrec.errors import StoreError
from graphrec.files import replacing
from graphrec.graph.store import Store
from graphrec.index import Index
from graphrec.index.files import CONTENTS, open_index, save
from graphrec.progress import Progress
from graphrec.readers.state import State
from graphrec.settings import Settings


class Home:
    def __init__(self, settings: Settings, progress: Progress, changed: Callable[[], None]) -> None:
        """`changed` is called, under the lock, after each change has reached the store."""
        self.settings, self.progress, self._changed = settings, progress, changed
        self.path = settings.home
        self.state = State(self.path / "state.db")
        self._lock = FileLock(self.path / "write.lock")
        self._index: Index | None = None

    @cached_property
    def store(self) -> Store:
        if self.settings.neo4j:
            from graphrec.graph.neo4j.store import Neo4jStore

            return Neo4jStore(self.settings.neo4j, self.owner())
        from graphrec.graph.embedded.store import EmbeddedStore

        return EmbeddedStore(self.path / "graph")

    @property
    def catalogue(self) -> Catalogue:
        """For reading. Change it inside `changing`."""
        return Catalogue(self.path / "catalogue")

    def index(self) -> Index:
        """The index of the graph's revision; while a load is under way, of the one before it."""
        revision = self.store.revision()
        if not self._behind(revision) and (index := self._open(revision)):
            return index
        try:
            with self.locked(wait=False):
                return self._repair()
        except Timeout:
            if revision and (index := self._index or self._newest_index()):
                return index
        with self.locked():
            return self._repair()

    @contextmanager
    def locked(self, wait: bool = True) -> Iterator[None]:
        """Hold the write lock. Without `wait`, raise `filelock.Timeout` if another holds it."""
        with self._disk_errors():
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            if not wait:
                raise
            self.progress("Waiting for another load to finish")
            self._lock.acquire()
        try:
            with self._disk_errors():
                yield
        finally:
            self._lock.release()

    @contextmanager
    def changing(self, sync: bool = True) -> Iterator[Catalogue]:
        """Yield the catalogue for a change, then bring the store and the index up to it."""

        def prepare() -> None:
            if sync:
                preparations.enter_context(self.store.preparing())

        with self.locked(), ExitStack() as preparations:
            if sync:
                self.store.check_writable()
            catalogue = Catalogue(self.catalogue.folder, prepare)
            yield catalogue
            if sync:
                # Neo4j's stamp does not show a load that was cut short, so always compare rows.
                if self.settings.neo4j or self._behind(self.store.revision()):
                    self.store.mirror(catalogue.tables(), self.progress)
                del catalogue  # its tables are large, and the index needs the memory
                self._repair()
                self._changed()

    def owner(self) -> str:
        """How Neo4j's stamp names this home: a random id, then where the home is."""
        path = self.path / "id"
        if not path.exists():
            with self.locked():
                if not path.exists():
                    with replacing(path) as scratch:
                        scratch.write_text(secrets.token_hex(8))
        return f"{path.read_text()} {socket.gethostname()}:{self.path}"

    def close(self) -> None:
        if "store" in vars(self):
            self.store.close()

    def _behind(self, revision: str | None) -> bool:
        """Whether the embedded graph lacks something. Neo4j is written only when asked."""
        return not self.settings.neo4j and revision != self.catalogue.revision()

    def _repair(self) -> Index:
        if self._behind(self.store.revision()):
            self.store.mirror(self.catalogue.tables(), self.progress)
        revision = self.store.revision()
        if index := self._open(revision):
            return index
        assert revision is not None
        self._build(revision)
        if index := self._open(revision):
            return index
        raise StoreError(f"the new index in {self.index_folder(revision)} cannot be read")

    def _open(self, revision: str | None) -> Index | None:
        if revision is None:
            if self.catalogue.revision():
                raise StoreError(
                    f"the graph ({self.store.describe()}) does not hold this home's papers yet; "
                    "run `graphrec sync`"
                )
            from graphrec.index.build import corpus_of

            return corpus_of([])
        index = self._index
        if not index or index.revision != revision:
            index = open_index(self.index_folder(revision))
            self._index = index or self._index
        return index

    def _build(self, revision: str) -> None:
        from graphrec.index.build import build

        embed = None
        if model := self.settings.embeddings:
            from graphrec.index import embeddings

            cache = self.path / "embeddings"
            embed = partial(embeddings.embed, model=model, cache=cache, progress=self.progress)

        def export(name: str, *rest: Any, **parameters: Any) -> Iterator[Any]:
            yield from self.store.export(name, *rest, **parameters)
            if self.store.revision() != revision:  # Neo4j's owner may be another home
                raise StoreError(f"the graph ({self.store.describe()}) has just changed; try again")

        folder, previous = self.index_folder(revision), self._newest_index()
        shutil.rmtree(folder, ignore_errors=True)
        save(build(revision, export, previous, embed, self.progress), folder, self.progress)
        for other in folder.parent.iterdir():
            if other != folder:  # whoever has it mapped keeps their view
                shutil.rmtree(other, ignore_errors=True)

    def index_folder(self, revision: str) -> Path:
        return self.path / "index" / f"{_recipe(self.settings.embeddings)}-{_name(revision)}"

    def _newest_index(self) -> Index | None:
        finished = (self.path / "index").glob(f"{_recipe(self.settings.embeddings)}-*/{CONTENTS}")
        return next(filter(None, (open_index(file.parent) for file in finished)), None)

    @contextmanager
    def _disk_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            place = error.filename or self.path
            raise StoreError(f"cannot use {place}: {error.strerror or error}") from error


def _name(text: str) -> str:
    return xxhash.xxh3_64_hexdigest(text.encode())


@cache
def _recipe(embeddings: str | None) -> str:
    """A digest of the code and model that make an index, so that no upgrade meets a stale one."""
    package = Path(__file__).parent
    sources = [path for part in ("index", "scoring") for path in (package / part).rglob("*.py")]
    return _name(
        "".join([embeddings or "", *(path.read_text("utf-8") for path in sorted(sources))])
    )
