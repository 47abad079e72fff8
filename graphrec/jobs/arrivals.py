"""Which papers are new: those that a job first saw lately, even if they were indexed late."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np

from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.jobs.config import Job
from graphrec.model.readers import Filters
from graphrec.readers.filters import passing
from graphrec.scoring.corpus import Mask, Rows
from graphrec.state.history import History
from graphrec.state.job_records import Run

_BEGUN = ""  # stands among a job's papers once it has looked, even at an empty library
_UNSEEN = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Arrivals:
    index: Index
    runs: Rows  # the run in which each paper arrived; 0 if it is old
    window: int  # the first run of the last `new_days`

    def count(self, first_run: int) -> int:
        return int(np.count_nonzero(self.runs >= first_run))

    def ids(self, first_run: int) -> list[str]:
        return [self.index.papers[row] for row in np.flatnonzero(self.runs >= first_run).tolist()]


def look(home: Home, job: Job, run: Run, record: bool = True) -> Arrivals:
    """Note the papers that the job has not seen yet as arriving in `run`.

    The first look cannot know when papers came, so it goes by their dates.
    """
    index = home.index()

    def dated_within(days: int) -> Mask:
        return passing(index, Filters(since=str(run.started.date() - timedelta(days))))

    fresh = dated_within(job.new_days) & (index.corpus.dates // 10_000 <= run.started.year + 1)

    history = History(home.state)
    seen = history.arrivals(run.job)
    window = history.first_since(run.job, run.started - timedelta(job.new_days))
    first_look = seen.pop(_BEGUN, None) is None
    ids = list(seen)
    rows, runs = index.papers.rows(ids), np.full(len(index.papers), _UNSEEN)
    # Versions that were merged since arrived with the first of them.
    np.minimum.at(runs, rows[rows >= 0], np.fromiter(seen.values(), np.int64)[rows >= 0])

    watched = dated_within(job.late_days) | (index.corpus.dates == 0)
    unseen = np.flatnonzero(watched & (runs == _UNSEEN))
    runs[unseen] = fresh[unseen] * run.id if first_look else run.id
    if record:
        added = {index.papers[row]: int(runs[row]) for row in unseen.tolist()}
        aged = np.flatnonzero(~np.append(watched, True)[rows])  # row -1, a removed paper, stays
        history.change_arrivals(run.job, {_BEGUN: 0} | added, [ids[n] for n in aged.tolist()])
    return Arrivals(index, np.where(watched, runs, 0), window or run.id)
