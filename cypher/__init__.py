"""Every query, one commented file each."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def text(name: str, dialect: str = "neo4j") -> str:
    """The query `name`, such as "read/papers". `<name>.<dialect>.cypher` wins where it exists."""
    special = FOLDER / f"{name}.{dialect}.cypher"
    return (special if special.exists() else FOLDER / f"{name}.cypher").read_text("utf-8")
