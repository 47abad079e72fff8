"""Keeping the schedule: look every minute for what is due, until told to stop."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime
from threading import Event

from apscheduler.schedulers.background import BackgroundScheduler

LOOKS = {"second": "0"}  # at the start of each minute


def keep(run_due: Callable[[], None], stop: Event) -> None:
    """What is due is read from the history, so downtime and restarts lose nothing."""
    logger = logging.getLogger("graphrec.scheduler")
    logger.setLevel(logging.ERROR)  # it would warn of each minute that a long run covers
    scheduler = BackgroundScheduler(timezone=UTC, logger=logger)
    scheduler.add_job(
        run_due,
        "cron",
        **LOOKS,
        next_run_time=datetime.now(UTC),
        max_instances=1,
        coalesce=True,
        misfire_grace_time=None,
    )
    scheduler.start()
    try:
        while not stop.wait(1):  # a signal that went to another thread is handled on waking
            pass
    finally:
        stop.set()
        scheduler.shutdown()
