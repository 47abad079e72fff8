"""The corpus-wide arrays behind profiles.

With the text vectors X as rows and W the citation matrix weighted by cosines, the context vectors
are F = K·X with K = I + W + Wᵀ. F is many times larger than X, so only K and the norms are kept.
They are the costliest part of the index, so a load only notes which values it has outdated.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphrec.scoring.arithmetic import pair_cosines, product_norms, reciprocal, row_sums
from graphrec.scoring.carrying import changed, on_demand, reached, refilled
from graphrec.scoring.corpus import (
    Axis,
    Corpus,
    Earlier,
    Floats,
    Mask,
    Matrix,
    cited_by,
    cites,
    compact,
    derived,
    revalued,
    wrote,
    years,
)
from graphrec.scoring.options import DEFAULT_GAMMA
from graphrec.scoring.splicing import taken
from graphrec.scoring.tfidf import word_counts


@derived
def known_cosines(corpus: Corpus) -> Floats:
    """The values of `citation_cosines` as far as loads have left them unchanged, else NaN."""
    links = cites(corpus)
    if not (earlier := corpus.earlier):
        return np.full(links.nnz, np.nan, np.float32)
    stale = changed(corpus) | reached(corpus, changed(corpus), cited_by, "papers")
    unknown = np.full(np.diff(links.indptr)[stale].sum(), np.nan, np.float32)
    held = _held(earlier, "citation_cosines", "known_cosines")
    return refilled(corpus, earlier, cites, held, stale, unknown)


@on_demand
def citation_cosines(corpus: Corpus) -> Floats:
    """The values of W, which has the cells of `cites`."""
    cosines = known_cosines(corpus).copy()
    missing, (sources, targets) = np.isnan(cosines), cites(corpus).tocoo().coords
    cosines[missing] = pair_cosines(corpus.terms, sources[missing], targets[missing])
    return cosines


@on_demand
def tf_context(corpus: Corpus) -> Matrix:
    """K with each column divided by its word count, so F = this · terms."""
    weights, counts = revalued(cites(corpus), citation_cosines(corpus)), word_counts(corpus)
    matrix = compact(sparse.eye_array(len(corpus), dtype=np.float32) + weights + weights.T)
    matrix.data *= reciprocal(row_sums(counts, counts.data))[matrix.indices]
    return matrix


@derived
def known_context_norms(corpus: Corpus) -> Floats:
    """`tf_context_norms` as far as loads have left them unchanged, and NaN elsewhere."""
    names = "tf_context_norms", "known_context_norms"
    return _known(corpus, names, "papers", _new_contexts(corpus))


@on_demand
def tf_context_norms(corpus: Corpus) -> Floats:
    """‖F(p)‖ for each paper."""
    norms = known_context_norms(corpus).copy()
    missing = np.flatnonzero(np.isnan(norms))
    norms[missing] = product_norms(tf_context(corpus)[missing], word_counts(corpus))
    return norms


@on_demand
def profile_weights(corpus: Corpus) -> Matrix:
    """Authors × papers: each paper's weight in its authors' profiles, at the default γ."""
    return decayed(corpus, wrote(corpus), DEFAULT_GAMMA)


@derived
def known_profile_norms(corpus: Corpus) -> Floats:
    """`profile_norms` as far as loads have left them unchanged, and NaN elsewhere."""
    papers = _new_contexts(corpus)
    if earlier := corpus.earlier:  # a load can make other papers' dates stray
        papers |= years(corpus) != taken(years(earlier.corpus), earlier.rows["papers"], 0)
    stale = reached(corpus, papers, lambda each: each.bylines, "authors")
    return _known(corpus, ("profile_norms", "known_profile_norms"), "authors", stale)


@on_demand
def profile_norms(corpus: Corpus) -> Floats:
    """‖P(v)‖ for each author, at the default γ."""
    norms = known_profile_norms(corpus).copy()
    missing = np.flatnonzero(np.isnan(norms))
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
    norms[several] = product_norms(rows[first], tf_context(corpus), word_counts(corpus))[kind]
    return norms


def _new_contexts(corpus: Corpus) -> Mask:
    """The papers whose F a load has changed."""
    papers = changed(corpus)
    cited, citing = (reached(corpus, papers, link, "papers") for link in (cites, cited_by))
    return papers | cited | citing


def _known(corpus: Corpus, names: tuple[str, str], axis: Axis, stale: Mask) -> Floats:
    """What is `_held` of these arrays, with NaN where it is `stale`."""
    if not (earlier := corpus.earlier):
        return np.full(len(stale), np.nan, np.float32)
    return taken(_held(earlier, *names), np.where(stale, -1, earlier.rows[axis]), np.nan)


def _held(earlier: Earlier, *names: str) -> Floats:
    """The first of these arrays that the earlier corpus has."""
    arrays = earlier.corpus.derived
    return np.asarray(next(arrays[name] for name in names if name in arrays))


def _tags(count: int) -> Floats:
    """Two random 53-bit numbers for each paper: only equal mixes of papers give equal sums."""
    return np.random.default_rng(0).random((count, 2))


def _signatures(sums: Floats) -> NDArray[np.complex128]:
    return np.asarray(sums[:, 0] + 1j * sums[:, 1])
