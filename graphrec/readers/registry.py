"""Adding, changing and removing readers."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

from graphrec.errors import StoreError, UsageError
from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lookup.people import get_author
from graphrec.model.readers import FILTERS, Reader, checked_about, checked_name
from graphrec.readers import persons
from graphrec.readers.community import Likes
from graphrec.readers.filters import checked
from graphrec.state import readers as stored

_AUTHOR_LISTS = ("authors", "followed", "muted")


class Readers:
    """Settings are the fields of `Reader` and of `Filters`; authors go by id or name.

    As with marks, an author keeps the id of the time in state.db, and is given out under today's.
    So merging authors loses nothing, and undoing a merge puts everything back.

    `authors` is a setting of the person. Giving it also turns on this reader's `own_papers`.
    """

    def __init__(self, home: Home, changed: Callable[[str], None]) -> None:
        self._home, self._changed = home, changed
        self.likes = Likes(home.state)

    def add(self, name: str, **settings: Any) -> Reader:
        reader = _with(Reader(name, person=name), settings, self._index_for(settings))
        with self._home.state.writing() as db:
            reader = persons.joined(db, reader)
            stored.save(db, reader)
        if reader.publish:
            self._changed(reader.name)
        return reader

    def get(self, name: str) -> Reader:
        with self._home.state.reading() as db:
            reader = persons.joined(db, stored.decode(stored.get(db, name)))
        return self._today([reader])[0]

    def find(self, name: str) -> Reader | None:
        with self._home.state.reading() as db:
            row = stored.find(db, name)
            reader = persons.joined(db, stored.decode(row)) if row else None
        return self._today([reader])[0] if reader else None

    def all(self, person: str | None = None) -> list[Reader]:
        """Everyone's readers, or one person's."""
        with self._home.state.reading() as db:
            readers = persons.readers_of(db, person)
        return self._today(readers)

    def id_of(self, name: str) -> int:
        """A number that outlasts a renaming and is never used twice; 0 without such a reader."""
        with self._home.state.reading() as db:
            return int(row["id"]) if (row := stored.find(db, name)) else 0

    def __contains__(self, name: str) -> bool:
        return bool(self.id_of(name))

    def edit(self, reader: str, /, **settings: Any) -> Reader:
        """Replace the given settings, `name` among them, and keep the rest.

        Unless they name an author, the graph is not opened, and the result has the stored ids.
        """
        index = self._index_for(settings)
        with self._home.state.writing() as db:  # read here, so that no other edit is overwritten
            row = stored.get(db, reader)
            id_, old = row["id"], persons.joined(db, stored.decode(row))
            new = _with(old, settings, index)
            if new.person != old.person:
                persons.set_authors(db, old.person, old.authors)
                # A reader brings along only the records that its lists start from.
                new = persons.joined(db, replace(new, authors=new.starting_authors))
                stored.end_links(db, id_)
            stored.save(db, new, id_)
            persons.set_authors(db, new.person, new.authors)
        if old.publish or new.publish:
            for name in {old.name, new.name}:
                self._changed(name)
        return _with_current_ids(index, new) if index else new

    def remove(self, name: str) -> None:
        """Delete a reader with their marks and deliveries."""
        with self._home.state.writing() as db:
            row = stored.get(db, name)
            reader = persons.joined(db, stored.decode(row))
            stored.delete(db, row["id"])
            persons.set_authors(db, reader.person, reader.authors)
        if reader.publish:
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


def _undone(index: Index, reader: Reader, settings: dict[str, Any]) -> dict[str, tuple[str, ...]]:
    """What is left of one list, as following an author undoes muting them, and the reverse."""
    left = {}
    for name, opposite in (("followed", "muted"), ("muted", "followed")):
        chosen = {_current_id(index, id_) for id_ in settings.get(name, ())}
        others = settings.get(opposite, getattr(reader, opposite))
        if both := [id_ for id_ in others if _current_id(index, id_) in chosen]:
            if opposite in settings:
                raise UsageError(f"{both[0]} cannot be both followed and muted")
            left[opposite] = tuple(id_ for id_ in others if id_ not in both)
    return left


def _with(reader: Reader, settings: dict[str, Any], index: Index | None) -> Reader:
    if unknown := settings.keys() - FILTERS - {field.name for field in fields(Reader)}:
        raise UsageError(f"a reader has no setting {min(unknown)!r}")
    settings = settings | {
        name: tuple(_ids_to_store(index, settings[name], getattr(reader, name)) if index else ())
        for name in _AUTHOR_LISTS
        if name in settings
    }
    if not isinstance(own_papers := settings.get("own_papers", False), bool):
        raise UsageError(f"own_papers is true or false; got {own_papers!r}")
    if settings.get("authors"):
        settings = {"own_papers": True} | settings
    if index:
        settings |= _undone(index, reader, settings)
    reader = replace(reader, **{name: settings[name] for name in settings.keys() - FILTERS})
    filters = replace(
        reader.filters, **{name: settings[name] for name in settings.keys() & FILTERS}
    )
    name, person = checked_name(reader.name), checked_name(reader.person)
    return replace(
        reader,
        name=name,
        person=person,
        filters=checked(filters),
        about=checked_about(reader.about),
    )
