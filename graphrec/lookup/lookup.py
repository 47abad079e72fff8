"""Looking around a home's graph. A paper goes by any id or its title, an author by id or name."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

import numpy as np

from graphrec.errors import NotFoundError, UsageError
from graphrec.graph.guard import check_read_only
from graphrec.home.home import Home
from graphrec.lookup import papers, people
from graphrec.lookup.neighborhoods import coauthors_of, papers_of
from graphrec.lookup.papers import describe, newest_first
from graphrec.lookup.people import author_at, match_at
from graphrec.lookup.search import search
from graphrec.model.frames import Dicts
from graphrec.model.records import Record
from graphrec.results import (
    Author,
    AuthorMatch,
    AuthorNeighbors,
    AuthorOverview,
    AuthorProfile,
    Coauthor,
    Paper,
    PaperNeighbors,
    Papers,
    Ring,
    SearchResults,
    Stats,
    Step,
)
from graphrec.scoring.base import no_rows
from graphrec.scoring.corpus import Rows, coauthor_distances, row_of, wrote, years
from graphrec.scoring.options import MAX_PATH
from graphrec.state import marks, readers

ALL = slice(None)
IN_A_RING = 60
MAX_NAMESAKES = 20
MAX_CHAIN = 30  # co-authorships on a path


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

    def search(self, text: str, top: int = 10, skip: int = 0) -> SearchResults:
        """Papers by id, words or author, and authors by id or name: `top` of each, after `skip`."""
        if top < 1:
            raise UsageError(f"top must be at least 1; got {top}")
        if skip < 0:
            raise UsageError(f"skip must be at least 0; got {skip}")
        return search(self._home, self._home.index(), text, top, skip)

    def get_paper(self, paper: str) -> Paper:
        index = self._home.index()
        return papers.paper_at(self._home, index, papers.get_paper(self._home, index, paper))

    def get_loaded_id(self, paper: str) -> str:
        """Today's id of a paper that is more than a stub."""
        index = self._home.index()
        return index.papers[papers.get_loaded_paper(self._home, index, paper)]

    def find_papers(self, ids: Iterable[str]) -> Papers:
        """The papers with these ids, in order, leaving out unknown ones."""
        index = self._home.index()
        columns = papers.columns_for(index, list(ids))
        return Papers(describe(self._home, index, columns[columns >= 0]))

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
        return author_at(index, people.get_author(index, author))

    def find_authors(self, ids: Iterable[str]) -> list[Author]:
        """The authors with these ids, leaving out unknown ones. No namesake stands in."""
        index = self._home.index()
        rows = dict.fromkeys(index.authors.rows(list(ids)).tolist())
        return [author_at(index, row) for row in rows if row >= 0]

    def namesakes(self, authors: str | Iterable[str]) -> list[AuthorOverview]:
        """Other records that may be the same person's as these, with years and newest papers."""
        index = self._home.index()
        given = [authors] if isinstance(authors, str) else authors
        rows = np.array([people.get_author(index, author) for author in given], np.int32)
        others = people.other_records(index, rows)[:MAX_NAMESAKES]
        return [self.author_record(index.authors[row]) for row in others]

    def author_record(self, author: str) -> AuthorOverview:
        """As much as tells an author from a namesake."""
        return self.author_overview(author, slice(3), depth=0)

    def author_profile(self, author: str) -> AuthorProfile:
        """An author with all their papers."""
        index = self._home.index()
        row = people.get_author(index, author)
        authors = index.authors
        aliases = tuple(
            authors.aliases[a] for a in np.flatnonzero(authors.alias_rows == row).tolist()
        )
        written = newest_first(index, papers_of(self._home, index, np.array([row])))
        found = describe(self._home, index, written)
        return AuthorProfile(authors[row], index.author_names[row], aliases, tuple(found))

    def author_overview(
        self,
        author: str,
        shown: slice = slice(10),
        depth: int = 1,
        in_rings: slice = slice(IN_A_RING),
    ) -> AuthorOverview:
        """Some of an author's papers, and the rings of co-authors; quick however many there are."""
        index = self._home.index()
        row = people.get_author(index, author)
        corpus = index.corpus
        written = newest_first(index, row_of(wrote(corpus), row))
        together = np.bincount(corpus.bylines[written].indices, minlength=len(index.authors))

        def ring(distance: int, rows: Rows) -> Ring:
            closest = rows[np.argsort(-together[rows], kind="stable")[in_rings]]
            matches = (
                AuthorMatch(index.authors[other], index.author_names[other], int(together[other]))
                for other in closest.tolist()
            )
            return Ring(distance, len(rows), tuple(matches))

        others, distances = coauthor_distances(corpus, np.array([row]), depth)
        return AuthorOverview(
            match_at(index, row),
            tuple(np.setdiff1d(years(corpus)[written], [0]).tolist()),
            tuple(describe(self._home, index, written[shown])),
            tuple(ring(d, others[distances == d]) for d in np.unique(distances).tolist()),
        )

    def paper_neighbors(self, paper: str, shown: slice = ALL) -> PaperNeighbors:
        """What a paper cites and what cites it, newest first; of each, the part asked for."""
        home, index = self._home, self._home.index()
        column = papers.get_paper(home, index, paper)
        sides = {"references": no_rows(), "citers": no_rows()}
        for side in home.store.read("citation_neighbourhood", id=index.cited_id(column)):
            columns = papers.columns_for(index, side["ids"] or ())
            sides[side["side"]] = newest_first(index, columns[columns >= 0])
        return PaperNeighbors(
            papers.paper_at(home, index, column),
            tuple(describe(home, index, sides["references"][shown])),
            tuple(describe(home, index, sides["citers"][shown])),
            *map(len, sides.values()),
        )

    def author_neighbors(self, author: str, depth: int = 1) -> AuthorNeighbors:
        """Everyone within `depth` co-authorships, at their minimal distance."""
        index = self._home.index()
        row = people.get_author(index, author)
        if not 1 <= depth <= MAX_PATH:
            raise UsageError(f"depth must be between 1 and {MAX_PATH}; got {depth}")
        rows, distances = coauthors_of(self._home, index, np.array([row]), depth)
        coauthors = tuple(
            Coauthor(index.authors[other], index.author_names[other], distance)
            for distance, other in sorted(zip(distances.tolist(), rows.tolist(), strict=True))
        )
        return AuthorNeighbors(author_at(index, row), coauthors)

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
        if papers.pasted_column(index, what) >= 0:
            return True
        if people.find_authors(index, what):
            return False
        titled = papers.with_title(self._home, index, what)
        return bool(titled) or not people.suggest_authors(index, what)

    def path(self, source: str, target: str) -> tuple[Step, ...]:
        """One shortest chain of co-authors, with the papers that link each pair."""
        index = self._home.index()
        first, last = people.get_author(index, source), people.get_author(index, target)
        if first == last:
            return ()
        ends = {"source": index.authors[first], "target": index.authors[last]}
        reply = self._home.store.read("shortest_path", hops=MAX_CHAIN, **ends)
        if not reply:
            raise NotFoundError(
                f"no chain of co-authors links {index.author_names[first]} "
                f"and {index.author_names[last]}"
            )
        chain = index.authors.rows(reply[0]["ids"]).tolist()
        written = {row: papers_of(self._home, index, np.array([row])) for row in chain}
        steps = []
        for pair in pairwise(chain):
            shared = np.intersect1d(written[pair[0]], written[pair[1]])
            joint = tuple(describe(self._home, index, newest_first(index, shared)))
            steps.append(Step(author_at(index, pair[0]), author_at(index, pair[1]), joint))
        return tuple(steps)

    def query(self, cypher: str, parameters: Mapping[str, object] | None = None) -> Dicts:
        """Run read-only Cypher."""
        check_read_only(cypher)
        if not self._home.store.server:
            self._home.index()  # repairs the embedded graph if it needs that
        return Dicts(self._home.store.query(cypher, parameters or {}))
