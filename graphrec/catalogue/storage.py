"""The catalogue's Parquet files. None is ever changed; a manifest names the ones that count."""

import secrets
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import polars as pl
from msgspec.structs import replace

from graphrec.catalogue import columns
from graphrec.catalogue import manifest as manifests
from graphrec.catalogue.ledger import Ledger
from graphrec.catalogue.manifest import Manifest, SourceInfo
from graphrec.catalogue.schema import ISSUED, RECORDS
from graphrec.errors import StoreError
from graphrec.system.files import DamageError, NoSpaceError, checksum, flush_to_disk, out_of_space

PART_ROWS = 100_000  # the most that a change to one record rewrites
SMALL_PART = 10_000  # parts below this are folded into the next, so daily loads leave few files

type Query = Callable[[pl.LazyFrame], pl.LazyFrame]


@dataclass(frozen=True)
class Edit:
    gone: pl.DataFrame  # stored records
    added: pl.DataFrame
    issued: pl.DataFrame
    removed: pl.DataFrame | None  # None leaves what is remembered of removed papers as it is
    ledger: Ledger | None


def records(folder: Path, manifest: Manifest, **wanted: pl.Series) -> pl.DataFrame:
    """Those with any of the wanted values in their columns, or else all; each with its `part`."""

    def part(name: str) -> pl.DataFrame:
        def chosen(rows: pl.LazyFrame) -> pl.LazyFrame:
            found = rows.filter(columns.among(**wanted)) if wanted else rows
            return found if not wanted or columns.height(found) else rows.clear()

        return read_file(folder, manifest, name, chosen).with_columns(part=pl.lit(name))

    with ThreadPoolExecutor(2) as pool:  # one file is summed while another is decoded
        parts = list(pool.map(part, manifest.parts))
    return pl.concat([pl.DataFrame(schema={**RECORDS, "part": pl.String()}), *parts])


def select(folder: Path, manifest: Manifest, query: Query) -> pl.DataFrame:
    """What `query` gives for each part. Only the columns that it needs are read."""
    parts = [read_file(folder, manifest, name, query) for name in manifest.parts]
    return pl.concat([query(pl.LazyFrame(schema=RECORDS)).collect(), *parts])


