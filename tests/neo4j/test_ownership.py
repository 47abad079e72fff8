"""One home owns a graph, and nobody else's data is harmed."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from graphrec import Library
from graphrec.errors import StoreError
from graphrec.model.progress import silent
from tests.graphs import expected, held, random_tables
from tests.neo4j_fixtures import run_cypher
from tests.support import paper, write_jsonl


def constraints(settings):
    return sorted(row["name"] for row in run_cypher(settings, "SHOW CONSTRAINTS YIELD name"))


def drop_constraints(settings):
    for name in constraints(settings):
        run_cypher(settings, f"DROP CONSTRAINT {name}")


def test_foreign_nodes_with_our_labels_are_refused_untouched(connect, neo4j):
    drop_constraints(neo4j)
    store = connect()
    for label in ("Paper", "Author", "Keyword", "Reader"):
        run_cypher(neo4j, f"CREATE (:{label} {{id: 'p1'}})")
        for act in (
            store.check_writable,
            store.take_over,
            lambda: store.take_over_plan(random_tables(1)),
            lambda: store.mirror(random_tables(1), silent),
        ):
            with pytest.raises(StoreError, match=f"holds :{label} nodes that graphrec did not"):
                act()
        left = run_cypher(neo4j, "MATCH (n) WITH n, properties(n) AS kept DELETE n RETURN kept")
        assert left == [{"kept": {"id": "p1"}}]
    assert constraints(neo4j) == []


def test_of_two_homes_at_once_one_gets_the_graph(connect, neo4j):
    drop_constraints(neo4j)
    graphs = [random_tables(1), random_tables(2)]
    with ThreadPoolExecutor() as pool:
        loads = [pool.submit(connect(f"h{n} x").mirror, graphs[n], silent) for n in (0, 1)]
    (winner,) = [n for n in (0, 1) if not loads[n].exception()]
    assert "belongs to another home" in str(loads[1 - winner].exception())
    assert held(neo4j) == expected(graphs[winner])
    names = ["author", "keyword", "paper", "reader", "stamp"]
    assert constraints(neo4j) == [f"graphrec_{name}" for name in names]


def test_other_data_is_left_alone(connect, neo4j):
    store = connect()
    run_cypher(neo4j, "CREATE (:Patent {id: 'p1'})-[:CITES]->(:Patent {id: 'p2'})")
    store.mirror(random_tables(1), silent)
    run_cypher(neo4j, "MATCH (p:Paper {id: 'p1'}), (t:Patent {id: 'p2'}) CREATE (p)-[:CITES]->(t)")
    store.mirror(random_tables(2), silent)
    assert held(neo4j) == expected(random_tables(2))
    assert len(run_cypher(neo4j, "MATCH ()-[r:CITES]->(:Patent) RETURN r")) == 2


def test_a_moved_home_keeps_its_graph(connect):
    connect("a1 /old/place").mirror(random_tables(1), silent)
    moved = connect("a1 /new/place")
    assert moved.take_over_plan(random_tables(1)) is None
    moved.mirror(random_tables(2), silent)
    with pytest.raises(StoreError, match=r"another home \(/new/place\)"):
        connect("b2 elsewhere").check_writable()


def test_a_newer_format_is_refused_untouched(connect, neo4j):
    store = connect()
    store.mirror(random_tables(1), silent)
    run_cypher(neo4j, "MATCH (s:GraphrecStamp) SET s.format = 99")
    for act in (store.revision, store.take_over, lambda: store.mirror(random_tables(2), silent)):
        with pytest.raises(StoreError, match=r"newer graphrec \(format 99\)"):
            act()
    assert held(neo4j) == expected(random_tables(1))


def test_another_home_reads_and_takes_over_only_after_asking(small, cli, tmp_path, monkeypatch):
    neo4j = small.settings.neo4j
    small.readers.add("ada", publish=True)
    small.browser.publish(small.recommend("Ada Ash", method="basic", top=2))
    before = held(neo4j)
    monkeypatch.setenv("GRAPHREC_HOME", str(tmp_path / "other"))
    file = write_jsonl(tmp_path / "other.jsonl", [paper("p1", "Coral reefs", ["Ada Ash"])])

    assert "Warm reefs" in cli("recommend", "--author", "Ada Ash", "--method", "basic").stdout
    assert "--take-over" in cli("load", file, status=1).stderr
    assert "another home" in cli("recommend", "--author", "ada-ash", "--publish", status=1).stderr
    cli("load", file, "--no-sync")
    asked = cli("sync", "--take-over", input="n\n", status=1).stderr
    assert "deletes 7 papers, 7 authors and 1 keywords" in asked
    assert "1 published readers and 2 published recommendations" in asked
    assert held(neo4j) == before

    cli("sync", "--take-over", input="y\n")
    left = run_cypher(neo4j, "MATCH (n:!GraphrecStamp) RETURN n.id AS id ORDER BY id")
    assert left == [{"id": "ada-ash"}, {"id": "p1"}]
    with pytest.raises(StoreError, match="another home"):
        small.sync()


def test_another_home_keeps_no_index_of_a_graph_that_changed_under_it(small, tmp_path):
    more = [write_jsonl(tmp_path / "more.jsonl", [paper("p9", "Late", ["Ada Ash"], ["p1"])])]

    def load_meanwhile(stage, *_):
        if stage == "Indexing links" and more:
            small.load(more.pop(), train=False)

    with Library(tmp_path / "other", progress=load_meanwhile) as other:
        with pytest.raises(StoreError, match="has just changed"):
            other.get_paper("p1")
        assert other.get_paper("p1").citations == small.get_paper("p1").citations == 4
