"""When a job is next due."""

from datetime import datetime, timedelta

from graphrec.jobs.config import Config
from graphrec.state.job_records import Run

FIRST_RETRY = timedelta(minutes=5)  # doubles with each attempt
SLOWEST_RETRY = timedelta(hours=12)
CLOCK_FAULT = timedelta(days=1)  # a run this far in the future does not hold the schedule up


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
