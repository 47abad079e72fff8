"""Every query, one commented file each.

What Cypher takes as no parameter is filled in here, never from a user's text: `$hops`, the
length of a path; :Source, :TYPE and :Target; and the parts in angle brackets.
"""

from functools import cache
from pathlib import Path

from graphrec.model.details import PAPER_PROPERTIES, Link

FOLDER = Path(__file__).parent
_LADYBUG_TYPES = {str: "STRING", Link: "STRING", int: "INT64", bool: "BOOLEAN", list: "STRING[]"}
_PROPERTIES = ", ".join(f"p.`{name}` AS `{name}`" for name in PAPER_PROPERTIES)
_COLUMNS = ", ".join(f"`{name}` {_LADYBUG_TYPES[t]}" for name, t in PAPER_PROPERTIES.items())


@cache
def text(name: str, dialect: str = "neo4j", hops: int | None = None) -> str:
    """The query `name`, such as "read/papers". `<name>.<dialect>.cypher` wins if it exists."""
    special = FOLDER / f"{name}.{dialect}.cypher"
    query = (special if special.exists() else FOLDER / f"{name}.cypher").read_text("utf-8")
    query = query.replace("<paper properties>", _PROPERTIES).replace("<paper columns>", _COLUMNS)
    return query if hops is None else query.replace("$hops", f"{hops:d}")


def labelled(name: str, dialect: str, source: str, type_: str = "", target: str = "") -> str:
    """`text`, with our own labels and type in place of :Source, :TYPE and :Target.

    Neo4j 5 plans no index seek or label scan for a label that is a parameter.
    """
    query = text(name, dialect).replace(":Source", f":{source}")
    return query.replace(":TYPE", f":{type_}").replace(":Target", f":{target}")
