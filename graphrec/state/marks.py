"""The log of marks, in which a paper's newest row counts, and readers' private tags."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from sqlite3 import Connection, Row

from graphrec.state import readers

_LAST_BATCH = "(SELECT max(batch) FROM marks WHERE reader = ?1)"


def log(db: Connection, reader: int) -> list[Row]:
    """(paper, mark, time, record), oldest first."""
    query = "SELECT paper, mark, time, record FROM marks WHERE reader = ? ORDER BY id"
    return db.execute(query, (reader,)).fetchall()


def append(
    db: Connection, reader: int, marks: Mapping[str, str], records: Mapping[str, str]
) -> None:
    """Log marks as one batch, which `undo` takes back together."""
    (batch,) = db.execute(f"SELECT coalesce({_LAST_BATCH}, 0) + 1", (reader,)).fetchone()
    time = datetime.now(UTC).isoformat(timespec="seconds")
    db.executemany(
        "INSERT INTO marks (reader, paper, mark, batch, time, record) VALUES (?, ?, ?, ?, ?, ?)",
        [(reader, paper, mark, batch, time, records.get(paper)) for paper, mark in marks.items()],
    )


def undo(db: Connection, reader: int) -> list[str]:
    """Delete the reader's last batch, and name its papers."""
    query = f"DELETE FROM marks WHERE reader = ?1 AND batch = {_LAST_BATCH} RETURNING id, paper"
    return [paper for _, paper in sorted(map(tuple, db.execute(query, (reader,))))]


def was_marked(db: Connection, reader: str, paper: str) -> bool:
    query = "SELECT 1 FROM marks JOIN readers ON readers.id = reader WHERE name = ? AND paper = ?"
    return db.execute(query, (reader, paper)).fetchone() is not None


def count(db: Connection) -> int:
    """Marks in force, of all readers."""
    newest = "SELECT mark, max(id) FROM marks GROUP BY reader, paper"
    return int(db.execute(f"SELECT count(*) FROM ({newest}) WHERE mark != 'none'").fetchone()[0])


def stamps(db: Connection) -> list[tuple[int, int, int, str]]:
    """For each reader with marks: their id, two numbers that change with the log, the person."""
    query = f"""SELECT reader, newest, number, {readers.PERSON}
        FROM (SELECT reader, max(id) AS newest, count(*) AS number FROM marks GROUP BY reader)
        JOIN readers ON readers.id = reader ORDER BY reader"""
    return [tuple(row) for row in db.execute(query)]


def set_tags(db: Connection, reader: int, tags: Mapping[str, Iterable[str]]) -> None:
    """Give each of these papers just these tags."""
    db.executemany("DELETE FROM tags WHERE reader = ? AND paper = ?", ((reader, p) for p in tags))
    db.executemany(
        "INSERT OR IGNORE INTO tags VALUES (?, ?, ?)",
        ((reader, paper, tag) for paper, words in tags.items() for tag in words),
    )


def tags(db: Connection, reader: int) -> list[Row]:
    """(paper, tag)."""
    return db.execute("SELECT paper, tag FROM tags WHERE reader = ?", (reader,)).fetchall()
