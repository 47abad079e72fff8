"""The embedded store's generations: a small change amends a copy, which is used only if right."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from unittest.mock import Mock

import pytest

from graphrec.catalogue import storage
from graphrec.errors import StoreError
from graphrec.graph.embedded import store as embedded
from graphrec.graph.embedded import writer
from graphrec.model.changes import Changes
from graphrec.model.progress import silent
from graphrec.model.records import Person, Record, Source
from tests.graphs import expected, held_embedded, random_tables, tables_of


@pytest.fixture
def graph(tmp_path):
    return embedded.EmbeddedStore(tmp_path / "graph")


@pytest.fixture
def any_growth(monkeypatch):
    monkeypatch.setattr(embedded, "MOST_GROWTH", 1000)


def holds(graph, tables):
    return graph.revision() == tables.revision and held_embedded(graph) == expected(tables)


def amends(graph, old, new):
    """Whether the changes were taken. If not, the graph is as it was."""
    amended = graph.amend(Changes.between(old, new), silent)
    assert holds(graph, new if amended else old)
    return amended


@cache
def chain(length):
    """Each paper cites the one before it, and shares an author with it."""
    people = [Person(f"Name {n}", f"a{n}") for n in range(length + 1)]
    return tables_of(
        Record(f"Paper {n}", f"p{n}", authors=tuple(people[n : n + 2]), references=(f"p{n - 1}",))
        for n in range(length)
    )


def test_any_graph_is_amended_into_any_other(graph, any_growth):
    graphs = [*map(random_tables, range(4)), chain(1), random_tables(0)]
    graph.mirror(graphs[0], silent)
    for old, new in pairwise(graphs):
        assert amends(graph, old, new)


def test_searches_and_counts_pass_over_replaced_nodes(graph, any_growth):
    graph.mirror(chain(6), silent)
    for before, length in pairwise([6, 3, 5]):
        assert amends(graph, chain(before), chain(length))
        rings = graph.read("coauthor_distances", hops=9, id="a0")
        assert {row["distance"]: row["ids"] for row in rings} == {
            n: [f"a{n}"] for n in range(1, length + 1)
        }
        assert graph.read("author_papers", id=f"a{length}") == [{"ids": [f"p{length - 1}"]}]
        counts = {row["what"]: row["number"] for row in graph.read("counts")}
        assert (counts["authors"], counts["coauthorships"]) == (length + 1, length)


def test_changes_to_another_revision_are_refused(graph):
    graph.mirror(chain(3), silent)
    assert not graph.amend(Changes.between(chain(5), chain(6)), silent)
    assert holds(graph, chain(3))


def test_a_file_that_has_grown_loose_is_not_amended(graph, monkeypatch):
    monkeypatch.setattr(embedded, "MOST_GROWTH", 1.001)
    graph.mirror(chain(100), silent)
    assert amends(graph, chain(100), chain(101))
    assert not amends(graph, chain(101), chain(102))


def test_what_may_have_crashed_is_not_tried_again(graph, tmp_path):
    graph.mirror(chain(5), silent)
    (file,) = (tmp_path / "graph").glob("*.lbug")
    shutil.copy(file, file.with_stem("left-behind"))
    assert not amends(graph, chain(5), chain(6))


def test_the_file_is_copied_once_for_a_change_and_no_copy_stays(library, home, monkeypatch):
    def load(count):
        records = [Record(f"Paper {n}", f"p{n}") for n in range(count)]
        library.add([Source("test", "graphrec", records)], train=False)

    copies, copy = [], shutil.copyfile
    monkeypatch.setattr(shutil, "copyfile", lambda *given: copies.append(copy(*given)))
    for count, made in [(100, 0), (100, 0), (101, 1), (200, 2)]:
        load(count)
        assert (len(copies), len(list(home.glob("graph/*")))) == (made, 2)
    monkeypatch.setattr(storage, "commit", Mock(side_effect=StoreError("the disk is full")))
    with pytest.raises(StoreError):
        load(201)
    assert (len(copies), len(list(home.glob("graph/*")))) == (3, 2)


@pytest.mark.parametrize(
    "slip",
    [
        "MATCH (p:Paper {id: 'p7'}) SET p.title = 'Paper 8'",
        "MATCH (:Paper {id: 'p7'})-[r:CITES]->() DELETE r",
        "MATCH (:Author {id: 'a7'})-[r:COAUTHORED]->() SET r.papers = 2",
        "MATCH (:Author {id: 'a7'})-[r:WROTE]->() SET r.position = 3 - r.position",
        "MATCH (p:Paper {id: 'p7'})-[r:CITES]->(q) DELETE r CREATE (q)-[:CITES]->(p)",
        "MATCH (p:Paper {id: 'p100'}) SET p.year = 2001",
    ],
)
def test_a_copy_that_went_wrong_is_not_used(graph, monkeypatch, slip):
    graph.mirror(chain(100), silent)
    copy = writer._copy

    def slipping(connection, *rest):
        copy(connection, *rest)
        connection.execute(slip)
        slipped.append(slip)

    slipped = []
    monkeypatch.setattr(writer, "_copy", slipping)
    assert not amends(graph, chain(100), chain(101))
    assert slipped


def test_readers_go_on_while_the_file_is_reopened_to_free_memory(graph, monkeypatch):
    graph.mirror(chain(5), silent)
    opened, init = [], embedded._Generation.__init__
    monkeypatch.setattr(embedded._Generation, "__init__", lambda *a: opened.append(init(*a)))
    monkeypatch.setattr(embedded, "MOST_CACHED", 0)
    monkeypatch.setattr(embedded, "CACHE_CHECK_SECONDS", 0)
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: graph.read("author_papers", id="a0"), range(24)))
    assert replies == [[{"ids": ["p0"]}]] * 24
    assert len(opened) > 1
