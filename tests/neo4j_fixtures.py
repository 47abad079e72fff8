"""A real Neo4j server for the tests. GRAPHREC_TEST_NEO4J picks the release: lts or current."""

import os

import pytest

from tools.neo4j_release import RELEASES, MissingToolError
from tools.neo4j_server import Server

RELEASE = os.environ.get("GRAPHREC_TEST_NEO4J", "lts")


def run_cypher(settings, text, **parameters):
    """Run any Cypher past graphrec, as another program would."""
    from neo4j import GraphDatabase

    auth = (settings.username, settings.password)
    with (
        GraphDatabase.driver(settings.uri, auth=auth, notifications_min_severity="OFF") as driver,
        driver.session() as session,
    ):
        return session.run(text, parameters).data()


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    release = RELEASES[RELEASE]
    folder = tmp_path_factory.mktemp("neo4j")
    try:
        server = Server(folder, release, heap="1g", page_cache="256m", short_lived=True)
    except MissingToolError as missing:
        pytest.skip(str(missing))
    try:
        server.start()
        yield server
    finally:
        server.kill()


@pytest.fixture
def neo4j(neo4j_server):
    """The settings of a database without nodes. Constraints stay, as they are slow to make."""
    run_cypher(neo4j_server.settings, "MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS")
    return neo4j_server.settings
