"""Who becomes an author's new co-author: `graphrec people` beside two usual link predictors."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from random import Random

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from benchmarks.quality.data import DataError, Paper
from benchmarks.quality.grading import LIST_LENGTH, ndcg, ratio
from benchmarks.quality.lists import new_library
from benchmarks.quality.matrices import Matrices
from benchmarks.quality.trials import YEARS_AHEAD

OURS = "graphrec people"


def coauthors(papers: Iterable[Paper]) -> dict[str, set[str]]:
    """Each author's co-authors, with the author among them."""
    circles = defaultdict(set)
    for paper in papers:
        byline = {author["id"] for author in paper["authors"]}
        for author in byline:
            circles[author] |= byline
    return circles


class Baselines:
    """Scores of all authors, in order of id."""

    def __init__(self, papers: list[Paper]) -> None:
        corpus = Matrices(papers)
        together = corpus.authors.T @ corpus.authors
        together.setdiag(0)
        self.links = csr_array(together > 0, dtype=float)
        self.rarity = 1 / np.log(np.maximum(self.links.sum(axis=0), 2))
        self.centroids = csr_array(normalize(corpus.authors.T @ corpus.words))

    def scores(self, author: int) -> dict[str, np.ndarray]:
        """Adamic/Adar has many equal scores, so the text decides among them."""
        text = self.centroids @ self.centroids[author].toarray()
        shared = self.links @ (self.links[author].toarray() * self.rarity)
        return {"Adamic/Adar": shared + 1e-6 * text, "text centroid": text}


def trial(corpus: list[Paper], year: int, count: int, seed: int) -> dict[str, list[float]]:
    """Each ranker's nDCG for a sample of those who soon write with another known author."""
    past, later = (
        [paper for paper in corpus if paper["year"] and paper["year"] <= last]
        for last in (year, year + YEARS_AHEAD)
    )
    before, after = coauthors(past), coauthors(later)
    ids = sorted(before)
    answers = {id_: new for id_ in ids if (new := (after[id_] - before[id_]) & before.keys())}
    if not answers:
        raise DataError("no one in this trial has a right answer; try another year or corpus")
    unseen = {paper["id"] for paper in corpus} - {paper["id"] for paper in past}
    past = [p | {"references": [r for r in p["references"] if r not in unseen]} for p in past]
    baselines, grades = Baselines(past), defaultdict(list)
    with new_library() as (library, _):
        library.add(past, train=False)
        for author in Random(seed).sample(list(answers), min(count, len(answers))):
            lists = {
                name: (ids[row] for row in np.argsort(-scores, kind="stable"))
                for name, scores in baselines.scores(ids.index(author)).items()
            }
            lists[OURS] = (entry.author.id for entry in library.people(author))
            for name, ranked in lists.items():
                shown = islice((id_ for id_ in ranked if id_ not in before[author]), LIST_LENGTH)
                right = np.array([id_ in answers[author] for id_ in shown], bool)
                grades[name].append(ndcg(right, len(answers[author])))
    return grades


def table(corpus: list[Paper], years: list[int], count: int, seeds: list[int]) -> str:
    """Each ranker's mean, and graphrec's ratio to it."""
    trials = [trial(corpus, year, count, seed) for seed in seeds for year in years]
    grades = {name: np.concatenate([each[name] for each in trials]) for name in trials[0]}
    lines = [f"{f'{len(grades[OURS]):,} lists':<20}{'nDCG@10':>8}{'any right':>11}{'ratio':>19}"]
    for name, theirs in grades.items():
        compared = "" if name == OURS else f"{ratio(grades[OURS], theirs):>19}"
        lines.append(f"{name:<20}{theirs.mean():8.3f}{np.mean(theirs > 0):11.0%}{compared}")
    return "\n".join(lines)
