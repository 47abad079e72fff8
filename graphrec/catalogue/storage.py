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
from graphrec.files import flush_to_disk

PART_ROWS = 100_000  # the most that a change to one record rewrites
SMALL_PART = 10_000  # parts below this are folded into the next, so daily loads leave few files


def read_records(folder: Path, manifest: Manifest) -> pl.DataFrame:
    """Every record, with the name of its `part`."""
    parts = [
        _read(folder / name, RECORDS).with_columns(part=pl.lit(name)) for name in manifest.parts
    ]
    return pl.concat([pl.DataFrame(schema={**RECORDS, "part": pl.String()}), *parts])


def read_issued(folder: Path, manifest: Manifest) -> pl.DataFrame:
    if manifest.issued is None:
        return pl.DataFrame(schema=ISSUED)
    return _read(folder / manifest.issued, ISSUED)


def commit(
    folder: Path,
    manifest: Manifest,
    before: pl.DataFrame,
    after: pl.DataFrame,
    issued: pl.DataFrame,
) -> tuple[Manifest, pl.DataFrame]:
    """Store `after`, whose new rows have no `part`. Returns the manifest and the records.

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
        parts=(*intact, *parts),
        issued=_new_name("issued"),
        sources=tuple(SourceInfo(*row) for row in counts.iter_rows()),
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        files = {name: rows.drop("part") for name, rows in parts.items()}
        files[str(manifest.issued)] = issued
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(_write, [folder / name for name in files], files.values()))
        flush_to_disk(folder)
        manifests.write(folder, manifest)
    except (OSError, pl.exceptions.PolarsError) as error:
        raise StoreError(f"Cannot write the catalogue in {folder}: {error}") from error
    finally:
        sweep(folder)
    written = [rows.with_columns(part=pl.lit(name)) for name, rows in parts.items()]
    return manifest, pl.concat([kept, *written])


def _new_name(kind: str) -> str:
    return f"{kind}-{secrets.token_hex(8)}.parquet"


def _read(path: Path, schema: dict[str, pl.DataType]) -> pl.DataFrame:
    try:
        return pl.read_parquet(path, schema=schema, glob=False)
    except (OSError, pl.exceptions.PolarsError) as error:
        raise StoreError(f"{path} is damaged or missing ({error}). Restore a backup.") from error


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
