"""From a path to Sources, with what to say when a file is of no use."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from graphrec.errors import InputError
from graphrec.loaders import containers
from graphrec.loaders.containers import Part
from graphrec.loaders.recognition import opens_with_records, recognise
from graphrec.loaders.textfile import DAMAGED, NoPapers, TextFile
from graphrec.model.records import Record, Skipped, Source

Items = Iterator[Record | Skipped]

# In a folder, a file with such a name may quote a record or a table without being an export.
_DOCUMENT = re.compile(
    r"^(?:readme[^.]*|licen[cs]e|changelog)(?:\.txt)?$|\.(?:md|rst|tex|bst|py|r|log)$", re.I
)


def sources_at(path: Path, encoding: str | None) -> Iterator[Source]:
    """A Source for each part of the file, or of each file in the folder that is not hidden."""
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    )
    for file in files or [path]:
        try:
            if file.is_dir():
                raise InputError(f"{path}: the folder holds no files")
            parts = containers.parts(file)
        except InputError as error:
            refused = _refused(str(file), error)
            yield _noting_refusal(refused) if files else refused
            continue
        for part in parts:
            if files or len(parts) > 1:
                may_quote = bool(_DOCUMENT.search(Path(part.name).name))
                yield _noting_refusal(_source(part, encoding, may_quote))
            else:
                yield _source(part, encoding)


def _source(part: Part, encoding: str | None, may_quote: bool = False) -> Source:
    try:
        file = TextFile(part, encoding)
        if may_quote and not opens_with_records(file):
            raise NoPapers("not an export of papers")
        name, parse = recognise(file)
    except InputError as error:
        return _refused(part.name, error)

    def items() -> Items:
        yield from parse(file)
        if file.damaged:
            yield Skipped(file.name, "the rest of the file", DAMAGED)

    return Source(file.name, name, items(), file.other_encoding, checksum=part.checksum())


def _refused(name: str, error: InputError) -> Source:
    """Its items raise `error` when they are asked for, not before."""

    def items() -> Items:
        yield from ()
        raise error

    return Source(name, "unknown", items())


def _noting_refusal(source: Source) -> Source:
    """One of several, which gives a Skipped where it would raise."""

    def items() -> Items:
        try:
            yield from source.items
        except InputError as error:
            cause = str(error).removeprefix(source.name).lstrip(":, ")
            yield Skipped(source.name, "the file", cause, bad=not isinstance(error, NoPapers))

    return replace(source, items=items())
