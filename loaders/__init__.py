"""Files of papers in any supported format, as streams of records.

A file passes through these steps:

    sources, textfile         from a path to text
    recognition, sheets       which format it is in
    jsonvalues, xmlrecords,   its entries, one at a time
      tagged, tabular
    formats/                  where an entry's fields are
    fields                    from those fields to a Record, with the help of
                              values, text, dates and references

The clients in services/ give their replies to the same formats.
"""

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
