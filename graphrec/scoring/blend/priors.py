"""What can be said of a paper whoever asks: its impact, its authors' standing, its timeliness."""

import numpy as np

from graphrec.scoring.arithmetic import for_pieces, row_maxima
from graphrec.scoring.blend.arrays import (
    ages,
    author_activity,
    freshness,
    link_shares,
    links,
    novelty,
    reference_shares,
)
from graphrec.scoring.blend.guesses import bare_share
from graphrec.scoring.carrying import outdated, renewed
from graphrec.scoring.corpus import (
    Corpus,
    Floats,
    cited_by,
    cites,
    derived,
    ones,
    revalued,
    wrote,
    years,
)
from graphrec.scoring.sparse import TINY, unit
from graphrec.scoring.splicing import taken
from graphrec.scoring.tfidf import tfidf


@derived
def citation_record(corpus: Corpus) -> Floats:
    """3 × (papers, then stubs): citations in all, then weighted by `freshness` and by `novelty`."""
    citers = cited_by(corpus)
    counts = np.diff(citers.indptr), citers @ freshness(corpus), citers @ novelty(corpus)
    return np.array(counts, np.float32)


def cited_by_cited(corpus: Corpus) -> Floats:
    """Citations from papers that are new and cited themselves."""
    latest = np.log1p(citation_record(corpus)[2, : len(corpus)])
    return np.asarray(
        np.log1p(cited_by(corpus) @ (freshness(corpus) * reference_shares(corpus) * latest))
    )


def neighbour_links(corpus: Corpus) -> Floats:
    """How well linked the papers are that a paper is linked to."""
    return np.asarray(links(corpus) @ -np.log(link_shares(corpus)) * link_shares(corpus))


def reference_age(corpus: Corpus) -> Floats:
    """High for a paper that cites new papers."""
    return np.asarray(
        np.log1p(10 * (cites(corpus) @ novelty(corpus)) / (np.diff(cites(corpus).indptr) + 1))
    )


def reference_trend(corpus: Corpus) -> Floats:
    """High for a paper whose references got most of their citations lately."""
    count, _, latest = citation_record(corpus)
    trends = corpus.references @ (latest / (count + 3))
    return np.asarray(np.log1p(10 * trends / (np.diff(corpus.references.indptr) + 1)))


def reference_heat(corpus: Corpus) -> Floats:
    """The same, and higher if those citations are many."""
    count, _, latest = citation_record(corpus)
    heat = corpus.references @ (np.sqrt(latest) * (latest / (count + 3)))
    return np.asarray(np.log1p(heat * reference_shares(corpus)))


@derived
def term_totals(corpus: Corpus) -> Floats:
    """Stems × 4: sums of `tfidf`, plain and by freshness, novelty and excess citations.

    A last row sums those weights themselves. A small load adds its `outdated` papers.
    """
    rows, fresh = np.flatnonzero(outdated(corpus)), freshness(corpus)
    kinds = np.ones_like(fresh), fresh, novelty(corpus), excess_citations(corpus) * fresh
    weights = np.array([kind[rows] for kind in kinds])
    totals = np.vstack([tfidf(corpus).totals(rows, weights).T, weights.sum(1)])
    if (earlier := corpus.earlier) and len(rows) < len(corpus):
        held = term_totals(earlier.corpus)
        totals += taken(held, np.append(earlier.rows["stems"], [len(held) - 1]), 0)
    return np.ascontiguousarray(totals)


@derived
def mean_text(corpus: Corpus) -> Floats:
    """The mean row of `tfidf`."""
    ever = term_totals(corpus)[:, 0]
    return np.asarray(ever[:-1] / max(ever[-1], 1))


