"""From a path to Sources, with what to say when a file is of no use."""

import re
from collections.abc import Iterator
from pathlib import Path

from graphrec.errors import InputError
from graphrec.loaders.recognition import recognise
from graphrec.loaders.textfile import DAMAGED, NoPapers, TextFile
from graphrec.records import Record, Skipped, Source

Items = Iterator[Record | Skipped]

# In a folder, these may quote a record or a table without being one.
_PROSE = re.compile(r"^(?:readme|licen[cs]e|changelog)\b|\.(?:md|rst|tex|bst|py|r|log)$", re.I)


def sources_at(path: Path) -> Iterator[Source]:
    if not path.is_dir():
        yield _source(path)
        return
    files = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    )
    if not files:
        yield _refused(path, InputError(f"{path}: the folder holds no files"))
    for file in files:
        prose = _PROSE.search(file.name)
        source = _refused(file, NoPapers("not an export of papers")) if prose else _source(file)
        yield Source(source.name, source.format, _noting_refusal(source))


def _source(path: Path) -> Source:
    try:
        file = TextFile(path)
        name, reader = recognise(file)
    except InputError as error:
        return _refused(path, error)

    def items() -> Items:
        yield from reader(file)
        if file.damaged:
            yield Skipped(file.name, "the rest of the file", DAMAGED)

    return Source(file.name, name, items())


def _refused(path: Path, error: InputError) -> Source:
    def items() -> Items:
        yield from ()
        raise error

    return Source(str(path), "unknown", items())


def _noting_refusal(source: Source) -> Items:
    try:
        yield from source.items
    except InputError as error:
        cause = str(error).removeprefix(source.name).lstrip(":, ")
        yield Skipped(source.name, "the file", cause, bad=not isinstance(error, NoPapers))
