"""From a path to Sources, with what to say when a file is of no use."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from graphrec.errors import InputError, UsageError
from graphrec.loaders import containers
from graphrec.loaders.containers import Part
from graphrec.loaders.encodings import AUTO, is_utf8
from graphrec.loaders.recognition import opens_with_records, recognise
from graphrec.loaders.tabular import column_key, headers
from graphrec.loaders.textfile import DAMAGED, NoPapers, TextFile
from graphrec.model.readings import MAX_COLUMNS, Earlier, Hints
from graphrec.model.records import Record, Skipped, Source
from graphrec.model.text import some

Items = Iterator[Record | Skipped]

# In a folder, a file with such a name may quote a record or a table without being an export.
_DOCUMENT = re.compile(
    r"^(?:readme[^.]*|licen[cs]e|changelog)(?:\.txt)?$|\.(?:md|rst|tex|bst|py|r|log)$", re.I
)


def sources_at(path: Path, given: Hints, earlier: Earlier) -> Iterator[Source]:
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
            among = bool(files) or len(parts) > 1
            may_quote = among and bool(_DOCUMENT.search(Path(part.name).name))
            try:
                source = _source(part, _hints(part, given, earlier), may_quote)
            except InputError as error:
                source = _refused(part.name, error)
            yield _noting_refusal(source) if among else source


def _hints(part: Part, given: Hints, earlier: Earlier) -> Hints:
    """Those `given`, over those of the file's last load. "auto" and "" take one of these back."""
    before, checksum = earlier.get(part.name, (Hints(), None))
    encoding = given.encoding or before.encoding
    if not given.encoding and encoding and checksum != part.checksum():
        found = TextFile(part).encoding  # a file that was saved again in Unicode shows it
        encoding = None if found.lower().startswith("utf") and not is_utf8(encoding) else encoding
    encoding = None if encoding == AUTO else encoding
    taken = set(map(column_key, given.columns.values()))
    kept = {field: name for field, name in before.columns.items() if column_key(name) not in taken}
    columns = kept | given.columns
    if contested := [field for field in kept if given.columns.get(field)]:
        own = {name for header in headers(TextFile(part, encoding).head) for name in header.names}
        # A header that this table lacks is meant for another, in the same folder or archive.
        columns |= {f: kept[f] for f in contested if column_key(columns[f]) not in own}
    return Hints(encoding, {field: name for field, name in columns.items() if name})


def _source(part: Part, hints: Hints, may_quote: bool) -> Source:
    file = TextFile(part, hints.encoding)
    if may_quote and not opens_with_records(file):
        raise NoPapers("not an export of papers")
    name, parse = recognise(file, hints.columns)

    def items() -> Items:
        yield from parse(file)
        if file.damaged:
            yield Skipped(file.name, "the rest of the file", DAMAGED)

    columns = getattr(parse, "columns", None)  # a table's parser has them
    return Source(
        file.name,
        name,
        items(),
        file.other_encoding,
        checksum=part.checksum(),
        hints=hints,
        columns=columns,
    )


def checking_columns(sources: Iterable[Source], given: Mapping[str, str]) -> Iterator[Source]:
    """`sources`, and then UsageError if no table among them has one of the `given` headers."""
    labels: dict[str, str] = {}
    readable = False
    for source in sources:
        if source.columns:
            labels |= {
                column_key(each): each for each in source.columns.read + source.columns.unread
            }
        readable = readable or source.format != "unknown"
        yield source
    for name in given.values():
        if name and readable and column_key(name) not in labels:
            have = f"; the columns are {some([*labels.values()], MAX_COLUMNS)}" if labels else ""
            raise UsageError(f"no table here has a column named {name!r}{have}")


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
