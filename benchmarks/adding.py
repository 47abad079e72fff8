"""Adding a day's papers and listing again, over the first load; and what it costs in quality."""

import argparse
import gzip
import itertools
import json
import statistics
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np

import graphrec
from benchmarks.harness import apart, data_file, neo4j_env, report, run, scratch
from benchmarks.quality.data import read_corpus
from benchmarks.quality.trials import Trial, catchup, feed
from graphrec import synthetic
from graphrec.model.settings import Settings
from graphrec.scoring.blend.fitting import DISCOUNTS

CASES = {"hepth": (100, 3), "300000": (300, 8), "1000000": (1000, 15)}  # added, the ratio wanted
DAYS = 6  # loads in a row, enough for the embedded graph to fold its log in
LOADS, LATE_SHARE = 10, 0.08  # in which the newest papers arrive; they stay short of a renewal


def write_corpus(folder: Path, corpus: str, added: int) -> None:
    """first.jsonl, and for each day an added-N.jsonl with the papers that follow it."""
    whole = folder / "first.jsonl"
    if corpus == "hepth":
        whole.write_bytes(gzip.decompress(data_file("hepth.jsonl.gz").read_bytes()))
    else:
        synthetic.write(whole, int(corpus) + DAYS * added)
    with whole.open("rb+") as file:
        end = list(itertools.accumulate(map(len, file)))[-DAYS * added - 1]
        file.seek(end)
        for day, lines in enumerate(itertools.batched(file, added, strict=True)):
            (folder / f"added-{day}.jsonl").write_bytes(b"".join(lines))
        file.truncate(end)


def cost(folder: Path, store: str, target: str) -> None:
    seconds, megabytes = [], []
    with scratch() as place, ExitStack() as stack:
        env = stack.enter_context(neo4j_env(place)) if store == "neo4j" else {}
        command = partial(run, place / "home", **env)
        first = "the first load", command("load", folder / "first.jsonl", "--no-train").seconds
        for file in sorted(folder.glob("added-*.jsonl")):
            papers = [json.loads(line) for line in file.read_bytes().splitlines()]
            author = next(person["id"] for paper in papers for person in paper.get("authors", ()))
            adding = command("load", file, "--no-train")
            seconds.append(adding.seconds + command("recommend", "--author", author).seconds)
            megabytes.append(adding.megabytes)
    what = f"{store}: adding {len(papers):,} papers and listing"
    report(what, seconds[0], baseline=first, target=target)
    report(f"  the mean of {DAYS} such days", statistics.mean(seconds), baseline=first)
    report("  the slowest", max(seconds), baseline=first)
    report("  peak memory", max(megabytes), "MB", target="2,500 at 1M")


def ndcg(loads: list[list[dict]], trial: Trial) -> float:
    with scratch() as folder, graphrec.Library(settings=Settings(folder)) as library:
        for papers in loads:
            library.add(papers, train=False)
        assert bool(library._home.index().drift[0]) == (len(loads) > 1)
        gains = []
        for person in trial.people:
            listed = library.recommend(person.id, since=trial.only_year)
            hits = [entry.paper.id in person.answers for entry in listed]
            gains.append(hits @ DISCOUNTS[: len(hits)] / DISCOUNTS[: len(person.answers)].sum())
    return statistics.mean(gains)


def quality(lists: int) -> None:
    corpus = read_corpus(data_file("hepth.jsonl.gz"))
    trials = {"catchup": catchup(corpus, 2000, lists), "feed": feed(corpus, 2000, lists, bare=0.5)}
    for name, trial in trials.items():
        papers = sorted(trial.papers, key=lambda paper: (paper["year"] or 0, paper["id"]))
        cuts = np.linspace((1 - LATE_SHARE) * len(papers), len(papers), LOADS + 1).astype(int)
        loads = [papers[start:end] for start, end in itertools.pairwise([0, *cuts])]
        fresh = "a fresh index", ndcg([papers], trial)
        what = f"nDCG@10 of `{name}` after {LOADS} small loads"
        report(what, ndcg(loads, trial), "", baseline=fresh, target="ratio < 1.01")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="*", choices=CASES, default=list(CASES))
    stores = "embedded", "neo4j"
    parser.add_argument("--stores", nargs="+", choices=stores, default=stores)
    parser.add_argument("--lists", type=int, default=500, help="for the quality on hepth; 0 skips")
    arguments = parser.parse_args()
    for corpus in arguments.corpora:
        added, ratio = CASES[corpus]
        print(f"\n{corpus}")
        with scratch() as folder:
            apart(write_corpus, folder, corpus, added)
            for store in arguments.stores:
                cost(folder, store, f"ratio {ratio}")
    if arguments.lists:
        print()
        quality(arguments.lists)


if __name__ == "__main__":
    main()
