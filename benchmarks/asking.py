"""Warm answers to a sentence and to a draft on hepth, beside a warm list.

The drafts are papers of 2003, and the home holds those up to 2002.
"""

import json
import statistics
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks.harness import data_file, report, scratch, seconds
from benchmarks.quality.data import Paper, read_corpus
from benchmarks.quality.trials import catchup
from benchmarks.warm import sample_authors
from graphrec import Library, Who
from graphrec.loaders import manuscripts
from graphrec.model.records import Record
from graphrec.model.settings import Settings

ASKED, LAST_YEAR, REFERENCES = 30, 2002, 20


def write_manuscript(path: Path, paper: Paper, cited: list[Paper]) -> Path:
    """The abstracts of what it cites stand in for its body. Its list gives titles, and no ids."""
    body = "\n\n".join(each["abstract"] for each in cited)
    listed = "\n".join(
        f"[{n}] {', '.join(a['name'] for a in each['authors'])}. {each['title']}. {each['year']}."
        for n, each in enumerate(cited, 1)
    )
    parts = paper["title"], f"Abstract: {paper['abstract']}", body, "References", listed
    path.write_text("\n\n".join(parts), "utf-8")
    return path


def main() -> None:
    corpus = read_corpus(data_file("hepth.jsonl.gz"))
    past = {paper["id"]: paper for paper in catchup(corpus, LAST_YEAR).papers}
    later = (
        (p, [past[r] for r in p["references"] if r in past]) for p in corpus if p["id"] not in past
    )
    drafts = [(paper, cited) for paper, cited in later if len(cited) >= REFERENCES][:ASKED]
    with scratch() as folder, Library(settings=Settings(folder / "home")) as library:
        (folder / "past.jsonl").write_text("".join(json.dumps(p) + "\n" for p in past.values()))
        library.load(folder / "past.jsonl", train=False)
        files = [write_manuscript(folder / f"{n}.txt", *draft) for n, draft in enumerate(drafts)]
        asked: dict[str, Sequence[Who]] = {
            "a list": [Who(author) for author in sample_authors(library)[:ASKED]],
            "a sentence": [Who(about=paper["title"]) for paper, _ in drafts],
            "a draft: title, abstract and ids": [
                Who(draft=Record(p["title"], abstract=p["abstract"], references=p["references"]))
                for p, _ in drafts
            ],
            "a manuscript with a printed list, once read": [
                Who(draft=manuscripts.read(file)[0]) for file in files
            ],
            "  with reading its file": [Who(draft=file) for file in files],
        }
        times: dict[str, list[float]] = {name: [] for name in asked}
        for whos in zip(*asked.values(), strict=False):  # in turns, so that noise hits all alike
            for name, who in zip(asked, whos, strict=True):
                times[name].append(seconds(partial(library.recommend, who), repeat=3))
        a_list = statistics.median(times.pop("a list"))
        report("a warm list", a_list)
        for name, taken in times.items():
            report(name, statistics.median(taken) / a_list, "lists", target="3")


if __name__ == "__main__":
    main()
