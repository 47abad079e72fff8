"""A first load through neo4j-admin, on a server that is run as `make neo4j` runs it."""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from graphrec.graph.neo4j.bulk_import import write_files
from graphrec.graph.neo4j.store import Neo4jStore
from graphrec.model.settings import Neo4jSettings
from tests.graphs import expected, held, random_tables
from tests.neo4j_fixtures import RELEASE, run_cypher
from tools.neo4j_server import HOST, ServerError, free_port


def test_an_imported_graph_is_adopted(neo4j_server, tmp_path):
    tables, files, folder = random_tables(1), tmp_path / "import files", tmp_path / "server"
    write_files(tables, "a1 the first home", files)
    options = ["--release", RELEASE, "--folder", folder, "--import-files", files, "--heap", "512m"]
    options += ["--bolt-port", str(free_port()), "--http-port", str(free_port())]
    command = [sys.executable, "-m", "tools.neo4j_server", *options]
    quick = os.environ | {"JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1"}
    root = Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, env=quick, stdout=subprocess.PIPE) as tool:
        try:
            uri = tool.stdout.readline().decode().strip().removeprefix("export NEO4J_URI=")
            (java,) = psutil.Process(tool.pid).children()
            assert {link.laddr.ip.removeprefix("::ffff:") for link in java.net_connections()} == {
                HOST
            }
            assert (folder / "password").stat().st_mode & 0o077 == 0
            settings = Neo4jSettings(uri, password=(folder / "password").read_text())
            with closing(Neo4jStore(settings, "a1 the first home")) as store:
                stages = []
                store.mirror(tables, lambda stage, *_: stages.append(stage))
                assert stages == []
                assert store.revision() == tables.revision
                assert held(settings) == expected(tables)
                assert len(run_cypher(settings, "SHOW CONSTRAINTS")) == 5
                assert store.read("papers", ids=[tables.papers["id"][0]])
        finally:
            tool.terminate()
    assert tool.returncode == 0
    assert not java.is_running()


def test_the_server_never_imports_over_a_database(neo4j_server, tmp_path):
    with pytest.raises(ServerError, match="holds a database already"):
        neo4j_server.import_files(tmp_path / "import.args")


def test_sync_writes_the_files_without_a_store(cli, home, papers_file, tmp_path):
    files = tmp_path / "files"
    assert "no papers" in cli("sync", "--import-files", files, status=2).stderr
    cli("load", papers_file, "--no-sync")
    printed = cli("sync", "--import-files", files).stdout
    assert printed == f"neo4j-admin database import full neo4j @{files / 'import.args'}\n"
    assert "Coral reefs" in (files / "Paper.csv").read_text()
    assert not (home / "graph").exists()
    assert "not empty" in cli("sync", "--import-files", files, status=2).stderr


def test_sync_moves_an_embedded_graph_to_neo4j(cli, papers_file, neo4j, monkeypatch):
    cli("load", papers_file)
    listing = ("recommend", "--author", "Ada Ash", "--method", "can", "--format", "json")
    embedded = cli(*listing).stdout
    monkeypatch.setenv("NEO4J_URI", neo4j.uri.replace("bolt:", "neo4j:"))
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j.password)
    assert "graphrec sync" in cli(*listing, status=1).stderr
    assert "up to date" in cli("sync").stderr
    assert cli(*listing).stdout == embedded
