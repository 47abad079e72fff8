"""Readers' marks: a log in state.db, read through today's ids."""

import sqlite3
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

from graphrec.errors import InputError, UsageError
from graphrec.index import Index
from graphrec.lookup.papers import column_of
from graphrec.model.ids import canonical
from graphrec.model.readers import MARKS, Reader
from graphrec.readers.registry import checked_name, find, insert, stored
from graphrec.results import Mark

Marks = dict[str, dict[str, str]]  # reader → paper id → mark
LISTED_FAULTS = 10
_COLUMNS = {
    "reader": ("user", "name"),
    "paper": ("paper id", "id", "doi"),
    "mark": ("as", "label", "rating"),
}


def checked_mark(mark: str) -> str:
    if mark.strip().lower() not in MARKS:
        raise UsageError(f"{mark!r} is no mark; use {', '.join(MARKS)}")
    return mark.strip().lower()


def current(db: sqlite3.Connection, index: Index, reader: str) -> dict[str, Mark]:
    """The newest mark on each paper, oldest first. A removed paper keeps its old id."""
    log = db.execute(
        "SELECT paper, mark, time FROM marks WHERE reader = ? ORDER BY id",
        (stored(db, reader)["id"],),
    ).fetchall()
    marks: dict[str, Mark] = {}
    unchanged = index.papers.ids.find_all([row[0] for row in log]) >= 0
    for (paper, mark, time), is_current in zip(log, unchanged.tolist(), strict=True):
        if not is_current and (column := column_of(index, paper)) >= 0:
            paper = index.cited_id(column)
        marks.pop(paper, None)
        if mark != "none":
            marks[paper] = Mark(paper, mark, time)
    return marks


def markable_id(db: sqlite3.Connection, index: Index, reader: str, id_: str) -> str | None:
    """Today's id of a paper, or that of a removed one which the reader has marked."""
    if (column := column_of(index, id_)) >= 0:
        return index.cited_id(column)
    row = db.execute(
        "SELECT paper FROM marks JOIN readers ON readers.id = reader"
        " WHERE name = ? AND paper IN (?, ?)",
        (reader, id_, canonical(id_)),
    ).fetchone()
    return row[0] if row else None


def record(db: sqlite3.Connection, index: Index, reader: str, marks: Mapping[str, str]) -> int:
    """Log, as one batch, the marks that change something, and count them."""
    before = {paper: mark.mark for paper, mark in current(db, index, reader).items()}
    id_ = stored(db, reader)["id"]
    batch = (_last_batch(db, id_) or 0) + 1
    time = datetime.now(UTC).isoformat(timespec="seconds")
    changes = [(p, mark) for p, mark in marks.items() if before.get(p, "none") != mark]
    db.executemany(
        "INSERT INTO marks (reader, paper, mark, batch, time) VALUES (?, ?, ?, ?, ?)",
        [(id_, paper, mark, batch, time) for paper, mark in changes],
    )
    return len(changes)


def record_all(db: sqlite3.Connection, index: Index, marks: Marks) -> int:
    """`record` for several readers, creating those that are missing."""
    for name in marks:
        if not find(db, name):
            insert(db, Reader(name, person=name))
    return sum(record(db, index, name, papers) for name, papers in marks.items())


def undo(db: sqlite3.Connection, reader: str) -> list[str]:
    """Take back the reader's last batch, and name its papers."""
    id_ = stored(db, reader)["id"]
    where, values = "FROM marks WHERE reader = ? AND batch = ?", (id_, _last_batch(db, id_))
    papers = [row[0] for row in db.execute(f"SELECT paper {where} ORDER BY id", values)]
    db.execute(f"DELETE {where}", values)
    return papers


def count(db: sqlite3.Connection) -> int:
    """Marks in force, of all readers."""
    newest = "SELECT mark, max(id) FROM marks GROUP BY reader, paper"
    return int(db.execute(f"SELECT count(*) FROM ({newest}) WHERE mark != 'none'").fetchone()[0])


def read_file(
    db: sqlite3.Connection, index: Index, path: Path, encoding: str | None = None
) -> Marks:
    """The marks in a table of reader, paper and mark. Any faulty row refuses the whole file."""
    from graphrec.loaders.tabular import read_table

    marks: Marks = {}
    faults = []
    for line, row in read_table(path, _COLUMNS, encoding=encoding):
        try:
            reader = checked_name(row["reader"])
            if not (paper := markable_id(db, index, reader, row["paper"])):
                raise UsageError(f"no paper has the id {row['paper']!r}")
            marks.setdefault(reader, {})[paper] = checked_mark(row["mark"])
        except UsageError as error:
            faults.append(f"{path}, line {line}: {error}")
    if faults:
        summary = f"nothing was marked; rows to correct: {len(faults)}"
        raise InputError("\n".join([*faults[:LISTED_FAULTS], summary]))
    return marks


def with_mark(marks: Iterable[Mark], *kinds: str) -> list[Mark]:
    return [mark for mark in marks if mark.mark in kinds]


def _last_batch(db: sqlite3.Connection, reader: int) -> int | None:
    batch: int | None = db.execute(
        "SELECT max(batch) FROM marks WHERE reader = ?", (reader,)
    ).fetchone()[0]
    return batch
