"""Every query, one commented file each.

What Cypher takes as no parameter is filled in here, never from a user's text: `$hops`, the
length of a path; Source, TYPE and Target; and the parts in angle brackets, which may name another
query.
"""

import re
from collections.abc import Sequence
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
    query = re.sub(r"<(read/\w+)>", lambda other: text(other[1], dialect), query)
    query = query.replace("<paper properties>", _PROPERTIES).replace("<paper columns>", _COLUMNS)
    return query if hops is None else query.replace("$hops", f"{hops:d}")


def labelled(name: str, dialect: str, *labels: str, properties: Sequence[str] = ()) -> str:
    """`text`, with `labels` for Source, TYPE and Target, and <each …> once for each PROPERTY.

    <list …> is the same with commas between.
    Neo4j 5 plans no index seek or label scan for a label that is a parameter.
    """
    query = text(name, dialect)
    for placeholder, label in zip(("Source", "TYPE", "Target"), labels, strict=False):
        query = query.replace(placeholder, label)

    def repeated(part: re.Match[str]) -> str:
        between = ", " if part[1] == "list" else ""
        return between.join(part[2].replace("PROPERTY", f"`{key}`") for key in properties)

    return re.sub(r"<(each|list) ([^>]+)>", repeated, query)
