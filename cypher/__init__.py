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


def labelled(name: str, dialect: str, source: str, type_: str = "", target: str = "") -> str:
    """`text`, with our own labels and type in place of :Source, :TYPE and :Target.

    Neo4j 5 plans no index seek or label scan for a label that is a parameter.
    """
    query = text(name, dialect).replace(":Source", f":{source}")
    return query.replace(":TYPE", f":{type_}").replace(":Target", f":{target}")
