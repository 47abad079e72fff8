"""Replaying systematic reviews until graphrec says to stop: is recall really 95% by then?"""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.quality.lists import new_library
from benchmarks.quality.triage import AT_A_TIME, Review, review_names
from graphrec import Library
from graphrec.scoring.stopping import p_value

RECALL, SIGNIFICANCE = 0.95, 0.05
SHUFFLES = 100


class Stop(NamedTuple):
    recall: float
    read: float  # the share of the papers


def ranked(review: Review, library: Library, seed: int) -> Stop:
    """Start from one included paper, and mark what `reader progress` lists until it says stop."""
    reader = library.readers.add(f"seed {seed}").name
    included = {library.get_paper(id_).id for id_ in review.included}
    library.mark(reader, Random(seed).choice(sorted(included)))
    while not (found := library.screening(reader, upcoming=AT_A_TIME)).may_stop:
        ids = [paper.id for paper in found.upcoming]
        for wanted, run in groupby(ids, included.__contains__):
            library.mark(reader, run, "relevant" if wanted else "irrelevant")
    return Stop(found.relevant / len(included), found.read / found.papers)


def shuffled(review: Review, seed: int) -> Stop:
    """In random order, the worst that the test allows for."""
    size = len(review.texts)
    relevant = np.random.default_rng(seed).permutation(size) < len(review.included)
    for read in [*range(AT_A_TIME, size, AT_A_TIME), size]:
        if p_value(relevant[:read], size - read, RECALL) < SIGNIFICANCE:
            break
    return Stop(relevant[:read].sum() / relevant.sum(), read / size)


def table(folder: Path, names: list[str], seeds: list[int]) -> Iterator[str]:
    """For each review, lines for graphrec's order and for random ones."""
    yield f"{'':<18}{'order':<10}{'95% reached':>13}{'least recall':>14}{'share read':>12}"
    everything = {"graphrec": [], "random": []}
    for name in review_names(folder, names):
        review = Review.read(folder, name)
        with new_library() as (library, _):
            library.load(review.path, train=False)
            stops = {"graphrec": [ranked(review, library, seed) for seed in seeds]}
        stops["random"] = [shuffled(review, seed) for seed in range(SHUFFLES)]
        for order, some in stops.items():
            everything[order] += some
            yield _line(name, order, some)
    yield from (_line("all", order, some) for order, some in everything.items())


def _line(name: str, order: str, stops: list[Stop]) -> str:
    recalls, shares = np.array(stops).T
    reached = f"{np.sum(recalls >= RECALL)} of {len(stops)}"
    return f"{name:<18}{order:<10}{reached:>13}{recalls.min():14.3f}{shares.mean():12.0%}"
