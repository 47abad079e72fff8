"""A reader's own library, taken without loading it: marks, private papers and citation keys."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import compress

from graphrec.errors import InputError, NotFoundError
from graphrec.home.home import Home
from graphrec.lookup.papers import column_of, recognize
from graphrec.model import names
from graphrec.model.ids import canonical
from graphrec.model.records import LOCAL, Record, citation_key
from graphrec.readers.marks import Marks
from graphrec.readers.taken import Taken, unliked
from graphrec.state import private as stored
from graphrec.state import readers

MAX_PAPERS, MAX_MEGABYTES = 20_000, 40  # private, of one reader


class Private:
    """A private paper steers one reader's lists as a liked one does, until it is loaded."""

    def __init__(self, home: Home, marks: Marks) -> None:
        self._home, self._marks = home, marks

    def add(self, reader: str, records: Sequence[Record]) -> Taken:
        """Mark the records that are loaded, and keep the rest for this existing reader alone."""
        found = recognize(self._home, self._home.index(), records)
        unknown = {_identity(r): r for r, id_ in zip(records, found, strict=True) if not id_}
        with self._home.state.writing() as db:
            id_ = readers.get(db, reader)["id"]
            stored.put(db, id_, unknown)
            if stored.stamp(db, id_)[0] > MAX_PAPERS or stored.size(db, id_) > MAX_MEGABYTES * 1e6:
                raise InputError(
                    f"one reader can have {MAX_PAPERS:,} private papers, of {MAX_MEGABYTES} MB "
                    "in all; nothing was added"
                )
        papers = self._mark(reader, records, found)
        stayed = unliked(self._marks.tally(reader, filter(None, found)))
        steering = sum(map(steers, unknown.values()))
        return Taken(
            papers=papers,
            private=len(unknown),
            stayed=stayed,
            waiting=len(unknown) - steering,
            followed=papers - sum(stayed.values()) + steering,
        )

    def papers(
        self, reader: str, top: int | None = None, skip: int = 0, below: int | None = None
    ) -> dict[int, Record]:
        """The reader's private papers by number, newest first. See `records.citation_key`.

        With `below`, only those of a lower number.
        """
        with self._home.state.reading() as db:
            id_ = readers.get(db, reader)["id"]
            return stored.papers(db, id_, -1 if top is None else top, skip, below)

    def count(self, reader: str) -> int:
        with self._home.state.reading() as db:
            return stored.stamp(db, readers.get(db, reader)["id"])[0]

    def keys(self, reader: str) -> dict[str, str]:
        """The citation keys that the reader's files gave to papers, by today's id."""
        index = self._home.index()
        with self._home.state.reading() as db:
            keys = stored.keys(db, readers.get(db, reader)["id"])
        merged = {
            index.cited_id(column): key
            for paper, key in keys.items()
            if (column := column_of(index, paper)) >= 0
        }
        return merged | keys

    def remove(self, reader: str, numbers: Iterable[int] | None = None) -> int:
        """Delete these private papers, or all of the reader's; returns how many."""
        with self._home.state.writing() as db:
            return stored.delete(db, readers.get(db, reader)["id"], numbers)

    def mark_arrivals(self) -> None:
        """Turn everyone's private papers that are loaded by now into marks."""
        with self._home.state.reading() as db:
            holders = stored.holders(db)
        for reader in holders:
            with suppress(NotFoundError):  # deleted meanwhile
                papers = self.papers(reader)
                found = recognize(self._home, self._home.index(), list(papers.values()))
                if self._mark(reader, list(papers.values()), found):
                    self.remove(reader, compress(papers, found))

    def _mark(self, reader: str, records: Sequence[Record], found: Sequence[str | None]) -> int:
        loaded = {id_: record for id_, record in zip(found, records, strict=True) if id_}
        if loaded:
            tags = {id_: record.keywords for id_, record in loaded.items()}
            keys = {id_: key for id_, record in loaded.items() if (key := citation_key(record.id))}
            self._marks.mark_unmarked(reader, loaded, tags=tags, keys=keys)
        return len(loaded)


def steers(record: Record) -> bool:
    """Whether a paper that is not loaded says enough for a list to follow it."""
    return bool(record.title or record.abstract or record.references)


def _identity(record: Record) -> str:
    if record.title:
        first = names.words(record.authors[0].name) if record.authors else []
        return " ".join([*names.words(record.title), str(record.year), *sorted(first)])
    ids = [id_ for id_ in (*record.ids, record.id) if id_]
    return canonical(min(ids, key=lambda id_: id_.startswith(LOCAL)))
