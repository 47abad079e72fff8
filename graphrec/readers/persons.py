"""A person's own author records, which all of their readers share.

Each reader stores them, and any reader's count for all. So a reader that was made without them,
as by a file of marks or in an older home, has them too.
"""

from collections.abc import Iterable
from dataclasses import replace

from graphrec.model.readers import Reader
from graphrec.state import readers as stored
from graphrec.state.database import Connection


def readers_of(db: Connection, person: str | None) -> list[Reader]:
    """One person's readers, or everyone's, each with all of its person's author records."""
    readers = list(map(stored.decode, stored.rows(db, person)))
    authors: dict[str, dict[str, None]] = {}
    for reader in readers:
        authors.setdefault(reader.person, {}).update(dict.fromkeys(reader.authors))
    return [replace(reader, authors=tuple(authors[reader.person])) for reader in readers]


def joined(db: Connection, reader: Reader) -> Reader:
    """The reader with its person's author records, beside any that it brings."""
    known = (id_ for other in readers_of(db, reader.person)[:1] for id_ in other.authors)
    return replace(reader, authors=tuple(dict.fromkeys([*known, *reader.authors])))


def set_authors(db: Connection, person: str, authors: Iterable[str]) -> None:
    """Give each of the person's readers just these records."""
    ids = tuple(authors)
    for row in stored.rows(db, person):
        stored.save(db, replace(stored.decode(row), authors=ids), row["id"])
