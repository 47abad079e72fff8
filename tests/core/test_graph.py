"""The Cypher reads, on both stores, against networkx."""

import itertools

import networkx as nx
import numpy as np
import pytest

from graphrec import Library, Who, synthetic
from graphrec.errors import NotFoundError, UsageError
from graphrec.lookup.neighborhoods import neighbourhood_of
from graphrec.model.records import Record, Source
from graphrec.model.settings import Settings
from graphrec.scoring.base import Query
from graphrec.scoring.corpus import columns_of, wrote
from graphrec.scoring.options import METHODS
from tests.core.conftest import SMALL
from tests.support import paper, write_jsonl


def test_stats_sets_apart_each_citation_that_touches_a_stub(store, library):
    records = [
        Record("Loaded", "a", references=("b", "x", "y")),
        Record("Also loaded", "b", references=("x",)),
        Record("", "x", references=("a", "b", "y")),
    ]
    library.add([Source("test", "graphrec", records)], train=False)
    stats = library.stats()
    assert (stats.papers, stats.stubs, stats.citations, stats.stub_citations) == (2, 2, 1, 6)


def test_reads_agree_with_networkx(store, library, tmp_path):
    records = list(synthetic.papers(150, seed=3))
    library.load(synthetic.write(tmp_path / "papers.jsonl", 150, seed=3), train=False)
    people, citations = nx.Graph(), nx.DiGraph()
    for record in records:
        authors = [person.id for person in record.authors]
        people.add_nodes_from(authors)
        people.add_edges_from(itertools.combinations(authors, 2))
        citations.add_node(record.id)
        citations.add_edges_from((record.id, cited) for cited in record.references)

    stats = library.stats()
    assert (stats.papers, stats.authors) == (150, len(people))
    assert stats.coauthorships == people.number_of_edges()
    assert stats.citations + stats.stub_citations == citations.number_of_edges()
    assert stats.stubs == len(citations) - 150

    sample = sorted(people)[::7]
    for author, depth in zip(sample, itertools.cycle([1, 2, 3, 4])):
        expected = nx.single_source_shortest_path_length(people, author, depth)
        del expected[author]
        assert {c.id: c.distance for c in library.neighbors(author, depth).coauthors} == expected
        wrote = {r.id for r in records if author in {person.id for person in r.authors}}
        assert {p.id for p in library.show(author).papers} == wrote
    for source, target in itertools.pairwise(sample):
        if nx.has_path(people, source, target):
            steps = library.path(source, target)
            assert len(steps) == nx.shortest_path_length(people, source, target)
            assert (steps[0].source.id, steps[-1].target.id) == (source, target)
            for step in steps:
                assert step.papers
                assert all({step.source, step.target} <= set(p.authors) for p in step.papers)
    for id_ in sorted(citations)[::17]:
        around = library.neighbors(id_)
        assert {p.id for p in around.references} == set(citations.successors(id_))
        assert {p.id for p in around.citers} == set(citations.predecessors(id_))


def test_an_authors_neighbourhood_is_the_same_in_cypher_and_in_the_index(store, library, tmp_path):
    library.load(synthetic.write(tmp_path / "papers.jsonl", 150, seed=3), train=False)
    index = library._home.index()
    for first in range(0, len(index.authors) - 1, 9):
        authors = np.array([first, first + 1])
        query = Query(authors, columns_of(wrote(index.corpus), authors))
        found = neighbourhood_of(library._home, index, authors, 2)
        for name, expected in vars(query.neighbourhood(index.corpus, 2)).items():
            assert getattr(found, name).tolist() == expected.tolist()


def test_both_stores_give_identical_lists(neo4j, generated, tmp_path):
    whos = [Who(f"invented-{number}") for number in (0, 5, 81)]
    with Library(settings=Settings(tmp_path / "other", neo4j)) as other:
        other.load(synthetic.write(tmp_path / "papers.jsonl", 600), train=False)
        for method in METHODS:
            lists = [list(each.recommend_many(whos, method=method)) for each in (generated, other)]
            assert lists[0] == lists[1]
            assert all(len(found.entries) == 10 for found in lists[0])


def test_the_graph_follows_changes(store, library, tmp_path):
    library.load(write_jsonl(tmp_path / "small.jsonl", SMALL), train=False)
    before = library.stats()
    library.load(tmp_path / "small.jsonl")
    assert library.stats() == before
    assert library.show("10.5555/gone").stub
    with pytest.raises(NotFoundError, match="no chain"):
        library.path("Ada Núñez", "Ed Sato")

    changed = [
        paper("p3", "Ocean heat waves", ["Bo Li", "Ed Sato"], year=2017),
        paper("p8", "It arrived", doi="10.5555/GONE"),
    ]
    library.load(write_jsonl(tmp_path / "later.jsonl", changed))
    assert [step.target.name for step in library.path("Ada Núñez", "Ed Sato")] == [
        "Bo Li",
        "Ed Sato",
    ]
    assert [other.name for other in library.neighbors("Cy Okoye").coauthors] == ["Di Roy"]
    assert [citer.id for citer in library.neighbors("10.5555/gone").citers] == ["p3"]
    assert library.show("10.5555/gone").title == "It arrived"


def test_query_reads_and_never_writes(store, small, tmp_path):
    title = "MATCH (p:Paper {id: $id}) RETURN p.title AS title // SET nothing"
    assert small.query(title, {"id": "p3"}) == [{"title": "Ocean heat waves"}]
    assert small.query(title, {"id": "'}) DETACH DELETE p //"}) == []
    assert small.query("MATCH (a:Author {id: 'bo-li'}) RETURN a")[0]["a"]["name"] == "Bo Li"
    assert small.query("RETURN 'create; delete' AS text;") == [{"text": "create; delete"}]
    for text in [
        "MATCH (p:Paper) DETACH DELETE p",
        "match (p:Paper) /* */ set p.title = ''",
        f"COPY (MATCH (p:Paper) RETURN p.id) TO '{tmp_path}/out.csv'",
        f"LOAD FROM '{tmp_path}/small.jsonl' RETURN *",
        f"CALL read_csv_serial('{tmp_path}/small.jsonl') RETURN *",
        "RETURN 1; RETURN 2",
        "MATCH (",
        "",
    ]:
        with pytest.raises(UsageError):
            small.query(text)
    assert small.stats().papers == 7
    assert not (tmp_path / "out.csv").exists()


def test_hepth_has_its_published_size(shared, library):
    library.load(shared / "corpora/hepth.jsonl.gz", train=False)
    stats = library.stats()
    assert (stats.papers, stats.authors, stats.citations) == (29555, 8659, 352768)
    assert len(library.recommend("Juan Maldacena", method="can").entries) == 10


def test_the_store_holds_exactly_the_merged_tables(store, library, tmp_path):
    odd = [
        paper(f"é{n}'", "Ünï\\n " * n + "𝒳", [f"N {n % 7}"], [f"é{n - 1}'"], ids=[f"pmid:{n}"])
        | ({"abstract": "long " * 9000, "year": 1900 + n, "keywords": ["K"]} if n % 9 else {})
        for n in range(1, 60)
    ]
    library.load(write_jsonl(tmp_path / "odd.jsonl", odd), train=False)
    tables = library._home.catalogue.tables()
    for label, table in (("Paper", tables.papers), ("Author", tables.authors)):
        stored = [row["n"] for row in library.query(f"MATCH (n:{label}) RETURN n")]
        by_id = {
            node["id"]: [node.get(column) or None for column in table.columns] for node in stored
        }
        assert by_id == {row[0]: [value or None for value in row] for row in table.rows()}
