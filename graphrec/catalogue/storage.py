"""The catalogue's Parquet files. None is ever changed; a manifest names the ones that count."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
from msgspec.structs import replace

from graphrec.catalogue import manifest as manifests
from graphrec.catalogue.manifest import Manifest, SourceInfo
from graphrec.catalogue.schema import ISSUED, RECORDS
from graphrec.errors import StoreError
from graphrec.system.files import NoSpaceError, checksum, flush_to_disk, out_of_space

PART_ROWS = 100_000  # the most that a change to one record rewrites
SMALL_PART = 10_000  # parts below this are folded into the next, so daily loads leave few files


def read(folder: Path, manifest: Manifest) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Every record, with the name of its `part`, and the issued ids."""

    def part(name: str) -> pl.DataFrame:
        return read_file(folder, manifest, name).with_columns(part=pl.lit(name))

    with ThreadPoolExecutor(2) as pool:  # one file is summed while another is decoded
        parts = list(pool.map(part, manifest.parts))
    records = pl.concat([pl.DataFrame(schema={**RECORDS, "part": pl.String()}), *parts])
    if manifest.issued is None:
        return records, pl.DataFrame(schema=ISSUED)
    return records, read_file(folder, manifest, manifest.issued)


def handles(folder: Path, manifest: Manifest, sources: list[str]) -> list[str]:
    """The handles of these sources' records. No other column is read."""
    found: list[str] = []
    for name in manifest.parts:
        manifests.check_file(folder, manifest, name)
        records = pl.scan_parquet(folder / name, glob=False).filter(pl.col("source").is_in(sources))
        found += records.select("handle").collect()["handle"].to_list()
    return found


def read_file(folder: Path, manifest: Manifest, name: str) -> pl.DataFrame:
    """One of the manifest's files, with nulls for fields that it predates. Raises `DamageError`."""
    manifests.check_file(folder, manifest, name)
    path, schema = folder / name, ISSUED if name == manifest.issued else RECORDS
    try:
        unknown = pl.scan_parquet(path, glob=False).collect_schema().keys() - schema.keys()
        if unknown and name in manifest.checksums:
            raise manifests.too_new(path, f"it has the field {min(unknown)}")
        return pl.read_parquet(path, schema=schema, glob=False, missing_columns="insert")
    except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise manifests.damage(path, f"is damaged ({str(error).splitlines()[0]})") from error


def commit(
    folder: Path,
    manifest: Manifest,
    before: pl.DataFrame,
    after: pl.DataFrame,
    issued: pl.DataFrame,
    removed: pl.DataFrame | None,
) -> tuple[Manifest, pl.DataFrame]:
    """Store `after`, whose new rows have no `part`. Returns the manifest and the records.

    Without `removed`, what is remembered of removed papers stays as it is.
    Until the manifest is replaced nothing has changed, so a crash or a full disk loses nothing.
    """
    sizes = dict(before["part"].value_counts().iter_rows())
    intact = sorted(
        part
        for part, size in after["part"].value_counts().iter_rows()
        if part in manifest.parts and size == sizes[part] and size >= SMALL_PART
    )
    stays = pl.col("part").is_in(intact).fill_null(False)
    kept, moved = after.filter(stays), after.filter(~stays)
    parts = {_new_name("records"): rows for rows in moved.iter_slices(PART_ROWS)}
    counts = after.group_by("source", "format").len().sort("source", "format")
    manifest = replace(
        manifest,
        format=manifests.FORMAT,
        parts=(*intact, *parts),
        issued=_new_name("issued"),
        sources=tuple(SourceInfo(*row) for row in counts.iter_rows()),
    )
    files = {name: rows.drop("part") for name, rows in parts.items()}
    files[str(manifest.issued)] = issued
    if removed is not None:
        manifest = replace(manifest, removed=_new_name("removed") if removed.height else None)
        files |= {manifest.removed: removed} if manifest.removed else {}
    try:
        if not (folder / manifests.NAME).exists():
            manifests.write(folder, Manifest())  # so that files without one always mean damage
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(_write, [folder / name for name in files], files.values()))
        flush_to_disk(folder)
        sums = {n: manifest.checksums.get(n) or checksum(folder / n) for n in manifest.files}
        manifest = replace(manifest, checksums=sums)
        manifests.write(folder, manifest)
    except (OSError, pl.exceptions.PolarsError) as error:
        if out_of_space(error, folder):
            raise NoSpaceError(folder) from error
        raise StoreError(f"Cannot write the catalogue in {folder}: {error}") from error
    finally:
        sweep(folder)
    written = [rows.with_columns(part=pl.lit(name)) for name, rows in parts.items()]
    return manifest, pl.concat([kept, *written])


def _new_name(kind: str) -> str:
    return f"{kind}-{secrets.token_hex(8)}.parquet"


def _write(path: Path, frame: pl.DataFrame) -> None:
    # One row group reads back as one chunk, which Polars filters without copying first.
    frame.write_parquet(path, compression="lz4", statistics=False, row_group_size=PART_ROWS)
    flush_to_disk(path)


def sweep(folder: Path) -> None:
    """Delete what earlier manifests named, and what interrupted commits left."""
    needed = manifests.read(folder).files
    for path in [*folder.glob("*.parquet"), *folder.glob(".*.partial")]:
        if path.name not in needed:
            path.unlink()
