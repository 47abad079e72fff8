"""The next generation of the embedded graph, from the last one and a changeset.

A few rows go to Ladybug's log, beside a second name for the same file. Every process that opens the
graph replays the log, so a long one is folded into a copy of the file instead.

Ladybug's `MERGE` is slow and loses edges, and one `SET` makes it rewrite whole columns of text. So
a node that changes is replaced, with all its edges.
"""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import ladybug
import polars as pl

from graphrec.graph.embedded import audit
from graphrec.graph.embedded.bulk import connected, copy_tables, reading, run
from graphrec.graph.embedded.files import Files, Sums, log_of
from graphrec.graph.layout import Edges, Layout
from graphrec.model.changes import Changes
from graphrec.model.progress import Progress
from graphrec.system.files import flush_to_disk, seal

WRITE_BYTES = 512 << 20  # Ladybug rewrites one column of 131,072 nodes at a time
# A log may have this many rows times the root of the graph's. That balances replaying and folding.
LOG_FACTOR = 12


@dataclass(frozen=True)
class _Edit:
    gone: Layout  # with every edge of its nodes
    new: Layout
    cut: list[Edges]  # those of `gone` whose ends both stay

    @property
    def rows(self) -> int:
        return sum(sum(side.counts().values()) for side in (self.gone, self.new))


def amend_graph(changes: Changes, old: Files, path: Path, progress: Progress) -> Files:
    """Write `old` with `changes` at `path`. Raises RuntimeError unless that is exactly right."""
    progress("Comparing with the graph")
    with reading(old.path) as connection:
        edit = _planned(connection, changes)
        rest = audit.less(old.sums, taken := audit.of_rows(connection, edit.gone))
        logged, held = old.logged + edit.rows, sum(sums[0] for sums in old.sums.values())
        short = 0 < logged <= LOG_FACTOR * held**0.5 and _linked(old.path, path)
        near = audit.around(connection, edit.gone, edit.new) if short else []
    if old.log_seal:
        shutil.copyfile(log_of(old.path), log_of(path))
    if short:
        progress("Writing the graph")
        with ThreadPoolExecutor(1) as apart:  # from Ctrl-C, which must not precede `keep_log`
            apart.submit(_log, edit, path).result()
    else:
        progress("Copying the graph")
        shutil.copyfile(old.path, path)
        _fold(edit, path, progress)
    progress("Checking the graph")
    with reading(path) as connection:
        sums = audit.plus(rest, entered := audit.of_rows(connection, edit.new))
        if short:
            wanted = [audit.plus(audit.less(side, taken), entered) for side in near]
            right = audit.around(connection, edit.gone, edit.new) == wanted and old.intact()
            right = right and audit.counts(connection, edit.new) == _counts(sums)
        else:
            right = audit.of_file(connection, edit.new) == sums
    if not right:
        raise RuntimeError("the amended graph is not what it should be")
    new = replace(old, path=path, revision=changes.revision, sums=sums)
    if not short:
        flush_to_disk(path)
        return replace(new, seal=seal(path), log_seal=None, logged=0)
    flush_to_disk(log_of(path))
    # If the home was copied, the file's time differs from its seal's, and every check reads it.
    resealed = old.seal[0], path.stat().st_mtime_ns, old.seal[2]
    return replace(new, seal=resealed, log_seal=seal(log_of(path)), logged=logged)


def _counts(sums: Sums) -> dict[str, int]:
    return {name: values[0] for name, values in sums.items()}


def _linked(file: Path, name: Path) -> bool:
    """Give the file a second name, unless the file system has none or locks readers out."""
    if os.name == "nt":
        return False
    try:
        name.hardlink_to(file)
    except OSError:
        return False
    return True


def _log(edit: _Edit, path: Path) -> None:
    with connected(path, 0, WRITE_BYTES, auto_checkpoint=False) as connection:
        run(connection, "write/keep_log")
        run(connection, "write/begin")
        _delete(connection, edit)
        for label, nodes in edit.new.nodes.items():
            if len(nodes):
                run(connection, "write/log_nodes", label, rows=nodes, properties=nodes.columns[1:])
        for edges in edit.new.edges:
            if len(rows := edges.rows):
                names = edges.properties
                run(connection, "write/log_edges", *edges.labels, rows=rows, properties=names)
        run(connection, "write/commit")


def _fold(edit: _Edit, path: Path, progress: Progress) -> None:
    growth = path.stat().st_size  # if that is too little, the graph is written anew
    with connected(path, growth, WRITE_BYTES, auto_checkpoint=False) as connection:
        run(connection, "write/begin")
        _delete(connection, edit)
        run(connection, "write/commit")
        tables = [*edit.new.nodes.items(), *((edges.type, edges.rows) for edges in edit.new.edges)]
        copy_tables(connection, tables, len(tables), progress)


def _delete(connection: ladybug.Connection, edit: _Edit) -> None:
    for edges in edit.cut:
        for source, target, *_ in edges.rows.iter_rows():
            run(connection, "write/drop_edge", *edges.labels, source=source, target=target)
    for label, nodes in edit.gone.nodes.items():
        if len(nodes):
            run(connection, "write/drop_nodes", label, rows=nodes.select("id"))


def _planned(connection: ladybug.Connection, changes: Changes) -> _Edit:
    """Deleting a node deletes its edges, so those that should stay are written back."""
    gone, new = Layout.sides(changes)
    lost = [_edges_at(connection, edges, gone) for edges in gone.edges]
    cut = [_without(edges, rows) for edges, rows in zip(gone.edges, lost, strict=True)]
    back = [_without(rows, edges) for edges, rows in zip(gone.edges, lost, strict=True)]
    return _Edit(_with_edges(gone, back), _with_edges(new, back), cut)


def _edges_at(connection: ladybug.Connection, edges: Edges, part: Layout) -> Edges:
    """The file's edges of one type that touch the nodes of `part`."""
    found: list[Any] = []
    for query, label in ("write/edges_from", edges.source), ("write/edges_to", edges.target):
        if ids := part.nodes[label]["id"].to_list():
            with run(
                connection, query, *edges.labels, properties=edges.properties, ids=ids
            ) as rows:
                found += rows.get_all()
    return replace(edges, rows=pl.DataFrame(found, edges.rows.schema, orient="row").unique())


def _without(edges: Edges, others: Edges) -> Edges:
    return replace(edges, rows=edges.rows.join(others.rows, ["source", "target"], "anti"))


def _with_edges(part: Layout, more: list[Edges]) -> Layout:
    pairs = zip(part.edges, more, strict=True)
    return replace(part, edges=[replace(a, rows=pl.concat([a.rows, b.rows])) for a, b in pairs])
