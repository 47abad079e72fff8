"""Which open jobs each reader has joined, and who has stopped their mails."""

from collections import defaultdict
from sqlite3 import Connection

from graphrec.state import readers
from graphrec.state.database import State

_STOPPED = "SELECT readers.name FROM readers JOIN stopped_readers USING (name)"


class Subscriptions:
    def __init__(self, state: State) -> None:
        self._state = state

    def joined(self) -> dict[str, dict[str, bool]]:
        """Reader → open job → true, or false if the reader has left it."""
        found: dict[str, dict[str, bool]] = defaultdict(dict)
        query = "SELECT name, job, active FROM job_subscriptions JOIN readers ON id = reader"
        for name, job, active in self._state.read(query):
            found[name][job] = bool(active)
        return dict(found)

    def join(self, reader: str, job: str) -> None:
        """Subscribe at the reader's own wish, which also starts their mails again."""
        with self._state.writing() as db:
            add(db, reader, job)
            _set_stopped(db, reader, False)

    def leave(self, reader: str, job: str) -> bool:
        """Whether the reader had joined the job."""
        query = "UPDATE job_subscriptions SET active = 0 WHERE reader = ? AND job = ?"
        with self._state.writing() as db:
            return bool(db.execute(query, (readers.get(db, reader)["id"], job)).rowcount)

    def stopped(self) -> set[str]:
        """The readers who want no mail or webhook."""
        return {row["name"] for row in self._state.read(_STOPPED)}

    def is_stopped(self, reader: str) -> bool:
        return bool(self._state.read(f"{_STOPPED} WHERE readers.name = ?", reader))

    def set_stopped(self, reader: str, stopped: bool) -> None:
        with self._state.writing() as db:
            _set_stopped(db, reader, stopped)

    def deleted_by(self, reader: str) -> str | None:
        """The person whose reader of this name was deleted, if one was."""
        query = "SELECT person FROM deleted_readers WHERE name = ?"
        rows = self._state.read(query, " ".join(reader.split()))
        return str(rows[0]["person"]) if rows else None

    def people_of_deleted(self) -> set[str]:
        """Everyone who has had a reader deleted."""
        return {row["person"] for row in self._state.read("SELECT person FROM deleted_readers")}


def add(db: Connection, reader: str, job: str) -> None:
    """Subscribe a reader. Mails that they stopped stay stopped."""
    id_ = readers.get(db, reader)["id"]
    db.execute("INSERT OR REPLACE INTO job_subscriptions VALUES (?, ?, 1)", (id_, job))


def _set_stopped(db: Connection, reader: str, stopped: bool) -> None:
    name = readers.get(db, reader)["name"]
    if stopped:
        db.execute("INSERT OR IGNORE INTO stopped_readers VALUES (?)", (name,))
    else:
        db.execute("DELETE FROM stopped_readers WHERE name = ?", (name,))
