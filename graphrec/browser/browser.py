"""What Neo4j Browser shows: published marks and lists, and links that open it on a query.

The published nodes are a one-way copy. Everyone who can read the database sees them.
"""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from graphrec.browser.queries import filled
from graphrec.errors import StoreError, UsageError
from graphrec.graph.publishing import Publication
from graphrec.graph.store import Server
from graphrec.home.home import Home
from graphrec.lookup.lookup import Lookup
from graphrec.readers.marks import Marks
from graphrec.readers.registry import Readers
from graphrec.results import Recommendations


class Browser:
    def __init__(self, home: Home, lookup: Lookup, readers: Readers, marks: Marks) -> None:
        self._home, self._lookup, self._readers, self._marks = home, lookup, readers, marks

    @property
    def available(self) -> bool:
        """Whether the graph is in a store that Browser can open."""
        return self._home.store.server is not None

    def publish_reader(
        self, name: str, recommendations: Recommendations | None = None, run: str | None = None
    ) -> None:
        """Copy a publishing reader's marks, and the list if given; remove any other reader.

        Does nothing on the embedded store, or before the first load.
        """

        def work(publication: Publication) -> None:
            published = self._copy_marks(publication, name)
            if published != name:
                publication.remove_reader(name)
            if published and recommendations is not None:
                publication.set_list("reader", published, recommendations.entries, _named(run))

        self._publish_if_loaded(work)

    def publish_marks(self, names: Iterable[str]) -> None:
        """Copy the marks of those among these readers who publish."""
        for reader in map(self._readers.find, names if self.available else ()):
            if reader and reader.publish:
                self.publish_reader(reader.name)

    def publish(self, recommendations: Recommendations, run: str | None = None) -> None:
        """Copy an author's or a publishing reader's list, in place of their last one."""
        server, subject = self.server(), recommendations.subject
        if recommendations.kind == "author":
            entries = recommendations.entries
            server.publish(lambda it: it.set_list("author", subject, entries, _named(run)))
        elif recommendations.kind != "reader":
            raise UsageError("only an author's or a reader's list can be published")
        elif self._readers.get(subject).publish:
            self.publish_reader(subject, recommendations, run)
        else:
            raise UsageError(
                f"the reader {subject!r} has not chosen to publish; "
                "see `graphrec reader edit --help`"
            )

    def publish_all(self) -> None:
        """Bring every reader's copy up to date, as is needed after papers merge or split."""

        def work(publication: Publication) -> None:
            publishing = {reader.name for reader in self._readers.all() if reader.publish}
            for name in publication.readers() - publishing:
                publication.remove_reader(name)
            for name in publishing:
                self._copy_marks(publication, name)

        self._publish_if_loaded(work)

    def link(
        self,
        *subjects: str,
        reader: str | None = None,
        query: str | None = None,
        browser_url: str | None = None,
    ) -> str:
        """The address that opens Browser on a query, ready to run. It holds no password.

        `subjects` are authors and papers, by id or name. They choose the query, unless it is named.
        """
        server = self.server()
        values = self._parameters(subjects, reader)
        text = filled(query or _query_for(values), **values)
        settings = server.settings
        bolt = urlsplit(settings.uri)
        page = urlsplit(browser_url or server.browser_url())
        fields = {
            "dbms": f"{bolt.scheme}://{settings.username}@{bolt.netloc}",
            **({"db": settings.database} if settings.database else {}),
            **dict(parse_qsl(page.query)),
            "cmd": "edit",
            "arg": text,
        }
        return page._replace(query=urlencode(fields, quote_via=quote)).geturl()

    def _parameters(self, subjects: tuple[str, ...], reader: str | None) -> dict[str, str]:
        lookup, values = self._lookup, {}
        if reader is not None:
            found = self._readers.get(reader)
            if not found.publish:
                raise UsageError(f"the reader {found.name!r} does not publish, so is not in Neo4j")
            values["reader"] = found.name
        for subject in subjects:
            if lookup.is_paper(subject):
                key, id_ = "paper", lookup.get_paper(subject).id
            else:
                key = "other" if "author" in values else "author"
                id_ = lookup.get_author(subject).id
            if key in values:
                raise UsageError("give at most one paper and two authors")
            values[key] = id_
        return values

    def _copy_marks(self, publication: Publication, name: str) -> str | None:
        """Returns the reader's name as it is spelt now; None if they do not publish.

        Reading under the publication's lock keeps an older state from overwriting a newer one.
        """
        reader = self._readers.find(name)
        if not (reader and reader.publish):
            return None
        publication.set_marks(reader.name, self._marks.of(name))
        return reader.name

    def _publish_if_loaded(self, work: Callable[[Publication], None]) -> None:
        if self.available and self._home.store.revision():
            self._home.index()  # any repair comes before the transaction
            self.server().publish(work)

    def server(self) -> Server:
        """Raises, with what to do, on the embedded store."""
        if not (server := self._home.store.server):
            raise StoreError("this needs the graph in Neo4j; set NEO4J_URI and run `graphrec sync`")
        return server


def _query_for(values: dict[str, str]) -> str:
    if "reader" in values:
        return "latest_digest"
    if "other" in values:
        return "path_between"
    if "author" in values:
        return "why_this_paper" if "paper" in values else "my_neighbourhood"
    return "paper_neighbourhood" if values else "most_cited"


def _named(run: str | None) -> str:
    return run or datetime.now(UTC).isoformat(timespec="seconds")
