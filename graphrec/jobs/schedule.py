"""When a job is next due, and the daemon's loop that looks for that."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from threading import Event
from time import time

from graphrec.jobs.config import Config
from graphrec.jobs.services import Services
from graphrec.state.job_records import JobStatus, Run

FIRST_RETRY = timedelta(minutes=5)  # doubles with each attempt
SLOWEST_RETRY = timedelta(hours=12)
CLOCK_FAULT = timedelta(days=1)  # a run this far in the future does not hold the schedule up
PERIOD = 60  # seconds between the daemon's looks


def utc(now: datetime | None) -> datetime:
    """`now`, or else the clock's time, as it is stored."""
    return (now or datetime.now(UTC)).astimezone(UTC).replace(microsecond=0)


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


def job_status(services: Services, config: Config, name: str, now: datetime) -> JobStatus:
    job, round_ = config.jobs[name], services.history.last_round(name)
    times = [scheduled_time(config, name, round_, now), job.schedule and retry_time(round_)]
    return JobStatus(
        name,
        job.schedule and f"{job.schedule} ({job.zone})",
        round_[-1] if round_ else None,
        min((time.astimezone(job.zone) for time in times if time), default=None),
        len(services.ledger().owed(name)),
    )


def keep(run_due: Callable[[], None], stop: Event) -> None:
    """Call `run_due` now and as each minute of the clock begins. Its failures are logged."""
    last = None
    while not stop.is_set():
        if (period := time() // PERIOD) != last:
            last = period
            try:
                run_due()
            except Exception:
                logging.getLogger(__name__).exception("The schedule could not be checked")
        stop.wait(1)  # a signal that went to another thread is handled on waking
