"""The graph in Neo4j equals the tables, whatever was there and whatever went wrong."""

import itertools
import threading
from contextlib import nullcontext
from dataclasses import replace

import polars as pl
import pyarrow as pa
import pytest

from graphrec.errors import StoreError
from graphrec.graph.neo4j import mirror as neo4j_mirror
from graphrec.graph.neo4j.connection import Connection, UnknownOutcomeError
from graphrec.graph.neo4j.mirror import MAX_ID_BYTES
from graphrec.graph.neo4j.stamp import Lease
from graphrec.model.changes import Changes
from graphrec.model.progress import silent
from graphrec.model.records import Person, Record
from tests.graphs import expected, held, history, random_tables, tables_of
from tests.neo4j_fixtures import run_cypher


class Killed(BaseException):
    pass


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(neo4j_mirror, "NODE_BATCH", 12)
    monkeypatch.setattr(neo4j_mirror, "EDGE_BATCH", 25)


def at_step(step, action):
    """A progress callback that acts at its `step`-th call."""
    calls = itertools.count()
    return lambda *_: action() if next(calls) == step else None


def kill():
    raise Killed


def test_any_graph_becomes_any_other(connect, neo4j, small_batches):
    store = connect()
    assert store.revision() is None
    for tables in [*map(random_tables, range(3)), tables_of([])]:
        store.mirror(tables, silent)
        assert held(neo4j) == expected(tables)
        assert store.revision() == tables.revision


def test_only_what_changed_is_written(connect, neo4j):
    ada = (Person("Ada Ash", "ada"),)
    old = [Record(f"Paper {n}", f"p{n}", authors=ada, references=("p9",)) for n in range(1, 4)]
    store = connect()
    store.mirror(tables_of(old), silent)
    run_cypher(neo4j, "MATCH (:Paper {id: 'p1'})-[r]-() SET r.untouched = true")
    run_cypher(neo4j, "MATCH (p:Paper {id: 'p1'}) SET p.title = 'Untouched'")
    run_cypher(neo4j, "MATCH (p:Paper {id: 'p2'}) SET p.note = 'mine'")

    # p0 shifts every row number, p2 is corrected, and Ada gains an edge.
    new = [
        Record("Paper 0", "p0", authors=ada),
        old[0],
        Record("Better", "p2", authors=ada),
        old[2],
    ]
    store.mirror(tables_of(new), silent)
    assert run_cypher(
        neo4j,
        "MATCH (p:Paper) WHERE p.id IN ['p1', 'p2'] RETURN p.title AS title, p.note AS note, "
        "[(p)-[r]-() | r.untouched] AS edges ORDER BY p.id",
    ) == [
        {"title": "Untouched", "note": None, "edges": [True, True]},
        {"title": "Better", "note": "mine", "edges": [None]},
    ]
    stages = []
    store.mirror(tables_of(new), lambda stage, *_: stages.append(stage))
    assert stages == []


@pytest.mark.parametrize("step", [2, 9, 14, 20])
def test_a_killed_load_is_completed_or_undone_by_the_next(connect, neo4j, small_batches, step):
    old, new = random_tables(1), random_tables(2)
    store = connect()
    store.mirror(old, silent)
    with pytest.raises(Killed):
        store.mirror(new, at_step(step, kill))
    assert store.revision() == old.revision
    with pytest.raises(StoreError, match="cut short"):
        list(store.export("export_keywords", pa.schema({"id": pa.string()})))

    wanted = new if step % 2 else old
    connect().mirror(wanted, silent)
    assert held(neo4j) == expected(wanted)


@pytest.mark.parametrize("step", [1, 6, None])
def test_changes_whole_or_cut_short_are_undone_by_a_mirror(connect, neo4j, step):
    *_, old, new = history(7, steps=3)
    store, changes = connect(), Changes.between(old, new)
    store.mirror(old, silent)
    with pytest.raises(Killed) if step else nullcontext():
        assert store.amend(changes, at_step(step, kill))
    assert store.revision() == (old if step else new).revision
    assert not store.amend(changes, silent)
    store.mirror(old, silent)
    assert held(neo4j) == expected(old)


