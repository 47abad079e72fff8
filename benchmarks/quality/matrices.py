"""A trial's papers as matrices with a row for each paper."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MultiLabelBinarizer, normalize

from benchmarks.quality.data import Paper


class Matrices:
    def __init__(self, papers: list[Paper]) -> None:
        self.papers = papers
        self.ids = [paper["id"] for paper in papers]
        self.rows = {id_: row for row, id_ in enumerate(self.ids)}
        self.years = np.array([paper["year"] or 0 for paper in papers])
        self.authors = _ones([[a["id"] for a in paper["authors"]] for paper in papers])
        references = [paper["references"] for paper in papers]
        self.references = _ones(references)  # also those outside the corpus
        self.cites = _ones([self.rows.keys() & cited for cited in references], self.ids)
        self.times_cited = self.cites.sum(axis=0)
        self.steps = normalize(self.cites + self.cites.T, "l1")  # of a walk, either way

    def flags(self, ids: Iterable[str]) -> np.ndarray:
        """True in the rows of these papers."""
        flags = np.full(len(self.ids), False)
        flags[[self.rows[id_] for id_ in self.rows.keys() & ids]] = True
        return flags

    def with_references(self, flags: np.ndarray) -> np.ndarray:
        """These papers and those that they cite."""
        return flags + self.cites.T @ flags > 0

    @cached_property
    def words(self):
        """TF-IDF of the title, abstract and keywords."""
        texts = [" ".join([p["title"], p["abstract"], *p["keywords"]]) for p in self.papers]
        return TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(texts)

    @cached_property
    def phrases(self):
        """arxiv-sanity's features: words and word pairs of the title, abstract and authors."""
        names = (" ".join(author["name"] for author in p["authors"]) for p in self.papers)
        texts = [
            f"{p['title']} {p['abstract']} {by}" for p, by in zip(self.papers, names, strict=True)
        ]
        return sanity_vectorizer().fit_transform(texts)


def sanity_vectorizer() -> TfidfVectorizer:
    """With arxiv-sanity's settings. It counts word pairs too, which graphrec does not use."""
    return TfidfVectorizer(
        ngram_range=(1, 2),
        min_df=5,
        max_df=0.1,
        max_features=20_000,
        sublinear_tf=True,
        stop_words="english",
        strip_accents="unicode",
        token_pattern=r"\b[a-zA-Z_]\w+\b",
    )


def _ones(sets: list, columns: list[str] | None = None) -> csr_array:
    binarizer = MultiLabelBinarizer(classes=columns, sparse_output=True)
    return csr_array(binarizer.fit_transform(sets), dtype=float)
