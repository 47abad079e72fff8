"""Keeps the store and the index in step with the catalogue.

Whatever changes them holds one file lock. Readers take no lock unless they find work to do, and
where that work cannot be done they are served from what there is.
"""

import shutil
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import Timeout

from graphrec.catalogue import Catalogue
from graphrec.errors import StoreError
from graphrec.graph import embedded
from graphrec.graph.store import Store
from graphrec.home.folder import Folder
from graphrec.home.indexes import Indexes
from graphrec.home.originals import Originals
from graphrec.index import Index
from graphrec.model.progress import Progress
from graphrec.model.settings import Settings
from graphrec.system.files import DamageError, NoSpaceError, WriteError
from graphrec.system.heap import trim_heap

if TYPE_CHECKING:
    from graphrec.model.changes import Changes

RETRY_SECONDS = 300  # before a reader tries again to catch up, after a failure
MOST_AMENDED = 0.2  # changed papers and stubs, for each record
_AFTER_FULL_DISK = "the papers are stored, and `graphrec sync` finishes the work once there is room"


class Home:
    def __init__(self, settings: Settings, progress: Progress, changed: Callable[[], None]) -> None:
        """`changed` is called, under the lock, after each change has reached the store."""
        self.settings, self.progress, self._changed = settings, progress, changed
        self.path = settings.home
        self.folder = Folder(self.path, lambda *stage: self.progress(*stage))
        self.folder.make_private()
        self.locked = self.folder.locked
        self.originals = Originals(self.path)
        self.state = self.originals.state
        self._indexes = Indexes(self.path, settings.embeddings)
        self._merged = False  # once true, another version's merge is left alone, not fought over
        self._failed: tuple[float, str] | None = None  # when catching up last failed, and why
        self._scratch_lock = threading.Lock()

    @cached_property
    def store(self) -> Store:
        if self.settings.neo4j:
            from graphrec.graph.neo4j.store import Neo4jStore

            return Neo4jStore(self.settings.neo4j, self.folder.owner())
        return embedded.open_store(self.path / "graph")

    @property
    def catalogue(self) -> Catalogue:
        """For reading. Change it inside `changing`."""
        return self.originals.catalogue()

    def index(self, strict: bool = False) -> Index:
        """The index of the graph's revision; while a load is under way, of the one before it.

        Also the last one if a failed write, a read-only home or damage keeps them from catching up.
        With `strict`, that cause is raised instead.
        """
        revision = self.store.revision()
        try:
            if not self._behind(revision) and (index := self._open(revision)):
                return index
            return self._catch_up_for_reader(revision)
        except StoreError as error:
            if strict:
                raise
            if self.folder.read_only():
                return self._index_in_scratch()
            if isinstance(error, WriteError | DamageError) and (index := self._last_index(error)):
                return index
            raise

    @contextmanager
    def changing(self, sync: bool = True) -> Iterator[Catalogue]:
        """Yield the catalogue for a change, then bring the store and the index up to it."""
        with self.locked():
            if sync:
                self.store.check_writable()
            self.check()
            catalogue = self.catalogue
            base = catalogue.revision()
            yield catalogue
            catalogue.merge_if_outdated(self.progress)
            stored = self.catalogue.revision()
            if sync:
                with self._after_storing():
                    # Neo4j's stamp does not show a load that was cut short, so always ask.
                    if self.store.server or self.store.revision() != stored:
                        if changes := _small_changes(catalogue, base):
                            catalogue = self.catalogue  # frees the other's records
                        if not (changes and self._amend(changes)):
                            self.store.mirror(catalogue.tables(), self.progress)
                    del catalogue  # its tables are large, and the index needs the memory
                    self._indexes.keep_only(self._catch_up().revision)
                self._changed()

    def sync(self) -> None:
        """Bring the store and the index up to the catalogue."""
        with self.changing():
            pass

    def check(self) -> None:
        """Raise `DamageError` unless the catalogue and state.db are sound."""
        for error in self.originals.damage().values():
            raise error

    def index_folder(self, revision: str) -> Path:
        return self._indexes.folder(revision)

    def close(self) -> None:
        if "store" in vars(self):
            self.store.close()

    def _amend(self, changes: Changes) -> bool:
        """Apply `changes` to the index and the store at once. False if the store needs `mirror`."""
        trim_heap()
        with ThreadPoolExecutor(1) as beside:
            indexed = beside.submit(self._indexes.update, changes)
            amended = self.store.amend(changes, self.progress)
            if not indexed.done():
                self.progress("Indexing the changes")
            indexed.result()
        return amended

    def _behind(self, revision: str | None) -> bool:
        """Whether the merge or the embedded graph is out of date. Neo4j is written when asked."""
        catalogue = self.catalogue
        self._merged = self._merged or not catalogue.outdated()
        return not self._merged or (not self.store.server and revision != catalogue.revision())

    def _catch_up_for_reader(self, revision: str | None) -> Index:
        if self.folder.read_only():
            raise StoreError(
                f"{self.path} is read-only, so its graph and index cannot be brought up to date; "
                "run `graphrec sync` as a user who can write to it"
            )
        try:
            with self.locked(wait=False):
                if revision:
                    self._refuse_if_hopeless()
                with self._after_storing():
                    return self._catch_up()
        except Timeout:
            if revision and (index := self._indexes.open(revision) or self._indexes.latest()):
                return index
        with self.locked(), self._after_storing():
            return self._catch_up()

    def _catch_up(self) -> Index:
        if self._behind(self.store.revision()):
            catalogue = self.catalogue
            catalogue.merge_if_outdated(self.progress)
            if self._behind(self.store.revision()):
                self.store.mirror(catalogue.tables(), self.progress)
            del catalogue
        return self._open_or_build()

    def _open_or_build(self) -> Index:
        revision = self.store.revision()
        return self._open(revision) or self._indexes.build(self.store, str(revision), self.progress)

    def _open(self, revision: str | None) -> Index | None:
        if revision is not None:
            return self._indexes.open(revision)
        if self.catalogue.revision():
            raise StoreError(
                f"the graph ({self.store.describe()}) does not hold this home's papers yet; "
                "run `graphrec sync`"
            )
        from graphrec.index.build import corpus_of

        return corpus_of([])

    @contextmanager
    def _after_storing(self) -> Iterator[None]:
        """For work on the graph and the index, whose failure loses nothing."""
        try:
            with self.folder.disk_errors():
                yield
        except WriteError as error:
            full = isinstance(error, NoSpaceError)
            failure = NoSpaceError(self.path, _AFTER_FULL_DISK) if full else error
            self._failed = time.monotonic(), str(failure)
            raise failure from None
        self._failed = None

    def _refuse_if_hopeless(self) -> None:
        """Spare a reader the wait for work that has just failed, or that would hardly fit."""
        if self._failed and time.monotonic() < self._failed[0] + RETRY_SECONDS:
            raise WriteError(self._failed[1])
        if self._indexes.latest():
            files = list(self.path.glob("index/*/*"))
            if self._behind(self.store.revision()):
                files += self.path.glob("graph/*.lbug")
            if shutil.disk_usage(self.path).free < sum(file.stat().st_size for file in files):
                raise NoSpaceError(self.path, _AFTER_FULL_DISK)

    def _last_index(self, cause: StoreError) -> Index | None:
        """The index of the graph as it is, or else of the one before it."""
        if not (revision := self.store.revision()):
            return None
        if isinstance(cause, DamageError) and not self._indexes.open(revision):
            with self.locked():
                return self._open_or_build()
        return self._indexes.open(revision) or self._indexes.latest() or self._index_in_scratch()

    def _index_in_scratch(self) -> Index:
        """Use the home's graph and index, and make in a temporary folder whichever is unfit."""
        with self._scratch_lock:
            if not (revision := self.store.revision()) and not self.store.server:
                store = embedded.open_store(self._scratch.root / "graph")
                store.mirror(self.catalogue.tables(), self.progress)
                self.store, revision = store, store.revision()
            if index := self._open(revision) or self._scratch.open(str(revision)):
                return index
            with Folder(self._scratch.root, self.progress).disk_errors():
                return self._scratch.build(self.store, str(revision), self.progress)

    @cached_property
    def _scratch(self) -> Indexes:
        root = Path(tempfile.mkdtemp(prefix="graphrec-"))
        weakref.finalize(self, shutil.rmtree, root, ignore_errors=True)
        return Indexes(root, self.settings.embeddings)


def _small_changes(catalogue: Catalogue, since: str | None) -> Changes | None:
    """None if they are unknown, or so many that writing everything anew is as fast."""
    from graphrec.model.changes import Changes

    if since and since == catalogue.revision():
        return Changes.none(since)
    if not (since and (changes := catalogue.changes(since))):
        return None
    papers = max(len(changes.gone["papers"]), len(changes.new["papers"]))
    records = sum(source.records for source in catalogue.sources())
    return changes if papers <= MOST_AMENDED * records else None
