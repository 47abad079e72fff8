"""Everything that the network is told about a paper. A signal is one declaration in this file.

The label is what `explain` adds it up under. Weights are stored by name, and a signal that they
were not fitted with counts as zero until the next fit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from graphrec.scoring.arithmetic import row_sums
from graphrec.scoring.blend import arrays, priors, waves
from graphrec.scoring.blend.citations import GUESS_SHARE
from graphrec.scoring.blend.guesses import is_bare, lookalikes
from graphrec.scoring.blend.surroundings import Papers
from graphrec.scoring.blend.text import sharpened
from graphrec.scoring.corpus import Corpus, Floats, derived, ones
from graphrec.scoring.sparse import TINY, Vector, total
from graphrec.scoring.tfidf import bm25


@dataclass(frozen=True)
class Signal[Source: (Papers, Corpus)]:
    name: str
    label: str
    compute: Callable[[Source], Any]  # a number for each paper
    scale: str | None = None  # the evidence that it is measured against, if not itself


TEXT, TOPIC, MEANING = "similar text", "same topic", "similar meaning"
COUPLED, CO_CITED = "shared references", "cited by papers like yours"
WALK, READERS = "near in the citation graph", "liked by several readers"
CLOSE, CIRCLE = "by authors close to you", "tied to the work of authors close to you"
CITING_AUTHORS, AUTHORS = "by authors you cite or who cite you", "authors' record"
RECORD, DATE, TIMELY, KIND = (
    "citation record",
    "publication date",
    "timely subject",
    "kind of paper",
)
NETWORK, FIELD = "on the subjects of your co-author network", "by authors in your field"
GUESSED = "estimated place in the graph"


def _rare(p: Papers, references: Vector) -> Vector:
    return references * arrays.reference_rarity(p.corpus)


def _rare_terms(p: Papers) -> Floats:
    lengths = np.sqrt(np.diff(p.text.indptr) + 20, dtype=np.float32)
    return np.asarray(ones(p.text) @ p.profiles.rare_terms() / lengths)


def _nearest_text(p: Papers) -> Floats:
    return np.asarray((p.to_seeds * np.sqrt(p.seed_weights)[:, None]).max(0, initial=0))


def _neighbours_topic(p: Papers) -> Floats:
    return sharpened(p.graph_topics.to(p.around.neighbours * arrays.freshness(p.corpus), 40))


def _partners_topic(p: Papers) -> Floats:
    return np.maximum(p.graph_topics.to(p.people.partners, 60), 0) ** 2


def _leading_coauthors(p: Papers) -> Floats:
    ends = arrays.byline_ends(p.corpus)[p.rows]
    return np.asarray((p.people.close.at(ends) * (ends >= 0)).sum(1))


def _at_distance(p: Papers, distance: int) -> Floats:
    """How many of a paper's authors are at this minimal co-authorship distance."""
    return row_sums(
        p.authors,
        (p.around.horizons.distances.at(p.authors.indices) == distance).astype(np.float32),
    )


def _of_texts(compute: Callable[[Papers, Vector], Floats]) -> Callable[[Papers], Floats]:
    """A signal from the lookalikes of texts that are not loaded; 0 without any."""
    return lambda p: (
        compute(p, p.around.seeds.alike) if p.around.seeds.lookalikes.nnz else np.zeros(len(p.rows))
    )


def _bm25(p: Papers, _: Vector) -> Floats:
    return bm25(p.corpus, p.rows, total(p.around.seeds.outside.terms)) ** 3


def _venue(p: Papers) -> Floats:
    """How much more often the seeds appear in the paper's venue than other papers do."""
    corpus, seeds = p.corpus, p.around.seeds
    shares, venues = priors.venue_shares(corpus), corpus.venues[p.rows] + 1
    mine = np.bincount(corpus.venues[seeds.rows] + 1, seeds.weights, len(shares))[venues]
    mine = mine / (seeds.weights.sum() + TINY) + 0.2 * shares[venues]
    return np.asarray(
        np.log((mine + 0.01) / (1.2 * shares[venues] + 0.01)).clip(max=1.5) * (venues > 0)
    )


