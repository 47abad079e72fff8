"""Loading files and records, for everyone or for one reader, and syncing the store."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from graphrec import loaders
from graphrec.catalogue import LoadReport
from graphrec.errors import UsageError
from graphrec.graph.store import Server, TakeOverPlan
from graphrec.home.home import Home
from graphrec.lists.lists import Lists
from graphrec.model.readers import checked_mark, checked_name
from graphrec.model.records import Record, Source
from graphrec.readers.marks import Marks
from graphrec.readers.private import Private


class Ingest:
    def __init__(self, home: Home, marks: Marks, private: Private, lists: Lists) -> None:
        self._home, self._marks, self._private, self._lists = home, marks, private, lists

    def load(
        self,
        paths: str | Path | Iterable[str | Path],
        *,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
        **options: Any,
    ) -> LoadReport:
        """Load files or folders in any supported format. The options are those of `add`.

        Each file's encoding is detected, unless `encoding` names it. `columns` gives, by field,
        the header that tables have for it. A file keeps both for its later loads, until they are
        taken back by the encoding "auto" or the header "".
        """
        paths = [paths] if isinstance(paths, str | Path) else paths
        return self.add(self.sources(map(Path, paths), encoding, columns), **options)

    def sources(
        self, paths: Iterable[Path], encoding: str | None, columns: Mapping[str, str] | None = None
    ) -> Iterator[Source]:
        """The files, to be read as they were at their last load unless these say otherwise."""
        return loaders.read(paths, encoding, columns, self._home.catalogue.hints())

    def add(
        self,
        sources: Iterable[Source | Record | Mapping[str, Any]] | Mapping[str, Any],
        *,
        namespace: str | None = None,
        overwrite: bool = False,
        strict: bool = False,
        reader: str | None = None,
        mark: str = "relevant",
        train: bool = True,
        sync: bool = True,
    ) -> LoadReport:
        """Add records to the catalogue, the graph and the index; without `sync`, to the first.

        Beside sources of records, it takes papers as dicts in graphrec's own format.
        With `reader`, give that reader's `mark` to each of the papers that they have not marked,
        and keep the records' keywords as their private tags.
        """
        from graphrec.loaders.objects import as_sources

        given = as_sources(sources)
        if reader is not None:
            reader, mark = checked_name(reader), checked_mark(mark)
            if not sync:
                raise UsageError("marking needs the graph, so it cannot go with no-sync")
            given = (replace(source, personal=True) for source in given)
        progress = self._home.progress
        with self._home.changing(sync) as catalogue:
            report = catalogue.add(
                given, namespace=namespace, overwrite=overwrite, strict=strict, progress=progress
            )
            del catalogue  # frees its tables before indexing
        if reader is not None:
            self._marks.mark_unmarked(reader, report.papers, mark, report.tags, report.keys)
        if sync:
            self._private.mark_arrivals()
        if sync and train:
            self._lists.train_if_due()
        return report

    def mark_from(
        self, path: str | Path, *, train: bool = True, encoding: str | None = None
    ) -> int:
        """Apply a table of reader, paper and mark, creating missing readers; all or nothing."""
        changed = self._marks.mark_from(Path(path), encoding)
        if train:
            self._lists.train_if_due()
        return changed

    def sync(self, take_over: bool = False) -> str:
        """Bring the store, and what is published in it, up to the catalogue; returns where it is.

        `take_over` claims a Neo4j graph of another home, deleting what this home does not have.
        """
        with self._home.locked():
            if take_over:
                self._server().take_over()
            self._home.sync()
        self._private.mark_arrivals()
        return self._home.store.describe()

    def take_over_plan(self) -> TakeOverPlan | None:
        """What `sync(take_over=True)` would delete; None if the graph is ours already."""
        with self._home.locked():
            return self._server().take_over_plan(self._home.catalogue.tables())

    def write_import_files(self, folder: str | Path) -> Path:
        """Write the graph for `neo4j-admin database import`; returns its file of arguments."""
        from graphrec.graph.neo4j.bulk_import import write_files

        with self._home.locked():
            tables = self._home.catalogue.tables()
            return write_files(tables, self._home.folder.owner(), Path(folder))

    def _server(self) -> Server:
        if not (server := self._home.store.server):
            raise UsageError("only a graph in Neo4j can be taken over; set NEO4J_URI")
        return server