@derived
def term_record(corpus: Corpus) -> Floats:
    """Papers × 3: how far its terms are rising, well cited, and typical of recent papers."""
    totals, rows = term_totals(corpus), np.flatnonzero(outdated(corpus))
    ever, lately, now, gained = totals[:-1].T
    share = totals[-1, 2] / max(totals[-1, 0], 1) + TINY
    trend, damping = np.log((now / share + 0.5) / (ever + 0.5)), 1 / (lately + 1)
    columns = np.stack([np.ones_like(trend), trend, gained * damping, unit(lately)], axis=1)
    excess = (excess_citations(corpus) * freshness(corpus))[rows]
    record = np.empty((len(rows), 3), np.float32)

    def judge(piece: slice) -> None:
        text = tfidf(corpus)[rows[piece]]
        mass, trends, gains, typical = (text @ columns).T
        own_gain = excess[piece] * (revalued(text, text.data**2) @ damping)
        rising, cited = np.clip(np.array([trends, 2 * (gains - own_gain)]) / (mass + TINY), -2, 2)
        record[piece] = np.transpose([rising, cited, np.log1p(10 * typical)])

    for_pieces(judge, np.diff(corpus.terms.indptr)[rows] + 1)
    return renewed(corpus, term_record, outdated(corpus), record)


@derived
def author_impact(corpus: Corpus) -> Floats:
    """How well the recent papers of each paper's most cited author are cited."""
    fresh, written = freshness(corpus), ones(wrote(corpus))
    exposure = written @ _exposure(corpus)
    impact = written @ (fresh * np.log1p(citation_record(corpus)[0, : len(corpus)]))
    return np.log1p(_best_author(corpus, impact / (exposure + 0.5)))


def most_active_author(corpus: Corpus) -> Floats:
    """How much each paper's most active author has written lately."""
    return np.log1p(_best_author(corpus, author_activity(corpus)))


def _best_author(corpus: Corpus, values: Floats) -> Floats:
    return row_maxima(corpus.bylines, values[corpus.bylines.indices])


@derived
def excess_citations(corpus: Corpus) -> Floats:
    """How much more each paper is cited lately than those of its age, on a log scale."""
    cohort = np.round(ages(corpus) * 2).astype(int)
    impact = np.log1p(citation_record(corpus)[1, : len(corpus)])
    usual = np.bincount(cohort, impact) / np.maximum(np.bincount(cohort), 1)
    return np.asarray(impact - usual[cohort], np.float32)


def _exposure(corpus: Corpus) -> Floats:
    """High for a paper that is recent, but had time to be cited."""
    return np.asarray(freshness(corpus) * -np.expm1(-ages(corpus)))


def venue_impact(corpus: Corpus) -> Floats:
    """How well the venue's other recent papers are cited."""
    venues, weights = corpus.venues + 1, _exposure(corpus)
    gained = excess_citations(corpus) * weights
    others = np.bincount(venues, gained)[venues] - gained
    return np.asarray(2 * others / (np.bincount(venues, weights)[venues] + 3))


def authors_cited(corpus: Corpus) -> Floats:
    """The recent citations of each paper's most cited author."""
    received = ones(wrote(corpus)) @ citation_record(corpus)[1, : len(corpus)]
    return np.log1p(_best_author(corpus, received)) / 2


def authors_cited_mean(corpus: Corpus) -> Floats:
    written, weights = ones(wrote(corpus)), _exposure(corpus)
    gained = written @ (excess_citations(corpus) * weights) / (written @ weights + 0.5)
    return np.asarray(2 * (ones(corpus.bylines) @ gained) / (np.diff(corpus.bylines.indptr) + 0.5))


@derived
def promise(corpus: Corpus) -> Floats:
    """A rough prior for choosing candidates: recent, lately cited, by authors who get cited."""
    latest = np.log1p(citation_record(corpus)[2, : len(corpus)])
    return np.asarray(
        np.exp(0.3 * latest + 0.5 * author_impact(corpus)) * (freshness(corpus) + 0.05)
    )


@derived
def venue_shares(corpus: Corpus) -> Floats:
    """The share of all papers that has no venue, then that of each venue."""
    return (np.bincount(corpus.venues + 1, minlength=1) / max(len(corpus), 1)).astype(np.float32)


@derived
def traits(corpus: Corpus) -> Floats:
    """From 0 to 1: how far papers have dates, authors, abstracts, references; and new ones none."""
    papers = max(len(corpus), 1)
    return np.array(
        [
            np.count_nonzero(years(corpus)) / papers,
            np.count_nonzero(np.diff(corpus.bylines.indptr)) / papers,
            np.clip(corpus.terms.nnz / papers / 20 - 0.5, 0, 1),
            min(np.log1p(cites(corpus).nnz / papers) / 2.5, 1),
            bare_share(corpus),
        ],
        np.float32,
    )
