"""The ledger: what each reader was listed, and which deliveries of it are still owed."""

import json
import re
import secrets
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from anyascii import anyascii

from graphrec.results import Entry, Paper
from graphrec.state.database import State
from graphrec.state.job_records import Digest
from graphrec.state.readers import find, get

_DIGESTS = """SELECT digests.*, job, started, name FROM digests
    JOIN runs ON runs.id = run JOIN readers ON readers.id = reader"""
_WAITING = """FROM deliveries JOIN digests ON digests.id = digest
    JOIN runs ON runs.id = run JOIN readers ON readers.id = reader WHERE NOT sent AND job = ?"""
_DROP = "DELETE FROM deliveries WHERE digest = ? AND channel = ?"


@dataclass(frozen=True)
class Past:
    """The last runs of one job that made a reader a digest; 0 if none did."""

    any: int = 0
    with_papers: int = 0


@dataclass(frozen=True)
class Drought:
    """The empty digests since a reader's last paper."""

    job: str  # of the first
    had_papers: bool  # before them
    since: datetime
    causes: set[str]


@dataclass(frozen=True)
class Owed:
    digest: int
    reader: str
    channel: str


class Ledger:
    """Remembers the papers that it has looked up, so make one for each piece of work."""

    def __init__(
        self, state: State, papers_by_id: Callable[[set[str]], Mapping[str, Paper]]
    ) -> None:
        self._state, self._papers_by_id = state, papers_by_id
        self._papers: dict[str, Paper] = {}

    # Digests

    def pasts(self, job: str) -> dict[str, Past]:
        rows = self._state.read(
            """SELECT name, max(run), max(run * (empty IS NULL)) FROM runs
            JOIN digests ON runs.id = run JOIN readers ON readers.id = reader
            WHERE job = ? GROUP BY reader""",
            job,
        )
        return {name: Past(*runs) for name, *runs in rows}

    def droughts(self) -> dict[str, Drought]:
        """The readers whose newest digest of any job is empty."""
        rows = self._state.read(
            """WITH last AS (
                SELECT reader, max(id * (empty IS NULL)) AS fed FROM digests GROUP BY reader)
            SELECT name, job, fed, min(started) AS since, json_group_array(DISTINCT empty) AS causes
            FROM last JOIN digests USING (reader) JOIN runs ON runs.id = run
            JOIN readers ON readers.id = reader WHERE digests.id > fed GROUP BY reader"""
        )
        return {
            name: Drought(job, bool(fed), datetime.fromisoformat(since), set(json.loads(causes)))
            for name, job, fed, since, causes in rows
        }

    def listed(self, readers: Iterable[str]) -> dict[str, list[str]]:
        """The papers in each reader's digests of any job, by the ids that they had then."""
        query = "SELECT paper FROM digests JOIN digest_papers ON digest = id WHERE reader = ?"
        with self._state.reading() as db:
            return {
                name: [row[0] for row in db.execute(query, (get(db, name)["id"],))]
                for name in readers
            }

    def record(self, digests: Iterable[tuple[Digest, Iterable[str]]]) -> None:
        """Enter digests, and the channels that each is owed on, before anything is sent."""
        with self._state.writing() as db:
            for digest, channels in digests:
                if reader := find(db, digest.reader):  # it may have been removed meanwhile
                    self._insert(db, reader["id"], digest, channels)

    def of_reader(self, reader: str, limit: int) -> list[Digest]:
        """Newest first."""
        with self._state.reading() as db:
            id_ = get(db, reader)["id"]
        return self._read("WHERE reader = ? ORDER BY digests.id DESC LIMIT ?", id_, limit)

    def by_id(self, ids: Sequence[int]) -> dict[int, Digest]:
        found = self._read(f"WHERE digests.id IN ({','.join('?' * len(ids))})", *ids)
        return {digest.id: digest for digest in found}

    def last_with_papers(self, job: str) -> datetime | None:
        query = """SELECT started FROM runs WHERE job = ? AND EXISTS
            (SELECT 1 FROM digests WHERE run = runs.id AND empty IS NULL) ORDER BY id DESC"""
        rows = self._state.read(f"{query} LIMIT 1", job)
        return datetime.fromisoformat(rows[0][0]) if rows else None

    # Deliveries

    def owed(self, job: str) -> list[Owed]:
        """Oldest first."""
        rows = self._state.read(f"SELECT digest, name, channel {_WAITING} ORDER BY digest", job)
        return [Owed(*row) for row in rows]

    def settle(self, delivered: Iterable[Owed]) -> None:
        with self._state.writing() as db:
            db.executemany(
                "UPDATE deliveries SET sent = 1 WHERE digest = ? AND channel = ?",
                [(owed.digest, owed.channel) for owed in delivered],
            )

    def waive(self, deliveries: Iterable[Owed]) -> None:
        """Give these up, and keep their digests for the app and its feed."""
        with self._state.writing() as db:
            db.executemany(_DROP, [(owed.digest, owed.channel) for owed in deliveries])

    def cancel(self, deliveries: Iterable[Owed]) -> None:
        """Give these up. The papers of a digest that reached no one may be listed again."""
        with self._state.writing() as db:
            for owed in deliveries:
                db.execute(_DROP, (owed.digest, owed.channel))
                db.execute(
                    """DELETE FROM digests WHERE id = ?1
                    AND NOT EXISTS (SELECT 1 FROM deliveries WHERE digest = ?1)""",
                    (owed.digest,),
                )

    # Files

    def slugs(self, readers: Iterable[str]) -> dict[str, str]:
        """What each reader's files are called. It outlives a change of the reader's name."""
        with self._state.writing() as db:
            rows = {name: find(db, name) for name in readers}
            return {name: _slug(db, row) for name, row in rows.items() if row}

    def _insert(
        self, db: sqlite3.Connection, reader: int, digest: Digest, channels: Iterable[str]
    ) -> None:
        # News of an empty digest is overtaken by the next digest, and yields to waiting papers.
        waiting = db.execute(
            """SELECT digest, channel, empty FROM digests
            CROSS JOIN deliveries ON digests.id = digest JOIN runs ON runs.id = run
            WHERE NOT sent AND job = ? AND reader = ?""",
            (digest.job, reader),
        ).fetchall()
        db.executemany(_DROP, [(row["digest"], row["channel"]) for row in waiting if row["empty"]])
        busy = {row["channel"] for row in waiting if digest.empty and not row["empty"]}
        id_ = db.execute(
            "INSERT INTO digests VALUES (NULL, ?, ?, ?, ?, ?)",
            (digest.run, reader, digest.method, digest.empty, digest.note),
        ).lastrowid
        db.executemany(
            "INSERT INTO digest_papers VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (id_, e.rank, e.paper.id, e.score, e.reason, e.discovery, e.strength)
                for e in digest.entries
            ],
        )
        db.executemany(
            "INSERT INTO deliveries (digest, channel) VALUES (?, ?)",
            [(id_, channel) for channel in channels if channel not in busy],
        )
        self._papers |= {entry.paper.id: entry.paper for entry in digest.entries}

    def _read(self, clauses: str, *values: object) -> list[Digest]:
        query = "SELECT * FROM digest_papers WHERE digest = ? ORDER BY rank"
        with self._state.reading() as db:
            heads = db.execute(f"{_DIGESTS} {clauses}", values).fetchall()
            listed = [db.execute(query, (head["id"],)).fetchall() for head in heads]
        papers = self._look_up({row["paper"] for rows in listed for row in rows})
        return [
            Digest(
                head["id"],
                head["job"],
                head["run"],
                head["name"],
                datetime.fromisoformat(head["started"]),
                head["method"],
                tuple(
                    Entry(rank, papers[paper], score, reason, bool(discovery), strength)
                    for _, rank, paper, score, reason, discovery, strength in rows
                ),
                head["empty"],
                head["note"],
            )
            for head, rows in zip(heads, listed, strict=True)
        ]

    def _look_up(self, ids: set[str]) -> Mapping[str, Paper]:
        """Papers as they are today. One that was removed has its id for a title."""
        if missing := ids - self._papers.keys():
            found = {id_: p for id_, p in self._papers_by_id(missing).items() if not p.stub}
            self._papers |= {id_: found.get(id_) or Paper(id=id_, title=id_) for id_ in missing}
        return self._papers


def _slug(db: sqlite3.Connection, reader: sqlite3.Row) -> str:
    words = re.findall("[a-z0-9]+", anyascii(reader["name"]).lower())
    slug = f"{'-'.join(words)[:40] or 'reader'}-{secrets.token_hex(10)}"
    db.execute("INSERT OR IGNORE INTO subscriptions VALUES (?, ?)", (reader["id"], slug))
    query = "SELECT slug FROM subscriptions WHERE reader = ?"
    return str(db.execute(query, (reader["id"],)).fetchone()["slug"])
