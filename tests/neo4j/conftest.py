from contextlib import ExitStack, closing

import pytest

import graphrec
from graphrec.graph.neo4j.store import Neo4jStore
from tests.graphs import PAPERS
from tests.support import write_jsonl


@pytest.fixture
def connect(neo4j):
    """Open a store on the emptied database, for a home."""
    with ExitStack() as stack:
        yield lambda owner="a1 the first home", settings=neo4j: stack.enter_context(
            closing(Neo4jStore(settings, owner))
        )


@pytest.fixture
def on_neo4j(neo4j, monkeypatch):
    """Point the command line and `Library()` at the emptied database."""
    monkeypatch.setenv("NEO4J_URI", neo4j.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j.password)
    return neo4j


@pytest.fixture
def papers_file(tmp_path):
    return write_jsonl(tmp_path / "papers.jsonl", PAPERS)


@pytest.fixture
def small(on_neo4j, papers_file):
    """A library on Neo4j that holds `graphs.PAPERS`."""
    with graphrec.Library() as library:
        library.load(papers_file, train=False)
        yield library
