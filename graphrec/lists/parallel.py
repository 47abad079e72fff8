"""Scoring many subjects: in this process, on the other cores, or on a Dask cluster.

Every way runs the same scorer on the same index, so the lists are identical.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from graphrec.errors import ServiceError
from graphrec.index.files import open_index
from graphrec.scoring.base import Ranking, Scorer, Subject
from graphrec.scoring.blend.vectors import one_thread
from graphrec.scoring.corpus import Corpus

BATCH = 64
WORTH_WORKERS = 3.0  # seconds of scoring left; starting a worker takes about one
CONNECT_SECONDS = 10

Submit = Callable[[list[Subject]], Any]  # returns a future of `_score`'s result


@dataclass(frozen=True)
class Task:
    corpus: Corpus
    folder: Path  # where other processes can map the same corpus
    scorer: Callable[[Corpus], Scorer]  # must survive pickling
    top: int


def rank_all(
    task: Task, batches: Iterator[list[Subject]], count: int, cluster: str | None
) -> Iterator[list[Ranking]]:
    """The rankings of each of `count` batches, in order."""
    here = partial(_score, task.corpus, task.scorer, task.top)
    if not cluster or count < 2:
        for left in reversed(range(count)):
            batch, start = next(batches), time.perf_counter()
            rankings = here(batch)
            seconds_left = left * (time.perf_counter() - start)
            yield rankings or []
            if left > 1 and seconds_left > WORTH_WORKERS and _cores() > 1:
                break
        else:
            return
    with _on_cluster(task, cluster) if cluster else _on_cores(task) as (submit, workers):
        running: deque[tuple[list[Subject], Any]] = deque()
        while (batch_or_none := next(batches, None)) is not None or running:
            if batch_or_none is not None:
                running.append((batch_or_none, submit(batch_or_none)))
            if batch_or_none is None or len(running) > 2 * workers:
                batch, future = running.popleft()
                yield future.result() or here(batch) or []


def _score(
    corpus: Corpus | Path, scorer: Callable[[Corpus], Scorer], top: int, batch: Sequence[Subject]
) -> list[Ranking] | None:
    """None if a load has replaced the index before this process could map it."""
    mapped = _mapped(corpus) if isinstance(corpus, Path) else corpus
    with one_thread():
        return None if mapped is None else list(scorer(mapped).rank(batch, top))


@lru_cache(maxsize=1)
def _mapped(folder: Path) -> Corpus | None:
    index = open_index(folder)
    return index.corpus if index else None


def _cores() -> int:
    import loky

    return int(loky.cpu_count())  # heeds container limits and LOKY_MAX_CPU_COUNT


@contextmanager
def _on_cores(task: Task) -> Iterator[tuple[Submit, int]]:
    import loky

    with loky.ProcessPoolExecutor(_cores()) as pool:
        try:
            yield partial(pool.submit, _score, task.folder, task.scorer, task.top), _cores()
        except loky.BrokenProcessPool:
            raise ServiceError("a scoring process was killed, perhaps for lack of memory") from None


@contextmanager
def _on_cluster(task: Task, address: str) -> Iterator[tuple[Submit, int]]:
    try:
        import distributed
    except ImportError:
        raise ServiceError("GRAPHREC_CLUSTER needs graphrec's `cluster` extra") from None
    dask: Any = distributed
    lost = OSError, dask.CancelledError, dask.KilledWorker, dask.client.FutureCancelledError
    try:
        with dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:
            client.wait_for_workers(1, CONNECT_SECONDS)
            # Workers that see the home map its index; the others are sent a copy.
            sees_home = client.run(Path.exists, task.folder, on_error="ignore")
            corpus = task.folder
            if not all(sees_home.values()):
                corpus = client.scatter(task.corpus, broadcast=True, hash=False)
            submit = partial(client.submit, _score, corpus, task.scorer, task.top, pure=False)
            yield submit, sum(client.nthreads().values())
    except (*lost, ValueError) as error:
        raise ServiceError(f"the Dask cluster at {address} failed: {error}") from None
