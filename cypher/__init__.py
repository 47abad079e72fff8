"""Every query, one commented file each."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def text(name: str, dialect: str = "neo4j", hops: int | None = None) -> str:
    """The query `name`, such as "read/papers". `<name>.<dialect>.cypher` wins where it exists.

    Cypher takes no parameter as the length of a path, so `$hops` is filled in here.
    """
    special = FOLDER / f"{name}.{dialect}.cypher"
    query = (special if special.exists() else FOLDER / f"{name}.cypher").read_text("utf-8")
    return query if hops is None else query.replace("$hops", f"{hops:d}")
