"""Everything that the network is told about a paper. A signal is one declaration in this file.

The label is what `explain` adds it up under. Weights are stored by name, and a signal that they
were not fitted with counts as zero until the next fit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from graphrec.scoring.blend import arrays, priors
from graphrec.scoring.blend.surroundings import Papers
from graphrec.scoring.blend.text import sharpened
from graphrec.scoring.blend.vectors import TINY
from graphrec.scoring.corpus import Corpus, Floats, derived, ones


@dataclass(frozen=True)
class Signal[Source: (Papers, Corpus)]:
    name: str
    label: str
    compute: Callable[[Source], Any]  # a number for each paper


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


def _rare_terms(p: Papers) -> Floats:
    lengths = np.sqrt(np.diff(p.text.indptr) + 20, dtype=np.float32)
    return np.asarray(ones(p.text) @ p.profiles.rare_terms() / lengths)


def _nearest_text(p: Papers) -> Floats:
    return np.asarray((p.to_seeds * np.sqrt(p.seed_weights)[:, None]).max(0, initial=0))


def _neighbours_topic(p: Papers) -> Floats:
    return sharpened(p.graph_topics.to(p.around.neighbours * arrays.freshness(p.corpus), 40))


def _partners_topic(p: Papers) -> Floats:
    return np.maximum(p.graph_topics.to(p.people.partners, 60), 0) ** 2


def _coupling_neighbours(p: Papers) -> Floats:
    cited = p.around.their_references * arrays.reference_rarity(p.corpus)
    return np.asarray(p.references @ cited * p.share)


def _leading_coauthors(p: Papers) -> Floats:
    return np.asarray(np.pad(p.people.close, (0, 1))[arrays.byline_ends(p.corpus)[p.rows]].sum(1))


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
    Signal("coupling_neighbours", COUPLED, _coupling_neighbours),
    Signal("cites_seeds", "cites your papers", lambda p: p.links.citing[p.rows]),
    Signal("cited_by_seeds", "cited by your papers", lambda p: p.links.cited[p.rows]),
    Signal("cited_with_seeds", CO_CITED, lambda p: p.citers @ (p.links.citing * p.freshness)),
    Signal("cited_by_neighbours", CO_CITED, lambda p: p.around.their_references[p.rows]),
    Signal("cited_by_neighbours_latest", CO_CITED, lambda p: p.lately_cited(p.around.neighbours)),
    Signal("one_step", WALK, lambda p: p.links.one_step[p.rows]),
    Signal("two_steps", WALK, lambda p: p.links.two_steps[p.rows]),
    Signal("two_steps_specific", WALK, lambda p: p.links.onward[p.rows]),
    Signal("three_steps", WALK, lambda p: p.citing(p.links.onward) + p.citers @ p.links.onward),
    Signal("coauthors", CLOSE, lambda p: p.authors @ p.people.close),
    Signal("coauthors_latest", CLOSE, lambda p: p.by_rare(p.people.latest)),
    Signal("coauthors_leading", CLOSE, _leading_coauthors),
    Signal("wider_network", CLOSE, lambda p: p.authors @ p.people.wider),
    Signal("cited_by_circle_latest", CIRCLE, lambda p: p.lately_cited(p.people.circle)),
    Signal(
        "cited_by_circle_share", CIRCLE, lambda p: p.citers @ p.people.circle / (p.citations + 2)
    ),
    Signal("cites_circle", CIRCLE, lambda p: p.citing(p.people.circle) * p.share * p.share),
    Signal("partners_text", CIRCLE, lambda p: p.like(p.people.partners, 40)),
    Signal("partners_topic", CIRCLE, _partners_topic),
    Signal("cited_authors", CITING_AUTHORS, lambda p: p.by_rare(p.people.cited)),
    Signal(
        "citing_authors", CITING_AUTHORS, lambda p: p.authors @ p.people.authors_of(p.links.citing)
    ),
    Signal(
        "field_authors",
        "by authors in your field",
        lambda p: p.by_rare(p.people.authors_of(p.around.neighbours)),
    ),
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
    Signal("term_trend", TIMELY, lambda c: priors.term_record(c)[0]),
    Signal("term_impact", TIMELY, lambda c: priors.term_record(c)[1]),
    Signal("typicality", KIND, lambda c: priors.term_record(c)[2]),
    Signal("length", KIND, lambda c: np.log1p(np.diff(c.terms.indptr))),
    Signal("author_count", AUTHORS, lambda c: np.log1p(np.diff(c.bylines.indptr).clip(max=20))),
    Signal("author_impact", AUTHORS, priors.author_impact),
    Signal("author_activity", AUTHORS, priors.author_activity),
)

# These depend on who asks, and enter less the candidates' mean too.
MEASURES: tuple[Signal[Papers], ...] = (
    Signal("venue", "venue", _venue),
    Signal("after_seeds", DATE, lambda p: np.tanh(1.5 * (p.seed_ages[:1].sum() - p.ages))),
    Signal("passed_over", DATE, lambda p: np.log1p(np.searchsorted(p.seed_ages, p.ages))),
    Signal("stranger", AUTHORS, lambda p: p.around.strangers[p.rows]),
    Signal("obvious", TEXT, lambda p: p.obvious),
)


@derived
def prior_values(corpus: Corpus) -> Floats:
    """Papers × `PRIORS`."""
    return np.stack([prior.compute(corpus)[: len(corpus)] for prior in PRIORS], 1, dtype=np.float32)
