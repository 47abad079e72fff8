"""Formats that give one field a line, after a tag: RIS, MEDLINE, Web of Science and others."""

import re
from collections.abc import Collection, Iterator

from graphrec.loaders.textfile import DAMAGED, MAX_RECORD, TOO_LONG, TextFile

MAX_LINES = 500_000  # in one record

Entry = list[tuple[str, list[str]]]  # each tag, with its line and the untagged ones that follow


def entries(
    file: TextFile,
    tagged_line: re.Pattern[str],
    first: Collection[str],
    last: str | None = None,
    once: bool = False,
    outside: Collection[str] = (),
) -> Iterator[tuple[int, Entry | ValueError]]:
    """Each record with its first line.

    A record starts at a tag in `first` or, with `once`, only if it has that tag already. It ends at
    `last`, if the format has such a tag. Tags in `outside` belong to no record.
    """
    entry: Entry = []
    opened: set[str] = set()
    start = size = 0
    match = tagged_line.match
    for number, line in file.lines():
        found = match(line)
        if found is None:
            if entry and (more := line.strip()):
                entry[-1][1].append(more)
        elif (tag := found[1]) not in outside:
            if tag == last or (tag in first and (tag in opened or not once)):
                if entry:
                    yield start, entry
                entry, opened = [], set()
            if tag != last:
                if not entry:
                    start, size = number, 0
                if tag in first:
                    opened.add(tag)
                entry.append((tag, [found[2].strip()]))
        size += len(line)
        if entry and (size > MAX_RECORD or number - start > MAX_LINES):
            raise file.error(start, TOO_LONG)
    if entry:
        cut = ValueError(
            f"the file ends inside this record, before its {last} line" if last else DAMAGED
        )
        yield start, cut if last or file.damaged else entry


def by_tag(entry: Entry, itemised: Collection[str] = ()) -> dict[str, list[str]]:
    """Each tag's values. Untagged lines continue a value, or add one if the tag is `itemised`."""
    values: dict[str, list[str]] = {}
    for tag, lines in entry:
        if tag in itemised:
            values.setdefault(tag, []).extend(filter(None, lines))
        elif value := " ".join(lines).strip():
            values.setdefault(tag, []).append(value)
    return values
