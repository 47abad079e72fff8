"""Files for `neo4j-admin database import`, the fastest way to fill a new database."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from graphrec.errors import StoreError, UsageError
from graphrec.graph.layout import Layout
from graphrec.graph.neo4j.mirror import checked_layout
from graphrec.graph.neo4j.stamp import FORMAT
from graphrec.model.tables import Tables

ARGUMENTS = "import.args"
_SEPARATOR = "\x1f"  # between the items of a list; the usual semicolon occurs in DOIs
_OPTIONS = ("--id-type=actual", "--multiline-fields=true", "--array-delimiter=U+001F")
_TYPES = {pl.String: "string", pl.Int64: "long", pl.Boolean: "boolean", pl.List: "string[]"}


def write_files(tables: Tables, owner: str, folder: Path) -> Path:
    """Write the graph and its stamp. Returns the file that holds neo4j-admin's options."""
    folder = folder.absolute()
    if tables.papers.is_empty():
        raise UsageError("there are no papers yet; first run `graphrec load --no-sync FILE`")
    if "," in str(folder):
        raise UsageError(f"neo4j-admin cannot read from a path with a comma in it: {folder}")
    arguments = folder / ARGUMENTS
    options = list(_OPTIONS)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise UsageError(f"{folder} is not empty; name a new folder for the import files")
        for option, name, frame in _frames(checked_layout(tables), owner):
            if len(frame):
                frame.write_csv(folder / f"{name}.csv")
                options.append(f"--{option}={name}={folder.as_posix()}/{name}.csv")
        # Last, so that a part of the graph cannot be imported.
        arguments.write_text("".join(f'"{option}"\n' for option in options), "utf-8")
    except OSError as error:
        raise StoreError(f"cannot write to {folder}: {error.strerror or error}") from error
    return arguments


def _frames(layout: Layout, owner: str) -> Iterator[tuple[str, str, pl.DataFrame]]:
    """Nodes are numbered through, which spares the importer the search for each edge's ends."""
    stamp = {"id": "graph", "format": FORMAT, "owner": owner, "imported": layout.revision}
    first, count = {}, 0
    for label, frame in (layout.checksummed | {"GraphrecStamp": pl.DataFrame([stamp])}).items():
        first[label] = count
        count += len(frame)
        numbers = pl.int_range(first[label], count).alias(":ID")
        yield "nodes", label, frame.select(numbers, *map(_typed, frame))
    for edges in layout.edges:
        frame = edges.rows.select(
            (pl.col("source").cast(pl.Int64) + first[edges.source]).alias(":START_ID"),
            (pl.col("target").cast(pl.Int64) + first[edges.target]).alias(":END_ID"),
            *(_typed(edges.rows[name]) for name in edges.properties),
        )
        yield "relationships", edges.type, frame


def _typed(column: pl.Series) -> pl.Series:
    """The column under a header that gives neo4j-admin its type."""
    header = f"{column.name}:{_TYPES[column.dtype.base_type()]}"
    return (column.list.join(_SEPARATOR) if column.dtype == pl.List else column).alias(header)
