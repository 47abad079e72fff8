"""Fit the weights that ship with `blend`. docs/blend.md has the command that made them.

python -m tools.fit_weights --cut papers.jsonl.gz 2012-2016 500 --marks other.jsonl.gz marks.csv
"""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.linalg import block_diag

from benchmarks.quality.data import read_likes
from benchmarks.quality.trials import hidden_marks
from graphrec import loaders
from graphrec.index.build import corpus_of
from graphrec.index.embeddings import embed
from graphrec.model.records import Record
from graphrec.scoring.blend.fitting import BATCH, Example, Schedule, fit, untrained
from graphrec.scoring.blend.network import Network
from graphrec.scoring.blend.vectors import one_thread
from graphrec.scoring.blend.weights import SHIPPED, Weights
from tools import lessons
from tools.lessons import Lesson

WIDTHS = (64, 32)
MEMBERS = 2  # networks that are averaged
PASSES = 10
FEWEST_MARKS = 8


def read(path: Path) -> list[Record]:
    items = (item for source in loaders.read([path]) for item in source.items)
    return sorted((item for item in items if isinstance(item, Record)), key=lambda r: r.id or "")


def from_citations(
    path: Path, span: str, lists: int, arguments: argparse.Namespace
) -> Iterator[Lesson]:
    """Lessons from cutting a corpus after each year of `span`."""
    first, last = map(int, span.split("-"))
    records = read(path)
    corpus = corpus_of(records).corpus

    def embedded(rows: np.ndarray, abstracts: bool) -> np.ndarray:
        papers = [records[row] for row in rows]
        texts = [
            f"{p.title}. {p.abstract}" if abstracts and p.abstract else p.title for p in papers
        ]
        return embed(texts, arguments.embeddings, arguments.cache)

    years = range(first, last + 1)
    yield from lessons.authors(corpus, years, lists)
    yield from lessons.thinned(corpus, years, min(lists, 200))
    yield from lessons.newcomers(corpus, years, min(lists, 300))
    yield from lessons.imagined_readers(corpus, last)
    if arguments.embeddings:
        yield from lessons.with_embeddings(corpus, years, embedded)


def from_marks(path: Path, marks: Path, held_out_seeds: list[int]) -> Iterator[Lesson]:
    """Lessons from real readers, except those whom the `marks` trial draws with these seeds."""
    index, likes = corpus_of(read(path)), read_likes(marks)
    drawn = {p.id for seed in held_out_seeds for p in hidden_marks([], likes, seed=seed).people}
    libraries = [
        np.array([index.papers.row(paper) for paper in papers])
        for reader, papers in likes.items()
        if reader not in drawn and len(papers) >= FEWEST_MARKS
    ]
    return lessons.real_readers(index.corpus, libraries)


def examples_of(name: str, source: Iterator[Lesson]) -> list[Example]:
    examples = [
        Example.of(lesson.corpus, replace(case, source=number), lesson.community)
        for lesson in source
        for number, case in enumerate(lesson.cases)
    ]
    print(f"{name}: {len(examples):,} lists", file=sys.stderr)
    return examples


def fitted(examples: list[Example], seed: int) -> Network:
    schedule = Schedule(PASSES * len(examples) // BATCH, 4e-3, decay=0.1, dropout=0.05, seed=seed)
    return fit(untrained(WIDTHS, seed), examples, schedule)


def averaged(networks: list[Network]) -> Network:
    """One network, of the given ones side by side, that scores their mean."""
    layers = []
    for depth, group in enumerate(zip(*(network.layers for network in networks), strict=True)):
        weights, biases = zip(*group, strict=True)
        layers.append((block_diag(*weights) if depth else np.vstack(weights), np.hstack(biases)))
    output = np.hstack([network.output for network in networks]) / len(networks)
    return Network(tuple(layers), output, np.mean([n.bypass for n in networks], axis=0))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "--cut",
        nargs=3,
        action="append",
        default=[],
        metavar=("CORPUS", "FIRST-LAST", "LISTS"),
        help="learn what authors cite after each of these years, from so many lists a year",
    )
    add(
        "--marks",
        nargs=2,
        action="append",
        default=[],
        type=Path,
        metavar=("CORPUS", "CSV"),
        help="learn from readers' marks",
    )
    add(
        "--held-out-seeds",
        nargs="+",
        type=int,
        default=[],
        help="leave out the `marks` trial's readers for these seeds",
    )
    add("--embeddings", metavar="MODEL", help="also learn to use this model's sentence embeddings")
    add("--cache", type=Path, default=Path("build/embeddings"), help="a folder for the embeddings")
    add("--output", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    if not arguments.cut and not arguments.marks:
        parser.error("give at least one --cut or --marks")
    return arguments


def main() -> None:
    arguments, examples = parse_arguments(), []
    with one_thread():
        for path, span, lists in arguments.cut:
            examples += examples_of(path, from_citations(Path(path), span, int(lists), arguments))
        for path, marks in arguments.marks:
            examples += examples_of(path, from_marks(path, marks, arguments.held_out_seeds))
        network = averaged([fitted(examples, seed) for seed in range(MEMBERS)])
    arguments.output.write_text(Weights(network).to_json() + "\n")


if __name__ == "__main__":
    main()
