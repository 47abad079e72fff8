"""Readers' marks and private tags, read through today's ids."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from graphrec.errors import InputError, UsageError
from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lookup.papers import column_of, columns_for, get_paper
from graphrec.model.ids import canonical, namespace
from graphrec.model.readers import Reader, checked_mark, checked_name
from graphrec.results import Mark, MarkList
from graphrec.state import marks as stored
from graphrec.state import private, readers
from graphrec.state.database import Connection

ByReader = dict[str, dict[str, str]]  # reader → paper id → mark

LISTED_FAULTS = 10
_NO_VERDICT = ("known", "none")
_COLUMNS = {
    "reader": ("user", "name"),
    "paper": ("paper id", "id", "doi"),
    "mark": ("as", "label", "rating"),
}


class Marks:
    def __init__(self, home: Home, changed: Callable[[Iterable[str]], None]) -> None:
        """`changed` is told the names of the readers whose marks have changed."""
        self._home, self._changed = home, changed

    def of(self, reader: str) -> MarkList:
        """The reader's marks, newest first. A removed paper keeps its old id."""
        return MarkList(self.numbered(reader).values())

    def on(self, reader: str, ids: Iterable[str]) -> dict[str, Mark]:
        """The reader's marks on those of these papers that have one, by the id as given."""
        index, ids = self._home.index(), list(ids)
        marks = {mark.paper: mark for mark in self.of(reader)}
        columns = zip(ids, columns_for(index, ids).tolist(), strict=True)
        today = {id_: index.cited_id(column) if column >= 0 else id_ for id_, column in columns}
        return {id_: marks[paper] for id_, paper in today.items() if paper in marks}

    def tally(self, reader: str, ids: Iterable[str]) -> Counter[str]:
        """How many of these papers have each mark."""
        return Counter(mark.mark for mark in set(self.on(reader, ids).values()))

    def numbered(self, reader: str) -> dict[int, Mark]:
        """`of`, by numbers that fall. A mark keeps its number when others are added or removed."""
        index = self._home.index()
        with self._home.state.reading() as db:
            return dict(reversed(_numbered(db, index, readers.get(db, reader)["id"]).values()))

    def mark(self, reader: str, which: str | Iterable[str], /, mark: str = "relevant") -> int:
        """Mark papers for an existing reader; returns how many marks changed."""
        home, index = self._home, self._home.index()
        with home.state.reading() as db:
            name = readers.get(db, reader)["name"]
            ids = [
                _markable_id(db, index, name, text) or index.cited_id(get_paper(home, index, text))
                for text in ([which] if isinstance(which, str) else which)
            ]
        return self._record({name: dict.fromkeys(ids, checked_mark(mark))})

    def mark_unmarked(
        self,
        reader: str,
        ids: Iterable[str],
        mark: str = "relevant",
        tags: Mapping[str, Iterable[str]] | None = None,
        keys: Mapping[str, str] | None = None,
    ) -> None:
        """Mark the known papers of which the reader, new or not, has no opinion yet.

        `tags` and citation `keys` replace the reader's own on the papers that they name.
        """
        index = self._home.index()
        columns = columns_for(index, list(ids))
        papers = map(index.cited_id, columns[columns >= 0].tolist())
        self._record({reader: dict.fromkeys(papers, mark)}, overwrite=False)
        if tags or keys:
            with self._home.state.writing() as db:
                id_ = readers.get(db, reader)["id"]
                stored.set_tags(db, id_, tags or {})
                private.set_keys(db, id_, keys or {})

    def mark_from(self, path: Path, encoding: str | None = None) -> int:
        """Apply a table of reader, paper and mark. Any faulty row refuses the whole file."""
        from graphrec.loaders.tabular import read_table

        index, faults = self._home.index(), []
        marks: ByReader = {}
        with self._home.state.reading() as db:
            for line, row in read_table(path, _COLUMNS, encoding=encoding):
                try:
                    reader = checked_name(row["reader"])
                    if not (paper := _markable_id(db, index, reader, row["paper"])):
                        hint = f"; write a PMID as pmid:{row['paper']}" * row["paper"].isdigit()
                        raise UsageError(f"no paper has the id {row['paper']!r}{hint}")
                    marks.setdefault(reader, {})[paper] = checked_mark(row["mark"])
                except UsageError as error:
                    faults.append(f"{path}, line {line}: {error}")
        if faults:
            summary = f"nothing was marked; rows to correct: {len(faults)}"
            raise InputError("\n".join([*faults[:LISTED_FAULTS], summary]))
        return self._record(marks)

    def undo(self, reader: str) -> list[str]:
        """Take back the reader's last marking; returns the ids of its papers."""
        with self._home.state.writing() as db:
            undone = stored.undo(db, readers.get(db, reader)["id"])
        self._changed([reader])
        return undone

    def _record(self, marks: ByReader, overwrite: bool = True) -> int:
        """Log and count the marks that change something, creating missing readers."""
        index, count = self._home.index(), 0
        records = _sole_records(index, list({paper for each in marks.values() for paper in each}))
        with self._home.state.writing() as db:
            for name, papers in marks.items():
                if not readers.find(db, name):
                    readers.save(db, Reader(name, person=name))
                id_ = readers.get(db, name)["id"]
                old = {paper: mark.mark for paper, mark in current(db, index, id_).items()}
                changes = {
                    paper: mark
                    for paper, mark in papers.items()
                    if old.get(paper, "none") != mark and (overwrite or paper not in old)
                }
                stored.append(db, id_, changes, records)
                count += len(changes)
        self._changed(marks)
        return count


