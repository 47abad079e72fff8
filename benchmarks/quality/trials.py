"""Hiding part of a corpus: the papers that rankers see, and the answers that they should give.

The shipped weights were fitted without the readers whom `hidden_marks` draws with seeds 0 and 1,
so the order of the random draws must stay as it is.
"""

from collections import defaultdict
from dataclasses import dataclass
from random import Random

from benchmarks.quality.data import Paper

YEARS_AHEAD = 2
FEWEST_LIKES = 8
MOST_SHOWN = 50
PEOPLE = 300  # in one trial


@dataclass(frozen=True)
class Person:
    """An author or a reader, with sets of paper ids."""

    id: str
    seeds: frozenset[str]  # what they wrote, or were seen to like
    known: frozenset[str]  # skipped in every list
    answers: frozenset[str]


@dataclass(frozen=True)
class Trial:
    papers: list[Paper]
    people: list[Person]
    are_readers: bool = False
    only_year: int | None = None  # of the papers that may be listed


def catchup(corpus: list[Paper], year: int, count: int = PEOPLE, seed: int = 0) -> Trial:
    """The papers up to `year`. The answers are those that an author first cites soon after."""
    past = _until(corpus, year)
    listable = {paper["id"] for paper in past}
    unseen = {paper["id"] for paper in corpus} - listable
    people = _authors(corpus, year, listable, count, seed)
    return Trial([_not_citing(paper, unseen) for paper in past], people)


def feed(
    corpus: list[Paper], year: int, count: int = PEOPLE, seed: int = 0, bare: float = 0
) -> Trial:
    """As `catchup`, but among the papers of `year` alone, which nothing cites yet.

    The share `bare` of them has no references either, like preprints fresh from arXiv.
    """
    new = {paper["id"] for paper in corpus if paper["year"] == year}
    uncited = {p["id"] for p in corpus} - {p["id"] for p in _until(corpus, year - 1)}
    chance, papers = Random(seed), []
    for paper in _until(corpus, year):
        stripped = paper["id"] in new and chance.random() < bare
        papers.append(paper | {"references": []} if stripped else _not_citing(paper, uncited))
    return Trial(papers, _authors(corpus, year, new, count, seed), only_year=year)


def hidden_marks(
    corpus: list[Paper], likes: dict[str, list[str]], count: int = PEOPLE, seed: int = 0
) -> Trial:
    """Rankers see half of what a reader liked, and the other half are the answers."""
    chance, people = Random(seed), []
    active = [reader for reader in sorted(likes) if len(likes[reader]) >= FEWEST_LIKES]
    for reader in chance.sample(active, min(count, len(active))):
        liked = likes[reader]
        seen = frozenset(chance.sample(liked, min(MOST_SHOWN, len(liked) // 2)))
        people.append(Person(reader, seeds=seen, known=seen, answers=frozenset(liked) - seen))
    return Trial(corpus, people, are_readers=True)


def _until(corpus: list[Paper], year: int) -> list[Paper]:
    return [paper for paper in corpus if paper["year"] and paper["year"] <= year]


def _not_citing(paper: Paper, ids: set[str]) -> Paper:
    return paper | {"references": [cited for cited in paper["references"] if cited not in ids]}


def _authors(
    corpus: list[Paper], year: int, listable: set[str], count: int, seed: int
) -> list[Person]:
    """A sample of those who have written by `year`, and go on to cite a new listable paper."""
    careers = defaultdict(list)
    for paper in _until(corpus, year + YEARS_AHEAD):
        for author in paper["authors"]:
            careers[author["id"]].append(paper)
    people = []
    for author in sorted(careers):
        so_far = _until(careers[author], year)
        own = frozenset(paper["id"] for paper in so_far)
        known = own.union(*(paper["references"] for paper in so_far))
        ever_cited = frozenset().union(*(paper["references"] for paper in careers[author]))
        answers = (ever_cited - known) & listable
        if own and answers:
            people.append(Person(author, own, known, answers))
    Random(seed).shuffle(people)
    return people[:count]
