"""What can be said of a paper whoever asks: its impact, its authors' standing, its timeliness."""

import numpy as np

from graphrec.scoring.blend.arrays import (
    ages,
    authorship,
    freshness,
    link_shares,
    links,
    novelty,
    reference_shares,
    term_weights,
    tfidf,
)
from graphrec.scoring.blend.vectors import TINY, row_maxima, unit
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

PRIORS = (
    "citations",
    "recent_citations",
    "latest_citations",
    "cited_by_cited",
    "neighbour_links",
    "age",
    "references",
    "reference_age",
    "reference_trend",
    "reference_heat",
    "term_trend",
    "term_impact",
    "typicality",
    "length",
    "author_count",
    "author_impact",
    "author_activity",
)


@derived
def priors(corpus: Corpus) -> Floats:
    """Papers × `PRIORS`, on logarithmic scales."""
    papers, fresh = len(corpus), freshness(corpus)
    citers = cited_by(corpus)
    citations, latest = np.diff(citers.indptr), citers @ novelty(corpus)
    recent = (citers @ fresh)[:papers]
    references, loaded = np.diff(corpus.references.indptr), np.diff(cites(corpus).indptr)
    shares, lists = link_shares(corpus), reference_shares(corpus)
    trend = (latest / (citations + 3)).astype(np.float32)
    columns = {
        "citations": np.log1p(citations[:papers]),
        "recent_citations": np.log1p(recent),
        "latest_citations": np.log1p(latest[:papers]),
        "cited_by_cited": np.log1p(citers @ (fresh * lists * np.log1p(latest[:papers])))[:papers],
        "neighbour_links": links(corpus) @ -np.log(shares) * shares,
        "age": np.log(ages(corpus) + 0.3),
        "references": np.log1p(references),
        "reference_age": np.log1p(10 * (cites(corpus) @ novelty(corpus)) / (loaded + 1)),
        "reference_trend": np.log1p(10 * (corpus.references @ trend) / (references + 1)),
        "reference_heat": np.log1p(corpus.references @ (np.sqrt(latest) * trend) * lists),
        **_of_text(corpus, recent),
        **_of_authors(corpus, citations[:papers].astype(np.float32)),
    }
    return np.stack([columns[name] for name in PRIORS], axis=1, dtype=np.float32)


def _of_text(corpus: Corpus, recent_citations: Floats) -> dict[str, Floats]:
    text, fresh, new = tfidf(corpus), freshness(corpus), novelty(corpus)
    cohort = np.round(ages(corpus) * 2).astype(int)
    impact = np.log1p(recent_citations)
    usual = np.bincount(cohort, impact) / np.maximum(np.bincount(cohort), 1)
    excess = ((impact - usual[cohort]) * fresh).astype(np.float32)

    ever, lately, now, gained = np.stack([np.ones_like(new), fresh, new, excess], 1).T @ text
    share = new.sum() / max(len(corpus), 1) + TINY
    trend = np.log((now / share + 0.5) / (ever + 0.5))
    columns = np.stack([np.ones_like(trend), trend, gained / (lately + 1), unit(lately)], axis=1)
    mass, trends, gains, typical = (text @ columns).T
    own_gain = excess * (revalued(text, term_weights(corpus) ** 2) @ (1 / (lately + 1)))
    return {
        "term_trend": np.clip(trends / (mass + TINY), -2, 2),
        "term_impact": np.clip(2 * (gains - own_gain) / (mass + TINY), -2, 2),
        "typicality": np.log1p(10 * typical),
        "length": np.log1p(np.diff(text.indptr)),
    }


def _of_authors(corpus: Corpus, citations: Floats) -> dict[str, Floats]:
    fresh, written, bylines = freshness(corpus), ones(wrote(corpus)), authorship(corpus)
    exposure = written @ (fresh * -np.expm1(-ages(corpus)))  # new papers had no time to be cited
    impact = written @ (fresh * np.log1p(citations)) / (exposure + 0.5)
    return {
        "author_count": np.log1p(np.minimum(np.diff(bylines.indptr), 20)),
        "author_impact": np.log1p(row_maxima(bylines, impact)),
        "author_activity": np.log1p(row_maxima(bylines, written @ fresh)),
    }


@derived
def promise(corpus: Corpus) -> Floats:
    """A rough prior for choosing candidates: recent, lately cited, by authors who get cited."""
    latest, impact = (
        priors(corpus)[:, PRIORS.index(n)] for n in ("latest_citations", "author_impact")
    )
    return np.asarray(np.exp(0.3 * latest + 0.5 * impact) * (freshness(corpus) + 0.05))


@derived
def venue_shares(corpus: Corpus) -> Floats:
    """The share of all papers that has no venue, then that of each venue."""
    return (np.bincount(corpus.venues + 1, minlength=1) / max(len(corpus), 1)).astype(np.float32)


TRAITS = ("dated", "authored", "text_length", "reference_count")


@derived
def traits(corpus: Corpus) -> Floats:
    """What kind of data the corpus holds, as `TRAITS`; each from 0 to 1."""
    papers = max(len(corpus), 1)
    return np.array(
        [
            np.count_nonzero(years(corpus)) / papers,
            np.count_nonzero(np.diff(corpus.bylines.indptr)) / papers,
            np.clip(corpus.terms.nnz / papers / 20 - 0.5, 0, 1),
            min(np.log1p(cites(corpus).nnz / papers) / 2.5, 1),
        ],
        np.float32,
    )
