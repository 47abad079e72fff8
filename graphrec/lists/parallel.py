"""Scoring many subjects: in this process, on the other cores, or on a Dask cluster.

Every way runs the same scorer on the same index, so the lists are identical.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

from graphrec.errors import ServiceError
from graphrec.index.files import open_index
from graphrec.scoring.arithmetic import one_thread
from graphrec.scoring.base import Query, Ranking, Scorer
from graphrec.scoring.corpus import Corpus

BATCH = 64
WORTH_WORKERS = 3.0  # seconds of scoring left; starting a worker takes about one
CONNECT_SECONDS = 10

Recipe = Callable[[Corpus], Scorer]  # must survive pickling
Workers = tuple[Callable[[list[Query]], Any], int]  # from a batch to a future; their number


@dataclass(frozen=True)
class Task:
    corpus: Corpus
    folder: Path  # where other processes can map the same corpus
    scorer: Recipe
    top: int


def rank_all(
    task: Task, batches: Iterator[list[Query]], count: int, cluster: str | None
) -> Iterator[list[Ranking]]:
    """The rankings of each of `count` batches, in order."""
    if cluster and count > 1:
        yield from _delegated(task, batches, _on_cluster(task, cluster))
        return
    for done, batch in enumerate(batches, 1):
        start = time.perf_counter()
        rankings = _score(task.corpus, task.scorer, task.top, batch)
        left, seconds = count - done, time.perf_counter() - start
        yield rankings
        if left > 1 and left * seconds > WORTH_WORKERS and _cores() > 1:
            yield from _delegated(task, batches, _on_cores(task))
            return


def _delegated(
    task: Task, batches: Iterator[list[Query]], pool: AbstractContextManager[Workers]
) -> Iterator[list[Ranking]]:
    """Only two batches for each worker are under way, as the subjects of all would fill memory."""
    with pool as (submit, workers):
        submitted = ((batch, submit(batch)) for batch in batches)
        running = deque(islice(submitted, 2 * workers))
        while running:
            running.extend(islice(submitted, 1))
            batch, future = running.popleft()
            yield future.result() or _score(task.corpus, task.scorer, task.top, batch)


def _score(corpus: Corpus, scorer: Recipe, top: int, batch: list[Query]) -> list[Ranking]:
    with one_thread():
        return list(scorer(corpus).rank(batch, top))


def _score_there(
    corpus: Corpus | Path, scorer: Recipe, top: int, batch: list[Query]
) -> list[Ranking] | None:
    """In a worker. None if a load has replaced the index before the worker could map it."""
    mapped = _mapped(corpus) if isinstance(corpus, Path) else corpus
    return None if mapped is None else _score(mapped, scorer, top, batch)


@lru_cache(maxsize=1)
def _mapped(folder: Path) -> Corpus | None:
    index = open_index(folder)
    return index.corpus if index else None


def _cores() -> int:
    import loky

    return int(loky.cpu_count())  # heeds container limits and LOKY_MAX_CPU_COUNT


@contextmanager
def _on_cores(task: Task) -> Iterator[Workers]:
    import loky

    with loky.ProcessPoolExecutor(_cores()) as pool:
        try:
            yield partial(pool.submit, _score_there, task.folder, task.scorer, task.top), _cores()
        except loky.BrokenProcessPool:
            raise ServiceError("a scoring process was killed, perhaps for lack of memory") from None


@contextmanager
def _on_cluster(task: Task, address: str) -> Iterator[Workers]:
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
            submit = partial(client.submit, _score_there, corpus, task.scorer, task.top, pure=False)
            yield submit, sum(client.nthreads().values())
    except (*lost, ValueError) as error:
        raise ServiceError(f"the Dask cluster at {address} failed: {error}") from None
