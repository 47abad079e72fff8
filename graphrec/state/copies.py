"""Copies of state.db: as JSON Lines in a backup, back from there, and out of a damaged file."""

import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from graphrec.errors import InputError, StoreError
from graphrec.state.database import MIGRATIONS, State, migrate
from graphrec.system.files import NoSpaceError, out_of_space

_CREDENTIALS = ("confirmations", "link_keys", "sign_in_links")  # tables that no backup holds


def write_tables(state: State, folder: Path) -> int:
    """Write a file for each table into a new folder, and count the readers."""
    folder.mkdir()
    with state.reading() as db:
        for table in _state_tables(db):
            with (folder / f"{table}.jsonl").open("wb") as file:
                rows = db.execute(f'SELECT * FROM "{table}"')
                file.writelines(msgspec.json.encode(dict(row)) + b"\n" for row in rows)
        return _count_readers(db)


def holds_other_readers(state: State, other: State) -> bool:
    """Whether `state` has readers, and they or their papers differ from those of `other`."""
    queries = ["SELECT id, name FROM readers ORDER BY id"]
    queries += [f"SELECT * FROM {table} ORDER BY id" for table in ("marks", "private_papers")]
    with state.reading() as db, other.reading() as saved:
        differ = (db.execute(q).fetchall() != saved.execute(q).fetchall() for q in queries)
        return bool(_count_readers(db)) and any(differ)


def restore(source: State, target: State) -> None:
    """Fill `target` from `source`, unless it has readers."""
    with target.writing() as db, source.reading() as saved:
        if not _count_readers(db):
            db.execute("PRAGMA defer_foreign_keys = ON")
            for table in _state_tables(db):
                _fill(db, table, map(dict, saved.execute(f'SELECT * FROM "{table}"')))


def _count_readers(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM readers").fetchone()[0])


def _state_tables(db: sqlite3.Connection) -> list[str]:
    """SQLite's counters come last, as restoring the other tables moves them."""
    found = db.execute(
        "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name = 'sqlite_sequence'"
    )
    return [name for (name,) in found if name not in _CREDENTIALS]


@contextmanager
def _new_state(path: Path, format_: int) -> Iterator[sqlite3.Connection]:
    """A state.db of an earlier format to fill, which is then migrated like any other."""
    path.touch(0o600)
    try:
        with closing(sqlite3.connect(path)) as db:
            db.row_factory = sqlite3.Row
            migrate(db, format_)
            with db:
                yield db
            migrate(db)
    except sqlite3.Error as error:
        if out_of_space(error, path.parent):
            raise NoSpaceError(path.parents[1]) from error
        raise StoreError(f"cannot restore the readers: {error}") from error


def _fill(db: sqlite3.Connection, table: str, rows: Iterable[dict[str, Any]]) -> None:
    """Replace the table's rows. Column names come from our own schema, never from the rows."""
    db.execute(f'DELETE FROM "{table}"')
    columns = [row["name"] for row in db.execute(f'PRAGMA table_info("{table}")')]
    for row in rows:
        given = [column for column in columns if column in row]
        names, slots = '", "'.join(given), ", ".join("?" * len(given))
        db.execute(f'INSERT INTO "{table}" ("{names}") VALUES ({slots})', [row[c] for c in given])


def read_tables(folder: Path, format_: int, target: Path) -> State:
    """A backup's reader data, as a new state.db at `target`."""
    decode = msgspec.json.Decoder(dict[str, str | int | float | None]).decode
    number = 0

    def rows(lines: Iterable[bytes]) -> Iterator[dict[str, Any]]:
        nonlocal number
        for number, line in enumerate(lines, 1):  # noqa: B007  (an error names it)
            yield decode(line)

    with _new_state(target, format_) as db:
        for table in _state_tables(db):
            if (path := folder / f"{table}.jsonl").exists():
                try:
                    with path.open("rb") as file:
                        _fill(db, table, rows(file))
                except (msgspec.DecodeError, sqlite3.IntegrityError) as error:
                    raise InputError(f"readers/{path.name}, line {number}: {error}") from error
        if orphan := db.execute("PRAGMA foreign_key_check").fetchone():
            raise InputError(f"readers/{orphan[0]}.jsonl names a row that {orphan[2]} lacks")
    return State(target)


def salvage(damaged: State, target: Path) -> list[str]:
    """Copy each table as far as it can be read to `target`; returns the losses, in words."""
    copy = target.with_name("damaged.db")  # SQLite may write to what it opens
    for file, suffix in zip(damaged.files, ("", "-wal"), strict=False):
        with suppress(FileNotFoundError):
            shutil.copyfile(file, f"{copy}{suffix}")
    with closing(sqlite3.connect(copy)) as old:
        old.row_factory, format_, partial = sqlite3.Row, 0, set()
        with suppress(sqlite3.Error):
            old.execute("PRAGMA writable_schema = ON")  # lets a file that was cut short be read
            format_ = old.execute("PRAGMA user_version").fetchone()[0]
        if not 0 < format_ <= len(MIGRATIONS):
            with _new_state(target, len(MIGRATIONS)):
                return ["all readers, marks, job history and sign-in links"]
        with _new_state(target, format_) as db:
            for table in _state_tables(db):
                try:
                    _fill(db, table, map(dict, old.execute(f'SELECT * FROM "{table}"')))
                except sqlite3.Error, UnicodeError:
                    partial.add(table)
            partial |= _drop_orphans(db)
    partial.discard("sqlite_sequence")
    lost = [f"some or all {table.replace('_', ' ')}" for table in sorted(partial)]
    return [*lost, "sign-in links, and the links in old mails"]


def _drop_orphans(db: sqlite3.Connection) -> set[str]:
    """Delete the rows that refer to lost ones, and name their tables."""
    touched = set()
    while tables := {row[0] for row in db.execute("PRAGMA foreign_key_check")}:
        touched |= tables
        for table in tables:
            for key in db.execute(f'PRAGMA foreign_key_list("{table}")').fetchall():
                column, parent = key["from"], f'SELECT {key["to"] or "rowid"} FROM "{key["table"]}"'
                db.execute(f'DELETE FROM "{table}" WHERE "{column}" NOT IN ({parent})')
    return touched
