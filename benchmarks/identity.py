"""Precision and recall of the matchers on the vis corpus, with its ids hidden.

Authors are scored by pairs of mentions, and by B-cubed, which weighs every mention alike.
Papers are scored by loading the corpus beside a copy that is thinned as a bare .bib file is.
"""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from math import comb

from msgspec.structs import replace

from benchmarks import harness
from graphrec import loaders
from graphrec.catalogue import Catalogue
from graphrec.model.records import Person, Record, Source
from graphrec.model.tables import Tables


def merged(*files: Iterable[Record]) -> Tables:
    with harness.scratch() as folder:
        catalogue = Catalogue(folder)
        catalogue.add(Source(f"file {n}", "bibtex", file) for n, file in enumerate(files))
        return catalogue.tables()


def initials(name: str) -> str:
    *given, family = name.split()
    return " ".join([*(f"{word[0]}." for word in given), family])


def report(what: str, labels: list[tuple[Hashable, Hashable]]) -> None:
    """`labels` holds the true and the found group of each item."""
    both = Counter(labels)
    true, found = (Counter(side) for side in zip(*labels, strict=True))
    right, same, joined = (sum(comb(n, 2) for n in c.values()) for c in (both, true, found))
    precision = sum(n * n / found[group] for (_, group), n in both.items()) / len(labels)
    recall = sum(n * n / true[group] for (group, _), n in both.items()) / len(labels)
    print(f"{what:<44}{right / joined:>10.3f}{right / same:>8.3f}{precision:>10.3f}{recall:>8.3f}")


def score_authors(what: str, papers: list[Record], spell: Callable[[Record, str], str]) -> None:
    hidden = [
        replace(p, authors=tuple(Person(spell(p, a.name)) for a in p.authors)) for p in papers
    ]
    tables = merged(hidden)
    truth = {(p.id, place): a.id for p in papers for place, a in enumerate(p.authors, 1)}
    ids = tables.papers["id"].to_list()
    report(what, [(truth[ids[row], place], author) for row, author, place in tables.wrote.rows()])
    by_name = [
        (known.id, shown.name)
        for paper, copy in zip(papers, hidden, strict=True)
        for known, shown in zip(paper.authors, copy.authors, strict=True)
    ]
    report("  baseline: equal names are one person", by_name)


def score_papers(papers: list[Record], rng: random.Random) -> None:
    def thinned(paper: Record) -> Record:
        return Record(
            title=rng.choice([str.lower, str.title, str.upper])(paper.title) + ".",
            year=paper.year and paper.year + (rng.random() < 0.2),
            authors=tuple(Person(initials(a.name)) for a in paper.authors[:3]),
            keywords=(f"copy of {paper.id}",),  # a tracer; matching never looks at keywords
        )

    tables = merged(papers, map(thinned, papers))
    ids, words = tables.papers["id"].to_list(), tables.keywords["name"].to_list()
    labels: list[tuple[Hashable, Hashable]] = [(paper.id, paper.id) for paper in papers]
    for row, keyword in tables.has_keyword.rows():
        if words[keyword].startswith("copy of "):
            labels.append((words[keyword].removeprefix("copy of "), ids[row]))
    report("papers: beside a copy without ids", labels)


def main() -> None:
    [source] = loaders.read([harness.data_file("vis.jsonl.gz")])
    papers = [item for item in source.items if isinstance(item, Record)]
    rng = random.Random(0)
    shortened = {paper.id for paper in papers if rng.random() < 0.5}
    print(f"{'':<44}{'pairs':>18}{'B-cubed':>18}\n{'':<44}" + f"{'precision':>10}{'recall':>8}" * 2)
    score_authors("authors: full names", papers, lambda _, name: name)
    score_authors(
        "authors: initials on half the papers",
        papers,
        lambda paper, name: initials(name) if paper.id in shortened else name,
    )
    score_authors("authors: initials only", papers, lambda _, name: initials(name))
    score_papers(papers, rng)


if __name__ == "__main__":
    main()
