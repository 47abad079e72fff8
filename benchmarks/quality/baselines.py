"""Other rankers, from their published formulas. Each scores every paper, given flags of seeds."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from benchmarks.quality.matrices import Matrices

DAMPING, ROUNDS = 0.85, 20  # the defaults of PageRank in Neo4j's Graph Data Science
FADE_PER_YEAR = 0.4
INBOX_NEGATIVES, INBOX_NEGATIVE_WEIGHT = 5000, 5


def svm_scores(features, liked: np.ndarray) -> np.ndarray:
    """arxiv-sanity's ranker: a linear SVM of the liked papers against all others."""
    svm = LinearSVC(C=0.01, class_weight="balanced", tol=1e-6, max_iter=10_000)
    svm.fit(features, liked)
    return svm.decision_function(features)


def svm(corpus: Matrices, seeds: np.ndarray) -> np.ndarray:
    return svm_scores(corpus.phrases, seeds)


def svm_with_references(corpus: Matrices, seeds: np.ndarray) -> np.ndarray:
    return svm(corpus, corpus.with_references(seeds))


def scholar_inbox(corpus: Matrices, seeds: np.ndarray) -> np.ndarray:
    """Logistic regression of the seeds against random papers, with Scholar Inbox's weights."""
    positives = np.flatnonzero(seeds)
    negatives = np.random.default_rng(0).permutation(np.flatnonzero(~seeds))[:INBOX_NEGATIVES]
    sample = np.r_[positives, negatives]
    by_class = {
        1: len(sample) / len(positives),
        0: len(sample) / len(negatives) * INBOX_NEGATIVE_WEIGHT,
    }
    # The intercept is a column of ones, so that it is penalised like any weight, as in liblinear.
    features = sparse.hstack([corpus.words[sample], np.ones((len(sample), 1))], "csr")
    regression = LogisticRegression(alpha=10, class_weight=by_class, fit_intercept=False, tol=1e-6)
    weights = regression.fit(features, seeds[sample].astype(int)).coef_[0]
    return corpus.words @ weights[:-1] + weights[-1]


def inciteful(corpus: Matrices, seeds: np.ndarray) -> np.ndarray:
    """The seeds as one paper: Adamic-Adar on its references, and Salton's cosine on its citers."""
    references, cites = corpus.references, corpus.cites
    cited_by_seeds = references.T @ seeds > 0
    adamic_adar = references @ (cited_by_seeds / np.log(2 + references.sum(axis=0)))
    citing_seeds = cites @ seeds > 0
    lengths = np.sqrt(corpus.times_cited.clip(1) * max(1, citing_seeds.sum()))
    return adamic_adar + (cites.T @ citing_seeds) / lengths


def pagerank(corpus: Matrices, seeds: np.ndarray) -> np.ndarray:
    return _walk(corpus, corpus.with_references(seeds))


def recent_pagerank(corpus: Matrices, seeds: np.ndarray) -> np.ndarray:
    """The walk starts more often at newer seeds and their references."""
    ages = corpus.years.max() - corpus.years
    weights = np.where(seeds, np.exp(-FADE_PER_YEAR * ages), 0)
    return _walk(corpus, weights + corpus.cites.T @ weights)


def text_search(corpus: Matrices, seeds: np.ndarray) -> np.ndarray:
    """The sum of the TF-IDF cosines with the seeds."""
    return corpus.words @ (corpus.words.T @ seeds)


def most_cited(corpus: Matrices, seeds: np.ndarray) -> np.ndarray:
    return corpus.times_cited


def _walk(corpus: Matrices, weights: np.ndarray) -> np.ndarray:
    start = weights / (weights.sum() or 1)
    visits = start
    for _ in range(ROUNDS):
        visits = DAMPING * (corpus.steps.T @ visits) + (1 - DAMPING) * start
    return visits


BASELINES = {
    "arxiv-sanity's SVM": svm,
    "the SVM, with references": svm_with_references,
    "Scholar Inbox, on TF-IDF": scholar_inbox,
    "Inciteful": inciteful,
    "PageRank": pagerank,
    "PageRank, recent papers": recent_pagerank,
    "text search": text_search,
    "most cited": most_cited,
}
