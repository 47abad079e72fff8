"""The web app through HTTP on loopback: a list after a mark, other pages, and many readers.

python -m benchmarks.web [--store embedded|neo4j] [--papers N | --home FOLDER] [--memory MB]
"""

import os
import re
import signal
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count
from pathlib import Path

import click
import httpx
import numpy as np
import psutil

from benchmarks import harness
from benchmarks.visiting import borrowed, store_env
from graphrec import Library, synthetic
from graphrec.model.settings import Settings
from graphrec.scoring.corpus import wrote
from tools.neo4j_server import Server

READERS = 20
ROUNDS = 2  # marks that each reader gives, in each of the two phases
SAMPLE = 9  # readers for whom each other page is timed
OWN_PAPERS = 5  # at least, for a reader's author
_SIZE = r"(\w+):\s+(\d+) kB"


class Visit:
    """One signed-in person with the list open. `other` is the author whom they look up."""

    def __init__(self, client: httpx.Client, author: str, other: str) -> None:
        self.client, self.other = client, other
        form = {"author": author, "relation": "authors", "on": 1}
        self._read(client.post("/relation", data=form))

    def mark(self) -> float:
        """Like the first paper; the seconds until the next list's page has arrived."""
        start, marked = time.perf_counter(), self.first
        self._read(self.client.post("/mark", data={"paper": marked, "mark": "relevant"}))
        assert self.first != marked
        return time.perf_counter() - start

    def pages(self) -> dict[str, dict[str, str]]:
        return {
            "/why": {"paper": self.first},
            "/paper": {"id": self.first},
            "/author": {"id": self.other},
            "/search": {"q": self.title},
            "/marks": {},
        }

    def open(self, path: str) -> float:
        query = self.pages()[path]
        return harness.seconds(lambda: self.client.get(path, params=query).raise_for_status())

    def _read(self, reply: httpx.Response) -> None:
        card = r'data-paper="(.*?)".*?dir="auto">(.*?)<'
        found = re.search(card, reply.raise_for_status().text, re.DOTALL)
        assert found, "the list is empty"
        self.first, self.title = found.groups()


@contextmanager
def serving(settings: Settings) -> Iterator[tuple[str, int]]:
    """The address and process id of a new server."""
    env = {k: v for k, v in os.environ.items() if not k.startswith(("NEO4J_", "GRAPHREC_"))}
    env |= store_env(settings) | {"GRAPHREC_HOME": str(settings.home)}
    command = [harness.GRAPHREC, "serve", "--port", "0"]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        try:
            said = server.stderr.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+", said)
            assert address, said
            yield address[0], server.pid
        finally:
            server.send_signal(signal.SIGINT)


def measure(settings: Settings, memory: int | None = None) -> None:
    """Time the pages on a loaded home, for people whose authors are drawn at random.

    `memory` is all the MB that the server may have, for itself and for its files.
    """
    store = "neo4j" if settings.neo4j else "embedded"
    with borrowed(settings) as library, ExitStack() as stack:
        index = library._home.index()
        active = np.flatnonzero(np.diff(wrote(index.corpus).indptr) >= OWN_PAPERS)
        authors = [index.authors[row] for row in np.random.default_rng(0).choice(active, READERS)]
        tokens = [library.access.issue(f"person-{n}")[1] for n in range(READERS)]
        if memory:
            stack.enter_context(harness.only_free(memory))
        address, pid = stack.enter_context(serving(library.settings))
        visits = []
        for token, author, other in zip(tokens, authors, reversed(authors), strict=True):
            client = httpx.Client(
                base_url=address,
                headers={"Authorization": f"Bearer {token}", "Origin": address},
                follow_redirects=True,
                trust_env=False,
                timeout=120,
            )
            visits.append(Visit(stack.enter_context(client), author, other))

        times = [visit.mark() * 1000 for _ in range(ROUNDS) for visit in visits]
        names = [reader.name for reader in library.readers.all()[:SAMPLE]]
        bare = [harness.seconds(partial(library.recommend, reader=n, top=20)) for n in names]
        harness.report(
            f"{store}: mark, then the list's page (median)",
            statistics.median(times),
            "ms",
            baseline=("Library.recommend alone", statistics.median(bare) * 1000),
            target="150 on hepth",
        )
        harness.report(f"{store}: the same, 95th percentile", np.percentile(times, 95), "ms")
        for path in visits[0].pages():
            median = statistics.median(visit.open(path) for visit in visits[:SAMPLE])
            harness.report(f"{store}: {path} (median)", median * 1000, "ms")
        _together(store, visits, psutil.Process(pid))
        _report_memory(store, pid)


def _together(store: str, visits: list[Visit], server: psutil.Process) -> None:
    """Everyone marks and opens pages at once, without a pause."""
    times, errors = [], []

    def browse(number: int, visit: Visit) -> None:
        paths = list(visit.pages())
        for turn in range(number, number + ROUNDS):
            try:
                times.append(visit.mark())
                visit.open(paths[turn % len(paths)])
            except (httpx.HTTPError, AssertionError) as error:
                errors.append(error)

    before = sum(server.cpu_times()[:2])
    with ThreadPoolExecutor(len(visits)) as pool:
        elapsed = harness.seconds(lambda: list(pool.map(browse, count(), visits)))
    what, pages = f"{store}: {len(visits)} readers at once", 2 * len(times)
    harness.report(f"{what}, errors", len(errors), "", target="0")
    if errors:
        raise SystemExit(f"the first error: {errors[0]!r}")
    harness.report(f"{what}, mark and list (median)", statistics.median(times) * 1000, "ms")
    harness.report(f"{what}, pages a second", pages / elapsed, "")
    spent = sum(server.cpu_times()[:2]) - before
    harness.report(f"{what}, server CPU for a page", spent / pages * 1000, "ms")


def _report_memory(store: str, pid: int) -> None:
    """Linux alone tells a running process's peak."""
    if (path := Path(f"/proc/{pid}/status")).exists():
        sizes = {name: int(kb) / 1024 for name, kb in re.findall(_SIZE, path.read_text())}
        harness.report(f"{store}: server's peak memory", sizes["VmHWM"], "MB", target="2,000 at 1M")
        harness.report("  at the end, its own", sizes["RssAnon"], "MB")
        harness.report("  and in mapped files, which the system may drop", sizes["RssFile"], "MB")


@click.command(help=__doc__)
@click.option("--store", "stores", type=click.Choice(["embedded", "neo4j"]), multiple=True)
@click.option("--papers", type=click.IntRange(1000), help="Generate this many, in place of hepth.")
@click.option(
    "--home",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Use this loaded home, on the embedded store.",
)
@click.option("--memory", type=click.IntRange(500), help="Fill all free memory but so many MB.")
def main(
    stores: tuple[str, ...], papers: int | None, home: Path | None, memory: int | None
) -> None:
    if home:
        return measure(Settings(home.absolute()), memory)
    with harness.scratch() as folder:
        if papers:
            corpus = synthetic.write(folder / "papers.jsonl", papers)
        else:
            corpus = harness.data_file("hepth.jsonl.gz")
        for store in stores or ("embedded", "neo4j"):
            with ExitStack() as stack:
                neo4j = None
                if store == "neo4j":
                    neo4j = stack.enter_context(Server(folder / "server")).settings
                library = stack.enter_context(Library(settings=Settings(folder / store, neo4j)))
                library.load(corpus, train=False)
                measure(library.settings, memory)
    return None


if __name__ == "__main__":
    main()
