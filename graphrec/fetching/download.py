"""What one run has received, on its way into the catalogue."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date

from graphrec.errors import ServiceError
from graphrec.fetching.bookmarks import read_bookmarks, write_bookmarks
from graphrec.fetching.report import FetchReport
from graphrec.home.home import Home
from graphrec.ingest.ingest import Ingest
from graphrec.loaders.services.http import LimitError
from graphrec.lookup.lookup import Lookup
from graphrec.model.progress import Progress
from graphrec.model.records import Record, Skipped, Source
from graphrec.readers.marks import Marks
from graphrec.readers.registry import Readers

MAX_HELD = 50_000  # records in memory before they are loaded


@dataclass(frozen=True)
class Target:
    """The home that a fetch fills, and what it needs of it."""

    home: Home
    ingest: Ingest
    lookup: Lookup
    readers: Readers
    marks: Marks


class Download:
    """Change `bookmarks` only for records that `take` has had: `load` saves it after them."""

    def __init__(
        self, target: Target, service: str, today: date, progress: Progress, train: bool
    ) -> None:
        self.target, self.today, self.progress, self._train = target, today, progress, train
        self.report = FetchReport(service)
        self.entries = 0  # received, with repeats and those that gave no record
        self.liked: list[str] = []  # papers for `report.reader` to mark as relevant
        self.personal = False  # the records are from the own library of `report.reader`
        self.after_loading: Callable[[], None] = lambda: None  # before `bookmarks` is saved
        self._path = target.home.path / "fetch.json"
        self.bookmarks = read_bookmarks(self._path, today)
        self._held: dict[str | None, Record] = {}
        self._references: list[Record] = []
        self._seen: set[str | None] = set()

    def take(
        self, part: str, items: Iterable[Record | Skipped], left: int | None = None
    ) -> list[Record]:
        """Hold the records among `items`, and return them. About `left` more of `part` follow."""
        if len(self._held) >= MAX_HELD:
            self.load()
        report, records = self.report, []
        for item in items:
            self.entries += 1
            if isinstance(item, Record):
                records.append(item)
                self._hold(part, item)
            elif item.bad:
                report.skipped.append(f"{item.place}: {item.cause}")
        done = report.parts.get(part, 0)
        self.progress(f"Fetching {part}", done, None if left is None else done + left)
        return records

    def take_references(self, item: Record | Skipped) -> None:
        """Hold a record that is only the reference list of a paper."""
        if isinstance(item, Skipped):
            self.report.skipped.append(f"{item.place}: {item.cause}")
        elif item.references or item.cited:
            self._references.append(item)
            self.report.reference_lists += 1

    def has(self, id_: str | None) -> bool:
        return id_ in self._seen

    @contextmanager
    def trying(self, *failures: type[ServiceError]) -> Iterator[None]:
        """End the block at such a failure, and report the fetch as partial."""
        try:
            yield
        except failures as error:
            self.stop(error)

    def stop(self, error: ServiceError) -> None:
        """The service's first failure is the reason given, or else the last limit."""
        if not self.report.failed:
            self.report.stopped, self.report.failed = str(error), not isinstance(error, LimitError)

    def load(self) -> None:
        """Load what is held, mark it, and only then note how far the fetch has come."""
        if records := [*self._held.values(), *self._references]:
            self.progress("Loading what was fetched")
            service, reader = self.report.service, self.report.reader
            source = Source(service, service, records, personal=self.personal)
            loaded = self.target.ingest.add([source], train=self._train)
            self.report.new += loaded.new
            if reader and loaded.tags:
                self.target.marks.mark_unmarked(reader, [], tags=loaded.tags)
            self._held.clear()
            self._references.clear()
        if self.liked and self.report.reader:
            self.target.marks.mark_unmarked(self.report.reader, self.liked)
            self.liked.clear()
        self.after_loading()
        write_bookmarks(self._path, self.bookmarks)

    def _hold(self, part: str, record: Record) -> None:
        if record.id not in self._seen:
            self._seen.add(record.id)
            self.report.fetched += 1
            self.report.parts[part] = self.report.parts.get(part, 0) + 1
        # A look-up by an outdated id adds that id, which a later copy must not take away.
        if len(record.ids) >= len(self._held.get(record.id, record).ids):
            self._held[record.id] = record
