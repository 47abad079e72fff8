"""Files of papers in any supported format, as streams of records.

A file passes through these steps:

    sources, containers,            from a path to the text of a file, a member or a sheet
      textfile, encodings
    recognition                     which format it is in
    jsonrecords, xmlrecords,        its raw records (objects, elements, tags, rows),
      tagged, tabular               one at a time
    formats/                        where a raw record's fields are; for tables, formats/tables.py
    fields                          from those fields to a Record, with the help of
                                    values, text, dates, abstracts, bylines and references

The clients in services/ give their replies to the same formats.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from graphrec.errors import UsageError
from graphrec.model.readings import Earlier, Hints
from graphrec.model.records import Source


def read(
    paths: Iterable[Path],
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
    earlier: Earlier | None = None,
) -> Iterator[Source]:
    """One Source for each file, file in or below a folder, member of a zip archive and sheet.

    Each file's encoding is detected, unless `encoding` names it. `columns` gives, by field, the
    header that tables have for it. Both add to what `earlier` has for a file.
    Iterating the items of a file that is of no use raises InputError. Among several, such a file
    gives one Skipped instead, so that a README does not stop the load.
    """
    from graphrec.loaders import encodings
    from graphrec.loaders.sources import checking_columns, sources_at

    if encoding not in (None, encodings.AUTO):
        encodings.checked(encoding or "")
    given = Hints(encoding, _checked(columns) if columns else {})
    found = (
        each for path in paths for each in sources_at(Path(path).absolute(), given, earlier or {})
    )
    return checking_columns(found, given.columns)


def _checked(columns: Mapping[str, str]) -> dict[str, str]:
    from graphrec.loaders.formats.tables import FIELDS

    found = {field.strip().lower(): header.strip() for field, header in columns.items()}
    if unknown := [field for field in found if field not in FIELDS]:
        raise UsageError(f"{unknown[0]!r} is no field; use one of {', '.join(FIELDS)}")
    return found
