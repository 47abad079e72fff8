"""Readers' private papers and citation keys."""

from collections.abc import Iterable, Mapping
from sqlite3 import Connection

import msgspec

from graphrec.model.records import Record

_decode = msgspec.json.Decoder(Record).decode


def put(db: Connection, reader: int, records: Mapping[str, Record]) -> None:
    """Store records by identity. One that replaces another gets a new number."""
    db.executemany(
        "INSERT OR REPLACE INTO private_papers (reader, identity, record) VALUES (?, ?, ?)",
        ((reader, key, msgspec.json.encode(record).decode()) for key, record in records.items()),
    )


def papers(
    db: Connection, reader: int, limit: int = -1, skip: int = 0, below: int | None = None
) -> dict[int, Record]:
    """By number, newest first."""
    query = "SELECT id, record FROM private_papers WHERE reader = ?1 AND (?2 IS NULL OR id < ?2)"
    rows = db.execute(f"{query} ORDER BY id DESC LIMIT ?3 OFFSET ?4", (reader, below, limit, skip))
    return {number: _decode(record) for number, record in rows}


def stamp(db: Connection, reader: int) -> tuple[int, int]:
    """How many there are, and the highest number. Any change alters one of them."""
    query = "SELECT count(*), coalesce(max(id), 0) FROM private_papers WHERE reader = ?"
    count, highest = db.execute(query, (reader,)).fetchone()
    return count, highest


def size(db: Connection, reader: int) -> int:
    """In characters."""
    query = "SELECT total(length(record)) FROM private_papers WHERE reader = ?"
    return int(db.execute(query, (reader,)).fetchone()[0])


def holders(db: Connection) -> list[str]:
    """The names of the readers who have private papers."""
    query = "SELECT name FROM readers WHERE id IN (SELECT reader FROM private_papers)"
    return [name for (name,) in db.execute(query)]


def delete(db: Connection, reader: int, numbers: Iterable[int] | None) -> int:
    """Delete those of the reader's that have these numbers, or all; returns how many."""
    query = "DELETE FROM private_papers WHERE reader = ?"
    if numbers is None:
        return db.execute(query, (reader,)).rowcount
    given = ((reader, number) for number in numbers if 0 < number < 2**63)
    return db.executemany(f"{query} AND id = ?", given).rowcount


def set_keys(db: Connection, reader: int, keys: Mapping[str, str]) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO citation_keys VALUES (?, ?, ?)",
        ((reader, paper, key) for paper, key in keys.items()),
    )


def keys(db: Connection, reader: int) -> dict[str, str]:
    query = "SELECT paper, key FROM citation_keys WHERE reader = ?"
    return {paper: key for paper, key in db.execute(query, (reader,))}  # noqa: C416  (rows)
