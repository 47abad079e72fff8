"""Every piece of evidence is checked against the records that were loaded."""

import itertools
import re

import networkx as nx
import numpy as np
import pytest

from graphrec import synthetic
from graphrec.index.words import stems
from graphrec.lists.reasons import KINDS, TEXT_KINDS, causes, shown
from graphrec.model.text import TITLE_LENGTH, short_title
from graphrec.scoring.blend.scorer import CONTRIBUTIONS
from graphrec.scoring.options import METHODS
from graphrec.scoring.tie import Tie
from tests.core.conftest import ids
from tests.support import paper, write_jsonl

RECORDS = {record.id: record for record in synthetic.papers(600)}
BYLINES = {id_: {person.id for person in r.authors} for id_, r in RECORDS.items()}
PEOPLE = nx.Graph(pair for byline in BYLINES.values() for pair in itertools.combinations(byline, 2))


def citers_of(id_):
    return {r.id for r in RECORDS.values() if id_ in r.references}


def check(evidence, id_, me, own, liked):
    seeds, record, kind, text = own | liked, RECORDS[id_], evidence.kind, evidence.text
    references, citers = set(record.references), citers_of(id_)
    endorsers = {citer for citer in citers if not BYLINES[citer] & BYLINES[id_]}
    cited = {r for seed in seeds for r in RECORDS[seed].references}
    authors, papers = [a.id for a in evidence.authors], [p.id for p in evidence.papers]
    named = {r.id for r in RECORDS.values() if f"“{short_title(r.title)}”" in text}
    bare = re.sub("“.*”", "", text).replace("once", "1").replace("twice", "2")
    number = int(re.search(r"\d+|$", bare)[0] or 0)
    linked = {
        "cites-own": references & own,
        "cites-liked": references & liked,
        "cited-by-own": citers & own,
        "cited-by-liked": citers & liked,
        "cites-citer": references & set().union(*map(citers_of, seeds)),
        "cited-by-cited": endorsers & cited,
    }
    if kind in linked:
        assert papers[0] in named and set(papers) <= linked[kind]
        assert not KINDS[kind].several or number + 1 == len(linked[kind])
    elif kind in ("shared-references", "co-cited"):
        shared = {
            seed: endorsers & citers_of(seed)
            if kind == "co-cited"
            else references & set(RECORDS[seed].references)
            for seed in seeds
        }
        assert number == max(map(len, shared.values()))
        assert any(len(shared[s]) == number and set(papers) <= shared[s] for s in named & seeds)
    elif kind == "citations":
        assert number == len(endorsers)
    elif kind == "by-liked":
        assert number == sum(authors[0] in BYLINES[paper] for paper in liked)
    elif kind == "by-cited":
        assert set(authors) <= BYLINES[id_] & {a for r in cited for a in BYLINES.get(r, ())}
    elif kind in ("path", "long-path"):
        assert nx.is_path(PEOPLE, [me, *authors]) and authors[-1] in BYLINES[id_]
        lengths = nx.single_source_shortest_path_length(PEOPLE, me)
        assert len(authors) == min(lengths.get(author, 99) for author in BYLINES[id_])
    elif kind in ("by-coauthor", "cited-by-coauthor"):
        theirs = [id_] if kind == "by-coauthor" else endorsers
        assert set(authors) <= set(PEOPLE[me]) & {a for paper in theirs for a in BYLINES[paper]}
    elif kind == "keywords":
        theirs = {keyword for seed in seeds for keyword in RECORDS[seed].keywords}
        assert set(evidence.terms) == theirs & set(record.keywords)
    else:
        assert kind == "closest" and papers[0] in named & seeds
        assert ("your “" in text, "which you liked" in text) == (
            papers[0] in own,
            papers[0] in liked,
        )
        for each in (RECORDS[papers[0]], record):
            words = stems(f"{each.title} {each.abstract}")
            assert set(stems(" ".join(evidence.terms))) <= set(words)


def test_evidence_is_true(generated):
    me = "invented-40"
    own = {id_ for id_, byline in BYLINES.items() if me in byline}
    liked = {"syn100", "syn420", "syn550"} - own
    generated.readers.add("me", authors=me)
    generated.mark("me", liked)
    seen = set()
    for id_ in sorted(RECORDS.keys() - own - liked)[::4]:
        for evidence in generated.explain(id_, reader="me", method="hybrid").evidence:
            check(evidence, id_, me, own, liked)
            seen.add(evidence.kind)
    assert seen == KINDS.keys() - TEXT_KINDS.keys() - {"by-followed"}


@pytest.mark.parametrize("method", METHODS)
def test_explanations_add_up_to_the_listed_score(generated, method):
    found = generated.recommend("invented-5", method=method, top=5)
    own = generated.show("invented-5").papers
    cited = {r for paper in own for r in RECORDS[paper.id].references}
    assert not set(ids(found)) & ({paper.id for paper in own} | cited)
    for entry in found.entries:
        why = generated.explain(entry.paper.id, "invented-5", method=method)
        assert sum(why.contributions.values()) == pytest.approx(entry.score, abs=1e-3)
        assert entry.reason.startswith(why.evidence[0].text)
        assert why.note is None
    assert "you wrote it" in generated.explain(own[0].id, "invented-5", method=method).note


