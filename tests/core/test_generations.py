"""The embedded store's generations: a small change amends a copy, which is used only if right."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import Mock

import polars as pl
import pytest

from graphrec.catalogue import storage
from graphrec.errors import StoreError
from graphrec.graph.embedded import audit, writer
from graphrec.graph.embedded import store as embedded
from graphrec.graph.embedded.bulk import connected
from graphrec.model.progress import silent
from graphrec.model.records import Person, Record, Source
from tests.graphs import expected, held_embedded, random_tables, tables_of


@pytest.fixture
def graph(tmp_path):
    return embedded.EmbeddedStore(tmp_path / "graph")


@pytest.fixture
def rewrites(monkeypatch):
    """A list that grows each time the graph is written from nothing."""
    calls, write = [], writer.write_graph
    monkeypatch.setattr(writer, "write_graph", lambda *given: calls.append(write(*given)))
    return calls


@pytest.fixture
def any_change(monkeypatch):
    monkeypatch.setattr(writer, "MOST_AMENDED", 1000)
    monkeypatch.setattr(embedded, "MOST_GROWTH", 1000)


def mirrors(graph, tables):
    graph.mirror(tables, silent)
    return graph.revision() == tables.revision and held_embedded(graph) == expected(tables)


def chain(length):
    """Each paper cites the one before it, and shares an author with it."""
    people = [Person(f"Name {n}", f"a{n}") for n in range(length + 1)]
    return tables_of(
        Record(f"Paper {n}", f"p{n}", authors=tuple(people[n : n + 2]), references=(f"p{n - 1}",))
        for n in range(length)
    )


def test_any_graph_is_amended_into_any_other(graph, rewrites, any_change):
    for tables in [*map(random_tables, range(6)), chain(1), random_tables(0)]:
        assert mirrors(graph, tables)
    assert len(rewrites) == 1


def test_searches_and_counts_pass_over_replaced_nodes(graph, rewrites, any_change):
    for length in (6, 3, 5):
        graph.mirror(chain(length), silent)
        graph.revision()
        rings = graph.read("coauthor_distances", hops=9, id="a0")
        assert {row["distance"]: row["ids"] for row in rings} == {
            n: [f"a{n}"] for n in range(1, length + 1)
        }
        assert graph.read("author_papers", id=f"a{length}") == [{"ids": [f"p{length - 1}"]}]
        counts = {row["what"]: row["number"] for row in graph.read("counts")}
        assert (counts["authors"], counts["coauthorships"]) == (length + 1, length)
    assert len(rewrites) == 1


def test_only_a_small_change_is_amended(graph, rewrites):
    for length, written in [(100, 1), (101, 1), (150, 2)]:
        assert mirrors(graph, chain(length))
        assert len(rewrites) == written


def test_a_file_that_has_grown_loose_is_written_anew(graph, rewrites, monkeypatch):
    monkeypatch.setattr(embedded, "MOST_GROWTH", 1.001)
    for length in (100, 101, 102):
        assert mirrors(graph, chain(length))
    assert len(rewrites) == 2


def test_what_may_have_crashed_is_not_tried_again(graph, rewrites, tmp_path):
    graph.mirror(chain(100), silent)
    (file,) = (tmp_path / "graph").glob("*.lbug")
    shutil.copy(file, file.with_stem("left-behind"))
    assert mirrors(graph, chain(101))
    assert len(rewrites) == 2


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
    ],
)
def test_a_copy_that_went_wrong_is_written_anew(graph, rewrites, monkeypatch, slip):
    graph.mirror(chain(100), silent)
    copy = writer._copy

    def slipping(connection, layout, only, progress):
        copy(connection, layout, only, progress)
        if only:
            connection.execute(slip)

    monkeypatch.setattr(writer, "_copy", slipping)
    assert mirrors(graph, chain(101))
    assert len(rewrites) == 2


def test_the_audit_sees_any_one_wrong_edge(tmp_path):
    layout = writer.layout_of(chain(5))
    writer.write_graph(layout, tmp_path / "graph.lbug", silent)
    with connected(tmp_path / "graph.lbug", read_only=True) as connection:
        assert audit.holds_exactly(connection, layout)
        for place, edges in enumerate(layout.edges):
            for column in edges.rows.columns if len(edges.rows) else ():
                first = pl.int_range(pl.len()) == 0
                other = ((pl.col(column).fill_null(0) + 1) % 5).cast(edges.rows[column].dtype)
                rows = edges.rows.with_columns(pl.when(first).then(other).otherwise(column))
                wrong = replace(layout, edges=layout.edges.copy())
                vars(wrong)["checksummed"] = layout.checksummed
                wrong.edges[place] = replace(edges, rows=rows)
                assert not audit.holds_exactly(connection, wrong), (edges.type, column)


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
