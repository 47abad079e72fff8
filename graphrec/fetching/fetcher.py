"""Running specs, and `init`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from filelock import AcquireReturnProxy, FileLock

from graphrec.errors import ServiceError, UsageError
from graphrec.fetching import finding, newcomer, queries, specs
from graphrec.fetching.described import telling_words
from graphrec.fetching.download import Download, Target
from graphrec.fetching.europepmc import fetch_query
from graphrec.fetching.fill import fill
from graphrec.fetching.related import fetch_for_reader
from graphrec.fetching.report import FetchReport, FirstList
from graphrec.fetching.zotero import fetch_collection
from graphrec.home.folder import acquired
from graphrec.lists.lists import Lists
from graphrec.loaders.services.arxiv import Arxiv
from graphrec.loaders.services.europepmc import EuropePmc
from graphrec.loaders.services.http import Pace, Service
from graphrec.loaders.services.openalex import Entity, OpenAlex, SpentError
from graphrec.loaders.services.settings import ServiceSettings
from graphrec.loaders.services.zotero import Zotero
from graphrec.model.progress import Progress
from graphrec.model.readers import checked_about, checked_name


class Fetcher:
    """One fetch runs in a home at a time. The graph is locked only while records are loaded."""

    def __init__(self, target: Target, lists: Lists) -> None:
        self._target, self._lists = target, lists
        self._arxiv_pace = Pace()  # holds from one run to the next

    def run(
        self,
        spec: specs.Spec,
        progress: Progress | None = None,
        *,
        today: date | None = None,
        restart: bool = False,
        train: bool = True,
        choose: finding.Chooser | None = None,
    ) -> FetchReport:
        """Fetch and load. A service's failure makes the report partial, and raises nothing.

        `restart` ignores how far earlier runs came. `choose` settles an ambiguous name.
        """
        services = ServiceSettings.from_env()
        progress = progress or self._target.home.progress
        if isinstance(spec, specs.Arxiv):
            self._arxiv_pace.pause = services.arxiv_pause
            arxiv = Arxiv(services, self._arxiv_pace, progress)
            with self._downloading(arxiv, progress, today, train) as download:
                queries.preprints(download, arxiv, spec, restart)
        elif isinstance(spec, specs.EuropePmc):
            europepmc = EuropePmc(services, progress)
            with self._downloading(europepmc, progress, today, train) as download:
                fetch_query(download, europepmc, spec, restart)
        elif isinstance(spec, specs.Zotero):
            zotero = Zotero(services, spec.local, spec.user, spec.group, progress)
            with self._downloading(zotero, progress, today, train) as download:
                fetch_collection(download, zotero, spec, restart)
        else:
            client = OpenAlex(services, spec.budget, progress)
            with self._downloading(client, progress, today, train) as download:
                match spec:
                    case specs.Papers():
                        queries.papers(download, client, spec.ids)
                    case specs.Fill():
                        fill(download, client, spec.limit, restart)
                    case specs.Related():
                        reader = self._target.readers.get(spec.reader)
                        fetch_for_reader(download, client, reader.name)
                    case _:
                        queries.works(download, client, spec, restart, choose)
        return download.report

    def init(
        self,
        authors: Sequence[str] = (),
        files: Sequence[str | Path] = (),
        *,
        about: str | None = None,
        reader: str | None = None,
        offline: bool = False,
        not_mine: bool = False,
        encoding: str | None = None,
        budget: int = specs.DEFAULT_BUDGET,
        choose: finding.Chooser | None = None,
        progress: Progress | None = None,
        **options: Any,
    ) -> FirstList:
        """Make a reader of author ids, library files or a description, fetch, and recommend.

        The reader is named after the first of file, author and description. Repeating the call
        adds what is missing. Files with one person's papers make the reader that person,
        unless `not_mine`. The `options` are those of `Library.recommend`.
        """
        if not (authors or files or about):
            raise UsageError("give an ORCID, an author, a library file or a description")
        if about is not None and not telling_words(about := checked_about(about)):
            raise UsageError("the description has no word to search for")
        if not all(map(str.strip, authors)):
            raise UsageError("an author must not be blank")
        target, name = self._target, None if reader is None else checked_name(reader)
        services = ServiceSettings.from_env()
        loaded = fetched = None
        if files:
            name, loaded = newcomer.load_files(target, list(map(Path, files)), name, encoding)
        if about and (name or not authors):
            name = newcomer.describe(target, about, name)
        profiles: list[Entity] = []
        if not offline:
            progress = progress or target.home.progress
            client = OpenAlex(services, budget, progress)
            with self._downloading(client, progress) as download:
                fetched = download.report
                with download.trying(SpentError):  # the files' papers can still be looked up
                    for author in authors:
                        profiles += finding.find_authors(client, author, choose)
                fetched.chosen += [profile.describe() for profile in profiles]
                if profiles or files or about:
                    ids = [profile.short_id for profile in profiles]
                    fetch_for_reader(download, client, name, ids, about or "")
        if authors:
            ids = [f"openalex:{profile.short_id}" for profile in profiles] or list(authors)
            name = newcomer.tie_to_authors(target, ids, name, bool(files or about), fetched)
            if about:
                newcomer.describe(target, about, name)
        assert name is not None
        taken_for = None
        if files and not (authors or not_mine):
            taken_for = newcomer.tie_to_common_author(target, name)
        return FirstList(self._lists.recommend(reader=name, **options), loaded, fetched, taken_for)

    @contextmanager
    def _downloading(
        self, client: Service, progress: Progress, today: date | None = None, train: bool = False
    ) -> Iterator[Download]:
        """Whatever ends the block, even an interrupt, what was received is loaded."""
        today = today or datetime.now(UTC).date()
        with client, self._turn(progress):
            service = client.name.lower().replace(" ", "")
            download = Download(self._target, service, today, progress, train)
            progress(f"Asking {client.name}")
            try:
                with download.trying(ServiceError):
                    yield download
            finally:
                download.report.requests, download.report.credits = client.requests, client.credits
                download.load()

    def _turn(self, progress: Progress) -> AcquireReturnProxy[FileLock]:
        home = self._target.home
        with home.locked():  # before any credit is spent
            home.check()
            home.store.check_writable()
        return acquired(FileLock(home.path / "fetch.lock"), "fetch", progress)
