"""`Library`: the one object behind the command line, the web app and jobs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from graphrec import loaders
from graphrec.catalogue import LoadReport
from graphrec.errors import UsageError
from graphrec.graph.guard import check_read_only
from graphrec.graph.store import Row
from graphrec.home import Home
from graphrec.lists import training
from graphrec.lists.recommender import Recommender
from graphrec.lists.subjects import Who, reader_subject
from graphrec.lookup import neighborhoods, overview, papers, people, search
from graphrec.lookup.counts import graph_counts
from graphrec.model.progress import Progress, silent
from graphrec.model.records import Record, Source
from graphrec.model.settings import Settings
from graphrec.readers import marks as mark_log
from graphrec.readers import tags as tag_log
from graphrec.readers.registry import Readers, checked_name
from graphrec.readers.taste import taste_of
from graphrec.results import (
    Author,
    AuthorNeighbors,
    AuthorOverview,
    AuthorProfile,
    Explanation,
    Mark,
    Paper,
    PaperNeighbors,
    Recommendations,
    SearchResults,
    Stats,
    Step,
    Taste,
)

if TYPE_CHECKING:
    from graphrec.backup.backup import Backup
    from graphrec.browser.browser import Browser
    from graphrec.curation.curator import Curator
    from graphrec.evaluation.evaluator import Evaluator
    from graphrec.fetching.fetcher import Fetcher
    from graphrec.graph.neo4j.store import Neo4jStore, TakeOverPlan
    from graphrec.jobs import Jobs
    from graphrec.scoring.blend.training import Training


class Library:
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
        self.home = Home(self.settings, progress, lambda: self.browser.publish_all())
        self.readers = Readers(self.home, lambda name: self.browser.publish_reader(name))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.home.close()

    # Loading

    def load(
        self,
        paths: str | Path | Iterable[str | Path],
        *,
        encoding: str | None = None,
        **options: Any,
    ) -> LoadReport:
        """Load files or folders in any supported format. The options are those of `add`.

        Each file's encoding is detected, unless `encoding` names it.
        """
        paths = [paths] if isinstance(paths, str | Path) else paths
        return self.add(loaders.read(map(Path, paths), encoding), **options)

    def add(
        self,
        sources: Iterable[Source],
        *,
        namespace: str | None = None,
        overwrite: bool = False,
        strict: bool = False,
        reader: str | None = None,
        mark: str = "relevant",
        train: bool = True,
        sync: bool = True,
    ) -> LoadReport:
        """Add records to the catalogue, the graph and the index.

        With `reader`, give that reader's `mark` to each of the papers that they have not marked,
        and keep the records' keywords as their private tags.
        Without `sync`, change the catalogue alone.
        """
        if reader is not None:
            reader, mark = checked_name(reader), mark_log.checked_mark(mark)
            if not sync:
                raise UsageError("marking needs the graph, so it cannot go with no-sync")
            sources = (replace(source, personal=True) for source in sources)
        progress = self.home.progress
        with self.home.changing(sync) as catalogue:
            report = catalogue.add(
                sources, namespace=namespace, overwrite=overwrite, strict=strict, progress=progress
            )
            del catalogue  # frees its tables before indexing
        if reader is not None:
            marked = {m.paper for m in self.marks(reader)} if reader in self.readers else set()
            self._mark_all({reader: {p: mark for p in report.papers if p not in marked}})
            self.tag(reader, report.tags)
        if sync and train:
            self.train_if_due()
        return report

    def sync(self, take_over: bool = False) -> None:
        """Bring the configured store, and what is published in it, up to the catalogue.

        `take_over` claims a Neo4j graph of another home, deleting what this home does not have.
        """
        with self.home.locked():
            if take_over:
                self._neo4j().take_over()
            with self.home.changing():
                pass

    def take_over_plan(self) -> "TakeOverPlan | None":
        """What `sync(take_over=True)` would delete; None if the graph is ours already."""
        with self.home.locked():
            return self._neo4j().take_over_plan(self.home.catalogue.tables())

    def write_import_files(self, folder: str | Path) -> Path:
        """Write the graph for `neo4j-admin database import`; returns its file of arguments."""
        from graphrec.graph.neo4j.bulk_import import write_files

        with self.home.locked():
            return write_files(self.home.catalogue.tables(), self.home.owner(), Path(folder))

    def train(self) -> "Training":
        """Refit `blend` to this home's data, keeping what wins on held-out data."""
        return training.train(self.home, self.readers)

    def train_if_due(self) -> "Training | None":
        """Refit if papers or marks have grown by a fifth since the last fit."""
        return self.train() if training.is_due(self.home) else None

    # Recommending

    def recommend(
        self,
        author: str | None = None,
        *,
        reader: str | None = None,
        like: Sequence[str] = (),
        exclude: Sequence[str] = (),
        **options: Any,
    ) -> Recommendations:
        """One list, for an author, a reader or some papers. See `recommend_many`."""
        return next(self.recommend_many([Who(author, reader, like, exclude)], **options))

    def recommend_many(
        self,
        whos: Iterable[Who],
        *,
        top: int | None = None,
        among: Sequence[str] | None = None,
        within: Sequence[str] | None = None,
        details: bool = True,
        **options: Any,
    ) -> Iterator[Recommendations]:
        """A list for each subject, in order.

        The options are the fields of `scoring.options.Options` and of `readers.Filters`.
        `among` ranks all of those papers that pass the filters, even known ones, whereas
        `within` is one more filter, by id.
        Without `details`, entries hold ids and scores alone.
        """
        recommender = Recommender(self.home, self.readers, options, within)
        return recommender.lists(whos, top, among, details)

    def explain(
        self,
        paper: str,
        author: str | None = None,
        *,
        reader: str | None = None,
        like: Sequence[str] = (),
        **options: Any,
    ) -> Explanation:
        """The parts of any paper's score, and what ties it to the subject."""
        recommender = Recommender(self.home, self.readers, options)
        return recommender.explain(Who(author, reader, like), paper)

    # Marks

    def mark(self, reader: str, which: str | Iterable[str], /, mark: str = "relevant") -> int:
        """Mark papers for an existing reader; returns how many marks changed."""
        index, name = self.home.index(), self.readers.get(reader).name
        texts = [which] if isinstance(which, str) else which
        with self.home.state.reading() as db:
            ids = [
                mark_log.markable_id(db, index, name, text)
                or index.cited_id(papers.get_paper(self.home, index, text))
                for text in texts
            ]
        return self._mark_all({name: dict.fromkeys(ids, mark_log.checked_mark(mark))})

    def mark_from(
        self, path: str | Path, *, train: bool = True, encoding: str | None = None
    ) -> int:
        """Apply a table of reader, paper and mark, creating missing readers; all or nothing."""
        index = self.home.index()
        with self.home.state.reading() as db:
            marks = mark_log.read_file(db, index, Path(path), encoding)
        changed = self._mark_all(marks)
        if train:
            self.train_if_due()
        return changed

    def tag(self, reader: str, tags: Mapping[str, Iterable[str]]) -> None:
        """Replace the reader's private tags on these papers, which go by id."""
        with self.home.state.writing() as db:
            tag_log.replace(db, reader, tags)

    def undo(self, reader: str) -> list[str]:
        """Take back the reader's last marking; returns the ids of its papers."""
        with self.home.state.writing() as db:
            undone = mark_log.undo(db, reader)
        self.browser.publish_marks([reader])
        return undone

    def marks(self, reader: str) -> list[Mark]:
        """The reader's marks, newest first."""
        index = self.home.index()
        with self.home.state.reading() as db:
            return list(reversed(mark_log.current(db, index, reader).values()))

    def taste(self, reader: str, top: int = 10) -> Taste:
        """The reader's favourite authors, keywords and references, and their weights."""
        index = self.home.index()
        subject = reader_subject(self.home, index, self.readers.get(reader))
        return taste_of(self.home, index, subject, top)

    # Looking around

    def stats(self) -> Stats:
        self.home.index()  # repairs the embedded graph if it needs that
        revision = self.home.store.revision()
        counts = graph_counts(self.home.store) if revision else {}
        with self.home.state.reading() as db:
            counts |= {"readers": len(self.readers.all()), "marks": mark_log.count(db)}
        return Stats(**counts, store=self.home.store.describe(), revision=revision)

    def search(self, text: str, top: int = 10) -> SearchResults:
        """Papers by id, words or author, and authors by id or name."""
        return search.search(self.home, self.home.index(), text, top)

    def get_paper(self, paper: str) -> Paper:
        index = self.home.index()
        return papers.paper_at(self.home, index, papers.get_paper(self.home, index, paper))

    def get_loaded_id(self, paper: str) -> str:
        """Today's id of a paper that is more than a stub."""
        index = self.home.index()
        return index.papers[papers.get_loaded_paper(self.home, index, paper)]

    def find_papers(self, ids: Iterable[str]) -> list[Paper]:
        """The papers with these ids, in order, leaving out unknown ones."""
        index = self.home.index()
        columns = papers.columns_for(index, list(ids))
        return papers.describe(self.home, index, columns[columns >= 0])

    def recognize(self, records: Iterable[Record]) -> list[str | None]:
        """The id of the loaded paper that each record is, by id or title. Changes nothing."""
        return papers.recognize(self.home, self.home.index(), list(records))

    def get_author(self, author: str) -> Author:
        index = self.home.index()
        return people.author_at(index, people.get_author(index, author))

    def author_profile(self, author: str) -> AuthorProfile:
        index = self.home.index()
        return neighborhoods.author_profile(self.home, index, people.get_author(index, author))

    def author_overview(
        self, author: str, shown: slice = slice(10), depth: int = 1
    ) -> AuthorOverview:
        """Some of an author's papers, and the rings of co-authors; quick however many there are."""
        index = self.home.index()
        row = people.get_author(index, author)
        return overview.author_overview(self.home, index, row, shown, depth)

    def paper_neighbors(self, paper: str, limit: int | None = None) -> PaperNeighbors:
        """What a paper cites and what cites it, newest first."""
        index = self.home.index()
        column = papers.get_paper(self.home, index, paper)
        return neighborhoods.paper_neighbors(self.home, index, column, limit)

    def author_neighbors(self, author: str, depth: int = 1) -> AuthorNeighbors:
        """Everyone within `depth` co-authorships, at their minimal distance."""
        index = self.home.index()
        row = people.get_author(index, author)
        return neighborhoods.author_neighbors(self.home, index, row, depth)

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
        """Whether `what` is better read as a paper's id or title than as an author."""
        return search.is_paper(self.home, self.home.index(), what)

    def path(self, source: str, target: str) -> tuple[Step, ...]:
        """One shortest chain of co-authors, with the papers that link each pair."""
        index = self.home.index()
        ends = people.get_author(index, source), people.get_author(index, target)
        return neighborhoods.path_between(self.home, index, *ends)

    def query(self, cypher: str, parameters: Mapping[str, object] | None = None) -> list[Row]:
        """Run read-only Cypher."""
        check_read_only(cypher)
        if not self.settings.neo4j:
            self.home.index()  # repairs the embedded graph if it needs that
        return self.home.store.query(cypher, parameters or {})

    # Areas that load on first use

    @cached_property
    def curate(self) -> "Curator":
        """Merging, splitting and removing papers, authors and sources."""
        from graphrec.curation.curator import Curator

        return Curator(self)

    @cached_property
    def fetch(self) -> "Fetcher":
        """Loading from OpenAlex, arXiv and Zotero."""
        from graphrec.fetching.fetcher import Fetcher

        return Fetcher(self)

    @cached_property
    def evaluation(self) -> "Evaluator":
        """Measuring the methods on this home's data."""
        from graphrec.evaluation.evaluator import Evaluator

        return Evaluator(self)

    @cached_property
    def jobs(self) -> "Jobs":
        """Scheduled digests and their history."""
        from graphrec.jobs import Jobs

        return Jobs(self)

    @cached_property
    def browser(self) -> "Browser":
        """Publishing to, and links into, Neo4j Browser."""
        from graphrec.browser.browser import Browser

        return Browser(self)

    @cached_property
    def backup(self) -> "Backup":
        """Export and import of the whole home."""
        from graphrec.backup.backup import Backup

        return Backup(self)

    def _neo4j(self) -> "Neo4jStore":
        if not self.settings.neo4j:
            raise UsageError("only a graph in Neo4j can be taken over; set NEO4J_URI")
        return cast("Neo4jStore", self.home.store)

    def _mark_all(self, marked: mark_log.Marks) -> int:
        index = self.home.index()
        with self.home.state.writing() as db:
            changed = mark_log.record_all(db, index, marked)
        self.browser.publish_marks(marked)
        return changed
