"""Files of papers in any supported format, as streams of records.

A file passes through these steps:

    sources, containers,            from a path to the text of a file, a member or a sheet
      textfile, encodings
    recognition                     which format it is in
    jsonrecords, xmlrecords,        its raw records (objects, elements, tags, rows),
      tagged, tabular               one at a time
    formats/                        where a raw record's fields are; for tables, formats/tables.py
    fields                          from those fields to a Record, with the help of
                                    values, text, dates and references

The clients in services/ give their replies to the same formats.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from graphrec.model.records import Source


def read(paths: Iterable[Path], encoding: str | None = None) -> Iterator[Source]:
    """One Source for each file, for each file in or below a folder, and for each member of a
    zip archive or sheet of a workbook.

    Each file's encoding is detected, unless `encoding` names it.
    Iterating the items of a file that is of no use raises InputError. Among several, such a file
    gives one Skipped instead, so that a README does not stop the load.
    """
    from graphrec.loaders import encodings
    from graphrec.loaders.sources import sources_at

    if encoding is not None:
        encodings.checked(encoding)
    return (source for path in paths for source in sources_at(Path(path).absolute(), encoding))
