"""`Library`: wires the services together, and offers their documented verbs."""

from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from graphrec.browser.browser import Browser
from graphrec.home.home import Home
from graphrec.ingest.ingest import Ingest
from graphrec.lists.kept import Kept
from graphrec.lists.lists import Lists
from graphrec.lists.researchers import Researchers
from graphrec.lists.screening import Screenings
from graphrec.lookup.lookup import Lookup
from graphrec.maps.maps import Maps
from graphrec.model.progress import Progress, silent
from graphrec.model.settings import Settings
from graphrec.readers.marks import Marks
from graphrec.readers.private import Private
from graphrec.readers.registry import Readers
from graphrec.state.access import Access

if TYPE_CHECKING:
    from graphrec.backup.backup import Backup
    from graphrec.curation.curator import Curator
    from graphrec.evaluation.evaluator import Evaluator
    from graphrec.fetching.fetcher import Fetcher
    from graphrec.jobs.jobs import Jobs
    from graphrec.jobs.services import Services
    from graphrec.roster.roster import Roster


class Library(AbstractContextManager["Library"]):
    """A home's papers, readers and lists. Threads may share one; it follows later loads.

    A paper goes by any of its ids or by its title, and an author by id or name.
    Expected failures raise `GraphrecError`.
    """

    def __init__(
        self,
        home: str | Path | None = None,
        settings: Settings | None = None,
        progress: Progress = silent,
    ) -> None:
        self.settings = settings or Settings.from_env(home)
        self._home = Home(self.settings, progress, lambda: self.browser.publish_all())
        self.access = Access(self._home.state)
        self.lookup = lookup = Lookup(self._home)
        self.readers = Readers(self._home, lambda name: self.browser.publish_reader(name))
        self.marking = marking = Marks(self._home, lambda names: self.browser.publish_marks(names))
        self.private = Private(self._home, marking)
        self.browser: Browser = Browser(self._home, lookup, self.readers, marking)
        self._lists = lists = Lists(self._home, self.readers)
        self.ingest = ingest = Ingest(self._home, marking, self.private, lists)

        self.load, self.add, self.sync = ingest.load, ingest.add, ingest.sync
        self.recommend, self.recommend_many = lists.recommend, lists.recommend_many
        self.explain, self.train, self.taste = lists.explain, lists.train, lists.taste
        self.map = Maps(self._home, self.readers).map
        self.people = Researchers(self._home, self.readers).people
        self.screening = Screenings(self._home, lists).screening
        self.export_papers = Kept(self._home, lookup, marking, self.private).export
        self.mark, self.mark_from = marking.mark, ingest.mark_from
        self.marks, self.undo = marking.of, marking.undo
        self.stats, self.search, self.show = lookup.stats, lookup.search, lookup.show
        self.neighbors, self.path, self.query = lookup.neighbors, lookup.path, lookup.query
        self.get_paper, self.find_papers = lookup.get_paper, lookup.find_papers
        self.get_author, self.author_overview = lookup.get_author, lookup.author_overview
        self.namesakes = lookup.namesakes

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._home.close()

    # These import large libraries, so they wait for their first use.

    @cached_property
    def curate(self) -> Curator:
        """Merging, splitting and removing."""
        from graphrec.curation.curator import Curator

        return Curator(self._home, self.lookup)

    @cached_property
    def fetch(self) -> Fetcher:
        """Loading from OpenAlex, arXiv, Europe PMC and Zotero."""
        from graphrec.fetching.download import Target
        from graphrec.fetching.fetcher import Fetcher

        into = Target(self._home, self.ingest, self.lookup, self.readers, self.marking)
        return Fetcher(into, self._lists)

    @cached_property
    def evaluation(self) -> Evaluator:
        """Measuring the methods on this home's data."""
        from graphrec.evaluation.evaluator import Evaluator

        return Evaluator(self._home, self.readers)

    @cached_property
    def jobs(self) -> Jobs:
        """Scheduled digests and their history."""
        from graphrec.jobs.jobs import Jobs

        return Jobs(self._job_services())

    @cached_property
    def roster(self) -> Roster:
        """Importing a spreadsheet of people."""
        from graphrec.roster.roster import Roster

        return Roster(self._job_services())

    def _job_services(self) -> Services:
        from graphrec.jobs.services import Services

        needed = self._home, self.lookup, self.readers, self.access, self._lists, self.browser
        return Services(*needed, fetcher=lambda: self.fetch)

    @cached_property
    def backup(self) -> Backup:
        """Export, import and repair of the whole home."""
        from graphrec.backup.backup import Backup

        return Backup(self._home)
