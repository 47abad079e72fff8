"""`people`: who is listed, who is left out, and the paths."""

import csv
import io
import json

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec import GraphrecError
from graphrec.index.build import corpus_of
from graphrec.model.records import Person, Record
from graphrec.scoring.base import Query
from graphrec.scoring.chains import Chains


def paper(id_, title, year, authors, references=()):
    people = [{"id": name.lower(), "name": f"{name} Example"} for name in authors.split()]
    return {"id": id_, "title": title, "year": year, "authors": people, "references": references}


PAPERS = [
    paper("old", "Kelp forests and sea urchins", 2010, "Ada Old"),
    paper("mine", "Kelp forests after storms", 2023, "Ada Bao"),
    paper("bao", "Urchin grazing in kelp forests", 2024, "Bao Cem", ["mine"]),
    paper("cem", "Counting urchins by drone", 2024, "Cem Dev"),
    paper("eve", "Storms uproot kelp forests", 2024, "Eve"),
    paper("far", "Quantum error correction", 2024, "Zed"),
]


@pytest.fixture
def kelp(library):
    library.add(PAPERS, train=False)
    return library


def by_id(found):
    return {entry.author.id: entry for entry in found}


def test_collaborators_are_new_and_have_true_reasons_and_paths(store, kelp):
    found = kelp.people("Ada Example")
    people = by_id(found)
    assert (found.role, found[0].author.id, set(people)) == (
        "collaborators", "cem", {"cem", "dev", "eve"},
    )  # fmt: skip
    assert "shares 1 co-author with you (Bao Example)" in people["cem"].reason
    assert "cites your papers in 1 paper" in people["cem"].reason
    assert people["cem"].papers[0].id == "bao"
    assert [link.id for link in people["dev"].path] == ["ada", "bao", "cem", "dev"]
    assert (people["dev"].distance, people["eve"].distance, people["eve"].path) == (3, None, ())


def test_reviewers_are_no_authors_or_recent_coauthors(kelp):
    found = kelp.people(like="mine", reviewers=True)
    assert (set(by_id(found)), found.left_out) == ({"eve", "old"}, 3)
    draft = Record(title="Kelp after storms", authors=(Person("Eve Example"),))
    assert set(by_id(kelp.people(draft=draft, reviewers=True))) == {"ada", "bao", "cem", "old"}
    assert "nobody was left out" in kelp.people(about="kelp", reviewers=True).note


def test_an_author_never_reviews_their_own_draft(kelp, tmp_path):
    (tmp_path / "blind.md").write_text("# Storms uproot kelp forests\n\nKelp is lost in storms.\n")
    found = kelp.people(draft=tmp_path / "blind.md", reviewers=True)
    assert "ada" in by_id(found) and "eve" not in by_id(found)
    kelp.add([paper("eli", "Kelp in winter storms", 2024, "Eli")], train=False)
    draft = Record(title="Kelp after gales", authors=(Person("E. Example"),))
    found = kelp.people(draft=draft, reviewers=True)
    assert set(by_id(found)) == {"ada", "bao", "cem", "old"}
    assert "co-authors: E. Example (2 records)" in found.remarks[-1]


def split(id_, title, *names):
    people = [{"id": f"{id_}{n}", "name": name} for n, name in enumerate(names)]
    return {"id": id_, "title": title, "year": 2024, "authors": people}


def test_every_record_that_may_be_an_author_is_left_out(library, cli):
    papers = [
        split("a", "Kelp forests", "Ivy Roe", "Al One"),
        split("b", "Kelp in storms", "Ivy M. K. Roe", "Bo Two"),
        split("c", "Kelp and urchins", "Max Kay", "Cy Three"),
        split("d", "Kelp harvests", "Max Kay", "Di Four"),
        split("e", "Kelp farms", "Ian Roe"),
    ]
    library.add(papers, train=False)
    draft = Record("Kelp", authors=tuple(map(Person, ["Kay, Max", "Ivy Roe", "New Comer"])))
    found = library.people(draft=draft, reviewers=True)
    assert set(by_id(found)) == {"e0"} and "nobody was left out" not in found.note
    assert "Kay, Max (2 records), Ivy Roe (2 records)" in found.remarks[0]
    assert "unknown: New Comer" in found.remarks[1]
    assert set(by_id(library.people(like="a", reviewers=True))) == {"c0", "c1", "d0", "d1", "e0"}
    assert "b0" not in by_id(library.people("a0")) and "e0" in by_id(library.people("a0"))
    assert "graphrec merge a0 b0" in cli("people", "--author", "a0").stderr
    assert library.readers.add("me", muted=["Ivy M. K. Roe"]).muted == ("b0",)


