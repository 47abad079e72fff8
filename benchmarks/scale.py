"""Loading, every command, Python, the web app and jobs, on generated corpora."""

import argparse
import itertools
import statistics
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import interfaces, jobs, warm, web
from benchmarks.harness import apart, neo4j_env, report, run, scratch
from graphrec import synthetic
from graphrec.index.files import open_index
from graphrec.model.settings import Neo4jSettings, Settings
from graphrec.scoring.corpus import coauthorship


def authors_at(home: Path, quantiles: list[float]) -> list[str]:
    """Authors by how many co-authors they have: 1 is the best-connected."""
    (folder,) = (home / "index").iterdir()
    index = open_index(folder)
    order = np.argsort(np.diff(coauthorship(index.corpus).indptr), kind="stable")
    return [index.authors[order[int(share * (len(order) - 1))]] for share in quantiles]


def measure(size: int, folder: Path, env: dict[str, str], memory: int | None) -> dict[str, float]:
    home = folder / "home"
    graphrec = partial(run, home, **env)
    corpus = synthetic.write(folder / "papers.jsonl", size)
    load = graphrec("load", corpus, "--no-train")
    report("load and index", load.seconds)
    report("  peak memory", load.megabytes, "MB", target="6,000 at 1M")
    for part in ("catalogue", "graph", "index"):
        if stored := sum(f.stat().st_size for f in (home / part).rglob("*") if f.is_file()):
            report(f"  bytes per paper on disk, {part}", stored / size, "B")
    report("train", graphrec("train").seconds)

    *people, hub = authors_at(home, [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1])
    lists = [graphrec("recommend", "--author", person) for person in people]
    process = statistics.median(each.seconds for each in lists)
    report("a recommend process", process)
    report("  peak memory", max(each.megabytes for each in lists), "MB", target="2,000 at 1M")
    neo4j = Neo4jSettings(env["NEO4J_URI"], password=env["NEO4J_PASSWORD"]) if env else None
    settings = Settings(home, neo4j)
    apart(warm.measure, settings, corpus)
    paper = f"syn{size // 2}"
    for method in ("blend", "hybrid", "basic", "can", "du", "du-title"):
        listed = graphrec("recommend", "--author", hub, "--method", method)
        target = "5 at 1M" if method.startswith(("can", "du")) else ""
        report(f"{method} for the best-connected author", listed.seconds, target=target)
    for method in ("can", "du"):
        listed = graphrec("recommend", "--author", people[2], "--method", method, "--gamma", 0.5)
        report(f"{method} with another gamma, for a median author", listed.seconds)
    for command in (
        ["stats"],
        ["search", "coral reefs with random walks"],
        ["show", paper],
        ["neighbors", people[0], "--depth", 2],
        ["path", people[0], people[3]],
        ["explain", "--author", people[0], paper],
        ["reader", "add", "ada", "--author", people[0]],
        ["mark", "ada", paper, "--as", "relevant"],
    ):
        report(command[0], graphrec(*command).seconds)

    apart(interfaces.measure, settings)
    apart(web.measure, settings)
    apart(jobs.measure, settings)

    if memory:  # last, as it empties the system's cache of files
        print(f"with {memory:,} MB of memory:")
        apart(web.measure, settings, memory)
    return {"load time": load.seconds, "load memory": load.megabytes, "recommend process": process}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[30_000, 100_000])
    parser.add_argument("--neo4j", action="store_true", help="on a new Neo4j server")
    parser.add_argument("--memory", type=int, help="also serve with only so many MB left free")
    arguments = parser.parse_args()
    figures = {}
    for size in arguments.sizes:
        print(f"\n{size:,} papers, {'Neo4j' if arguments.neo4j else 'embedded'}")
        with scratch() as folder, ExitStack() as stack:
            env = stack.enter_context(neo4j_env(folder)) if arguments.neo4j else {}
            figures[size] = measure(size, folder, env, arguments.memory)
    print()
    for small, large in itertools.combinations(sorted(figures), 2):
        for what, value in figures[large].items():
            report(f"{what}, {large:,} over {small:,}", value / figures[small][what], "×")


if __name__ == "__main__":
    main()
