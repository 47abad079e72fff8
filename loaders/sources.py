"""From a path to Sources, with what to say when a file is of no use."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from graphrec.errors import InputError
from graphrec.loaders.recognition import opens_with_records, recognise
from graphrec.loaders.textfile import DAMAGED, NoPapers, TextFile
from graphrec.model.records import Record, Skipped, Source
from graphrec.system.files import checksum

Items = Iterator[Record | Skipped]

# In a folder, a file with such a name may quote a record or a table without being an export.
_DOCUMENT = re.compile(
    r"^(?:readme[^.]*|licen[cs]e|changelog)(?:\.txt)?$|\.(?:md|rst|tex|bst|py|r|log)$", re.I
)


def sources_at(path: Path, encoding: str | None) -> Iterator[Source]:
    """The file's Source, or one for each file in the folder that is not hidden."""
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    )
    for file in files:
        source = _source(file, encoding, may_quote=bool(_DOCUMENT.search(file.name)))
        yield replace(source, items=_noting_refusal(source))
    if not files:
        yield _source(path, encoding)


def _source(path: Path, encoding: str | None, may_quote: bool = False) -> Source:
    try:
        if path.is_dir():
            raise InputError(f"{path}: the folder holds no files")
        file = TextFile(path, encoding)
        if may_quote and not opens_with_records(file):
            raise NoPapers("not an export of papers")
        name, parse = recognise(file)
    except InputError as error:
        return Source(str(path), "unknown", _raising(error))

    def items() -> Items:
        yield from parse(file)
        if file.damaged:
            yield Skipped(file.name, "the rest of the file", DAMAGED)

    return Source(file.name, name, items(), file.other_encoding, checksum=checksum(path))


def _raising(error: InputError) -> Items:
    """Items that raise `error` when they are asked for, not before."""
    yield from ()
    raise error


def _noting_refusal(source: Source) -> Items:
    try:
        yield from source.items
    except InputError as error:
        cause = str(error).removeprefix(source.name).lstrip(":, ")
        yield Skipped(source.name, "the file", cause, bad=not isinstance(error, NoPapers))
