"""Files of papers in any supported format, as streams of records."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from graphrec.records import Source


def read(paths: Iterable[Path]) -> Iterator[Source]:
    """One Source for each file, and for each file in or below a folder.

    Iterating the items of a file that is of no use raises InputError. In a folder, such a file
    gives one Skipped instead, so that a README does not stop the load.
    """
    from graphrec.loaders.sources import sources_at

    for path in paths:
        yield from sources_at(Path(path).absolute())
