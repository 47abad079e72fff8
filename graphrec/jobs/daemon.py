"""Keeping the schedule: look every minute for what is due, until told to stop."""

import logging
from collections.abc import Callable
from threading import Event
from time import time

PERIOD = 60  # seconds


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
