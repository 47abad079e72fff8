"""Running a user's Cypher so that it can only read the graph."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import neo4j
from neo4j import exceptions, graph

from graphrec.errors import UsageError
from graphrec.graph.guard import QUERY_ROWS, QUERY_SECONDS
from graphrec.graph.neo4j.connection import Connection, Transaction, one_line
from graphrec.graph.store import CHECKSUM, Row

# Steps of a plan that a read transaction allows, though they reach beyond the graph.
_OUTSIDE_STEPS = ("LoadCSV", "ProcedureCall", "Show", "Terminate")


def query(connection: Connection, text: str, parameters: Mapping[str, object]) -> list[Row]:
    @neo4j.unit_of_work(timeout=QUERY_SECONDS)
    def work(transaction: Transaction) -> list[Row]:
        try:
            _check_plan(transaction.run(f"EXPLAIN {text}", dict(parameters)).consume())
            result = transaction.run(text, dict(parameters))
            records = list(itertools.islice(result, QUERY_ROWS + 1))
        except exceptions.ClientError as error:
            if "TimedOut" in (error.code or ""):
                raise UsageError(
                    f"the query failed: it ran for more than {QUERY_SECONDS} s"
                ) from error
            if ".Statement." in (error.code or ""):
                raise UsageError(f"the query failed: {one_line(error)}") from error
            raise
        if len(records) > QUERY_ROWS:
            raise UsageError(f"the query gives more than {QUERY_ROWS:,} rows; add a LIMIT")
        keys = result.keys()
        return [dict(zip(keys, map(_plain, record), strict=True)) for record in records]

    return connection.reading(work)


def _check_plan(summary: neo4j.ResultSummary) -> None:
    """Judge by the server's own reading of the text, which no spelling can mislead."""
    steps = list(_steps(summary.plan)) if summary.plan else []
    outside = any(step.startswith(_OUTSIDE_STEPS) for step in steps)
    if summary.query_type != "r" or summary.database == "system" or outside or not steps:
        raise UsageError("only queries that read the graph are run: no writes, files or procedures")


def _steps(plan: Mapping[str, Any]) -> Iterator[str]:
    yield plan["operatorType"]
    for child in plan.get("children", ()):
        yield from _steps(child)


def _plain(value: object) -> object:
    match value:
        case None | bool() | int() | float() | str():
            return value
        case graph.Entity() | dict():
            return {key: _plain(item) for key, item in value.items() if key != CHECKSUM}
        case graph.Path():
            return {"nodes": _plain(list(value.nodes)), "rels": _plain(list(value.relationships))}
        case list():
            return [_plain(item) for item in value]
        case _:  # times, durations and points
            return str(value)