# 0 without evidence. Each enters relative to the strongest candidate's.
EVIDENCE: tuple[Signal[Papers], ...] = (
    Signal("text", TEXT, lambda p: p.text @ p.profiles.profile),
    Signal("text_flat", TEXT, lambda p: p.text @ p.profiles.flat),
    Signal("text_latest", TEXT, lambda p: p.text @ p.profiles.latest),
    Signal("text_cited", TEXT, lambda p: p.text @ p.profiles.cited),
    Signal("text_feedback", TEXT, lambda p: p.like(p.around.neighbours, 30)),
    Signal("text_distinctive", TEXT, lambda p: p.text @ p.profiles.telling_terms(p.usual_text)),
    Signal("text_rare", TEXT, _rare_terms),
    Signal("text_nearest", TEXT, _nearest_text),
    Signal("text_ridge", TEXT, lambda p: np.maximum(p.profiles.ridge() @ p.to_seeds, 0)),
    Signal("keywords", "shared keywords", lambda p: p.keywords @ p.profiles.keywords),
    Signal("topic", TOPIC, lambda p: p.topics.to_centre()),
    Signal("topic_nearest", TOPIC, lambda p: p.topics.to_nearest()),
    Signal("graph_topic", TOPIC, lambda p: p.graph_topics.to_centre()),
    Signal("graph_topic_nearest", TOPIC, lambda p: p.graph_topics.to_nearest()),
    Signal("neighbours_topic", TOPIC, _neighbours_topic),
    Signal("meaning", MEANING, lambda p: p.meanings.to_centre()),
    Signal("meaning_nearest", MEANING, lambda p: p.meanings.to_nearest()),
    Signal("coupling", COUPLED, lambda p: p.references @ p.links.weighted * p.share),
    Signal("coupling_latest", COUPLED, lambda p: p.references @ p.links.latest * p.share),
    Signal("coupling_rare", COUPLED, lambda p: p.references @ p.links.ever),
    Signal(
        "coupling_neighbours",
        COUPLED,
        lambda p: p.references @ _rare(p, p.around.their_references) * p.share,
    ),
    Signal("cites_seeds", "cites your papers", lambda p: p.at(p.links.citing)),
    Signal("cited_by_seeds", "cited by your papers", lambda p: p.at(p.links.cited)),
    Signal("cited_with_seeds", CO_CITED, lambda p: p.citers @ (p.links.citing * p.freshness)),
    Signal("cited_by_neighbours", CO_CITED, lambda p: p.at(p.around.their_references)),
    Signal("cited_by_neighbours_latest", CO_CITED, lambda p: p.lately_cited(p.around.neighbours)),
    Signal("one_step", WALK, lambda p: p.at(p.links.one_step)),
    Signal("two_steps", WALK, lambda p: p.at(p.links.two_steps)),
    Signal("two_steps_specific", WALK, lambda p: p.at(p.links.onward)),
    Signal(
        "three_steps", WALK, lambda p: p.references @ p.links.onward + p.citers @ p.links.onward
    ),
    Signal("coauthors", CLOSE, lambda p: p.authors @ p.people.close),
    Signal("coauthors_latest", CLOSE, lambda p: p.by_rare(p.people.latest)),
    Signal("coauthors_leading", CLOSE, _leading_coauthors),
    Signal("wider_network", CLOSE, lambda p: p.authors @ p.people.wider),
    Signal("cited_by_circle_latest", CIRCLE, lambda p: p.lately_cited(p.people.circle)),
    Signal(
        "cited_by_circle_share", CIRCLE, lambda p: p.citers @ p.people.circle / (p.citations + 2)
    ),
    Signal("cites_circle", CIRCLE, lambda p: p.references @ p.people.circle * p.share * p.share),
    Signal("partners_text", CIRCLE, lambda p: p.like(p.people.partners, 40)),
    Signal("partners_topic", CIRCLE, _partners_topic),
    Signal("cited_authors", CITING_AUTHORS, lambda p: p.by_rare(p.people.cited)),
    Signal(
        "citing_authors", CITING_AUTHORS, lambda p: p.authors @ p.people.authors_of(p.links.citing)
    ),
    Signal(
        "field_authors",
        FIELD,
        lambda p: p.by_rare(p.people.authors_of(p.around.neighbours)),
    ),
    Signal("citers_text", "like papers that cite yours", lambda p: p.text @ p.around.citers_text),
    Signal(
        "cited_topic",
        TOPIC,
        lambda p: np.maximum(p.graph_topics.to(p.links.cited * p.freshness, 60), 0) ** 2,
    ),
    Signal("network_text", NETWORK, lambda p: p.text @ p.around.horizons.network),
    Signal(
        "network_topic",
        NETWORK,
        lambda p: np.maximum(p.graph_topics.points @ p.around.horizons.network_topic, 0) ** 2,
    ),
    Signal(
        "dissimilar_text",
        "on the subjects of researchers unlike you",
        lambda p: p.text @ p.around.horizons.dissimilar,
    ),
    Signal(
        "authors_topic",
        FIELD,
        lambda p: p.best_author(sharpened(p.around.horizons.likeness(p.authors.indices))),
    ),
    Signal("coupled_authors", FIELD, lambda p: p.by_rare(p.people.authors_of(p.links.coupled))),
    Signal(
        "authors_cited_by_neighbours",
        FIELD,
        lambda p: p.authors @ p.people.authors_of(p.around.their_references),
    ),
    Signal(
        "authors_cited_by_partners",
        CIRCLE,
        lambda p: p.authors @ p.people.authors_of(p.around.partners_references),
    ),
    Signal("cited_by_partners", CIRCLE, lambda p: p.at(p.around.partners_references)),
    Signal(
        "coupling_partners",
        CIRCLE,
        lambda p: p.references @ _rare(p, p.around.partners_references) * p.share,
    ),
    Signal(
        "guessed_coupling",
        GUESSED,
        lambda p: p.guessed_coupling(p.links.weighted, p.links.guessed),
        "coupling",
    ),
    Signal(
        "guessed_coupling_latest",
        GUESSED,
        lambda p: p.guessed_coupling(p.links.latest, p.links.guessed_latest),
        "coupling_latest",
    ),
    Signal(
        "guessed_coupling_neighbours",
        GUESSED,
        lambda p: p.guessed @ _rare(p, p.around.their_references) * GUESS_SHARE,
        "coupling_neighbours",
    ),
    Signal(
        "guessed_coupling_partners",
        GUESSED,
        lambda p: p.guessed @ _rare(p, p.around.partners_references) * GUESS_SHARE,
        "coupling_partners",
    ),
    Signal("guessed_steps", GUESSED, lambda p: p.guessed @ p.links.onward, "three_steps"),
    Signal("guessed_cites_seeds", GUESSED, lambda p: p.lookalikes @ p.links.citing, "cites_seeds"),
    Signal(
        "guessed_cited",
        GUESSED,
        lambda p: p.lookalikes @ p.links.cited + p.at(p.links.guessed),
        "cited_by_seeds",
    ),
    Signal("text_common", TEXT, lambda p: p.plain_text @ p.plain(p.profiles.profile)),
    Signal("topic_latest", TOPIC, lambda p: p.graph_topics.to_latest()),
    Signal("coauthors_best", CLOSE, lambda p: p.best_author(p.people.latest.at(p.authors.indices))),
    Signal("cited_by_alike", CO_CITED, lambda p: p.citers @ p.around.alike),
    Signal(
        "cited_by_alike_share", CO_CITED, lambda p: p.citers @ p.around.alike / (p.citations + 2)
    ),
    Signal("cited_by_closest", CO_CITED, lambda p: p.citers @ p.around.alike**2),
    Signal("cites_alike", WALK, lambda p: p.references @ p.around.alike * p.share),
    Signal("cited_by_coupled", CO_CITED, lambda p: p.citers @ p.around.coupled),
    Signal(
        "cited_by_coupled_share",
        CO_CITED,
        lambda p: p.citers @ p.around.coupled / (p.citations + 2),
    ),
    Signal("coauthor", CLOSE, lambda p: _at_distance(p, 1)),
    Signal("two_steps_away", CLOSE, lambda p: _at_distance(p, 2)),
    Signal("cites_yours", "cites your papers", lambda p: p.around.citing[p.rows]),
    Signal("bm25", TEXT, _of_texts(_bm25)),
    Signal("lookalike", TEXT, _of_texts(lambda p, alike: p.at(alike))),
    Signal(
        "cited_by_lookalikes",
        CO_CITED,
        _of_texts(lambda p, alike: p.citers @ (alike * arrays.reference_shares(p.corpus))),
    ),
    Signal(
        "cited_by_many_lookalikes",
        CO_CITED,
        _of_texts(lambda p, alike: (p.citers @ alike**0.5) ** 2),
    ),
    Signal("cited_by_new_lookalikes", CO_CITED, _of_texts(lambda p, alike: p.lately_cited(alike))),
    Signal("liked_by_readers", READERS, lambda p: p.support[0]),
    Signal("liked_by_similar_readers", READERS, lambda p: p.support[1]),
    Signal("liked_with_seeds", READERS, lambda p: p.support[2]),
)

