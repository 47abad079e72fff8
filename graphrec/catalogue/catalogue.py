"""The catalogue's public face. Importing it and asking for the revision loads no Polars."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from graphrec.catalogue import manifest
from graphrec.catalogue.manifest import SourceInfo
from graphrec.catalogue.report import LoadReport
from graphrec.progress import Progress, silent
from graphrec.records import Source

if TYPE_CHECKING:
    from graphrec.catalogue.contents import Contents
    from graphrec.tables import Tables


class Catalogue:
    """The source records in `folder`, with a user's corrections.

    Each change is committed whole or not at all. The caller holds the home's write lock for
    everything but `revision` and `sources`.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._held: Contents | None = None

    def revision(self) -> str | None:
        """The revision of `tables()`, without merging; None if there are no records."""
        return manifest.read(self.folder).revision

    def sources(self) -> list[SourceInfo]:
        return list(manifest.read(self.folder).sources)

    def tables(self) -> "Tables":
        return self._contents().merged.tables

    def add(
        self,
        sources: Iterable[Source],
        *,
        namespace: str | None = None,
        overwrite: bool = False,
        strict: bool = False,
        progress: Progress = silent,
    ) -> LoadReport:
        """Add or update the records of `sources`."""
        from graphrec.catalogue.loading import load

        return load(self._contents(), sources, namespace, overwrite, strict, progress)

    def _contents(self) -> "Contents":
        from graphrec.catalogue.contents import Contents

        current = manifest.read(self.folder)
        if self._held is None or self._held.manifest != current:
            self._held = Contents(self.folder, current)
        return self._held
