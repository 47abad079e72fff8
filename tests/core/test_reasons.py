"""Every piece of evidence is checked against the records that were loaded."""

import itertools

import networkx as nx
import pytest

from graphrec import synthetic
from graphrec.index.words import stems
from graphrec.lists.reasons import KINDS
from graphrec.scoring.options import METHODS
from tests.core.conftest import ids

RECORDS = {record.id: record for record in synthetic.papers(600)}
BYLINES = {id_: {person.id for person in r.authors} for id_, r in RECORDS.items()}
PEOPLE = nx.Graph(pair for byline in BYLINES.values() for pair in itertools.combinations(byline, 2))


def check(evidence, id_, me, own, liked):
    seeds, record = own | liked, RECORDS[id_]
    references = set(record.references)
    citers = {r.id for r in RECORDS.values() if id_ in r.references}
    authors = [author.id for author in evidence.authors]
    counted = {
        "cites-own": references & own,
        "cites-liked": references & liked,
        "cited-by-own": citers & own,
        "cited-by-liked": citers & liked,
        "shared-references": references & {r for s in seeds for r in RECORDS[s].references},
        "co-cited": {citer for citer in citers if seeds & set(RECORDS[citer].references)},
        "citations": citers,
        "by-liked": {paper for paper in liked if BYLINES[paper] & set(authors)},
    }
    if evidence.kind in counted:
        papers = counted[evidence.kind]
        assert f" {len(papers)} " in evidence.text.replace("once", "1 time")
        assert {paper.id for paper in evidence.papers} <= papers
    elif evidence.kind == "path":
        assert nx.is_path(PEOPLE, [me, *authors]) and authors[-1] in BYLINES[id_]
        lengths = nx.single_source_shortest_path_length(PEOPLE, me)
        assert len(authors) == min(lengths.get(author, 99) for author in BYLINES[id_])
    elif evidence.kind in ("by-coauthor", "cited-by-coauthor"):
        papers = [id_] if evidence.kind == "by-coauthor" else citers
        assert set(authors) <= set(PEOPLE[me]) & {a for paper in papers for a in BYLINES[paper]}
    elif evidence.kind == "keywords":
        theirs = {keyword for seed in seeds for keyword in RECORDS[seed].keywords}
        assert set(evidence.terms) == theirs & set(record.keywords)
    else:
        for papers in (seeds, [id_]):
            text = " ".join(f"{RECORDS[p].title} {RECORDS[p].abstract}" for p in papers)
            assert set(stems(" ".join(evidence.terms))) <= set(stems(text))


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
    assert seen == KINDS.keys() - {"by-followed"}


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
