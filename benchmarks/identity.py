"""Precision and recall of the matchers.

Authors are scored on the vis corpus with its ids hidden: by pairs of mentions, and by B-cubed,
which weighs every mention alike. Papers are scored on searches whose duplicates are labelled.
"""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from math import comb
from pathlib import Path

from msgspec.structs import replace

from benchmarks import harness
from graphrec import loaders
from graphrec.catalogue import Catalogue
from graphrec.model.records import Person, Record, Source
from graphrec.model.tables import Tables

SEARCHES = "haematology", "stroke"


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


def count_duplicates(search: Path) -> tuple[int, int, int]:
    """Duplicates rightly removed, papers wrongly removed, and duplicates left."""
    [source] = loaders.read([search])
    tables = merged(item for item in source.items if isinstance(item, Record))
    labels = search.with_name(search.name.replace(".ris.gz", ".same.txt")).read_text()
    truth = {key: line for line in labels.splitlines() for key in line.split()}
    keys = tables.keywords["name"].gather(tables.has_keyword["keyword"])
    found = zip(keys, tables.has_keyword["paper"], strict=True)
    pairs = {(truth.get(key, key), paper) for key, paper in found}
    true, nodes = (len(set(side)) for side in zip(*pairs, strict=True))
    return len(keys) - len(pairs), len(pairs) - nodes, len(pairs) - true


def score_papers() -> None:
    print(f"\n{'duplicates':<44}{'removed':>10}{'wrong':>8}{'missed':>10}{'recall':>8}")
    rows = {
        name: count_duplicates(harness.data_file(f"duplicates/{name}.ris.gz")) for name in SEARCHES
    }
    for name, (right, wrong, missed) in [
        *rows.items(),
        ("all", map(sum, zip(*rows.values(), strict=True))),
    ]:
        print(f"{name:<44}{right:>10}{wrong:>8}{missed:>10}{right / (right + missed):>8.3f}")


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
    score_papers()


if __name__ == "__main__":
    main()