def test_reasons_do_not_depend_on_other_readers(generated):
    generated.readers.add("ada")
    generated.mark("ada", ["syn300", "syn310"])
    before = generated.recommend(reader="ada")
    generated.readers.add("bo")
    generated.mark("bo", ["syn300", "syn310", "syn599", *ids(before)[-2:]])
    assert generated.recommend(reader="ada") == before


def test_every_label_that_a_tie_speaks_for_exists():
    assert {label for kind in KINDS.values() for label in kind.labels} <= set(CONTRIBUTIONS)


def test_ties_are_chosen_by_what_raised_the_score():
    ties = [
        Tie("cites-own", 7, named=1),
        Tie("path", 4),
        Tie("closest", 3.5, named=2),
        Tie("shared-references", 2, named=3),
        Tie("long-path", 1),
        Tie("citations", 0),
    ]

    def chosen(contributions, more=()):
        return [tie.kind for tie in causes([*more, *ties], contributions)]

    assert chosen(None) == [tie.kind for tie in ties]
    assert chosen({"similar text": 2, "by authors close to you": -1}) == ["closest"]
    assert chosen({"similar text": 1, "by authors close to you": 2}) == ["path", "closest"]
    assert chosen({"near in the citation graph": 2}) == ["cites-own"]  # it is credited once
    assert chosen({"citation record": 3, "same topic": 1}) == ["closest", "citations"]
    assert chosen({"venue": 1}) == ["cites-own"]  # a bridge is named in any case
    assert chosen({"same topic": 1}, [Tie("by-followed", 9)]) == ["by-followed", "closest"]


def test_listed_papers_name_a_bridge_and_chains_need_people(generated):
    discoveries = 0
    for author in ("invented-5", "invented-40"):
        for entry in generated.recommend(author, top=15, explore=0.5).entries:
            why = generated.explain(entry.paper.id, author)
            first = why.evidence[0]
            assert entry.reason.startswith(first.text) and entry.strength == why.strength
            assert "“" in first.text or first.authors[0].name in first.text
            assert "steps away" not in entry.reason
            if "who wrote with" in entry.reason:
                assert why.contributions["by authors close to you"] > 0
            discoveries += entry.discovery
    assert discoveries


@pytest.fixture
def kelp(library, tmp_path):
    papers = [
        paper("mine", "Kelp forests: growth under marine heatwaves", ["Me Ito", "Co Li"], ["old"]),
        paper("mine2", "Sea urchin grazing fronts", ["Me Ito"], ["old"]),
        paper("old", "Coastal canopy ecology", ["Al Elder"]),
        paper("bare", "Kelp growth after heatwaves", ["Nu Roy"]),
        paper("theirs", "Otters in kelp canopies", ["Co Li"]),
        paper("sequel", "Otter diets revisited", ["Co Li"], ["theirs", "old"]),
    ]
    library.load(write_jsonl(tmp_path / "kelp.jsonl", papers), train=False)
    return library


def test_a_paper_without_references_is_tied_to_the_closest_seed(kelp):
    def reason(**who):
        return next(e.reason for e in kelp.recommend(**who).entries if e.paper.id == "bare")

    assert reason(author="Me Ito").startswith("closest to your “Kelp forests: growth under marine")
    assert "heatwaves”, which you liked: " in reason(like=["mine", "mine2"])
    assert [evidence.kind for evidence in kelp.explain("bare", "Me Ito").evidence] == ["closest"]
    kelp.readers.add("fan", followed="Nu Roy")
    assert reason(reader="fan").startswith("by Nu Roy, whom you follow")


def test_self_citation_is_no_endorsement(kelp):
    kinds = {evidence.kind for evidence in kelp.explain("theirs", "Me Ito").evidence}
    assert kinds == {"by-coauthor", "closest"}
    assert "cited-by-coauthor" in {e.kind for e in kelp.explain("old", "Me Ito").evidence}


@pytest.mark.parametrize(
    ("title", "short"),
    [
        ("Vega: a grammar", "Vega: a grammar"),
        ("Voyager: " + "exploratory analysis " * 3, "Voyager"),
        ("abcdefghi, " * 9, "abcdefghi, " * 3 + "abcdefghi…"),
        ("海" * 80, "海" * (TITLE_LENGTH - 1) + "…"),
    ],
)
def test_titles_are_shortened(title, short):
    assert short_title(title) == short


def test_a_reason_names_nobody_twice():
    followed = Tie("by-followed", 9, authors=np.array([1]))
    path, words = Tie("path", 3, 2, authors=np.array([2, 1])), Tie("keywords", 2)
    assert shown([followed, path, words]) == [followed, words]
