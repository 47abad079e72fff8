"""Adding, changing and removing readers."""

import difflib
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

import msgspec

from graphrec.errors import GraphrecError, NotFoundError, StoreError, UsageError
from graphrec.home import Home
from graphrec.index import Index
from graphrec.lookup.people import get_author
from graphrec.model.readers import FILTERS, Reader
from graphrec.readers.community import Likes
from graphrec.readers.filters import checked

MAX_NAME = 100
_AUTHOR_LISTS = ("authors", "followed", "muted")
_PERSON = "json_extract(settings, '$.person')"


class Readers:
    """Settings are the fields of `Reader` and of `Filters`; authors go by id or name.

    As with marks, an author keeps the id of the time in state.db, and is given out under today's.
    So merging authors loses nothing, and undoing a merge puts everything back.
    """

    def __init__(self, home: Home, changed: Callable[[str], None]) -> None:
        self._home, self._changed = home, changed
        self.likes = Likes(home.state)

    def add(self, name: str, **settings: Any) -> Reader:
        reader = _with(Reader(name, person=name), settings, self._index_for(settings))
        with self._home.state.writing() as db:
            _refuse_taken(db, reader.name)
            insert(db, reader)
        if reader.publish:
            self._changed(reader.name)
        return reader

    def get(self, name: str) -> Reader:
        with self._home.state.reading() as db:
            row = stored(db, name)
        return self._today([_reader(row)])[0]

    def find(self, name: str) -> Reader | None:
        with self._home.state.reading() as db:
            row = find(db, name)
        return self._today([_reader(row)])[0] if row else None

    def all(self) -> list[Reader]:
        with self._home.state.reading() as db:
            rows = db.execute("SELECT * FROM readers ORDER BY name").fetchall()
        return self._today(list(map(_reader, rows)))

    def of(self, person: str) -> list[Reader]:
        """One person's readers."""
        with self._home.state.reading() as db:
            rows = readers_of(db, person)
        return self._today(list(map(_reader, rows)))

    def __contains__(self, name: str) -> bool:
        with self._home.state.reading() as db:
            return find(db, name) is not None

    def revoked_people(self) -> set[str]:
        """Those whose access was revoked, and not given again."""
        with self._home.state.reading() as db:
            return {row["person"] for row in db.execute("SELECT person FROM revoked_people")}

    def is_revoked(self, name: str) -> bool:
        """Whether the reader belongs to one of the `revoked_people`."""
        with self._home.state.reading() as db:
            return is_revoked(db, name)

    def edit(self, reader: str, /, **settings: Any) -> Reader:
        """Replace the given settings, `name` among them, and keep the rest.

        Unless they name an author, the graph is not opened, and the result has the stored ids.
        """
        index = self._index_for(settings)
        with self._home.state.writing() as db:  # read here, so that no other edit is overwritten
            row = stored(db, reader)
            id_, old = row["id"], _reader(row)
            new = _with(old, settings, index)
            _refuse_taken(db, new.name, but=id_)
            db.execute("UPDATE readers SET name = ?, settings = ? WHERE id = ?", (*_row(new), id_))
            if new.person != old.person:
                end_links(db, id_)
        if old.publish or new.publish:
            for name in {old.name, new.name}:
                self._changed(name)
        return _with_current_ids(index, new) if index else new

    def remove(self, name: str) -> None:
        """Delete a reader with their marks and deliveries."""
        with self._home.state.writing() as db:
            row = stored(db, name)
            db.execute("DELETE FROM readers WHERE id = ?", (row["id"],))
        if _reader(row).publish:
            self._changed(row["name"])

    def _index_for(self, settings: dict[str, Any]) -> Index | None:
        """The index, if the settings name an author."""
        return self._home.index() if any(map(settings.get, _AUTHOR_LISTS)) else None

    def _today(self, readers: list[Reader]) -> list[Reader]:
        """With today's author ids; with the stored ones while the graph cannot be reached."""
        if any(getattr(reader, name) for reader in readers for name in _AUTHOR_LISTS):
            with suppress(StoreError):
                index = self._home.index()
                return [_with_current_ids(index, reader) for reader in readers]
        return readers


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise UsageError(f"a name needs 1 to {MAX_NAME} printable characters; got {name[:120]!r}")
    return name


