"""Fit the weights that ship with `blend`. docs/blend.md has the command that made them.

python -m tools.fit_weights --cut papers.jsonl.gz 2012-2016 500 --marks other.jsonl.gz marks.csv
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.quality.data import read_likes
from benchmarks.quality.trials import hidden_marks
from graphrec import loaders
from graphrec.index.build import corpus_of
from graphrec.index.embeddings import embed
from graphrec.model.records import Record
from graphrec.scoring.arithmetic import one_thread
from graphrec.scoring.blend.fitting import BATCH, Example, Schedule, fit, untrained
from graphrec.scoring.blend.network import Network
from graphrec.scoring.blend.weights import SHIPPED, Weights
from graphrec.scoring.corpus import Corpus, Rows
from tools import lessons, text_lessons
from tools.lessons import Lesson

WIDTHS, SHIPPED_WIDTHS = (64, 32), (96, 32)
MEMBERS, TEXT_MEMBERS = 4, 2  # networks that are averaged
PASSES = 8
KEPT = 300  # wrong answers of each list, for memory's sake
PRIVATE_LIBRARIES = 500
FEWEST_MARKS = 8


def read(path: Path) -> list[Record]:
    items = (item for source in loaders.read([path]) for item in source.items)
    return sorted((item for item in items if isinstance(item, Record)), key=lambda r: r.id or "")


def from_citations(
    corpus: Corpus, records: list[Record], years: range, lists: int, arguments: argparse.Namespace
) -> Iterator[Lesson]:
    """Lessons from cutting a corpus after each of these years."""

    def embedded(rows: np.ndarray, abstracts: bool) -> np.ndarray:
        papers = [records[row] for row in rows]
        texts = [
            f"{p.title}. {p.abstract}" if abstracts and p.abstract else p.title for p in papers
        ]
        return embed(texts, arguments.embeddings, arguments.cache)

    yield from lessons.authors(corpus, years, lists)
    yield from lessons.thinned(corpus, years, min(lists, 150))
    yield from lessons.newcomers(corpus, years, min(lists, 300))
    yield from lessons.imagined_readers(corpus, years[-1])
    if arguments.embeddings:
        yield from lessons.with_embeddings(corpus, years, embedded)


def libraries_in(path: Path, marks: Path, held_out_seeds: list[int]) -> tuple[Corpus, list[Rows]]:
    """The papers of real readers, except those whom the `marks` trial draws with these seeds."""
    index, likes = corpus_of(read(path)), read_likes(marks)
    drawn = {p.id for seed in held_out_seeds for p in hidden_marks([], likes, seed=seed).people}
    libraries = [
        np.array([index.papers.row(paper) for paper in papers])
        for reader, papers in likes.items()
        if reader not in drawn and len(papers) >= FEWEST_MARKS
    ]
    return index.corpus, libraries


def examples_of(name: str, source: Iterable[Lesson]) -> list[Example]:
    examples = [
        Example.of(lesson.corpus, replace(case, source=number), lesson.community).thinned(KEPT)
        for lesson in source
        for number, case in enumerate(lesson.cases)
    ]
    print(f"{name}: {len(examples):,} lists", file=sys.stderr)
    return examples


def fitted(examples: list[Example], seed: int) -> Network:
    schedule = Schedule(PASSES * len(examples) // BATCH, 4e-3, decay=0.3, dropout=0.05, seed=seed)
    return fit(untrained(WIDTHS, seed), examples, schedule)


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


def examples_for(arguments: argparse.Namespace) -> tuple[list[Example], list[Example]]:
    """The lists that start from loaded papers, and those that start from texts."""
    general, texts = [], []
    for path, span, lists in arguments.cut:
        first, last = map(int, span.split("-"))
        records, years = read(Path(path)), range(first, last + 1)
        corpus = corpus_of(records).corpus
        general += examples_of(path, from_citations(corpus, records, years, int(lists), arguments))
        texts += examples_of(
            f"{path}, drafts", text_lessons.drafts(corpus, range(first, last + 2), int(lists))
        )
    for path, marks in arguments.marks:
        corpus, libraries = libraries_in(path, marks, arguments.held_out_seeds)
        general += examples_of(path, lessons.real_readers(corpus, libraries))
        private = text_lessons.private_libraries(corpus, libraries[:PRIVATE_LIBRARIES])
        texts += examples_of(f"{path}, private", [private])
    return general, texts


def ensemble(examples: list[Example], members: int) -> Network:
    """One network that has learned the mean of several, and is as quick as one of them."""
    teachers = [fitted(examples, seed) for seed in range(members)]
    schedule = Schedule(PASSES * len(examples) // BATCH, 4e-3, dropout=0)
    return fit(untrained(SHIPPED_WIDTHS), examples, schedule, teachers)


def main() -> None:
    arguments = parse_arguments()
    with one_thread():
        general, texts = examples_for(arguments)
        weights = Weights(ensemble(general, MEMBERS), {"text": ensemble(texts, TEXT_MEMBERS)})
    arguments.output.write_text(weights.to_json() + "\n")


if __name__ == "__main__":
    main()
