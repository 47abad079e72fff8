"""How good `init`'s list is, from a .bib of ten papers and a loopback OpenAlex that has faults.

The service holds the vis corpus up to a year. The right answers are what each author cites for
the first time in the next two. Every other entry of the .bib lacks its DOI.
"""

import argparse
import os
import random
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import msgspec
import numpy as np

from benchmarks import harness
from benchmarks.quality.data import Paper, read_corpus
from benchmarks.quality.grading import ratio
from benchmarks.quality.trials import catchup
from graphrec import Library
from graphrec.fetching.specs import DEFAULT_BUDGET
from graphrec.model.records import Record, Source
from graphrec.model.settings import Settings
from graphrec.results import Recommendations
from tests.servers import OpenAlexServer, hang_up, openalex, unavailable

SEEDS = 10
DISCOUNT = 1 / np.log2(np.arange(2, 12))


@dataclass(frozen=True)
class Outcome:
    """One author's nDCG@10 in each setting, and what `init` took."""

    init: float
    same_ten: float  # the whole corpus, and the same ten papers
    all_own: float  # the whole corpus, and the author's whole record
    reached: float  # the share of that last list which `init` fetched
    share: float  # of the corpus, fetched
    credits: int
    seconds: float


def write_bib(path: Path, papers: Sequence[Record]) -> Path:
    entries = []
    for number, paper in enumerate(papers):
        names = " and ".join(person.name for person in paper.authors)
        fields = {"title": paper.title, "author": names, "year": paper.year}
        if number % 2 and paper.ids:
            fields["doi"] = paper.ids[0]
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        entries.append(f"@article{{key{number},\n{lines}}}\n")
    path.write_text("\n".join(entries), "utf-8")
    return path


def measure(
    corpus: list[Paper], folder: Path, year: int, authors: int, budget: int
) -> list[Outcome]:
    trial = catchup(corpus, year, count=len(corpus) * 10)
    papers = {
        p["id"]: msgspec.convert(p | {"ids": [p["doi"]] if p.get("doi") else []}, Record)
        for p in trial.papers
    }
    served_as = {id_: "openalex:" + openalex.short_id("W", id_) for id_ in papers}
    subjects = [subject for subject in trial.people if len(subject.seeds) >= SEEDS][:authors]
    outcomes = []
    with (
        OpenAlexServer(papers.values()) as server,
        patch.dict(os.environ, server.env),
        Library(settings=Settings(folder / "whole")) as whole,
    ):
        whole.add([Source("vis", "graphrec", papers.values())])
        for number, subject in enumerate(subjects):
            ten = random.Random(subject.id).sample(sorted(subject.seeds), SEEDS)
            bib = write_bib(folder / "mine.bib", [papers[id_] for id_ in ten])
            known = [id_ for id_ in subject.known if id_ in papers]
            right = {*subject.answers, *(served_as[id_] for id_ in subject.answers)}
            server.credits = 1000
            server.fail(openalex.too_fast(), after=1)
            server.fail(unavailable(), times=2, after=4)
            server.fail(hang_up(), after=9)
            server.fail(
                openalex.search_overloaded(),
                when=lambda request: "search.title_and_abstract" in request.query,
            )
            start = time.perf_counter()
            with Library(settings=Settings(folder / f"home{number}")) as library:
                hidden = [served_as[id_] for id_ in known]
                first = library.fetch.init(files=[bib], budget=budget, exclude=hidden)
                seconds = time.perf_counter() - start
                ideal = whole.recommend(subject.id)
                reached = library.find_papers(served_as[entry.paper.id] for entry in ideal.entries)
            assert first.fetched and not first.fetched.failed, first.fetched
            whole.readers.add(subject.id)
            whole.mark(subject.id, ten)
            lists = [
                first.recommendations,
                whole.recommend(reader=subject.id, exclude=known),
                ideal,
            ]
            outcomes.append(
                Outcome(
                    *(_ndcg(found, right, len(subject.answers)) for found in lists),
                    reached=sum(not paper.stub for paper in reached) / len(ideal.entries),
                    share=first.fetched.fetched / len(papers),
                    credits=first.fetched.credits,
                    seconds=seconds,
                )
            )
    return outcomes


def _ndcg(found: Recommendations, right: set[str], answers: int) -> float:
    hits = [not right.isdisjoint([e.paper.id, *e.paper.aliases]) for e in found.entries]
    return float(DISCOUNT[: len(hits)] @ hits / DISCOUNT[:answers].sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--year", type=int, default=2020)
    parser.add_argument("--authors", type=int, default=50)
    parser.add_argument("--budget", type=int, default=DEFAULT_BUDGET)
    args = parser.parse_args()
    corpus = read_corpus(harness.data_file("vis.jsonl.gz"))
    with harness.scratch() as folder:
        outcomes = measure(corpus, folder, args.year, args.authors, args.budget)
    ours = np.array([outcome.init for outcome in outcomes])
    harness.report(f"init: nDCG@10, mean of {len(ours)} authors", ours.mean(), "")
    for field, label in [("same_ten", "same ten papers"), ("all_own", "author's whole record")]:
        whole = np.array([getattr(outcome, field) for outcome in outcomes])
        print(f"  over the whole corpus's, {label}: {ratio(ours, whole)}  [target: 0.8 or more]")
    harness.report(
        "share of the corpus fetched", 100 * statistics.mean(o.share for o in outcomes), "%"
    )
    reached = 100 * statistics.mean(outcome.reached for outcome in outcomes)
    harness.report("share of the whole record's top ten fetched", reached, "%")
    harness.report("most credits spent", max(o.credits for o in outcomes), "", target="below 1,000")
    harness.report("init, median", statistics.median(o.seconds for o in outcomes))


if __name__ == "__main__":
    main()