def find(db: sqlite3.Connection, name: str) -> sqlite3.Row | None:
    row: sqlite3.Row | None = db.execute(
        "SELECT * FROM readers WHERE name = ?", (" ".join(name.split()),)
    ).fetchone()
    return row


def stored(db: sqlite3.Connection, name: str) -> sqlite3.Row:
    """The reader's row, with the `id` that other tables refer to."""
    if row := find(db, name):
        return row
    close = difflib.get_close_matches(name, [r[0] for r in db.execute("SELECT name FROM readers")])
    hint = f"did you mean {close[0]!r}?" if close else "add one with `graphrec reader add`"
    raise NotFoundError(f"no reader is called {name!r}; {hint}")


def insert(db: sqlite3.Connection, reader: Reader) -> None:
    db.execute("INSERT INTO readers (name, settings) VALUES (?, ?)", _row(reader))


def readers_of(db: sqlite3.Connection, person: str) -> list[sqlite3.Row]:
    query = f"SELECT * FROM readers WHERE {_PERSON} = ? ORDER BY name"
    return db.execute(query, (person,)).fetchall()


def people(db: sqlite3.Connection) -> list[str]:
    """Everyone who has a reader."""
    return [row[0] for row in db.execute(f"SELECT {_PERSON} FROM readers ORDER BY name")]


def is_revoked(db: sqlite3.Connection, name: str) -> bool:
    query = f"SELECT 1 FROM readers JOIN revoked_people ON person = {_PERSON} WHERE name = ?"
    return db.execute(query, (name,)).fetchone() is not None


def end_links(db: sqlite3.Connection, reader: int) -> None:
    """End the links in the reader's mails so far, and their feed's address in the app."""
    db.execute("DELETE FROM link_keys WHERE reader = ?", (reader,))


def _current_id(index: Index, author: str) -> str:
    """An author whom no paper lists any more keeps their id."""
    return index.authors[row] if (row := index.authors.row(author)) >= 0 else author


def _with_current_ids(index: Index, reader: Reader) -> Reader:
    lists: dict[str, Any] = {
        name: tuple(dict.fromkeys(_current_id(index, id_) for id_ in getattr(reader, name)))
        for name in _AUTHOR_LISTS
    }
    return replace(reader, **lists)


def _ids_to_store(index: Index, authors: str | Iterable[str], old: Iterable[str]) -> list[str]:
    """Authors who are on the `old` list already keep the ids that they have there."""
    kept: dict[str, list[str]] = {}
    for id_ in old:
        kept.setdefault(_current_id(index, id_), []).append(id_)
    texts = [authors] if isinstance(authors, str) else authors
    ids = (text if text in kept else index.authors[get_author(index, text)] for text in texts)
    return [id_ for today in dict.fromkeys(ids) for id_ in kept.get(today, [today])]


def _with(reader: Reader, settings: dict[str, Any], index: Index | None) -> Reader:
    if unknown := settings.keys() - FILTERS - {field.name for field in fields(Reader)}:
        raise UsageError(f"a reader has no setting {min(unknown)!r}")
    settings = settings | {
        name: tuple(_ids_to_store(index, settings[name], getattr(reader, name)) if index else ())
        for name in _AUTHOR_LISTS
        if name in settings
    }
    reader = replace(reader, **{name: settings[name] for name in settings.keys() - FILTERS})
    filters = replace(
        reader.filters, **{name: settings[name] for name in settings.keys() & FILTERS}
    )
    name, person = checked_name(reader.name), checked_name(reader.person)
    return replace(reader, name=name, person=person, filters=checked(filters))


def _refuse_taken(db: sqlite3.Connection, name: str, but: int | None = None) -> None:
    if (row := find(db, name)) and row["id"] != but:
        raise GraphrecError(f"a reader called {row['name']!r} exists already")


def _row(reader: Reader) -> tuple[str, str]:
    settings = msgspec.to_builtins(reader)
    return settings.pop("name"), msgspec.json.encode(settings).decode()


def _reader(row: sqlite3.Row) -> Reader:
    return msgspec.convert(msgspec.json.decode(row["settings"]) | {"name": row["name"]}, Reader)
