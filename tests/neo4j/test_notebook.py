"""The py2neo extra, on the real server."""

from contextlib import closing

import networkx as nx
import pytest

from graphrec.errors import StoreError
from tests.neo4j_fixtures import run_cypher

pytest.importorskip("py2neo")
from graphrec.notebook import Author, Notebook, Paper, Reader


@pytest.fixture
def notebook(small):
    small.readers.add("open", publish=True)
    small.mark("open", "p1")
    with closing(Notebook(small)) as opened:
        yield opened


def edges(subgraph):
    def name(node):
        return node["id"] or node["name"]

    return {
        (name(r.start_node), type(r).__name__, name(r.end_node)) for r in subgraph.relationships
    }


def test_the_models_walk_the_graph(notebook):
    paper = notebook.repository.get(Paper, "p1")
    assert (paper.title, paper.year, paper.stub) == ("Coral reefs", 2015, False)
    assert {author.name for author in paper.authors} == {"Ada Ash", "Bao Birch"}
    assert [cited.id for cited in paper.references] == ["p0"]
    assert {citer.id for citer in paper.citers} == {"p2", "p5", "p6"}
    assert [keyword.name for keyword in paper.keywords] == ["reefs"]
    bao = notebook.repository.get(Author, "bao-birch")
    assert {other.name for other in bao.coauthors} == {"Ada Ash", "Gus O'Gum"}
    marked = notebook.repository.get(Reader, "open").marked
    assert [(p.id, marked.get(p, "mark")) for p in marked] == [("p1", "relevant")]


def test_a_recommendation_comes_with_its_evidence(notebook, small):
    subgraph = notebook.subgraph("p5", "Ada Ash", method="basic")
    assert edges(subgraph) >= {
        ("ada-ash", "RECOMMENDED", "p5"),
        ("ada-ash", "COAUTHORED", "bao-birch"),
        ("bao-birch", "WROTE", "p5"),
        ("ada-ash", "WROTE", "p1"),
        ("p5", "CITES", "p1"),
        ("p6", "CITES", "p5"),
        ("p5", "HAS_KEYWORD", "reefs"),
    }
    assert nx.is_connected(nx.Graph((a, b) for a, _, b in edges(subgraph)))
    (recommended,) = (r for r in subgraph.relationships if type(r).__name__ == "RECOMMENDED")
    assert recommended["score"] == small.explain("p5", "Ada Ash", method="basic").score
    assert "by your co-author Bao Birch" in recommended["evidence"]


def test_a_readers_subgraph_writes_nothing(notebook, small):
    assert ("open", "MARKED", "p1") in edges(notebook.subgraph("p5", reader="open", method="basic"))
    small.readers.add("private")
    small.mark("private", "p1")
    found = edges(notebook.subgraph("p5", reader="private", method="basic"))
    assert found >= {("private", "RECOMMENDED", "p5"), ("p5", "CITES", "p1")}
    written = "MATCH (n) WHERE n.name = 'private' OR (n)-[:RECOMMENDED]->() RETURN n"
    assert run_cypher(small.settings.neo4j, written) == []


def test_the_embedded_store_is_refused(library):
    with pytest.raises(StoreError, match="set NEO4J_URI"):
        Notebook(library)
