"""The state of the papers and the jobs, without what names paths or servers."""

from dataclasses import dataclass
from datetime import datetime

from graphrec.state.job_records import Unserved
from graphrec.web.visitor import Visitor

_RUNS = 20


@dataclass(frozen=True)
class JobRun:
    job: str
    started: datetime
    outcome: str  # ok, failed, interrupted or running
    summary: str


@dataclass(frozen=True)
class Job:
    name: str
    schedule: str | None
    next: datetime | None
    last_outcome: str | None


@dataclass(frozen=True)
class ServerStatus:
    problems: int  # `graphrec status` names them
    papers: int
    newest: str | None  # the date of the newest paper
    jobs: tuple[Job, ...]
    runs: tuple[JobRun, ...]  # newest first
    unserved: tuple[Unserved, ...]  # for the owner alone


def status_for(visitor: Visitor) -> ServerStatus:
    jobs = visitor.library.jobs
    status = jobs.status(people=visitor.sign_in.is_owner)
    return ServerStatus(
        len(status.problems),
        status.papers,
        status.newest,
        tuple(
            Job(j.name, j.schedule, j.next, j.last.outcome if j.last else None) for j in status.jobs
        ),
        tuple(JobRun(r.job, r.started, r.outcome, r.summary()) for r in jobs.history(limit=_RUNS)),
        status.unserved,
    )
