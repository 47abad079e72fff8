"""Failing to connect gives one line; a user's Cypher can only read."""

import socket
from dataclasses import replace

import pytest

from graphrec.errors import StoreError, UsageError
from graphrec.graph.neo4j import connection as neo4j_connection
from graphrec.graph.neo4j import query as neo4j_query
from tests.neo4j_fixtures import run_cypher
from tools.neo4j_server import HOST


@pytest.fixture
def nobody():
    """A host and port that refuse connections."""
    with socket.socket() as closed:
        closed.bind((HOST, 0))
        yield f"{HOST}:{closed.getsockname()[1]}"


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_unreachable_server_is_one_line_and_no_switch(cli, monkeypatch, home, nobody, scheme):
    monkeypatch.setenv("NEO4J_URI", f"{scheme}://{nobody}")
    result = cli("stats", status=1)
    assert result.stdout == ""
    (line,) = result.stderr.splitlines()
    assert "cannot reach Neo4j" in line
    assert not (home / "graph").exists()


def test_a_server_that_never_answers_is_given_up(cli, monkeypatch):
    monkeypatch.setattr(neo4j_connection, "CONNECT_SECONDS", 0.1)
    with socket.create_server((HOST, 0)) as mute:
        monkeypatch.setenv("NEO4J_URI", f"bolt://{HOST}:{mute.getsockname()[1]}")
        assert "cannot reach Neo4j" in cli("stats", status=1).stderr


@pytest.mark.parametrize("uri", ["{}", "http://{}", "bolt://me:s3cret@{}", "bolt://{}999999"])
def test_a_malformed_address_is_explained_without_its_password(cli, monkeypatch, nobody, uri):
    monkeypatch.setenv("NEO4J_URI", uri.format(nobody))
    (line,) = cli("stats", status=1).stderr.splitlines()
    assert "must look like neo4j://" in line
    assert "s3cret" not in line


def test_wrong_settings_are_named(connect, neo4j, neo4j_server):
    for change, words in [
        ({"password": "not the password"}, "check NEO4J_USERNAME and NEO4J_PASSWORD"),
        ({"database": "absent"}, "no database 'absent'"),
        ({"uri": f"bolt://{HOST}:{neo4j_server.http_port}"}, "looks like HTTP"),
        ({"uri": neo4j.uri.replace("bolt", "bolt+s")}, "cannot reach"),
    ]:
        with pytest.raises(StoreError, match=words) as failure:
            connect(settings=replace(neo4j, **change)).revision()
        assert "\n" not in str(failure.value)
        assert neo4j.password not in str(failure.value)


def test_an_old_server_is_refused(connect, monkeypatch):
    monkeypatch.setattr(neo4j_connection, "OLDEST_VERSION", (9999, 1))
    with pytest.raises(StoreError, match=r"is version \d+\..*needs 9999\.1 or later"):
        connect().revision()


def test_query_gives_plain_data(small):
    (row,) = small._home.store.query(
        "MATCH path = (a:Author)-[w:WROTE]->(:Paper {id: $id}) "
        "RETURN a.name AS name, w, {nested: [a]} AS map, path, date('2020-05-01') AS day",
        {"id": "p0"},
    )
    assert row["w"] == {"position": 1}
    assert row["map"]["nested"] == [{"id": "hiro-holly", "name": "Hiro Holly", "aliases": []}]
    assert [node["id"] for node in row["path"]["nodes"]] == ["hiro-holly", "p0"]
    assert row["day"] == "2020-05-01"


def test_the_store_itself_refuses_all_but_reading(connect, neo4j, neo4j_server):
    (neo4j_server.folder / "import").mkdir(exist_ok=True)
    (neo4j_server.folder / "import" / "a.csv").write_text("private\n")
    store = connect()
    for text in [
        "CREATE (:Thing)",
        "CALL () { CREATE (:Thing) } RETURN 1",
        "LOAD CSV FROM 'file:///a.csv' AS line RETURN line",
        r"\u004cOAD CSV FROM 'file:///a.csv' AS line RETURN line",
        "RETURN COLLECT { LOAD CSV FROM 'file:///a.csv' AS line RETURN line }",
        "CALL db.createLabel('Thing')",
        "CALL dbms.listConfig()",
        "CREATE INDEX FOR (n:Thing) ON n.name",
        "CREATE USER guest SET PASSWORD 'a password'",
        "SHOW USERS",
        "SHOW SETTINGS",
        "SHOW TRANSACTIONS",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
        "RETURN 1; CREATE (:Thing)",
    ]:
        with pytest.raises(UsageError):
            store.query(text, {})
    assert run_cypher(neo4j, "MATCH (n) RETURN n") == []
    assert len(run_cypher(neo4j, "SHOW USERS")) == 1


def test_query_has_limits_and_clear_errors(connect, monkeypatch):
    store = connect()
    monkeypatch.setattr(neo4j_query, "QUERY_ROWS", 3)
    assert len(store.query("UNWIND range(1, 3) AS n RETURN n", {})) == 3
    for text, words in [
        ("UNWIND range(1, 1000000000) AS n RETURN n", "more than 3 rows"),
        ("RETURN nothing", "`nothing` not defined"),
        ("RETURN $absent", "absent"),
        ("UNWIND [0] AS n RETURN 1 / n", "by zero"),
    ]:
        with pytest.raises(UsageError, match=words):
            store.query(text, {})
    monkeypatch.setattr(neo4j_query, "QUERY_SECONDS", 0.2)
    with pytest.raises(UsageError, match=r"more than 0\.2 s"):
        store.query("UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN max(a*b)", {})
