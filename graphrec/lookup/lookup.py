"""Looking around a home's graph. A paper goes by any id or its title, an author by id or name."""

from collections import Counter
from collections.abc import Iterable, Mapping

from graphrec.errors import UsageError
from graphrec.graph.guard import check_read_only
from graphrec.graph.store import Row
from graphrec.home.home import Home
from graphrec.lookup import neighborhoods, overview, papers, people
from graphrec.model.records import Record
from graphrec.results import (
    Author,
    AuthorNeighbors,
    AuthorOverview,
    AuthorProfile,
    Paper,
    PaperNeighbors,
    SearchResults,
    Stats,
    Step,
)
from graphrec.state import marks, readers


class Lookup:
    def __init__(self, home: Home) -> None:
        self._home = home

    def stats(self) -> Stats:
        """How many papers, authors, links, readers and marks there are."""
        home = self._home
        home.index()  # repairs the embedded graph if it needs that
        revision = home.store.revision()
        rows = home.store.read("counts") if revision else []
        counts = Counter({row["what"]: row["number"] for row in rows})
        counts["stub_citations"] = counts.pop("to_stubs", 0) + counts.pop("from_stubs", 0)
        counts["citations"] -= counts["stub_citations"]
        counts["papers"] -= counts["stubs"]
        with home.state.reading() as db:
            counts.update(readers=len(readers.rows(db)), marks=marks.count(db))
        return Stats(**counts, store=home.store.describe(), revision=revision)

    def paper_count(self) -> int:
        """As `stats().papers`, but instant."""
        return len(self._home.index().papers)

    def search(self, text: str, top: int = 10) -> SearchResults:
        """Papers by id, words or author, and authors by id or name."""
        if top < 1:
            raise UsageError(f"top must be at least 1; got {top}")
        index = self._home.index()
        found = papers.describe(self._home, index, papers.find_papers(index, text, top))
        authors = people.find_authors(index, text) or people.suggest_authors(index, text)
        return SearchResults(tuple(found), tuple(people.match_at(index, a) for a in authors[:top]))

    def get_paper(self, paper: str) -> Paper:
        index = self._home.index()
        return papers.paper_at(self._home, index, papers.get_paper(self._home, index, paper))

    def get_loaded_id(self, paper: str) -> str:
        """Today's id of a paper that is more than a stub."""
        index = self._home.index()
        return index.papers[papers.get_loaded_paper(self._home, index, paper)]

    def find_papers(self, ids: Iterable[str]) -> list[Paper]:
        """The papers with these ids, in order, leaving out unknown ones."""
        index = self._home.index()
        columns = papers.columns_for(index, list(ids))
        return papers.describe(self._home, index, columns[columns >= 0])

    def papers_by_id(self, ids: Iterable[str]) -> dict[str, Paper]:
        """Today's paper or stub for each of these ids that is known, however old."""
        index, ids = self._home.index(), list(ids)
        pairs = zip(ids, papers.columns_for(index, ids).tolist(), strict=True)
        today = {id_: index.cited_id(column) for id_, column in pairs if column >= 0}
        found = {paper.id: paper for paper in self.find_papers(today.values())}
        return {id_: found[now] for id_, now in today.items() if now in found}

    def recognize(self, records: Iterable[Record]) -> list[str | None]:
        """The id of the loaded paper that each record is, if any. Changes nothing."""
        return papers.recognize(self._home, self._home.index(), list(records))

    def get_author(self, author: str) -> Author:
        index = self._home.index()
        return people.author_at(index, people.get_author(index, author))

    def find_authors(self, ids: Iterable[str]) -> list[Author]:
        """The authors with these ids, leaving out unknown ones. No namesake stands in."""
        index = self._home.index()
        rows = dict.fromkeys(index.authors.rows(list(ids)).tolist())
        return [people.author_at(index, row) for row in rows if row >= 0]

    def author_profile(self, author: str) -> AuthorProfile:
        """An author with all their papers."""
        index = self._home.index()
        return neighborhoods.author_profile(self._home, index, people.get_author(index, author))

    def author_overview(
        self, author: str, shown: slice = slice(10), depth: int = 1
    ) -> AuthorOverview:
        """Some of an author's papers, and the rings of co-authors; quick however many there are."""
        index = self._home.index()
        row = people.get_author(index, author)
        return overview.author_overview(self._home, index, row, shown, depth)

    def paper_neighbors(self, paper: str, limit: int | None = None) -> PaperNeighbors:
        """What a paper cites and what cites it, newest first."""
        index = self._home.index()
        column = papers.get_paper(self._home, index, paper)
        return neighborhoods.paper_neighbors(self._home, index, column, limit)

    def author_neighbors(self, author: str, depth: int = 1) -> AuthorNeighbors:
        """Everyone within `depth` co-authorships, at their minimal distance."""
        index = self._home.index()
        row = people.get_author(index, author)
        return neighborhoods.author_neighbors(self._home, index, row, depth)

    def show(self, what: str) -> Paper | AuthorProfile:
        """A paper, or an author with their papers."""
        return self.get_paper(what) if self.is_paper(what) else self.author_profile(what)

    def neighbors(self, what: str, depth: int = 1) -> PaperNeighbors | AuthorNeighbors:
        """A paper's citation neighbourhood, or an author's co-authors to `depth`."""
        if not self.is_paper(what):
            return self.author_neighbors(what, depth)
        if depth != 1:
            raise UsageError("depth is for authors; a paper's neighbours are one citation away")
        return self.paper_neighbors(what)

    def is_paper(self, what: str) -> bool:
        """The first that fits decides: a paper's id, an author, a title, a misspelt author."""
        index = self._home.index()
        if papers.column_of(index, what) >= 0:
            return True
        if people.find_authors(index, what):
            return False
        titled = papers.with_title(self._home, index, what)
        return bool(titled) or not people.suggest_authors(index, what)

    def path(self, source: str, target: str) -> tuple[Step, ...]:
        """One shortest chain of co-authors, with the papers that link each pair."""
        index = self._home.index()
        ends = people.get_author(index, source), people.get_author(index, target)
        return neighborhoods.path_between(self._home, index, *ends)

    def query(self, cypher: str, parameters: Mapping[str, object] | None = None) -> list[Row]:
        """Run read-only Cypher."""
        check_read_only(cypher)
        if not self._home.store.server:
            self._home.index()  # repairs the embedded graph if it needs that
        return self._home.store.query(cypher, parameters or {})
