"""The table of readers. Authors and papers have the ids of the time at which they were stored."""

import difflib
from sqlite3 import Connection, Row

import msgspec

from graphrec.errors import GraphrecError, NotFoundError
from graphrec.model.readers import Reader

PERSON = "json_extract(settings, '$.person')"


def find(db: Connection, name: str) -> Row | None:
    query = "SELECT * FROM readers WHERE name = ?"
    row: Row | None = db.execute(query, (" ".join(name.split()),)).fetchone()
    return row


def get(db: Connection, name: str) -> Row:
    """The reader's row, with the `id` that other tables refer to; NotFoundError without one."""
    if row := find(db, name):
        return row
    close = difflib.get_close_matches(name, [row["name"] for row in rows(db)])
    hint = f"did you mean {close[0]!r}?" if close else "add one with `graphrec reader add`"
    raise NotFoundError(f"no reader is called {name!r}; {hint}")


def rows(db: Connection, person: str | None = None) -> list[Row]:
    """All readers, or one person's, by name."""
    chosen = "? IS NULL" if person is None else f"{PERSON} = ?"  # with OR, no index would serve
    query = f"SELECT *, {PERSON} AS person FROM readers WHERE {chosen} ORDER BY name"
    return db.execute(query, (person,)).fetchall()


def decode(row: Row) -> Reader:
    """The reader as stored. Its person's other readers may name more `authors`."""
    settings = msgspec.json.decode(row["settings"]) | {"name": row["name"]}
    return msgspec.convert({"own_papers": bool(settings.get("authors"))} | settings, Reader)


def save(db: Connection, reader: Reader, id_: int | None = None) -> None:
    """Add the reader, or replace the one with `id_`. Raises if another has the name."""
    if (row := find(db, reader.name)) and row["id"] != id_:
        raise GraphrecError(f"a reader called {row['name']!r} exists already")
    settings = msgspec.to_builtins(reader)
    db.execute(
        "INSERT INTO readers VALUES (?1, ?2, ?3)"
        " ON CONFLICT (id) DO UPDATE SET name = ?2, settings = ?3",
        (id_, settings.pop("name"), msgspec.json.encode(settings).decode()),
    )


def delete(db: Connection, id_: int) -> None:
    db.execute("DELETE FROM readers WHERE id = ?", (id_,))


def end_links(db: Connection, id_: int) -> None:
    """End the links in the reader's mails so far, and their feed's address in the app."""
    db.execute("DELETE FROM link_keys WHERE reader = ?", (id_,))
