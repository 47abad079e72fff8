"""The record of runs, the locks that keep them apart, and when each job first saw each paper."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from graphrec.errors import GraphrecError
from graphrec.state.database import State
from graphrec.state.job_records import Report, Run

PROBE_SECONDS = 0.5  # `status` holds a job's lock for a moment


class BusyError(GraphrecError):
    """The job is running already."""


class History:
    def __init__(self, state: State) -> None:
        self._state = state

    @contextmanager
    def alone(self, job: str) -> Iterator[None]:
        """Hold the job's lock. The system frees it when the process dies."""
        try:
            held = self._lock(job).acquire(PROBE_SECONDS)
        except Timeout:
            raise BusyError(f"job {job} is running already; it was not started again") from None
        with held:
            with self._state.writing() as db:
                db.execute(
                    "UPDATE runs SET outcome = 'interrupted' WHERE job = ? AND outcome = 'running'",
                    (job,),
                )
            yield

    def begin(self, job: str, file: Path, now: datetime, round_: int | None) -> Run:
        with self._state.writing() as db:
            id_ = db.execute(
                "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, 'running', '{}') RETURNING id",
                (job, str(file), round_, now.isoformat()),
            ).fetchone()[0]
        return Run(id_, job, round_ or id_, now, "running", Report())

    def save(self, run: Run) -> None:
        with self._state.writing() as db:
            db.execute(
                "UPDATE runs SET outcome = ?, report = ? WHERE id = ?",
                (run.outcome, msgspec.json.encode(run.report).decode(), run.id),
            )

    def runs(self, job: str | None = None, limit: int = -1) -> list[Run]:
        """Newest first."""
        return self._select("WHERE ?1 IS NULL OR job = ?1 ORDER BY id DESC LIMIT ?2", job, limit)

    def last_round(self, job: str) -> list[Run]:
        """The job's last fresh run, and then its retries."""
        first = "SELECT max(id) FROM runs WHERE job = ?1 AND round IS NULL"
        return self._select(f"WHERE job = ?1 AND id >= ({first}) ORDER BY id", job)

    def report(self, run: int) -> Report:
        """The counts of a run; all zero if there is no such run."""
        return next((found.report for found in self._select("WHERE id = ?", run)), Report())

    def files(self) -> dict[str, Path]:
        """The file that each job was last run from."""
        rows = self._state.read("SELECT job, file, max(id) FROM runs GROUP BY job")
        return {job: Path(file) for job, file, _ in rows}

    def first_since(self, job: str, time: datetime) -> int | None:
        """The id of the job's first run from `time` on."""
        query = "SELECT min(id) FROM runs WHERE job = ? AND started >= ?"
        return self._state.read(query, job, time.isoformat())[0][0] or None

    def arrivals(self, job: str) -> dict[str, int]:
        """The run in which the job first saw each recent paper."""
        with self._state.reading() as db:
            return dict(db.execute("SELECT paper, run FROM arrivals WHERE job = ?", (job,)))

    def change_arrivals(self, job: str, added: dict[str, int], dropped: list[str]) -> None:
        with self._state.writing() as db:
            rows = [(job, *arrival) for arrival in added.items()]
            db.executemany("INSERT OR REPLACE INTO arrivals VALUES (?, ?, ?)", rows)
            db.executemany(
                "DELETE FROM arrivals WHERE job = ? AND paper = ?", [(job, p) for p in dropped]
            )

    def _select(self, clauses: str, *values: object) -> list[Run]:
        rows = self._state.read(f"SELECT * FROM runs {clauses}", *values)
        return [self._run(row) for row in rows]

    def _run(self, row: sqlite3.Row) -> Run:
        outcome = row["outcome"]
        if outcome == "running":
            with suppress(Timeout), self._lock(row["job"]).acquire(0):
                outcome = "interrupted"
        return Run(
            row["id"],
            row["job"],
            row["round"] or row["id"],
            datetime.fromisoformat(row["started"]),
            outcome,
            msgspec.json.decode(row["report"], type=Report),
        )

    def _lock(self, job: str) -> FileLock:
        self._state.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self._state.path.parent / "locks" / f"job-{job}.lock")
