"""What can be kept of a damaged catalogue."""

from contextlib import suppress
from pathlib import Path

import polars as pl
from msgspec.structs import replace

from graphrec.catalogue import manifest as manifests
from graphrec.catalogue import storage
from graphrec.catalogue.contents import Contents
from graphrec.catalogue.manifest import Manifest
from graphrec.system.files import DamageError


def salvage(folder: Path, target: Path) -> list[str]:
    """Make a catalogue in `target` of the sound files in `folder`; returns the losses, in words."""
    manifest, losses = Manifest(), []
    with suppress(DamageError):
        manifest = manifests.read(folder)
    if manifest.revision is None:
        manifest = _guessed(folder)
        losses.append("any merges and splits that you made" if manifest.parts else "all papers")

    def sound(name: str) -> bool:
        with suppress(DamageError):
            storage.read_file(folder, manifest, name)
            return True
        return False

    kept = replace(manifest, parts=tuple(filter(sound, manifest.parts)))
    if manifest.issued and not sound(manifest.issued):
        kept = replace(kept, issued=None)
        losses.append("the earlier ids of merged papers and authors")
    if manifest.removed and not sound(manifest.removed):
        kept = replace(kept, removed=None)
    old, new = Contents(folder, kept), Contents(target, Manifest())
    # A killed load leaves second copies of some records.
    records = old.records.unique(["sequence", "handle", "source"], maintain_order=True)
    for source in manifest.sources:
        if lost := source.records - len(records.filter(source=source.name, format=source.format)):
            losses.append(f"{lost:,} of the records from {source.name}")
    if kept.parts != manifest.parts and not manifest.sources:
        losses.append("the records in files that cannot be read")
    records = records.with_columns(part=pl.lit(None, pl.String))
    new.commit(records, manifest.corrections, old.issued, old.removed, manifest.readings)
    return losses


def _guessed(folder: Path) -> Manifest:
    """Each commit deletes the files that it replaces, so those that are left are the catalogue."""
    issued = min(folder.glob("issued-*.parquet"), key=lambda p: p.stat().st_mtime_ns, default=None)
    parts = sorted(path.name for path in folder.glob("records-*.parquet"))
    return Manifest(parts=tuple(parts), issued=issued.name if issued else None)
