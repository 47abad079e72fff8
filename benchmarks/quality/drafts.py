"""The trial of drafts: the references of next year's papers, from their title and abstract."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.quality import baselines
from benchmarks.quality.data import DataError, Paper
from benchmarks.quality.grading import Grader, ratio
from benchmarks.quality.lists import ASKED, library_of
from benchmarks.quality.matrices import Matrices
from benchmarks.quality.trials import Person, catchup
from graphrec import Who
from graphrec.model.records import Record

FEWEST_REFERENCES = 6  # among the visible papers
K1, B = 1.2, 0.75
VOTERS = 30
OURS = "graphrec --explore 0"


@dataclass(frozen=True)
class Draft:
    paper: Paper
    person: Person  # its seeds are the references that rankers see


class Bm25:
    def __init__(self, papers: list[Paper]) -> None:
        self._counter = CountVectorizer(stop_words="english")
        cells = self._counter.fit_transform(map(_text, papers)).tocoo()
        lengths = np.bincount(cells.row, cells.data, len(papers))
        holders = np.bincount(cells.col)
        idf = np.log((len(papers) + 1) / (holders + 0.5))
        norms = K1 * (1 - B + B * lengths / lengths.mean())
        saturated = cells.data / (cells.data + norms[cells.row])
        self._weights = csr_array((saturated * idf[cells.col], (cells.row, cells.col)), cells.shape)

    def scores(self, paper: Paper) -> np.ndarray:
        return self._weights @ self._counter.transform([_text(paper)]).toarray().ravel()


def _text(paper: Paper) -> str:
    return f"{paper['title']} {paper['abstract']}"


def draw(corpus: list[Paper], year: int, visible: set[str], cited: float, seed: int) -> list[Draft]:
    """The papers of the next year in random order, each showing the share `cited` of its list."""
    chance, drafts = Random(seed), []
    for paper in corpus:
        references = frozenset(visible.intersection(paper["references"]))
        if paper["year"] == year + 1 and len(references) >= FEWEST_REFERENCES:
            shown = frozenset(chance.sample(sorted(references), int(cited * len(references))))
            drafts.append(Draft(paper, Person(paper["id"], shown, shown, references - shown)))
    return chance.sample(drafts, len(drafts))


def others(
    corpus: Matrices, text: np.ndarray, seeds: np.ndarray
) -> Iterator[tuple[str, np.ndarray]]:
    """Each other ranker's scores, given those of BM25."""
    yield "BM25", text
    votes, voters = np.zeros(len(text)), np.argsort(-text)[:VOTERS]
    votes[voters] = text[voters] ** 2
    yield "neighbours' references", corpus.cites.T @ votes + 2 * votes
    yield "most cited", corpus.times_cited
    if seeds.any():
        yield "PageRank", baselines.pagerank(corpus, seeds)
        yield "Inciteful", baselines.inciteful(corpus, seeds)


def table(corpus: list[Paper], years: list[int], cited: float, count: int, seeds: list[int]) -> str:
    """Each ranker's mean nDCG@10, and graphrec's ratio to the best of the others."""
    grades: dict[str, list[float]] = defaultdict(list)
    for year in years:
        trial = catchup(corpus, year, count=0)
        visible = {paper["id"] for paper in trial.papers}
        drafts = [d for seed in seeds for d in draw(corpus, year, visible, cited, seed)[:count]]
        if not (drafts := [draft for draft in drafts if draft.person.answers]):
            raise DataError(f"no paper of {year + 1} has references to find; try another year")
        matrices, bm25 = Matrices(trial.papers), Bm25(trial.papers)
        with library_of(trial) as library:
            lists = library.recommend_many(map(_who, drafts), top=ASKED, explore=0, details=False)
            for draft, found in zip(drafts, lists, strict=True):
                grader = Grader(matrices, draft.person, None)
                for name, scores in others(matrices, bm25.scores(draft.paper), grader.seeds):
                    grades[name].append(grader.grade(grader.ranking(scores)).ndcg)
                rows = np.array([matrices.rows[entry.paper.id] for entry in found.entries], int)
                grades[OURS].append(grader.grade(rows).ndcg)
    ours = np.array(grades.pop(OURS))
    # With a small share, some drafts show no reference, and rankers that need one skip those.
    whole = {name: np.array(each) for name, each in grades.items() if len(each) == len(ours)}
    lines = [f"{f'{len(ours):,} drafts':<26}{'nDCG@10':>8}{'ratio':>19}"]
    lines += [f"{name:<26}{each.mean():8.3f}" for name, each in whole.items()]
    best = max(whole.values(), key=np.sum)
    return "\n".join([*lines, f"{OURS:<26}{ours.mean():8.3f}{ratio(ours, best):>19}"])


def _who(draft: Draft) -> Who:
    shown = tuple(sorted(draft.person.seeds))
    return Who(
        draft=Record(draft.paper["title"], abstract=draft.paper["abstract"], references=shown)
    )
