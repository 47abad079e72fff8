"""The embedded store's generations: a change is logged or folded in, and used only if right."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from pathlib import Path
from unittest.mock import Mock

import pytest

from graphrec.errors import StoreError
from graphrec.graph.embedded import amending
from graphrec.graph.embedded import store as embedded
from graphrec.graph.embedded.bulk import run
from graphrec.graph.embedded.files import Files
from graphrec.model.changes import Changes
from graphrec.model.progress import silent
from graphrec.model.records import Person, Record
from graphrec.system.files import checksum
from tests.graphs import expected, held_embedded, random_tables, tables_of


@pytest.fixture
def graph(tmp_path):
    return embedded.EmbeddedStore(tmp_path / "graph")


@pytest.fixture
def any_growth(monkeypatch):
    monkeypatch.setattr(embedded, "MOST_GROWTH", 1000)


@pytest.fixture
def logging(monkeypatch):
    monkeypatch.setattr(amending, "LOG_FACTOR", 10**6)


@pytest.fixture
def folding(monkeypatch):
    monkeypatch.setattr(amending, "LOG_FACTOR", 0)


def holds(graph, tables):
    return graph.revision() == tables.revision and held_embedded(graph) == expected(tables)


def amends(graph, old, new):
    """Whether the changes were taken. If not, the graph is as it was."""
    amended = graph.amend(Changes.between(old, new), silent)
    assert holds(graph, new if amended else old)
    return amended


def after_commit(monkeypatch, action):
    def running(connection, name, *labels, **given):
        result = run(connection, name, *labels, **given)
        if name == "write/commit":
            action(connection)
        return result

    monkeypatch.setattr(amending, "run", running)


@cache
def chain(length):
    """Each paper cites the one before it, and shares an author with it."""
    people = [Person(f"Name {n}", f"a{n}") for n in range(length + 1)]
    return tables_of(
        Record(f"Paper {n}", f"p{n}", authors=tuple(people[n : n + 2]), references=(f"p{n - 1}",))
        for n in range(length)
    )


def test_any_graph_is_amended_into_any_other(graph, any_growth, monkeypatch, tmp_path):
    graphs = [*map(random_tables, range(5)), chain(1), random_tables(0)]
    graph.mirror(graphs[0], silent)
    for (old, new), logged in zip(pairwise(graphs), [1, 1, 0, 0, 1, 1], strict=True):
        monkeypatch.setattr(amending, "LOG_FACTOR", logged * 10**6)
        assert amends(graph, old, new)
        assert len(list(tmp_path.glob("graph/*.wal"))) == logged


@pytest.mark.parametrize("way", ["logging", "folding"])
def test_searches_and_counts_pass_over_replaced_nodes(graph, any_growth, way, request):
    request.getfixturevalue(way)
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


def test_a_file_that_has_grown_loose_is_not_amended(graph, folding, monkeypatch):
    monkeypatch.setattr(embedded, "MOST_GROWTH", 1.001)
    graph.mirror(chain(100), silent)
    assert amends(graph, chain(100), chain(101))
    assert not amends(graph, chain(101), chain(102))


def test_what_may_have_crashed_is_not_tried_again(graph, tmp_path):
    graph.mirror(chain(5), silent)
    (file,) = (tmp_path / "graph").glob("*.lbug")
    shutil.copy(file, file.with_stem("left-behind"))
    assert not amends(graph, chain(5), chain(6))


def test_small_changes_leave_the_file_alone_until_the_log_is_long(graph, any_growth, tmp_path):
    graph.mirror(chain(100), silent)
    first = Files.current(tmp_path / "graph")
    reader = embedded.EmbeddedStore(tmp_path / "graph")
    assert holds(reader, chain(100))
    same = []
    for before, length in pairwise([100, 120, 140, 160, 180]):
        assert amends(graph, chain(before), chain(length))
        same.append(checksum(Files.current(tmp_path / "graph").path) == first.seal[2])
    assert same == [True, True, False, False]
    assert held_embedded(reader) == expected(chain(100))
    assert holds(reader, chain(180))


def test_another_process_opens_the_graph_while_its_file_gains_a_log(graph, tmp_path, monkeypatch):
    graph.mirror(chain(5), silent)
    script = (
        "import pathlib, sys; from graphrec.graph.embedded import open_store;"
        "print(open_store(pathlib.Path(sys.argv[1])).read('author_papers', id='a5'))"
    )
    call, replies = [sys.executable, "-c", script, tmp_path / "graph"], []
    after_commit(monkeypatch, lambda _: replies.append(subprocess.check_output(call, text=True)))
    assert amends(graph, chain(5), chain(6))
    assert replies == ["[{'ids': ['p4']}]\n"]


def test_without_hard_links_the_file_is_copied(graph, monkeypatch):
    graph.mirror(chain(5), silent)
    monkeypatch.setattr(os, "link", Mock(side_effect=PermissionError))
    assert amends(graph, chain(5), chain(6))
    assert os.link.called


@pytest.mark.parametrize("spoil", [Path.unlink, lambda log: os.truncate(log, 100)])
def test_a_file_is_not_read_without_its_whole_log(graph, tmp_path, monkeypatch, spoil):
    graph.mirror(chain(5), silent)
    assert graph.amend(Changes.between(chain(5), chain(6)), silent)
    (log,), init = tmp_path.glob("graph/*.wal"), embedded._Generation.__init__
    monkeypatch.setattr(embedded._Generation, "__init__", lambda *a: spoil(log) or init(*a))
    with pytest.raises(StoreError):
        graph.read("counts")
    assert graph.revision() is None


@pytest.mark.parametrize(
    "slip",
    [
        "MATCH (:Paper {id: 'p7'})-[r:CITES]->() DELETE r",
        "MATCH (p:Paper {id: 'p100'}) SET p.year = 2001",
        "MATCH (:Author {id: 'a100'})-[r:WROTE]->(:Paper {id: 'p99'}) SET r.position = 7",
        "MATCH (:Author {id: 'a100'})-[r:COAUTHORED]->() SET r.papers = 2",
        "MATCH (p:Paper {id: 'p100'})-[r:CITES]->(q) DELETE r CREATE (q)-[:CITES]->(p)",
    ],
)
def test_a_log_that_went_wrong_is_not_used(graph, monkeypatch, slip):
    graph.mirror(chain(100), silent)
    slipped = []
    after_commit(monkeypatch, lambda connection: slipped.append(connection.execute(slip)))
    assert not amends(graph, chain(100), chain(101))
    assert slipped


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
def test_a_copy_that_went_wrong_is_not_used(graph, folding, monkeypatch, slip):
    graph.mirror(chain(100), silent)
    copy = amending.copy_tables

    def slipping(connection, *rest):
        copy(connection, *rest)
        connection.execute(slip)
        slipped.append(slip)

    slipped = []
    monkeypatch.setattr(amending, "copy_tables", slipping)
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
