"""Timing and printing shared by the benchmarks. Every figure stands beside a baseline or limit."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import psutil

DATA_VARIABLE = "GRAPHREC_BENCH_DATA"
GRAPHREC = Path(sys.executable).with_name("graphrec")


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  # the process's peak resident memory
    output: str


def seconds(work: Callable[[], object], repeat: int = 1) -> float:
    """The median wall time of `work`."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def run(home: Path, *arguments: object, **env: str) -> Run:
    """Run the `graphrec` command on `home`: on the embedded store, unless `env` says otherwise."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("NEO4J_", "GRAPHREC_"))}
    command = [GRAPHREC, *map(str, arguments)]
    environment = inherited | env | {"GRAPHREC_HOME": str(home)}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        if process.returncode:
            raise RuntimeError(f"graphrec {arguments} failed: {messages.read()}")
        return Run(elapsed, usage.ru_maxrss / 1024, output.read())


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="graphrec-bench-") as folder:
        yield Path(folder)


@contextmanager
def only_free(megabytes: int) -> Iterator[None]:
    """Hold the rest of the machine's memory, so that files cannot be cached in it either."""
    ballast = []
    while psutil.virtual_memory().available > megabytes << 20:
        ballast.append(b"x" * (32 << 20))
    yield


def apart(work: Callable[..., object], *arguments: object) -> None:
    """Run in a new process. A command's peak memory starts at its parent's size."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(work, *arguments).result()


def data_file(name: str) -> Path:
    """A file in the user's folder of corpora. Ends the benchmark, saying why, if there is none."""
    folder = os.environ.get(DATA_VARIABLE)
    if not folder:
        raise SystemExit(f"set {DATA_VARIABLE} to a folder with {name}; see docs/benchmarks.md")
    path = Path(folder, name).expanduser().absolute()
    if not path.is_file():
        raise SystemExit(f"{path} is absent; see docs/benchmarks.md")
    return path


def report(
    what: str,
    value: float,
    unit: str = "s",
    *,
    baseline: tuple[str, float] | None = None,
    target: str = "",
) -> None:
    """Print one figure; the ratio is the baseline's value over ours."""
    beside = ""
    if baseline:
        name, other = baseline
        beside = f"{name}: {other:.4g} {unit}, ratio {other / value:.2f}"
    goal = f"  [target: {target}]" if target else ""
    print(f"{what:<58}{value:>9.4g} {unit:<4}{beside}{goal}", flush=True)


@contextmanager
def neo4j_env(folder: Path) -> Iterator[dict[str, str]]:
    """Start a new Neo4j server, and yield the variables that select it."""
    from tools.neo4j_server import Server

    with Server(folder / "neo4j") as server:
        yield {"NEO4J_URI": server.settings.uri, "NEO4J_PASSWORD": server.password}
