"""The works of OpenAlex that are closest to a description."""

import re
from collections import Counter
from itertools import compress, pairwise
from math import hypot, log

from graphrec.fetching import finding
from graphrec.fetching.download import Download
from graphrec.index.words import stems, stems_of_each
from graphrec.loaders.services.openalex import OpenAlex, WorksQuery
from graphrec.model.records import Record

PART = "papers on your description"
TERMS = 6  # in one search; more operators meet a tighter rate limit
CLOSEST = 25
ENOUGH = 300  # works to choose those from


def closest_works(download: Download, client: OpenAlex, text: str) -> list[Record]:
    """Search from narrow to wide until there are enough, and keep all that comes."""
    works: dict[str | None, Record] = {}
    for search in _searches(text):
        page = client.page(WorksQuery({}, search))
        works |= {work.id: work for work in download.take(PART, page.items)}
        if len(works) >= ENOUGH:
            break
    return _by_likeness(text, list(works.values()))[:CLOSEST]


def telling_words(text: str) -> list[str]:
    """The text's words but for stop words: the most repeated first, then the longest."""
    words = [word for clause in _clauses(text) for word in clause]
    counts = Counter(compress(words, stems_of_each(words)))
    return sorted(counts, key=lambda word: (-counts[word], -len(word)))


def _searches(text: str) -> list[str]:
    """All the main words; half of them; any pair of neighbours; any of the words."""
    words = telling_words(text)
    places = {word: place for place, word in enumerate(words)}
    pairs = Counter(
        pair for clause in _clauses(text) for pair in pairwise(clause) if places.keys() >= set(pair)
    )
    best = sorted(pairs, key=lambda pair: (-pairs[pair], sum(map(places.__getitem__, pair))))
    phrases = [finding.phrase(" ".join(pair)) for pair in best]
    searches = [
        " ".join(words[:TERMS]),
        " ".join(words[: TERMS // 2]),
        " OR ".join(phrases[:TERMS]),
        " OR ".join(phrases[TERMS : 2 * TERMS]),
        " OR ".join(words[:TERMS]),
    ]
    return list(dict.fromkeys(filter(None, searches)))


def _clauses(text: str) -> list[list[str]]:
    return [finding.searchable(clause).split() for clause in re.split(r"[.,;:?!()]", text)]


def _by_likeness(text: str, works: list[Record]) -> list[Record]:
    """By the cosine of TF-IDF vectors, with rarities from these works."""
    counts = {work.id: Counter(stems(work.title) * 2 + stems(work.abstract)) for work in works}
    uses = Counter(stem for each in counts.values() for stem in each)

    def vector(each: Counter[str]) -> dict[str, float]:
        return {s: (1 + log(n)) * log((len(works) + 2) / (uses[s] + 1)) for s, n in each.items()}

    wanted = vector(Counter(stems(text)))

    def likeness(work: Record) -> float:
        theirs = vector(counts[work.id])
        shared = sum(value * wanted.get(stem, 0) for stem, value in theirs.items())
        return shared / (hypot(*theirs.values()) or 1)

    return sorted(works, key=likeness, reverse=True)
