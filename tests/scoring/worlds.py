"""Small random graphs, as plain Python data and as a Corpus."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import combinations

import networkx as nx
import numpy as np

from graphrec.scoring.base import Query
from graphrec.scoring.corpus import Corpus, compact

WORDS, KEYWORDS, STUBS = 60, 12, 8


@dataclass
class Paper:
    title: list = field(default_factory=list)
    abstract: list = field(default_factory=list)
    authors: list = field(default_factory=list)
    keywords: list = field(default_factory=list)
    references: list = field(default_factory=list)  # papers, or stubs from len(papers) on
    year: int | None = None


def random_papers(seed, count=70, authors=45):
    """With mutual citations, stubs, and papers that lack text, authors or a year."""
    rng = random.Random(seed)

    def words(most):
        return rng.choices(range(WORDS), [1 / (w + 3) for w in range(WORDS)], k=most)

    papers = [
        Paper(
            title=words(rng.randint(1, 3)),
            abstract=words(rng.randint(5, 25)),
            authors=rng.sample(range(authors), rng.choice([0, 1, 1, 2, 2, 3])),
            keywords=rng.sample(range(KEYWORDS), rng.randint(0, 3)),
            references=[r for r in rng.sample(range(count + STUBS), rng.randint(0, 4)) if r != p],
            year=rng.choice([None, *range(2010, 2020)]),
        )
        for p in range(count)
    ]
    papers[0].references, papers[1].references = [1, 2], [0]
    papers[2].title, papers[2].abstract, papers[2].authors = [], [], [authors]
    junior = Paper(words(3), words(12), [authors + 1, 0], [1], [3, 4], 2019)
    for paper in papers:  # make room for the junior's row before the stubs
        paper.references = [r + (r >= count) for r in paper.references]
    return [*papers, junior]


def corpus_from(papers):
    def matrix(rows, width):
        dense = np.zeros((len(papers), width))
        for row, values in enumerate(rows):
            dense[row, list(values)] = list(values.values())
        return compact(dense)

    authors = 1 + max((a for paper in papers for a in paper.authors), default=-1)
    return Corpus(
        subtitled=np.zeros(len(papers), bool),
        terms=matrix((Counter(p.title + p.abstract) for p in papers), WORDS),
        title_terms=matrix((Counter(p.title) for p in papers), WORDS),
        references=matrix((Counter(p.references) for p in papers), len(papers) + STUBS),
        bylines=matrix(({a: i for i, a in enumerate(p.authors, 1)} for p in papers), authors),
        keywords=matrix((Counter(p.keywords) for p in papers), KEYWORDS),
        dates=np.array([(p.year or 0) * 10_000 for p in papers], np.int32),
        venues=np.full(len(papers), -1, np.int32),
        embeddings=np.empty((len(papers), 0), np.float32),
    )


def rows(*values):
    return np.array(values, np.int32)


def authors_of(papers):
    return sorted({author for paper in papers for author in paper.authors})


def distances_from(papers, author, max_path):
    graph = nx.Graph(pair for paper in papers for pair in combinations(paper.authors, 2))
    graph.add_node(author)
    found = nx.single_source_shortest_path_length(graph, author, max_path)
    return {other: distance for other, distance in found.items() if other != author}


def author_query(papers, author):
    return Query(
        authors=rows(author),
        own=rows(*(p for p, paper in enumerate(papers) if author in paper.authors)),
    )


def all_scores(scorer, query, count):
    """The score of every paper, by row."""
    (ranking,) = scorer.rank([replace(query, among=np.arange(count))], count)
    return ranking.scores[np.argsort(ranking.rows)]
