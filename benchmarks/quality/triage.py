"""Replaying systematic reviews: a reader screens ten papers at a time, as the reviewers did."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple, Protocol

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.quality.data import DataError, find, json_lines
from benchmarks.quality.lists import new_library
from graphrec import Library

AT_A_TIME = 10
ANSWERS = ".included.txt"


@dataclass(frozen=True)
class Review:
    path: Path
    texts: dict[str, str]  # by the paper's id
    included: frozenset[str]

    @classmethod
    def read(cls, folder: Path, name: str) -> Review:
        path, texts = find(folder, name), {}
        for _, work in json_lines(path):
            index = work.get("abstract_inverted_index") or {}
            placed = sorted((place, word) for word in index for place in index[word])
            texts[work["id"]] = work["title"] + "".join(f" {word}" for _, word in placed)
        answers = folder / f"{name}{ANSWERS}"
        included = frozenset(answers.read_text("utf-8").split())
        if strays := included - texts.keys():
            raise DataError(f"{answers}: {min(strays)} is not in {path.name}")
        if min(len(included), len(texts) - len(included)) < 2:
            raise DataError(f"{answers}: a review needs two included and two excluded papers")
        return cls(path, texts, included)


class Screener(Protocol):
    def suggest(self, read: list[str]) -> list[str]:
        """The unread papers to read next, best first, having learnt from those read so far."""


class ASReview:
    """ASReview 2's default model, ELAS u4: a linear SVM on words and word pairs."""

    CLASS_RATIO = 9.8  # the weight of all included papers over that of all excluded ones

    def __init__(self, review: Review) -> None:
        self.ids = np.array(list(review.texts))
        self.labels = np.isin(self.ids, list(review.included))
        vectorizer = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), max_df=0.95)
        self.features = vectorizer.fit_transform(review.texts.values())

    def suggest(self, read: list[str]) -> list[str]:
        seen = np.isin(self.ids, read)
        labels = self.labels[seen]
        weights = np.where(labels, self.CLASS_RATIO / labels.sum(), 1 / np.sum(~labels))
        svm = LinearSVC(C=0.11).fit(self.features[seen], labels, weights / weights.mean())
        scores = svm.decision_function(self.features[~seen])
        return self.ids[~seen][np.argsort(-scores, kind="stable")].tolist()


class Graphrec:
    """A new reader's lists. Once those run short, every unread paper is ranked."""

    def __init__(self, review: Review, library: Library, reader: str, explore: float) -> None:
        self.review, self.library, self.reader, self.explore = review, library, reader, explore
        self.loaded_as = {id_: library.get_paper(id_).id for id_ in review.texts}
        self.marked = 0
        library.readers.add(reader)

    def suggest(self, read: list[str]) -> list[str]:
        new, self.marked = read[self.marked :], len(read)
        for mark, wanted in (("relevant", True), ("irrelevant", False)):
            if papers := [id_ for id_ in new if (id_ in self.review.included) == wanted]:
                self.library.mark(self.reader, papers, mark)
        done = set(read)
        unread = {self.loaded_as[id_]: id_ for id_ in self.review.texts if id_ not in done}
        listed = self._list(explore=self.explore)
        if len(listed) < AT_A_TIME:
            listed = self._list(among=list(unread))
        first = [unread.pop(id_) for id_ in listed if id_ in unread]
        return first + list(unread.values())  # retracted papers, for one, are never listed

    def _list(self, **options) -> list[str]:
        found = self.library.recommend(reader=self.reader, top=AT_A_TIME, **options)
        return [entry.paper.id for entry in found.entries]


class Effort(NamedTuple):
    loss: float  # the share of the excluded papers that is read before an average included one
    read_for_95: float  # the share of the papers that is read to find 95% of the included ones
    found_in_50: float  # the included papers among the first 50, as a share of the most possible

    @classmethod
    def of(cls, places: np.ndarray, papers: int) -> Effort:
        """From the rising places, counted from 0, at which the included papers were read."""
        wanted = len(places)
        excluded_before = places - np.arange(wanted)
        enough = places[np.arange(1, wanted + 1) >= 0.95 * wanted][0]
        early = np.sum(places < 50) / min(50, wanted)
        return cls(excluded_before.mean() / (papers - wanted), (enough + 1) / papers, early)


def screen(review: Review, screener: Screener, seed: int) -> Effort:
    """Start from one included and one excluded paper, and read until all included are found."""
    chance = Random(seed)
    excluded = review.texts.keys() - review.included
    given = [chance.choice(sorted(papers)) for papers in (review.included, excluded)]
    read = list(given)
    while not review.included.issubset(read):
        read += screener.suggest(read)[:AT_A_TIME]
    places = np.flatnonzero([id_ in review.included for id_ in read[len(given) :]])
    return Effort.of(places, len(review.texts) - len(given))


def review_names(folder: Path, names: list[str]) -> list[str]:
    """`names`, or without any, those of all reviews in the folder."""
    names = names or sorted(path.name.removesuffix(ANSWERS) for path in folder.glob(f"*{ANSWERS}"))
    if not names:
        raise DataError(f"{folder} has no NAME{ANSWERS}")
    return names


def table(folder: Path, names: list[str], seeds: list[int], explore: float) -> Iterator[str]:
    """Lines with each review's mean effort: graphrec's, then ASReview's. No names means all."""
    names = review_names(folder, names)
    yield f"{'graphrec; ASReview':<24}{'loss':>16}{'read for 95%':>16}{'found in 50':>16}"
    means = []
    for name in names:
        review = Review.read(folder, name)
        with new_library() as (library, _):
            library.load(review.path)
            ours = [
                screen(review, Graphrec(review, library, f"run {number}", explore), seed)
                for number, seed in enumerate(seeds)
            ]
        theirs = [screen(review, ASReview(review), seed) for seed in seeds]
        means.append(np.mean([ours, theirs], axis=1))
        yield _line(name, means[-1])
    yield _line("mean", np.mean(means, axis=0))


def _line(name: str, efforts: np.ndarray) -> str:
    return f"{name:<24}" + "".join(f"{ours:9.3f};{theirs:6.3f}" for ours, theirs in efforts.T)
