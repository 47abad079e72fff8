"""Writing to Neo4j beside the usual UNWIND and MERGE: `python -m benchmarks.neo4j_load`.

Each way gets a newly started server of its own, and the same merged tables.
"""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

import neo4j
import polars as pl

from benchmarks import harness
from benchmarks.harness import report, seconds
from graphrec import synthetic
from graphrec.catalogue import Catalogue
from graphrec.graph.layout import Layout
from graphrec.graph.neo4j.bulk_import import write_files
from graphrec.graph.neo4j.store import Neo4jStore
from graphrec.model.progress import silent
from graphrec.model.records import Record, Source
from graphrec.model.tables import Tables
from tools.neo4j_server import Server

OWNER = "benchmark a benchmark"


def merged(records: Iterable[Record]) -> Tables:
    with harness.scratch() as folder:
        catalogue = Catalogue(folder)
        catalogue.add([Source("generated", "graphrec", records)])
        return catalogue.tables()


@contextmanager
def new_server() -> Iterator[tuple[Server, Neo4jStore]]:
    """A server that has yet to be started."""
    with harness.scratch() as folder:
        server = Server(folder)
        try:
            with closing(Neo4jStore(server.settings, OWNER)) as store:
                yield server, store
        finally:
            server.kill()


def unwind_and_merge(tables: Tables) -> float:
    """The baseline: uniqueness constraints, then 1,000 rows a transaction."""
    layout = Layout.of(tables)

    def write(session: neo4j.Session, query: str, frame: pl.DataFrame) -> None:
        for batch in frame.iter_slices(1_000):
            session.run(f"UNWIND $rows AS row {query}", rows=batch.to_dicts()).consume()

    def load(session: neo4j.Session) -> None:
        for label, frame in layout.nodes.items():
            session.run(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.id IS UNIQUE").consume()
            write(session, f"MERGE (n:{label} {{id: row.id}}) SET n += row", frame)
        for edges in layout.edges:
            query = (
                f"MATCH (a:{edges.source} {{id: row.source}}) "
                f"MATCH (b:{edges.target} {{id: row.target}}) MERGE (a)-[r:{edges.type}]->(b) "
            ) + " ".join(f"SET r.{name} = row.{name}" for name in edges.properties)
            with_ids = edges.rows.with_columns(
                source=layout.nodes[edges.source]["id"].gather(edges.rows["source"]),
                target=layout.nodes[edges.target]["id"].gather(edges.rows["target"]),
            )
            write(session, query, with_ids)

    with new_server() as (server, _):
        server.start()
        auth = ("neo4j", server.password)
        driver = neo4j.GraphDatabase.driver(server.settings.uri, auth=auth)
        with driver, driver.session() as session:
            return seconds(lambda: load(session))


def running_server(count: int) -> None:
    tables = merged(synthetic.papers(count))
    with new_server() as (server, store):
        server.start()
        first = seconds(lambda: store.mirror(tables, silent))
        unchanged = seconds(lambda: store.mirror(tables, silent))
    baseline = ("UNWIND and MERGE", unwind_and_merge(tables))
    report(f"writing {count:,} papers to Neo4j", first, baseline=baseline, target="ratio 2")
    report("a sync that changes nothing", unchanged, baseline=("the first load", first))


def admin_import(count: int) -> None:
    """Everything counts but the server's start, which the baseline does not pay for either."""
    tables = merged(synthetic.papers(count))
    with new_server() as (server, store), harness.scratch() as folder:
        importing = seconds(lambda: server.import_files(write_files(tables, OWNER, folder)))
        server.start()
        adopting = seconds(lambda: store.mirror(tables, silent))
    baseline = ("UNWIND and MERGE", unwind_and_merge(tables))
    total = importing + adopting
    report(f"importing and adopting {count:,} papers", total, baseline=baseline, target="ratio 5")
    report("  of which adopting", adopting)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=100_000, help="to a running server; 0 skips")
    parser.add_argument("--import-papers", type=int, default=300_000, help="0 skips")
    options = parser.parse_args()
    if options.papers:
        running_server(options.papers)
    if options.import_papers:
        admin_import(options.import_papers)


if __name__ == "__main__":
    main()
