"""A catalogue in memory: its records, their merge, and the step from one state to the next."""

from collections.abc import Callable
from copy import replace
from functools import cached_property
from pathlib import Path

import polars as pl

from graphrec.catalogue import storage
from graphrec.catalogue.manifest import Corrections, Manifest, Reading
from graphrec.catalogue.merge import Merged, merge
from graphrec.catalogue.schema import RECORDS
from graphrec.model.changes import Changes
from graphrec.system.files import code_stamp


class Contents:
    def __init__(self, folder: Path, manifest: Manifest, on_change: Callable[[], None]) -> None:
        self.folder = folder
        self._on_change = on_change
        self.manifest = manifest
        self.records, self.issued = storage.read(folder, manifest)
        self._first = manifest, self.records, self.issued

    @cached_property
    def merged(self) -> Merged:
        merged = merge(self.records, self.manifest.corrections, self.issued)
        if self.manifest.merged_by != code_stamp():
            return merged
        # Polars may hash differently after an upgrade, though the graph is the same.
        revision = self.manifest.revision or merged.tables.revision
        return replace(merged, tables=replace(merged.tables, revision=revision))

    def changes(self, since: str) -> Changes | None:
        first, records, issued = self._first
        if first.revision != since or first.merged_by != code_stamp():
            return None
        if abs(len(self.records) - len(records)) > len(records) / 10:
            return None
        before = merge(records, first.corrections, issued).tables
        changes = Changes.between(before, self.merged.tables)
        return (
            changes if (changes.base, changes.revision) == (since, self.manifest.revision) else None
        )

    @property
    def removed(self) -> pl.DataFrame:
        """The records of removed papers, cut down to what tells them if they return."""
        if name := self.manifest.removed:
            return storage.read_file(self.folder, self.manifest, name)
        return pl.DataFrame(schema=RECORDS)

    def commit(
        self,
        records: pl.DataFrame | None = None,
        corrections: Corrections | None = None,
        issued: pl.DataFrame | None = None,
        removed: pl.DataFrame | None = None,
        readings: dict[str, Reading] | None = None,
    ) -> None:
        """Replace whatever is given, on disk and here. With nothing, store this code's merge."""
        self._on_change()
        same_merge = records is None and corrections is None and issued is None
        records = self.records if records is None else records
        corrections = corrections or self.manifest.corrections
        issued = self.issued if issued is None else issued
        merged = self.merged if same_merge else merge(records, corrections, issued)
        manifest = replace(
            self.manifest,
            revision=merged.tables.revision,
            merged_by=code_stamp(),
            corrections=corrections,
            readings=readings or self.manifest.readings,
        )
        self.manifest, self.records = storage.commit(
            self.folder, manifest, self.records, records, merged.issued, removed
        )
        self.issued, self.merged = merged.issued, merged
