"""The record of runs, the locks that keep them apart, and when the next one is due."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from graphrec.errors import GraphrecError
from graphrec.home import Home
from graphrec.jobs.config import Config
from graphrec.jobs.results import Report, Run

FIRST_RETRY = timedelta(minutes=5)  # doubles with each attempt
SLOWEST_RETRY = timedelta(hours=12)
CLOCK_FAULT = timedelta(days=1)  # a run this far in the future does not hold the schedule up
PROBE_SECONDS = 0.5  # `status` holds a job's lock for a moment


class BusyError(GraphrecError):
    """The job is running already."""


class History:
    def __init__(self, home: Home) -> None:
        self._home = home

    @contextmanager
    def alone(self, job: str) -> Iterator[None]:
        """Hold the job's lock. The system frees it when the process dies."""
        lock = self._lock(job)
        try:
            lock.acquire(PROBE_SECONDS)
        except Timeout:
            raise BusyError(f"job {job} is running already; it was not started again") from None
        try:
            with self._home.state.writing() as db:
                db.execute(
                    "UPDATE runs SET outcome = 'interrupted' WHERE job = ? AND outcome = 'running'",
                    (job,),
                )
            yield
        finally:
            lock.release()

    def begin(self, job: str, file: Path, now: datetime, round_: int | None) -> Run:
        with self._home.state.writing() as db:
            id_ = db.execute(
                "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, 'running', '{}') RETURNING id",
                (job, str(file), round_, now.isoformat()),
            ).fetchone()[0]
        return Run(id_, job, round_ or id_, now, "running", Report())

    def save(self, run: Run) -> None:
        with self._home.state.writing() as db:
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

    def files(self) -> dict[str, Path]:
        """The file that each job was last run from."""
        with self._home.state.reading() as db:
            rows = db.execute("SELECT job, file, max(id) FROM runs GROUP BY job")
            return {job: Path(file) for job, file, _ in rows}

    def _select(self, clauses: str, *values: object) -> list[Run]:
        with self._home.state.reading() as db:
            rows = db.execute(f"SELECT * FROM runs {clauses}", values).fetchall()
        return [self._run(row) for row in rows]

    def _run(self, row: sqlite3.Row) -> Run:
        outcome = row["outcome"]
        if outcome == "running":
            try:
                with self._lock(row["job"]).acquire(0):
                    outcome = "interrupted"
            except Timeout:
                pass
        return Run(
            row["id"],
            row["job"],
            row["round"] or row["id"],
            datetime.fromisoformat(row["started"]),
            outcome,
            msgspec.json.decode(row["report"], type=Report),
        )

    def _lock(self, job: str) -> FileLock:
        self._home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self._home.path / "locks" / f"job-{job}.lock")


def scheduled_time(config: Config, name: str, round_: list[Run], now: datetime) -> datetime | None:
    """When the next fresh run is due. Times missed while nothing ran count as one."""
    last = round_[0].started if round_ else config.saved
    if round_ and last > now + CLOCK_FAULT:
        last = now - timedelta(days=366)
    return config.jobs[name].next_time(last)


def retry_time(round_: list[Run]) -> datetime | None:
    """When to take up what the round left undone; None if it left nothing."""
    if not round_ or round_[-1].outcome not in ("failed", "interrupted"):
        return None
    if len(round_) == 1 and round_[0].outcome == "interrupted":
        return round_[0].started
    pause: timedelta = FIRST_RETRY * 2 ** min(len(round_) - 1, 10)
    return round_[-1].started + min(pause, SLOWEST_RETRY)
