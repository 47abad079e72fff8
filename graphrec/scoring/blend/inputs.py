"""The network's inputs, and the names under which `explain` adds them up."""

from graphrec.scoring.blend.priors import PRIORS, TRAITS

CONTRIBUTIONS = {
    "similar text": (
        "text text_flat text_latest text_cited text_feedback text_distinctive text_rare "
        "text_nearest text_ridge obvious"
    ),
    "shared keywords": "keywords",
    "same topic": "topic topic_nearest graph_topic graph_topic_nearest neighbours_topic",
    "similar meaning": "meaning meaning_nearest",
    "shared references": "coupling coupling_latest coupling_rare coupling_neighbours",
    "cites your papers": "cites_seeds",
    "cited by your papers": "cited_by_seeds",
    "cited by papers like yours": "cited_with_seeds cited_by_neighbours cited_by_neighbours_latest",
    "near in the citation graph": "one_step two_steps two_steps_specific three_steps",
    "by authors close to you": "coauthors coauthors_latest coauthors_leading wider_network",
    "tied to the work of authors close to you": (
        "cited_by_circle_latest cited_by_circle_share cites_circle partners_text partners_topic"
    ),
    "by authors you cite or who cite you": "cited_authors citing_authors",
    "by authors in your field": "field_authors",
    "liked by several readers": "liked_by_readers liked_by_similar_readers liked_with_seeds",
    "venue": "venue",
    "citation record": "citations recent_citations latest_citations cited_by_cited neighbour_links",
    "publication date": "age after_seeds passed_over",
    "timely subject": "reference_age reference_trend reference_heat term_trend term_impact",
    "authors' record": "author_count author_impact author_activity stranger",
    "kind of paper": "references typicality length",
}
CONTRIBUTION_OF = {name: label for label, names in CONTRIBUTIONS.items() for name in names.split()}

# Measures enter as their difference from the candidates' mean.
MEASURES = (*PRIORS, "venue", "after_seeds", "passed_over", "stranger", "obvious")
# Signals are 0 without evidence, and enter relative to the strongest candidate's.
SIGNALS = tuple(name for name in CONTRIBUTION_OF if name not in MEASURES)
# The setting is the same for all of a list's papers; it changes how the rest is weighed.
SCALES = ("text", "text_nearest", "coupling", "cited_by_neighbours")
SETTING = (
    *TRAITS,
    *(f"best_{name}" for name in SCALES),
    "seed_count",
    "own_share",
    "idle_years",
    "seed_span",
    "seed_citations",
    "cited_count",
    "cited_age",
    "coherence",
    "author_focus",
    "candidates_cited",
)
INPUTS = (*SIGNALS, *MEASURES, *SETTING)
