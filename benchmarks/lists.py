"""Default lists: one warm list with its reasons beside arxiv-sanity's SVM, and what pruning costs.

On hepth as it stood in 2000, or with --papers on so many generated papers.
"""

import argparse
import json
import statistics
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import graphrec
from benchmarks.harness import data_file, report, scratch, seconds
from benchmarks.quality.baselines import svm
from benchmarks.quality.data import read_corpus
from benchmarks.quality.matrices import Matrices
from benchmarks.quality.trials import Person, Trial, catchup
from graphrec import synthetic
from graphrec.index import Index
from graphrec.model.settings import Settings
from graphrec.scoring.base import Query
from graphrec.scoring.blend import Blend
from graphrec.scoring.blend.fitting import DISCOUNTS
from graphrec.scoring.blend.retrieval import ALL_ARE_CANDIDATES
from graphrec.scoring.corpus import Rows, row_of, wrote
from tools.neo4j_server import Server

SVM_LISTS = 10


def make_trial(papers: int | None, lists: int, folder: Path) -> Trial:
    """The `catchup` trial, on hepth or on generated papers."""
    if papers:
        return catchup(read_corpus(synthetic.write(folder / "all.jsonl", papers)), 2022, lists)
    return catchup(read_corpus(data_file("hepth.jsonl.gz")), 2000, lists)


def warm_lists(library: graphrec.Library, trial: Trial) -> None:
    corpus = Matrices(trial.papers)
    seeds = [corpus.flags(person.seeds) for person in trial.people[:SVM_LISTS]]
    svm(corpus, seeds[0])  # builds its features, which is not timed
    library.recommend(trial.people[0].id)
    theirs = statistics.mean(seconds(partial(svm, corpus, each)) for each in seeds) * 1e3
    ours = [seconds(partial(library.recommend, person.id)) * 1e3 for person in trial.people]
    what = f"one warm list with reasons, {len(trial.papers):,} papers"
    report(what, statistics.mean(ours), "ms", baseline=("SVM", theirs), target="ratio 5 on hepth")
    report("  95th percentile", float(np.percentile(ours, 95)), "ms", target="under 300")


def pruned_and_exact(index: Index, author: str) -> list[Rows]:
    """The list, and the one that is made of the best of all eligible papers."""
    corpus, row = index.corpus, index.authors.row(author)
    blend, subject = Blend(corpus), Query(np.array([row]), row_of(wrote(corpus), row))
    everything = replace(subject, among=np.flatnonzero(subject.eligible(corpus)))
    (best,) = blend.rank([everything], ALL_ARE_CANDIDATES)
    exact = replace(subject, allowed=np.isin(np.arange(len(corpus)), best.rows))
    return [ranking.rows for ranking in blend.rank([subject, exact], 10)]


def pruning(index: Index, people: list[Person]) -> None:
    gains, overlaps = [], []
    for person in people:
        pruned, exact = pruned_and_exact(index, person.id)
        truth = [index.papers.row(paper) for paper in person.answers]
        ideal = DISCOUNTS[: len(truth)].sum()
        gains.append([np.isin(rows, truth) @ DISCOUNTS / ideal for rows in (pruned, exact)])
        overlaps.append(np.isin(exact, pruned).mean())
    ours, best = np.mean(gains, axis=0)
    report("nDCG@10 of the pruned list", ours, "", baseline=("exact", best), target="ratio < 1.02")
    report("share of the exact top ten that it holds", 100 * statistics.mean(overlaps), "%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, help="generate so many papers instead of hepth")
    parser.add_argument("--lists", type=int, default=200)
    parser.add_argument("--exact-lists", type=int, help="how many to compare with the exact list")
    parser.add_argument("--neo4j", action="store_true", help="on a new Neo4j server")
    arguments = parser.parse_args()
    with scratch() as folder, ExitStack() as stack:
        neo4j = stack.enter_context(Server(folder / "server")).settings if arguments.neo4j else None
        library = stack.enter_context(graphrec.Library(settings=Settings(folder / "home", neo4j)))
        trial = make_trial(arguments.papers, arguments.lists, folder)
        visible = folder / "visible.jsonl"
        with visible.open("w") as file:
            file.writelines(json.dumps(paper) + "\n" for paper in trial.papers)
        library.load(visible, train=False)
        warm_lists(library, trial)
        pruning(library._home.index(), trial.people[: arguments.exact_lists])


if __name__ == "__main__":
    main()