# The same whoever asks, so the index holds them. Each enters less the candidates' mean.
PRIORS: tuple[Signal[Corpus], ...] = (
    Signal("citations", RECORD, lambda c: np.log1p(priors.citation_record(c)[0])),
    Signal("recent_citations", RECORD, lambda c: np.log1p(priors.citation_record(c)[1])),
    Signal("latest_citations", RECORD, lambda c: np.log1p(priors.citation_record(c)[2])),
    Signal("cited_by_cited", RECORD, priors.cited_by_cited),
    Signal("neighbour_links", RECORD, priors.neighbour_links),
    Signal("age", DATE, lambda c: np.log(arrays.ages(c) + 0.3)),
    Signal("references", KIND, lambda c: np.log1p(np.diff(c.references.indptr))),
    Signal("reference_age", TIMELY, priors.reference_age),
    Signal("reference_trend", TIMELY, priors.reference_trend),
    Signal("reference_heat", TIMELY, priors.reference_heat),
    Signal("guessed_reference_age", GUESSED, lambda c: lookalikes(c) @ priors.reference_age(c)),
    Signal("guessed_reference_heat", GUESSED, lambda c: lookalikes(c) @ priors.reference_heat(c)),
    Signal(
        "guessed_citations",
        GUESSED,
        lambda c: lookalikes(c) @ np.log1p(priors.citation_record(c)[2, : len(c)]),
    ),
    Signal("guessed_age", GUESSED, lambda c: lookalikes(c) @ arrays.freshness(c)),
    Signal("references_unknown", KIND, is_bare),
    Signal("references_guessed", GUESSED, lambda c: np.diff(lookalikes(c).indptr) > 0),
    Signal("uncited", RECORD, lambda c: priors.citation_record(c)[0] == 0),
    Signal("novelty", DATE, arrays.novelty),
    Signal("term_trend", TIMELY, lambda c: priors.term_record(c)[:, 0]),
    Signal("term_impact", TIMELY, lambda c: priors.term_record(c)[:, 1]),
    Signal("typicality", KIND, lambda c: priors.term_record(c)[:, 2]),
    Signal("length", KIND, lambda c: np.log1p(np.diff(c.terms.indptr))),
    Signal("title_length", KIND, lambda c: np.log1p(np.diff(c.title_terms.indptr).clip(max=30))),
    Signal("subtitled", KIND, lambda c: c.subtitled),
    Signal("keywords_unknown", KIND, lambda c: np.diff(c.keywords.indptr) == 0),
    *(Signal(kind, TIMELY, partial(waves.wave, kind=kind)) for kind in waves.KINDS),
    Signal("author_count", AUTHORS, lambda c: np.log1p(np.diff(c.bylines.indptr).clip(max=20))),
    Signal("author_impact", AUTHORS, priors.author_impact),
    Signal("venue_impact", "venue", priors.venue_impact),
    Signal("authors_cited", AUTHORS, priors.authors_cited),
    Signal("authors_cited_mean", AUTHORS, priors.authors_cited_mean),
    Signal("author_activity", AUTHORS, priors.most_active_author),
)

# These depend on who asks, and enter less the candidates' mean too.
MEASURES: tuple[Signal[Papers], ...] = (
    Signal("venue", "venue", _venue),
    Signal("after_seeds", DATE, lambda p: np.tanh(1.5 * (p.seed_ages[:1].sum() - p.ages))),
    Signal("passed_over", DATE, lambda p: np.log1p(np.searchsorted(p.seed_ages, p.ages))),
    Signal("stranger", AUTHORS, lambda p: ~p.around.familiar[p.rows]),
)


@derived
def prior_values(corpus: Corpus) -> Floats:
    """Papers × `PRIORS`."""
    values = np.empty((len(PRIORS), len(corpus)), np.float16)
    for row, prior in zip(values, PRIORS, strict=True):
        # The sum rounds off tiny values, which take thirty times as long to convert.
        row[:] = (prior.compute(corpus)[: len(corpus)].astype(np.float32) + 512) - 512
    return np.ascontiguousarray(values.T)
