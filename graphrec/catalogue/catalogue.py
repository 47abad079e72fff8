"""The catalogue's public face. Importing it and asking for the revision loads no Polars."""

import shutil
from collections.abc import Iterable
from copy import replace
from pathlib import Path
from typing import TYPE_CHECKING

from graphrec.catalogue import manifest
from graphrec.catalogue.manifest import SourceInfo
from graphrec.catalogue.report import LoadReport
from graphrec.model.progress import Progress, silent
from graphrec.model.readings import Earlier
from graphrec.model.records import Source
from graphrec.system.files import DamageError, code_stamp

if TYPE_CHECKING:
    from graphrec.catalogue.contents import Contents
    from graphrec.model.changes import Changes
    from graphrec.model.tables import Tables


class Catalogue:
    """The source records in `folder`, with a user's corrections.

    Each change is committed whole or not at all. The caller holds the home's write lock for
    everything that changes it.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._held: Contents | None = None

    def revision(self) -> str | None:
        """The revision of the last merge; None if nothing was ever loaded."""
        return manifest.read(self.folder).revision

    def outdated(self) -> bool:
        """Whether other code made the last merge, so that `tables()` may differ from it."""
        current = manifest.read(self.folder)
        return current.revision is not None and current.merged_by != code_stamp()

    def merge_if_outdated(self, progress: Progress = silent) -> None:
        if self.outdated():
            progress("Merging again after an upgrade")
            self.contents().commit()

    def check(self) -> None:
        """Raise `DamageError` unless every file is as it was written."""
        current = manifest.read(self.folder)
        try:
            if current.format == 1:  # without checksums, reading is the only test
                self.contents()
            for name in current.files:
                manifest.check_file(self.folder, current, name)
        except DamageError, FileNotFoundError:
            if manifest.read(self.folder) == current:  # or a load has just replaced the file
                raise

    def sources(self) -> list[SourceInfo]:
        return list(manifest.read(self.folder).sources)

    def hints(self) -> Earlier:
        """How each file was to be read when it was last loaded."""
        readings = manifest.read(self.folder).readings
        return {name: (each.hints, each.checksum) for name, each in readings.items()}

    def handles(self, source: str) -> list[str]:
        """An id for each record of the sources that go by this name; see `find_sources`."""
        from graphrec.catalogue.sources import find_sources

        contents = self.contents()
        return contents.handles(
            [found.name for found in find_sources(contents.manifest.sources, source)]
        )

    def tables(self) -> Tables:
        return self.contents().merged.tables

    def changes(self, since: str) -> Changes | None:
        """What this object's commits did to the graph of that revision; None if it cannot say."""
        return self.contents().changes(since)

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

        return load(self.contents(), sources, namespace, overwrite, strict, progress)

    def copy_to(self, folder: Path) -> None:
        """Make `folder`, which must not exist, an equal catalogue."""
        current = manifest.read(self.folder)
        folder.mkdir()
        for name in current.files:
            shutil.copyfile(self.folder / name, folder / name)
        sums = {name: sum_ for name, sum_ in current.checksums.items() if name in current.files}
        manifest.write(folder, replace(current, ledger={}, checksums=sums))

    def restore(self, other: Catalogue) -> None:
        """Replace everything by the records and corrections of `other`."""
        new = other.contents()
        self.contents().commit(
            new.records, new.manifest.corrections, new.issued, new.removed, new.manifest.readings
        )

    def same_as(self, other: Catalogue) -> bool:
        """Whether both hold the same records and corrections."""
        both = self.contents(), other.contents()
        ours, theirs = (each.records.drop("part").sort("sequence", "handle") for each in both)
        return both[0].manifest.corrections == both[1].manifest.corrections and ours.equals(theirs)

    def contents(self) -> Contents:
        """The records, as `corrections` takes them."""
        from graphrec.catalogue.contents import Contents

        current = manifest.read(self.folder)
        if self._held is None or self._held.manifest != current:
            self._held = Contents(self.folder, current)
        return self._held