def test_changes_are_refused_by_a_graph_that_was_edited(connect, neo4j):
    old, new = history(7, steps=2)
    connect().mirror(old, silent)
    run_cypher(neo4j, "MATCH ()-[r:CITES]->() WITH r LIMIT 1 DELETE r")
    assert not connect().amend(Changes.between(old, new), silent)


def test_a_commit_of_unknown_outcome_is_not_doubled(connect, neo4j, small_batches, monkeypatch):
    writing, lost = Connection.writing, []

    def lose_one_reply(self, work):
        result = writing(self, work)
        if not lost and run_cypher(neo4j, "MATCH ()-[r:CITES]->() RETURN r LIMIT 1"):
            lost.append(True)
            raise UnknownOutcomeError
        return result

    monkeypatch.setattr(Connection, "writing", lose_one_reply)
    connect().mirror(random_tables(1), silent)
    assert lost
    assert held(neo4j) == expected(random_tables(1))


def test_a_load_outlives_a_crash_of_the_server(connect, neo4j, neo4j_server, small_batches, capfd):
    routed = replace(neo4j, uri=neo4j.uri.replace("bolt:", "neo4j:"))
    starting = threading.Thread(target=neo4j_server.start)

    def crash():
        neo4j_server.kill()
        starting.start()

    tables = random_tables(3)
    try:
        connect(settings=routed).mirror(tables, at_step(9, crash))
    finally:
        starting.join()
    assert held(neo4j) == expected(tables)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "edit",
    [
        "MATCH (p:Paper)<-[:CITES]-() WITH p LIMIT 1 DETACH DELETE p",
        "MATCH (a)-[r:WROTE]->(p) WITH a, r, p LIMIT 1 CREATE (a)-[:WROTE {position: 'x'}]->(p)",
        "MATCH (a)-[r:CITES]->(b) WITH a, b LIMIT 1 CREATE (a)-[:CITES]->(b)",
    ],
)
def test_sync_repairs_nodes_and_edges_changed_by_hand(connect, neo4j, edit):
    tables, store = random_tables(1), connect()
    store.mirror(tables, silent)
    run_cypher(neo4j, edit)
    store.mirror(tables, silent)
    assert held(neo4j) == expected(tables)


@pytest.mark.parametrize("step", [0, 2])
def test_the_newer_of_two_loads_wins(connect, neo4j, small_batches, step):
    first, second = random_tables(1), random_tables(2)
    with pytest.raises(StoreError, match="another load"):
        connect().mirror(first, at_step(step, lambda: connect().mirror(second, silent)))
    assert held(neo4j) == expected(second)
    assert connect().revision() == second.revision


def test_an_export_that_a_load_overtakes_is_refused(connect):
    store = connect()
    store.mirror(random_tables(1), silent)
    batches = store.export("export_keywords", pa.schema({"id": pa.string()}))
    assert sorted(next(batches)["id"].to_pylist()) == random_tables(1).keywords["id"].to_list()
    store.mirror(random_tables(2), silent)
    with pytest.raises(StoreError, match="being loaded"):
        next(batches)


def test_an_id_too_long_for_the_index_is_refused_before_writing(connect, neo4j):
    tables = tables_of([Record("A paper", "p1")])

    def with_id(size):
        return replace(tables, papers=tables.papers.with_columns(id=pl.lit("x" * size)))

    with pytest.raises(StoreError, match="the paper 'xxx"):
        connect().mirror(with_id(MAX_ID_BYTES + 1), silent)
    assert not held(neo4j)
    connect().mirror(with_id(MAX_ID_BYTES), silent)
    assert held(neo4j) == expected(with_id(MAX_ID_BYTES))


def test_an_overtaken_load_says_so_when_it_hits_a_constraint(connect):
    store = connect()
    overtaken = Lease(store.ownership)
    store.mirror(random_tables(1), silent)
    duplicate = "MATCH (p:Paper) WITH p LIMIT 1 CREATE (:Paper {id: p.id})"
    with pytest.raises(StoreError, match="another load"):
        overtaken.writing(lambda transaction: transaction.run(duplicate).consume())
