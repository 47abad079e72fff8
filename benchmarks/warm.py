"""Warm default lists on a large generated corpus, beside arxiv-sanity's SVM. Part of `scale`."""

import itertools
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from scipy import sparse

from benchmarks.harness import report, seconds
from benchmarks.lists import pruned_and_exact
from benchmarks.quality.baselines import svm_scores
from benchmarks.quality.matrices import sanity_vectorizer
from graphrec import Library
from graphrec.model.records import Record
from graphrec.model.settings import Settings

LISTS, SVM_LISTS, EXACT_LISTS = 200, 3, 10
SAMPLE = 30_000  # papers that the SVM's vocabulary comes from; all word pairs would fill 20 GB


def sample_authors(library: Library) -> list[str]:
    authors = library._home.index().authors
    return [authors[row] for row in np.random.default_rng(0).integers(len(authors), size=LISTS)]


def svm_seconds(corpus: Path, authors: list[str]) -> float:
    """The mean time of the SVM for one list, without building its features."""
    decode, liked = msgspec.json.Decoder(Record).decode, []

    def texts(lines: Iterator[bytes]) -> Iterator[str]:
        for paper in map(decode, lines):
            ids = {person.id for person in paper.authors}
            liked.append([author in ids for author in authors])
            yield " ".join([paper.title, paper.abstract, *(a.name for a in paper.authors)])

    with corpus.open("rb") as file:
        vectorizer = sanity_vectorizer()
        sample = vectorizer.fit_transform(texts(itertools.islice(file, SAMPLE)))
        rest = [vectorizer.transform(itertools.chain([""], texts(file)))[1:]]
    svm = partial(svm_scores, sparse.vstack([sample, *rest], "csr"))
    return statistics.mean(seconds(partial(svm, column)) for column in np.array(liked).T)


def measure(settings: Settings, corpus: Path) -> None:
    with Library(settings=settings) as library:
        authors = sample_authors(library)
        library.recommend(authors[0])
        ours = [seconds(partial(library.recommend, author)) * 1e3 for author in authors]
        held = []
        for author in authors[:EXACT_LISTS]:
            pruned, exact = pruned_and_exact(library._home.index(), author)
            held.append(np.isin(exact, pruned).mean())
    baseline = None
    if not settings.neo4j:
        baseline = "SVM", svm_seconds(corpus, authors[:SVM_LISTS]) * 1e3
    what = "one warm list with reasons"
    report(what, statistics.mean(ours), "ms", baseline=baseline, target="ratio 500 at 1M")
    report("  95th percentile", float(np.percentile(ours, 95)), "ms", target="300 at 1M")
    report("  share of the exact top ten that it holds", 100 * statistics.mean(held), "%")