def test_experts_have_a_body_of_work_and_come_from_several_bylines(library):
    papers = [
        paper("crowd", "Kelp forests in spring storms", 2024, "A1 A2 A3 A4 A5"),
        *(
            paper(f"s{n}", f"Kelp forests in {n} storms", 2023, "Sam")
            for n in ("wet", "icy", "mild")
        ),
        paper("solo", "Kelp forests in winter storms", 2024, "Una"),
        paper("aside", "Kelp on rocks", 2024, "Gil"),
        *PAPERS[-1:],
    ]
    library.add(papers, train=False)
    found = library.people(about="kelp forests in storms")
    assert found[0].author.id == "sam" and "una" in list(by_id(found))[:4]
    assert [e.score for e in found] == sorted((e.score for e in found), reverse=True)
    titles = "Storms and old kelp forests", "Kelp forests that storms spare"
    given = by_id(
        library.people(like=[Record(t, authors=(Person("Gil Example"),)) for t in titles])
    )
    assert given["gil"].rank <= 3 and "wrote 2 of the papers" in given["gil"].reason


def test_experts_on_a_text_or_for_a_reader(kelp):
    found = kelp.people(about="quantum")
    assert (found.role, list(by_id(found))) == ("experts", ["zed"])
    assert found[0].reason == "writes on quantum"
    assert not kelp.people(about="medieval tapestry")
    assert "lacks this subject" in kelp.people(about="quantum tapestry").note
    kelp.readers.add("me", muted=["eve"])
    assert "nothing to start from" in kelp.people(reader="me").note
    kelp.mark("me", "mine")
    assert {"ada", "cem"} <= by_id(kelp.people(reader="me")).keys() - {"eve"}
    assert "eve" not in by_id(kelp.people(reader="me"))


def test_a_retracted_paper_makes_no_expert(library):
    assert library.people(about="quantum").note
    library.add([*PAPERS[:-1], PAPERS[-1] | {"retracted": True}], train=False)
    assert not library.people(about="quantum")


@pytest.mark.parametrize("options", [{"top": 0}, {"top": 1001}, {"colour": 1}, {"about": "x"}])
def test_bad_options(generated, options):
    with pytest.raises(GraphrecError):
        generated.people("invented-0", **options)


def test_the_command(kelp, cli):
    assert "Ada Example → Bao Example → Cem Example" in cli("people", "--author", "ada").stdout
    asked = "people", "--like", "mine", "--reviewers", "--top", 1, "--format"
    (found,) = json.loads(cli(*asked, "json").stdout)
    (row,) = csv.DictReader(io.StringIO(cli(*asked, "csv").stdout))
    assert row["id"] == found["entries"][0]["author"]["id"] == "eve"
    assert "give one of" in cli("people", status=2).stderr


@given(st.lists(st.tuples(st.integers(0, 13), st.integers(0, 13)), min_size=1, max_size=18))
def test_chains_are_shortest(pairs):
    pairs = [*pairs, *((n, n + 1) for n in range(8))]
    records = [
        Record(f"t{n}", f"p{n:02}", authors=tuple(Person("A", f"a{a:02}") for a in set(pair)))
        for n, pair in enumerate(pairs)
    ]
    index, graph = corpus_of(records), nx.Graph(pairs)
    start = np.array([0])
    chains = Chains(index.corpus, start, Query(start).neighbourhood(index.corpus, 3))
    near = nx.single_source_shortest_path_length(graph, 0, cutoff=6)
    for person in graph:
        rows = chains.to(index.authors.row(f"a{person:02}")).tolist()
        chain = [int(index.authors[row][1:]) for row in rows]
        assert len(chain) == near.get(person, -1) + 1
        assert not chain or (nx.is_path(graph, chain) and (chain[0], chain[-1]) == (0, person))
