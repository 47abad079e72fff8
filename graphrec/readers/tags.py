"""A reader's private tags."""

import sqlite3
from collections.abc import Iterable, Mapping

from graphrec.readers.registry import stored


def replace(db: sqlite3.Connection, reader: str, tags: Mapping[str, Iterable[str]]) -> None:
    """Give each of these papers just these tags."""
    id_ = stored(db, reader)["id"]
    db.executemany("DELETE FROM tags WHERE reader = ? AND paper = ?", ((id_, p) for p in tags))
    db.executemany(
        "INSERT OR IGNORE INTO tags VALUES (?, ?, ?)",
        ((id_, paper, tag) for paper, words in tags.items() for tag in words),
    )


def of(db: sqlite3.Connection, reader: str) -> list[tuple[str, str]]:
    """(paper, tag) pairs."""
    rows = db.execute("SELECT paper, tag FROM tags WHERE reader = ?", (stored(db, reader)["id"],))
    return [(paper, tag) for paper, tag in rows]
