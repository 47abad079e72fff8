"""What Neo4j Browser shows: published marks and lists, and links that open it on a query.

The published nodes are a one-way copy. Everyone who can read the database sees them.
"""

import re
import shutil
import zipfile
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, cast
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from graphrec import cypher
from graphrec.errors import StoreError, UsageError
from graphrec.index import Index
from graphrec.readers import marks as mark_log
from graphrec.results import Recommendations
from graphrec.system.files import replacing

if TYPE_CHECKING:
    from graphrec.graph.neo4j.publishing import Publication
    from graphrec.graph.neo4j.store import Neo4jStore
    from graphrec.library import Library

EXPLORE = cypher.FOLDER / "explore"
STYLE = EXPLORE / "graphrec.grass"
_PARAMETER = re.compile(r"\$(\w+)")
_PARAMETER_HINT = re.compile(r"^// *:param .*\n", re.MULTILINE)


def queries() -> dict[str, str]:
    """The queries for exploring, by name."""
    return {path.stem: path.read_text("utf-8") for path in sorted(EXPLORE.glob("*.cypher"))}


def filled(name: str, **values: str) -> str:
    """A query for exploring, with its parameters written in: a link can carry nothing else."""
    if name not in queries():
        raise UsageError(f"no query is called {name!r}; there are {', '.join(queries())}")
    text = _PARAMETER_HINT.sub("", queries()[name])
    if missing := sorted(set(_PARAMETER.findall(text)) - values.keys()):
        raise UsageError(f"the query {name} also needs: {', '.join(missing)}")
    return _PARAMETER.sub(lambda parameter: _literal(values[parameter[1]]), text)


def _literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def write_kit(folder: Path) -> list[Path]:
    """Write the style sheet, and the queries as favourites: two files to drop on Browser."""
    style, favourites = folder / STYLE.name, folder / "graphrec-favourites.zip"
    with replacing(style) as scratch:
        shutil.copyfile(STYLE, scratch)
    with replacing(favourites) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, text in queries().items():
            archive.writestr(f"graphrec/{name}.cypher", text)
    return [style, favourites]


class Browser:
    def __init__(self, library: "Library") -> None:
        self._library = library

    def publish_reader(
        self, name: str, recommendations: Recommendations | None = None, run: str | None = None
    ) -> None:
        """Copy a publishing reader's marks, and the list if given; remove any other reader.

        Does nothing on the embedded store, or before the first load.
        """
        if not self._has_graph():
            return
        index = self._library.home.index()

        def work(publication: "Publication") -> None:
            published = self._copy_marks(publication, index, name)
            if published != name:
                publication.remove_reader(name)
            if published and recommendations:
                publication.set_list("reader", published, recommendations.entries, _named(run))

        self._store().publish(work)

    def publish_marks(self, names: Iterable[str]) -> None:
        """Copy the marks of those among these readers who publish."""
        if self._library.settings.neo4j:
            for reader in map(self._library.readers.find, names):
                if reader and reader.publish:
                    self.publish_reader(reader.name)

    def publish(self, recommendations: Recommendations, run: str | None = None) -> None:
        """Copy an author's or a publishing reader's list, in place of their last one."""
        store, subject = self._store(), recommendations.subject
        if recommendations.kind == "author":
            entries = recommendations.entries
            store.publish(lambda it: it.set_list("author", subject, entries, _named(run)))
        elif recommendations.kind != "reader":
            raise UsageError("only an author's or a reader's list can be published")
        elif self._library.readers.get(subject).publish:
            self.publish_reader(subject, recommendations, run)
        else:
            raise UsageError(
                f"the reader {subject!r} has not chosen to publish; "
                "see `graphrec reader edit --help`"
            )

    def publish_all(self) -> None:
        """Bring every reader's copy up to date, as is needed after papers merge or split."""
        if not self._has_graph():
            return
        index = self._library.home.index()

        def work(publication: "Publication") -> None:
            publishing = {reader.name for reader in self._library.readers.all() if reader.publish}
            for name in publication.readers() - publishing:
                publication.remove_reader(name)
            for name in publishing:
                self._copy_marks(publication, index, name)

        self._store().publish(work)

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
        store = self._store()
        values = self._parameters(subjects, reader)
        text = filled(query or _query_for(values), **values)
        settings = store.connection.settings
        bolt = urlsplit(settings.uri)
        page = urlsplit(browser_url or store.browser_url())
        fields = {
            "dbms": f"{bolt.scheme}://{settings.username}@{bolt.netloc}",
            **({"db": settings.database} if settings.database else {}),
            **dict(parse_qsl(page.query)),
            "cmd": "edit",
            "arg": text,
        }
        return page._replace(query=urlencode(fields, quote_via=quote)).geturl()

    def _parameters(self, subjects: tuple[str, ...], reader: str | None) -> dict[str, str]:
        library, values = self._library, {}
        if reader is not None:
            found = library.readers.get(reader)
            if not found.publish:
                raise UsageError(f"the reader {found.name!r} does not publish, so is not in Neo4j")
            values["reader"] = found.name
        for subject in subjects:
            if library.is_paper(subject):
                key, id_ = "paper", library.get_paper(subject).id
            else:
                key, id_ = (
                    "other" if "author" in values else "author",
                    library.get_author(subject).id,
                )
            if key in values:
                raise UsageError("give at most one paper and two authors")
            values[key] = id_
        return values

    def _copy_marks(self, publication: "Publication", index: Index, name: str) -> str | None:
        """Returns the reader's name as it is spelt now; None if they do not publish.

        Reading under the publication's lock keeps an older state from overwriting a newer one.
        """
        reader = self._library.readers.find(name)
        if not (reader and reader.publish):
            return None
        with self._library.home.state.reading() as db:
            publication.set_marks(reader.name, mark_log.current(db, index, name).values())
        return reader.name

    def _has_graph(self) -> bool:
        return bool(self._library.settings.neo4j and self._store().revision())

    def _store(self) -> "Neo4jStore":
        if not self._library.settings.neo4j:
            raise StoreError(
                "Neo4j Browser needs the graph in Neo4j; set NEO4J_URI and run `graphrec sync`"
            )
        return cast("Neo4jStore", self._library.home.store)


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
