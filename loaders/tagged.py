"""Formats that give one field a line, after a tag: RIS, MEDLINE, Web of Science and others."""

import re
from collections.abc import Callable, Collection, Iterator

from graphrec.loaders.fields import converted
from graphrec.loaders.textfile import DAMAGED, MAX_RECORD, TOO_LONG, Parser, TextFile
from graphrec.model.records import Record

MAX_LINES = 500_000  # in one record

Lines = list[tuple[str, list[str]]]  # each tag, with its line and the untagged ones that follow
Tags = dict[str, list[str]]  # each tag's values


def parser(
    to_record: Callable[[Lines], Record],
    tagged_line: re.Pattern[str],
    first: Collection[str],
    last: str | None = None,
    once: bool = False,
    outside: Collection[str] = (),
    title: str | None = None,
) -> Parser:
    """A parser for files in which `tagged_line` matches a tag and its value.

    A record starts at a tag in `first` or, with `once`, only if it has that tag already. It ends at
    `last`, if the format has such a tag. Tags in `outside` belong to no record. A second `title`
    after a blank line shows that a record started there, with another tag than `first`.
    """

    def records(file: TextFile) -> Iterator[tuple[int, Lines | ValueError]]:
        lines: Lines = []
        opened: set[str] = set()
        start = size = 0
        gap, gap_line = 0, 0  # at the last blank line: how many tags came before, and its number
        titled = None  # how many came before the title
        match = tagged_line.match
        for number, line in file.lines():
            found = match(line)
            if found is None:
                if lines and (more := line.strip()):
                    lines[-1][1].append(more)
                else:
                    gap, gap_line = len(lines), number
            elif (tag := found[1]) not in outside:
                if tag == title:
                    if titled is not None and gap > titled:
                        yield start, lines[:gap]
                        lines, start, size, gap = lines[gap:], gap_line + 1, 0, 0
                        opened = {each for each, _ in lines if each in first}
                    titled = len(lines)
                if tag == last or (tag in first and (tag in opened or not once)):
                    if lines:
                        yield start, lines
                    lines, opened, gap, titled = [], set(), 0, None
                if tag != last:
                    if not lines:
                        start, size = number, 0
                    if tag in first:
                        opened.add(tag)
                    lines.append((tag, [found[2].strip()]))
            size += len(line)
            if lines and (size > MAX_RECORD or number - start > MAX_LINES):
                raise file.error(start, TOO_LONG)
        if lines:
            cut = f"the file ends inside this record, before its {last} line" if last else DAMAGED
            yield start, ValueError(cut) if last or file.damaged else lines

    return lambda file: converted(to_record, records(file), file.name)


def by_tag(record: Lines, itemised: Collection[str] = ()) -> Tags:
    """Each tag's values. An untagged line continues one, or adds one if the tag is `itemised`."""
    values: Tags = {}
    for tag, lines in record:
        if tag in itemised:
            values.setdefault(tag, []).extend(filter(None, lines))
        elif value := " ".join(lines).strip():
            values.setdefault(tag, []).append(value)
    return values