def without(rows: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """The records in `rows` but for the `others`."""
    return columns.without(rows, others["part", "sequence", "handle", "source"])


def issued(folder: Path, manifest: Manifest) -> pl.DataFrame:
    if manifest.issued is None:
        return pl.DataFrame(schema=ISSUED)
    return read_file(folder, manifest, manifest.issued)


def ledger(folder: Path, manifest: Manifest) -> Ledger | None:
    """None unless the manifest has one that is whole."""
    if not manifest.ledger or manifest.ledger_by != pl.__version__:
        return None
    try:
        for name in manifest.ledger.values():
            manifests.check_file(folder, manifest, name)
    except DamageError:
        return None
    files = manifest.ledger.items()
    return Ledger({piece: pl.scan_parquet(folder / name, glob=False) for piece, name in files})


def read_file(
    folder: Path, manifest: Manifest, name: str, query: Query = pl.LazyFrame.lazy
) -> pl.DataFrame:
    """One of the manifest's files, with nulls for fields that it predates. Raises `DamageError`."""
    manifests.check_file(folder, manifest, name)
    path, schema = folder / name, ISSUED if name == manifest.issued else RECORDS
    try:
        unknown = pl.scan_parquet(path, glob=False).collect_schema().keys() - schema.keys()
        if unknown and name in manifest.checksums:
            raise manifests.too_new(path, f"it has the field {min(unknown)}")
        rows = pl.scan_parquet(path, schema=schema, glob=False, missing_columns="insert")
        return query(rows).collect()
    except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise manifests.damage(path, f"is damaged ({str(error).splitlines()[0]})") from error


def commit(folder: Path, manifest: Manifest, edit: Edit) -> Manifest:
    """Store the edit under `manifest`, and return that with the files that now count.

    Until the manifest is replaced nothing has changed, so a crash or a full disk loses nothing.
    """
    try:
        if not (folder / manifests.NAME).exists():
            manifests.write(folder, Manifest())  # so that files without one always mean damage
        manifest = _with_files(folder, manifest, edit)
        flush_to_disk(folder)
        files = [*manifest.files, *manifest.ledger.values()]
        sums = {name: manifest.checksums.get(name) or checksum(folder / name) for name in files}
        manifest = replace(manifest, checksums=sums)
        manifests.write(folder, manifest)
    except (OSError, pl.exceptions.PolarsError) as error:
        if out_of_space(error, folder):
            raise NoSpaceError(folder) from error
        raise StoreError(f"Cannot write the catalogue in {folder}: {error}") from error
    finally:
        sweep(folder)
    return manifest


def _with_files(folder: Path, manifest: Manifest, edit: Edit) -> Manifest:
    def written(kind: str, rows: pl.DataFrame) -> str:
        _write(folder / (name := _new_name(kind)), rows)
        return name

    def staying(part: str) -> pl.DataFrame:
        return without(records(folder, replace(manifest, parts=(part,))), edit.gone)

    def rewritten(part: str) -> list[str]:
        rows = staying(part).drop("part")
        return [written("records", rows)] if rows.height else []

    sizes = select(folder, manifest, lambda rows: rows.select(pl.len()))["len"][1:]
    small = [part for part, size in zip(manifest.parts, sizes, strict=True) if size < SMALL_PART]
    touched = set(edit.gone["part"].unique()).difference(small)
    parts = [part for part in manifest.parts if part not in touched and part not in small]
    rest = pl.concat([*map(staying, small), edit.added]).drop("part").iter_slices(PART_ROWS)
    with ThreadPoolExecutor(2) as pool:
        parts += chain.from_iterable(pool.map(rewritten, sorted(touched)))
        parts += pool.map(partial(written, "records"), rest)
    pieces = {}
    for piece, rows in edit.ledger.to_write() if edit.ledger else ():
        pieces[piece] = manifest.ledger[piece] if rows is None else _new_name("ledger")
        if rows is not None:  # not flushed, as one that a power cut spoils is only dropped
            rows.write_parquet(folder / pieces[piece], compression="lz4", statistics=False)
    if edit.removed is not None:
        name = written("removed", edit.removed) if edit.removed.height else None
        manifest = replace(manifest, removed=name)
    return replace(
        manifest,
        format=manifests.FORMAT,
        parts=tuple(parts),
        issued=written("issued", edit.issued),
        sources=_counted(manifest, edit),
        ledger=pieces,
        ledger_by=pl.__version__,
    )


def _counted(manifest: Manifest, edit: Edit) -> tuple[SourceInfo, ...]:
    counts = Counter({(source.name, source.format): source.records for source in manifest.sources})
    for rows, sign in [(edit.gone, -1), (edit.added, 1)]:
        for source, format_, count in rows.group_by("source", "format").len().iter_rows():
            counts[source, format_] += sign * count
    return tuple(SourceInfo(*source, count) for source, count in sorted(counts.items()) if count)


def _new_name(kind: str) -> str:
    return f"{kind}-{secrets.token_hex(8)}.parquet"


def _write(path: Path, frame: pl.DataFrame) -> None:
    # One row group reads back as one chunk, which Polars filters without copying first.
    frame.write_parquet(path, compression="lz4", statistics=False, row_group_size=PART_ROWS)
    flush_to_disk(path)


def sweep(folder: Path) -> None:
    """Delete what earlier manifests named, and what interrupted commits left."""
    current = manifests.read(folder)
    needed = {*current.files, *current.ledger.values()}
    for path in [*folder.glob("*.parquet"), *folder.glob(".*.partial")]:
        if path.name not in needed:
            path.unlink()
