"""Running specs, and `init`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from graphrec.errors import ServiceError, UsageError
from graphrec.fetching import lookup, newcomer, queries, specs
from graphrec.fetching.fill import fill
from graphrec.fetching.haul import Haul
from graphrec.fetching.related import fetch_for_reader
from graphrec.fetching.report import FetchReport, FirstList
from graphrec.fetching.zotero import fetch_collection
from graphrec.loaders.services.arxiv import Arxiv
from graphrec.loaders.services.http import Pace, Service
from graphrec.loaders.services.openalex import Entity, OpenAlex, SpentError
from graphrec.loaders.services.settings import ServiceSettings
from graphrec.loaders.services.zotero import Zotero
from graphrec.model.progress import Progress
from graphrec.readers.registry import checked_name

if TYPE_CHECKING:
    from graphrec.library import Library


@dataclass(frozen=True)
class _Run:
    progress: Progress
    today: date | None = None
    train: bool = False


class Fetcher:
    """One fetch runs in a home at a time. The graph is locked only while records are loaded."""

    def __init__(self, library: "Library", services: ServiceSettings | None = None) -> None:
        """Without `services`, each run reads them from the environment."""
        self._library, self._services = library, services
        self._arxiv_pace = Pace()  # holds from one run to the next

    def run(
        self,
        spec: specs.Spec,
        progress: Progress | None = None,
        *,
        today: date | None = None,
        restart: bool = False,
        train: bool = True,
        choose: lookup.Chooser | None = None,
    ) -> FetchReport:
        """Fetch and load. A service's failure makes the report partial, and raises nothing.

        `restart` ignores how far earlier runs came. `choose` settles an ambiguous name.
        """
        services = self._services or ServiceSettings.from_env()
        run = _Run(progress or self._library.home.progress, today, train)
        if isinstance(spec, specs.Arxiv):
            self._arxiv_pace.pause = services.arxiv_pause
            arxiv = Arxiv(services, self._arxiv_pace, run.progress)
            with self._hauling(arxiv, run) as haul:
                queries.preprints(haul, arxiv, spec, restart)
        elif isinstance(spec, specs.Zotero):
            zotero = Zotero(services, spec.local, spec.user, spec.group, run.progress)
            with self._hauling(zotero, run) as haul:
                fetch_collection(haul, zotero, spec, restart)
        else:
            client = OpenAlex(services, spec.budget, run.progress)
            with self._hauling(client, run) as haul:
                match spec:
                    case specs.Papers():
                        queries.papers(haul, client, spec.ids)
                    case specs.Fill():
                        fill(haul, client, spec.limit, restart)
                    case specs.Related():
                        fetch_for_reader(haul, client, self._library.readers.get(spec.reader).name)
                    case _:
                        queries.works(haul, client, spec, restart, choose)
        return haul.report

    def init(
        self,
        authors: Sequence[str] = (),
        files: Sequence[str | Path] = (),
        *,
        reader: str | None = None,
        offline: bool = False,
        not_mine: bool = False,
        encoding: str | None = None,
        budget: int = specs.DEFAULT_BUDGET,
        choose: lookup.Chooser | None = None,
        **options: Any,
    ) -> FirstList:
        """Make a reader of a person's author ids or library files, fetch for them, and recommend.

        The reader is named after the first file, or else the author. Repeating the call adds
        what is missing. Files with one person's papers make the reader that person, unless
        `not_mine`. The `options` are those of `Library.recommend`.
        """
        if not (authors or files):
            raise UsageError("give an ORCID, an author or a library file to start from")
        if not all(map(str.strip, authors)):
            raise UsageError("an author must not be blank")
        library, name = self._library, None if reader is None else checked_name(reader)
        services = self._services or ServiceSettings.from_env()
        loaded = fetched = None
        if files:
            name, loaded = newcomer.load_files(
                library, [Path(file) for file in files], name, encoding
            )
        profiles: list[Entity] = []
        if not offline:
            client = OpenAlex(services, budget, library.home.progress)
            with self._hauling(client, _Run(library.home.progress)) as haul:
                fetched = haul.report
                with haul.trying(SpentError):  # the files' papers can still be looked up
                    for author in authors:
                        profiles += lookup.find_authors(client, author, choose)
                fetched.chosen += [profile.describe() for profile in profiles]
                if profiles or files:
                    fetch_for_reader(haul, client, name, [p.short_id for p in profiles])
        if authors:
            ids = [f"openalex:{profile.short_id}" for profile in profiles] or authors
            name = newcomer.tie_to_authors(library, ids, name, bool(files), fetched)
        assert name is not None
        taken_for = None if authors or not_mine else newcomer.tie_to_common_author(library, name)
        return FirstList(library.recommend(reader=name, **options), loaded, fetched, taken_for)

    @contextmanager
    def _hauling(self, client: Service, run: _Run) -> Iterator[Haul]:
        """Whatever ends the block, even an interrupt, what was received is loaded."""
        today = run.today or datetime.now(UTC).date()
        with client, self._turn(run.progress):
            haul = Haul(self._library, client.name.lower(), today, run.progress, run.train)
            run.progress(f"Asking {client.name}")
            try:
                with haul.trying(ServiceError):
                    yield haul
            finally:
                haul.report.requests, haul.report.credits = client.requests, client.credits
                haul.load()

    @contextmanager
    def _turn(self, progress: Progress) -> Iterator[None]:
        home = self._library.home
        with home.locked():  # before any credit is spent
            home.check()
            home.store.check_writable()
        lock = FileLock(home.path / "fetch.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            progress("Waiting for another fetch to finish")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