def current(db: Connection, index: Index, reader: int) -> dict[str, Mark]:
    """The newest mark on each paper, oldest first."""
    return {paper: mark for paper, (_, mark) in _numbered(db, index, reader).items()}


def _numbered(db: Connection, index: Index, reader: int) -> dict[str, tuple[int, Mark]]:
    """With each mark's place in the log."""
    marks: dict[str, tuple[int, Mark]] = {}
    for number, mark in enumerate(_log(db, index, reader), 1):
        marks.pop(mark.paper, None)
        if mark.mark != "none":
            marks[mark.paper] = number, mark
    return marks


def in_order_of_reading(db: Connection, index: Index, reader: int) -> list[Mark]:
    """The `current` marks, but a verdict that was corrected keeps the place of the first."""
    marks: dict[str, Mark] = {}
    for mark in _log(db, index, reader):
        if (old := marks.get(mark.paper)) and not {old.mark, mark.mark}.isdisjoint(_NO_VERDICT):
            del marks[mark.paper]
        marks[mark.paper] = mark
    return [mark for mark in marks.values() if mark.mark != "none"]


def _log(db: Connection, index: Index, reader: int) -> Iterator[Mark]:
    """Every marking, oldest first, by today's ids."""
    log = stored.log(db, reader)
    unchanged = index.papers.ids.find_all([row[0] for row in log]) >= 0
    for (paper, mark, time, record), is_current in zip(log, unchanged.tolist(), strict=True):
        if record and (row := index.papers.row(record)) >= 0:
            paper = index.papers[row]
        elif not is_current and (column := column_of(index, paper)) >= 0:
            paper = index.cited_id(column)
        yield Mark(paper, mark, time)


def _sole_records(index: Index, ids: list[str]) -> dict[str, str]:
    """For those of the papers that have just one id made from a record's content, that id."""
    papers, found = index.papers, defaultdict(list)
    for place in np.flatnonzero(np.isin(papers.alias_rows, papers.found(ids))).tolist():
        if namespace(alias := papers.aliases[place]) == "paper":
            found[papers[int(papers.alias_rows[place])]].append(alias)
    return {paper: aliases[0] for paper, aliases in found.items() if len(aliases) == 1}


def _markable_id(db: Connection, index: Index, reader: str, id_: str) -> str | None:
    """Today's id of a paper, or that of a removed one which the reader has marked."""
    if (column := column_of(index, id_)) >= 0:
        return index.cited_id(column)
    return next((old for old in (id_, canonical(id_)) if stored.was_marked(db, reader, old)), None)
