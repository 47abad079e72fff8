"""The corpus-wide arrays behind profiles.

With the text vectors X as rows and W the citation matrix weighted by cosines, the context vectors
are F = K·X with K = I + W + Wᵀ. F is many times larger than X, so only K and the norms are kept.
They are the costliest part of the index, so whatever a load left unchanged is carried over.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphrec.scoring.arithmetic import pair_cosines, product_norms, reciprocal, row_sums
from graphrec.scoring.corpus import (
    Corpus,
    Floats,
    Matrix,
    Rows,
    cites,
    compact,
    derived,
    positions_in,
    revalued,
    wrote,
    years,
)
from graphrec.scoring.options import DEFAULT_GAMMA


@derived
def citation_cosines(corpus: Corpus) -> Floats:
    """The stored values of W, in the order of `cites`."""
    sources, targets = cites(corpus).tocoo().coords
    values = np.zeros(len(sources), np.float32)
    if earlier := corpus.earlier:
        before = revalued(cites(earlier.corpus), citation_cosines(earlier.corpus))
        old_sources, old_targets = earlier.rows[sources], earlier.rows[targets]
        if (kept := (old_sources >= 0) & (old_targets >= 0)).any():
            values[kept] = before[old_sources[kept], old_targets[kept]]
    missing = values == 0
    values[missing] = pair_cosines(corpus.terms, sources[missing], targets[missing])
    return values


@derived
def tf_context(corpus: Corpus) -> Matrix:
    """K with each column divided by its word count, so F = this · terms."""
    weights = revalued(cites(corpus), citation_cosines(corpus))
    matrix = compact(sparse.eye_array(len(corpus), dtype=np.float32) + weights + weights.T)
    matrix.data *= reciprocal(row_sums(corpus.terms, corpus.terms.data))[matrix.indices]
    return matrix


@derived
def tf_context_norms(corpus: Corpus) -> Floats:
    """‖F(p)‖ for each paper."""
    norms, missing = _carried_over(corpus, tf_context_norms, lambda c, x: tf_context(c) @ x)
    norms[missing] = product_norms(tf_context(corpus)[missing], corpus.terms)
    return norms


@derived
def profile_weights(corpus: Corpus) -> Matrix:
    """Authors × papers: each paper's weight in its authors' profiles, at the default γ."""
    return decayed(corpus, wrote(corpus), DEFAULT_GAMMA)


@derived
def profile_norms(corpus: Corpus) -> Floats:
    """‖P(v)‖ for each author, at the default γ."""
    norms, missing = _carried_over(
        corpus, profile_norms, lambda c, x: profile_weights(c) @ (tf_context(c) @ x)
    )
    norms[missing] = weighted_norms(corpus, profile_weights(corpus)[missing])
    return norms


def decayed(corpus: Corpus, papers: Matrix, gamma: float) -> Matrix:
    """exp(−γ·d), d being the years before the row's newest paper; 0 for a paper with no year."""
    dated, counts = years(corpus)[papers.indices], np.diff(papers.indptr)
    newest = np.maximum.reduceat(dated, papers.indptr[:-1][counts > 0])
    ages = np.where(dated > 0, np.repeat(newest, counts[counts > 0]) - dated, 0)
    return revalued(papers, np.exp(-gamma * ages).astype(np.float32))


def weighted_norms(corpus: Corpus, weights: Matrix) -> Floats:
    """‖Σ w·F(p)‖ for each row of weights."""
    # Most authors have one paper, and the members of a collaboration all have the same ones.
    # So multiply out one row of each kind.
    norms = np.asarray(weights @ tf_context_norms(corpus))
    several = np.flatnonzero(np.diff(weights.indptr) > 1)
    rows = weights[several]
    kinds = _signatures(rows @ _tags(len(corpus)))
    _, first, kind = np.unique(kinds, return_index=True, return_inverse=True)
    norms[several] = product_norms(rows[first], tf_context(corpus), corpus.terms)[kind]
    return norms


def _carried_over(
    corpus: Corpus, stored: Callable[[Corpus], Floats], mix: Callable[[Corpus, Floats], Floats]
) -> tuple[Floats, Rows]:
    """The earlier norms of rows that `mix` makes from the same texts, and the other rows."""
    earlier = corpus.earlier
    before = len(earlier.corpus) if earlier else 0
    old_tags, tags = np.split(_tags(before + len(corpus)), [before])
    if earlier:
        tags[earlier.rows >= 0] = old_tags[earlier.rows[earlier.rows >= 0]]
    signatures = _signatures(mix(corpus, tags))
    norms, same = np.zeros(len(signatures), np.float32), np.full(len(signatures), -1)
    if earlier:
        same = positions_in(_signatures(mix(earlier.corpus, old_tags)), signatures)
        norms[same >= 0] = stored(earlier.corpus)[same[same >= 0]]
    return norms, np.flatnonzero(same < 0)


def _tags(count: int) -> Floats:
    """Two random 53-bit numbers for each paper: only equal mixes of papers give equal sums."""
    return np.random.default_rng(0).random((count, 2))


def _signatures(sums: Floats) -> NDArray[np.complex128]:
    return np.asarray(sums[:, 0] + 1j * sums[:, 1])
