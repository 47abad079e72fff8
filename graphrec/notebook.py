"""The graph as py2neo objects, for notebooks: `pip install '.[py2neo]'`.

For reading: change papers and marks through `Library`, whose catalogue is the original.
"""

from typing import Any

from graphrec import cypher
from graphrec.errors import GraphrecError
from graphrec.library import Library

try:
    from py2neo import Graph, Node, Relationship, Subgraph
    from py2neo.ogm import Model, Property, Related, RelatedFrom, RelatedTo, Repository
except ModuleNotFoundError as error:
    raise GraphrecError("notebooks need graphrec's `py2neo` extra") from error


class Paper(Model):  # type: ignore[misc]
    __primarykey__ = "id"

    id = Property()
    title = Property()
    abstract = Property()
    year = Property()
    date = Property()
    venue = Property()
    doi = Property()
    url = Property()
    stub = Property()
    retracted = Property()

    authors = RelatedFrom("Author", "WROTE")
    references = RelatedTo("Paper", "CITES")
    citers = RelatedFrom("Paper", "CITES")
    keywords = RelatedTo("Keyword", "HAS_KEYWORD")


class Author(Model):  # type: ignore[misc]
    __primarykey__ = "id"

    id = Property()
    name = Property()

    papers = RelatedTo(Paper, "WROTE")
    coauthors = Related("Author", "COAUTHORED")
    recommended = RelatedTo(Paper, "RECOMMENDED")


class Keyword(Model):  # type: ignore[misc]
    __primarykey__ = "id"

    id = Property()
    name = Property()

    papers = RelatedFrom(Paper, "HAS_KEYWORD")


class Reader(Model):  # type: ignore[misc]
    """Only readers who publish are in the graph."""

    __primarykey__ = "name"

    name = Property()

    marked = RelatedTo(Paper, "MARKED")
    recommended = RelatedTo(Paper, "RECOMMENDED")


class Notebook:
    """A library's Neo4j database as a py2neo `graph`, and as a `repository` of the models."""

    def __init__(self, library: Library) -> None:
        settings = library.browser.server().settings
        library.query("RETURN 1")  # a clear error if the server is away or refuses us
        self._library = library
        auth = (settings.username, settings.password)
        self.graph = Graph(settings.uri, auth=auth, name=settings.database)
        self.repository = Repository.wrap(self.graph)

    def subgraph(
        self, paper: str, author: str | None = None, *, reader: str | None = None, **options: Any
    ) -> Subgraph:
        """A recommendation with its evidence. The arguments are those of `Library.explain`.

        Its RECOMMENDED relationship, and a reader who does not publish, exist only in the result.
        """
        found = self._library.explain(paper, author, reader=reader, **options)
        evidence = found.evidence
        rows = self.graph.query(
            cypher.text("read/evidence_subgraph"),
            {
                "paper": found.paper.id,
                "reader": found.subject if reader else None,
                "me": list(self._library.readers.get(reader).authors)
                if reader
                else [found.subject],
                "papers": [paper.id for item in evidence for paper in item.papers],
                "authors": [author.id for item in evidence for author in item.authors],
                "keywords": [t for item in evidence if item.kind == "keywords" for t in item.terms],
            },
        ).data()
        held = [row["node"] for row in rows]
        nodes = {(label, node["id"]): node for node in held for label in node.labels}
        if reader:
            subject = nodes.get(("Reader", None), Node("Reader", name=found.subject))
        else:
            subject = nodes["Author", found.subject]
        recommended = Relationship(
            subject,
            "RECOMMENDED",
            nodes["Paper", found.paper.id],
            score=found.score,
            method=found.method,
            evidence=[item.text for item in evidence],
        )
        links = [link for row in rows for link in row["links"]]
        return Subgraph(held, [recommended, *links])

    def close(self) -> None:
        self.graph.service.connector.close()
