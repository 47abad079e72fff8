"""Adding, changing and removing readers."""

import difflib
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from typing import Any

import msgspec

from graphrec.errors import GraphrecError, NotFoundError, UsageError
from graphrec.home import Home
from graphrec.lookup.people import get_author
from graphrec.readers import FILTERS, Reader
from graphrec.readers.community import Likes
from graphrec.readers.filters import checked

MAX_NAME = 100
_AUTHOR_LISTS = ("authors", "followed", "muted")


class Readers:
    """Settings are the fields of `Reader` and of `Filters`; authors go by id or name."""

    def __init__(self, home: Home, changed: Callable[[str], None]) -> None:
        self._home, self._changed = home, changed
        self.likes = Likes(home.state)

    def add(self, name: str, **settings: Any) -> Reader:
        reader = _with(Reader(name, person=name), self._resolved(settings))
        with self._home.state.writing() as db:
            _refuse_taken(db, reader.name)
            insert(db, reader)
        if reader.publish:
            self._changed(reader.name)
        return reader

    def get(self, name: str) -> Reader:
        with self._home.state.reading() as db:
            return _reader(stored(db, name))

    def find(self, name: str) -> Reader | None:
        with self._home.state.reading() as db:
            return _reader(row) if (row := find(db, name)) else None

    def all(self) -> list[Reader]:
        with self._home.state.reading() as db:
            return [_reader(row) for row in db.execute("SELECT * FROM readers ORDER BY name")]

    def of(self, person: str) -> list[Reader]:
        """One person's readers."""
        query = "SELECT * FROM readers WHERE json_extract(settings, '$.person') = ? ORDER BY name"
        with self._home.state.reading() as db:
            return [_reader(row) for row in db.execute(query, (person,))]

    def __contains__(self, name: str) -> bool:
        return self.find(name) is not None

    def edit(self, reader: str, /, **settings: Any) -> Reader:
        """Replace the given settings, `name` among them, and keep the rest."""
        settings = self._resolved(settings)
        with self._home.state.writing() as db:  # read here, so that no other edit is overwritten
            row = stored(db, reader)
            id_, old = row["id"], _reader(row)
            new = _with(old, settings)
            _refuse_taken(db, new.name, but=id_)
            db.execute("UPDATE readers SET name = ?, settings = ? WHERE id = ?", (*_row(new), id_))
        if old.publish or new.publish:
            for name in {old.name, new.name}:
                self._changed(name)
        return new

    def remove(self, name: str) -> None:
        """Delete a reader with their marks and deliveries."""
        with self._home.state.writing() as db:
            row = stored(db, name)
            db.execute("DELETE FROM readers WHERE id = ?", (row["id"],))
        if _reader(row).publish:
            self._changed(row["name"])

    def _resolved(self, settings: dict[str, Any]) -> dict[str, Any]:
        """`settings` with authors by id."""
        if unknown := settings.keys() - FILTERS - {field.name for field in fields(Reader)}:
            raise UsageError(f"a reader has no setting {min(unknown)!r}")
        return settings | {n: self._author_ids(settings[n]) for n in _AUTHOR_LISTS if n in settings}

    def _author_ids(self, authors: str | Iterable[str]) -> tuple[str, ...]:
        if not (texts := [authors] if isinstance(authors, str) else list(authors)):
            return ()
        index = self._home.index()
        return tuple(dict.fromkeys(index.authors[get_author(index, text)] for text in texts))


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


def _with(reader: Reader, settings: dict[str, Any]) -> Reader:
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
