"""The web app through HTTP on loopback: a list after a mark, other pages, and many readers.

python -m benchmarks.web [--store embedded|neo4j] [--papers N | --home FOLDER]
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
from pathlib import Path

import click
import httpx
import numpy as np

from benchmarks import harness
from graphrec import Library, synthetic
from graphrec.settings import Settings
from graphrec.web import access
from tools.neo4j_server import Server

READERS = 20
ROUNDS = 5  # marks that each reader gives, in each of the two phases
OWN_PAPERS = 5  # at least, for a reader's author


class Visit:
    """One signed-in person with the list open."""

    def __init__(self, client: httpx.Client, author: str) -> None:
        self.client, self.author = client, author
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
            "/author": {"id": self.author},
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
def serving(settings: Settings) -> Iterator[str]:
    env = {k: v for k, v in os.environ.items() if not k.startswith(("NEO4J_", "GRAPHREC_"))}
    env["GRAPHREC_HOME"] = str(settings.home)
    if settings.neo4j:
        env |= {"NEO4J_URI": settings.neo4j.uri, "NEO4J_PASSWORD": settings.neo4j.password}
    command = [harness.GRAPHREC, "serve", "--port", "0"]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        try:
            said = server.stderr.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+", said)
            assert address, said
            yield address[0]
        finally:
            server.send_signal(signal.SIGINT)


@contextmanager
def people(library: Library) -> Iterator[list[tuple[str, str]]]:
    """Tokens of new people, each with an author drawn at random. They are removed afterwards."""
    index = library.home.index()
    written = np.bincount(index.corpus.bylines.indices)
    rows = np.random.default_rng(0).choice(np.flatnonzero(written >= OWN_PAPERS), READERS, False)
    names = [f"benchmark-{os.getpid()}-{row}" for row in rows]
    try:
        tokens = [access.issue(library, name)[1] for name in names]
        yield list(zip(tokens, (index.authors[row] for row in rows.tolist()), strict=True))
    finally:
        for name in names:
            access.revoke(library, name)
            for reader in library.readers.of(name):
                library.readers.remove(reader.name)


def measure(store: str, library: Library) -> None:
    with people(library) as everyone, serving(library.settings) as address, ExitStack() as stack:
        visits = []
        for token, author in everyone:
            headers = {"Authorization": f"Bearer {token}", "Origin": address}
            client = httpx.Client(
                base_url=address,
                headers=headers,
                follow_redirects=True,
                trust_env=False,
                timeout=60,
            )
            visits.append(Visit(stack.enter_context(client), author))

        times = [visit.mark() * 1000 for _ in range(ROUNDS) for visit in visits]
        names = [reader.name for reader in library.readers.all() if "benchmark-" in reader.name]
        bare = [harness.seconds(lambda n=n: library.recommend(reader=n, top=20)) for n in names]
        harness.report(
            f"{store}: mark, then the list's page (median)",
            statistics.median(times),
            "ms",
            baseline=("Library.recommend alone", statistics.median(bare) * 1000),
            target="under 150 ms",
        )
        harness.report(f"{store}: the same, 95th percentile", np.percentile(times, 95), "ms")
        for path in visits[0].pages():
            median = statistics.median(visit.open(path) for visit in visits)
            harness.report(f"{store}: {path} (median)", median * 1000, "ms")
        _together(store, visits)


def _together(store: str, visits: list[Visit]) -> None:
    """Everyone marks and opens pages at once, without a pause."""
    times, errors = [], []

    def browse(visit: Visit) -> None:
        for path in list(visit.pages())[:ROUNDS]:
            try:
                times.append(visit.mark())
                visit.open(path)
            except (httpx.HTTPError, AssertionError) as error:
                errors.append(error)

    with ThreadPoolExecutor(len(visits)) as pool:
        elapsed = harness.seconds(lambda: list(pool.map(browse, visits)))
    what = f"{store}: {len(visits)} readers at once"
    harness.report(f"{what}, errors", len(errors), "", target="0")
    if errors:
        raise SystemExit(f"the first error: {errors[0]!r}")
    harness.report(f"{what}, mark and list (median)", statistics.median(times) * 1000, "ms")
    harness.report(f"{what}, pages a second", 2 * len(times) / elapsed, "")


@click.command(help=__doc__)
@click.option("--store", "stores", type=click.Choice(["embedded", "neo4j"]), multiple=True)
@click.option("--papers", type=click.IntRange(1000), help="Generate this many, in place of hepth.")
@click.option(
    "--home",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Use this loaded home, on the embedded store.",
)
def main(stores: tuple[str, ...], papers: int | None, home: Path | None) -> None:
    if home:
        with Library(settings=Settings(home.absolute())) as library:
            return measure("embedded", library)
    with harness.scratch() as folder:
        if papers:
            corpus = synthetic.write(folder / "papers.jsonl", papers)
        else:
            corpus = harness.shared("corpora", "hepth.jsonl.gz")
        for store in stores or ("embedded", "neo4j"):
            with ExitStack() as stack:
                neo4j = None
                if store == "neo4j":
                    neo4j = stack.enter_context(Server(folder / "server")).settings
                library = stack.enter_context(Library(settings=Settings(folder / store, neo4j)))
                library.load(corpus, train=False)
                measure(store, library)
    return None


if __name__ == "__main__":
    main()
