"""Grade graphrec's lists beside other rankers, on the corpora in FOLDER.

docs/benchmarks.md describes the trials, the folder and where public data comes from.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.quality import data, drafts, lists, people, stopping, triage, trials
from graphrec import GraphrecError


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ValueError(text)
    return float(text)


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    top.add_argument("folder", type=Path, metavar="FOLDER")
    choose = top.add_subparsers(dest="trial", required=True).add_parser
    catchup = choose("catchup", help="what authors cite next, among all papers")
    feed = choose("feed", help="what authors cite next, among one year's new papers")
    marks = choose("marks", help="the hidden half of what readers liked")
    for each in (catchup, feed, marks):
        add = each.add_argument
        add("corpus", help="NAME, for FOLDER/NAME.jsonl.gz")
        add("--people", type=count, default=trials.PEOPLE, help="for each year and seed")
        add("--seeds", type=int, nargs="+", default=[0], help="each draws other people")
        add("--explore", type=share, nargs="+", default=[0, 0.2, 1], help="shares of discoveries")
    for each in (catchup, feed):
        each.add_argument("--years", type=int, nargs="+", required=True, help="last visible ones")
    feed.add_argument("--bare", type=share, default=0, help="of new papers without references")
    add = choose("triage", help="screening for systematic reviews").add_argument
    add("reviews", nargs="*", help="names in FOLDER/reviews; all by default")
    add("--seeds", type=int, nargs="+", default=[0, 1, 2], help="each starts from other papers")
    add("--explore", type=share, default=0, help="the share of discoveries")
    add = choose("stop", help="recall when screening is told to stop").add_argument
    add("reviews", nargs="*", help="names in FOLDER/reviews; all by default")
    add("--seeds", type=int, nargs="+", default=[0, 1, 2], help="each starts from another paper")
    add = choose("people", help="who becomes an author's new co-author").add_argument
    add("corpus", help="NAME, for FOLDER/NAME.jsonl.gz")
    add("--years", type=int, nargs="+", required=True, help="last visible ones")
    add("--people", type=count, default=trials.PEOPLE, help="for each year and seed")
    add("--seeds", type=int, nargs="+", default=[0], help="each draws other people")
    add = choose("draft", help="the references of next year's papers").add_argument
    add("corpus", help="NAME, for FOLDER/NAME.jsonl.gz")
    add("--years", type=int, nargs="+", required=True, help="last visible ones")
    add("--cited", type=share, default=0, help="the share of its references that a draft shows")
    add("--drafts", type=count, default=trials.PEOPLE, help="for each year and seed")
    add("--seeds", type=int, nargs="+", default=[0], help="each draws other drafts")
    return top


def chosen_trials(asked: argparse.Namespace) -> Iterator[trials.Trial]:
    corpus = data.read_corpus(data.find(asked.folder, asked.corpus))
    for seed in asked.seeds:
        if asked.trial == "marks":
            path = asked.folder / f"{asked.corpus}.marks.csv"
            likes = data.read_likes(path)
            if strays := set().union(*likes.values()) - {paper["id"] for paper in corpus}:
                raise data.DataError(f"{path}: {min(strays)} is not in the corpus")
            yield trials.hidden_marks(corpus, likes, asked.people, seed)
        elif asked.trial == "feed":
            yield from (trials.feed(corpus, y, asked.people, seed, asked.bare) for y in asked.years)
        else:
            yield from (trials.catchup(corpus, y, asked.people, seed) for y in asked.years)


def main(arguments: list[str] | None = None) -> None:
    asked = parser().parse_args(arguments)
    try:
        if asked.trial == "triage":
            folder = asked.folder / "reviews"
            for line in triage.table(folder, asked.reviews, asked.seeds, asked.explore):
                print(line, flush=True)
        elif asked.trial == "stop":
            for line in stopping.table(asked.folder / "reviews", asked.reviews, asked.seeds):
                print(line, flush=True)
        elif asked.trial == "people":
            corpus = data.read_corpus(data.find(asked.folder, asked.corpus))
            print(people.table(corpus, asked.years, asked.people, asked.seeds))
        elif asked.trial == "draft":
            corpus = data.read_corpus(data.find(asked.folder, asked.corpus))
            print(drafts.table(corpus, asked.years, asked.cited, asked.drafts, asked.seeds))
        else:
            print(lists.table(lists.compare(chosen_trials(asked), asked.explore)))
    except (data.DataError, GraphrecError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
