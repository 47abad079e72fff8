"""A catalogue's records, their merge, and the step from one state to the next."""

from copy import replace
from functools import cached_property
from pathlib import Path

import polars as pl

from graphrec.catalogue import amendment, columns, storage
from graphrec.catalogue.ledger import Ledger
from graphrec.catalogue.manifest import Corrections, Manifest, Reading
from graphrec.catalogue.merge import Merged, merge
from graphrec.catalogue.schema import RECORDS
from graphrec.model.changes import Changes
from graphrec.system.files import code_stamp

LARGE = 10_000  # records; a smaller catalogue merges whole as quickly, and stores no ledger
SMALL_LOAD = 0.1  # of the stored records


class Contents:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        self._changes: Changes | None = None  # of the latest commits
        self._merged: Merged | None = None

    @cached_property
    def records(self) -> pl.DataFrame:
        """All of them, each with its `part`."""
        return storage.records(self.folder, self.manifest)

    @cached_property
    def issued(self) -> pl.DataFrame:
        return storage.issued(self.folder, self.manifest)

    @property
    def removed(self) -> pl.DataFrame:
        """The records of removed papers, cut down to what tells them if they return."""
        if name := self.manifest.removed:
            return storage.read_file(self.folder, self.manifest, name)
        return pl.DataFrame(schema=RECORDS)

    @property
    def merged(self) -> Merged:
        return self._merged or self._merge()[0]

    @cached_property
    def ledger(self) -> Ledger:
        return self._stored_ledger() or self._merge()[1]

    def changes(self, since: str) -> Changes | None:
        return self._changes if self._changes and self._changes.base == since else None

    def find(self, **wanted: pl.Series) -> pl.DataFrame:
        """The records that have any of these values in their columns."""
        if self._is_small(max(map(len, wanted.values()))):
            return storage.records(self.folder, self.manifest, **wanted)
        return self.records.filter(columns.among(**wanted))

    def select(self, query: storage.Query) -> pl.DataFrame:
        """What `query` gives for each file of records."""
        return storage.select(self.folder, self.manifest, query)

    def handles(self, sources: list[str]) -> list[str]:
        chosen = pl.col("source").is_in(sources)
        return self.select(lambda rows: rows.filter(chosen).select("handle"))["handle"].to_list()

    def replace_records(
        self,
        gone: pl.DataFrame,
        added: pl.DataFrame,
        heirs: pl.DataFrame,
        removed: pl.DataFrame | None,
        readings: dict[str, Reading],
    ) -> None:
        """Commit a load that issues the ids in `heirs`. A small one merges what it reaches."""
        manifest, amended = replace(self.manifest, readings=readings), None
        if self._is_small(added.height) and (ledger := self._stored_ledger()):
            state = amendment.State(
                str(manifest.revision), ledger, manifest.corrections, self.issued,
                lambda handles: self.find(handle=handles),
            )  # fmt: skip
            amended = amendment.amend(state, gone, added, heirs)
        if amended is None:
            records = pl.concat([storage.without(self.records, gone), added])
            self._merge_and_store(manifest, records, pl.concat([self.issued, heirs]), removed)
            return
        manifest = replace(manifest, revision=amended.changes.revision)
        edit = storage.Edit(gone, added, amended.issued, removed, amended.ledger)
        self._store(manifest, edit, amended.changes)

    def note(self, readings: dict[str, Reading]) -> None:
        """Commit how sources were read, which changes no paper."""
        none = self.find(handle=pl.Series(dtype=pl.String))
        edit = storage.Edit(none, none, self.issued, None, self._stored_ledger())
        self.manifest = storage.commit(self.folder, replace(self.manifest, readings=readings), edit)
        self._forget_files()

    def commit(
        self,
        records: pl.DataFrame | None = None,
        corrections: Corrections | None = None,
        issued: pl.DataFrame | None = None,
        removed: pl.DataFrame | None = None,
        readings: dict[str, Reading] | None = None,
    ) -> None:
        """Replace whatever is given, and merge everything."""
        manifest = replace(
            self.manifest,
            corrections=corrections or self.manifest.corrections,
            readings=readings or self.manifest.readings,
        )
        records = self.records if records is None else records
        self._merge_and_store(manifest, records, self.issued if issued is None else issued, removed)

    @property
    def _current(self) -> bool:
        """Whether this code gave the stored revision."""
        return self.manifest.merged_by == code_stamp()

    def _is_small(self, count: int) -> bool:
        return count <= SMALL_LOAD * self.manifest.size

    def _stored_ledger(self) -> Ledger | None:
        return storage.ledger(self.folder, self.manifest) if self._current else None

    def _merge(self) -> tuple[Merged, Ledger]:
        merged, tables = merge(self.records, self.manifest.corrections, self.issued)
        if self._current:
            # Polars may hash differently after an upgrade, though the graph is the same.
            graph = replace(merged.tables, revision=str(self.manifest.revision))
            merged = replace(merged, tables=graph)
        self._merged = merged
        return merged, Ledger.of(tables)

    def _merge_and_store(
        self,
        manifest: Manifest,
        records: pl.DataFrame,
        issued: pl.DataFrame,
        removed: pl.DataFrame | None,
    ) -> None:
        cheap = self._current and (self._merged or self.manifest.size < LARGE)
        worthwhile = cheap and self._is_small(abs(records.height - self.manifest.size))
        before = self.merged.tables if worthwhile else None
        merged, tables = merge(records, manifest.corrections, issued)
        changes = Changes.between(before, merged.tables) if before else None
        if changes and changes.revision != merged.tables.revision:
            changes = None
        manifest = replace(manifest, revision=merged.tables.revision, merged_by=code_stamp())
        gone, added = storage.without(self.records, records), storage.without(records, self.records)
        ledger = Ledger.of(tables)
        kept = ledger if records.height >= LARGE else None
        self._store(manifest, storage.Edit(gone, added, merged.issued, removed, kept), changes)
        self._merged = merged
        if kept is None:
            self.ledger = ledger

    def _store(self, manifest: Manifest, edit: storage.Edit, changes: Changes | None) -> None:
        self.manifest = storage.commit(self.folder, manifest, edit)
        self._changes = self._changes.then(changes) if self._changes and changes else changes
        self.issued, self._merged = edit.issued, None
        self._forget_files()

    def _forget_files(self) -> None:
        for name in ("records", "ledger"):
            vars(self).pop(name, None)
