"""The records of an XML file, one at a time.

Each record is cut out and parsed alone. So memory stays flat, a malformed record spoils no
other, and no DTD is ever read: no entity can expand or name a file. HTML's entities, which
DBLP's DTD repeats, are known.
"""

import html.entities
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from graphrec.errors import InputError
from graphrec.loaders.fields import Getter, converted
from graphrec.loaders.text import check_decoded
from graphrec.loaders.textfile import MAX_RECORD, TOO_LONG, Parser, TextFile
from graphrec.model.records import Record, Skipped

MAX_ELEMENTS = 500_000  # in one record
MAX_DEPTH = 100

_UNCLOSED = "not valid XML: the record is never closed"
_CHUNK = 1 << 18
_ENTITY = re.compile(r"&(?!amp;|lt;|gt;)([A-Za-z]\w{1,30};)")
_ROOT = re.compile(r"<!--.*?(?:-->|$)|<(?:[\w.-]+:)?([A-Za-z][\w.-]*)", re.DOTALL)


def root_tag(head: str) -> str:
    return next((found[1] for found in _ROOT.finditer(head) if found[1]), "")


def parser(to_record: Callable[[Element], Record], tags: Iterable[str]) -> Parser:
    """A parser for files in which each element with one of `tags` is a record."""

    def read(file: TextFile) -> Iterator[Record | Skipped]:
        with file.open() as stream:
            yield from converted(to_record, records(stream, file.name, tags), file.name)

    return read


def records(
    stream: TextIO, name: str, tags: Iterable[str]
) -> Iterator[tuple[int, Element | ValueError]]:
    """Each element with one of `tags`, without namespace prefixes, and its line."""
    buffer = stream.read(_CHUNK)
    if "<!ENTITY" in buffer:
        raise InputError(f"{name}: XML that declares its own entities is not read")
    root_end = re.compile(rf"</(?:[\w.-]+:)?{re.escape(root_tag(buffer))}\s*>|/>\s*$")
    mark = re.compile(rf"<!--|-->|<(/?)(?:[\w.-]+:)?(?:{'|'.join(tags)})(?=[\s>])[^<>]*>")
    line, counted, position = 1, 0, 0  # `line` is that of the offset `counted`
    start: int | None = None
    in_comment = False
    while True:
        for found in mark.finditer(buffer, position):
            position = found.end()
            if found[1] is None or in_comment:
                in_comment = found[0] == "<!--" or (in_comment and found[0] != "-->")
                continue
            if start is not None:
                closed = found[1] == "/"
                yield line, _parsed(buffer[start:position]) if closed else ValueError(_UNCLOSED)
            start = None if found[1] or found[0].endswith("/>") else found.start()
            line += buffer.count("\n", counted, found.start())
            counted = found.start()
        position = max(position, len(buffer) - 1000)
        keep = position if start is None else start
        if len(buffer) - keep > MAX_RECORD:
            raise InputError(f"{name}, line {line}: {TOO_LONG}")
        more = stream.read(max(_CHUNK, len(buffer) - keep))
        if not more:
            break
        line += buffer.count("\n", counted, keep)
        buffer, position, counted = buffer[keep:] + more, position - keep, 0
        start = None if start is None else 0
    if start is not None or not root_end.search(buffer, position):
        yield line, ValueError("the XML breaks off before its end")


def _parsed(source: str) -> Element | ValueError:
    tags = source.count("<")
    if tags > 2 * MAX_ELEMENTS:
        return ValueError(f"the record has more than {MAX_ELEMENTS:,} elements")
    if "&" in source:
        source = _ENTITY.sub(_numeric, source)
    builder = TreeBuilder()
    expat_parser = expat.ParserCreate()
    expat_parser.buffer_text = True
    expat_parser.StartElementHandler = builder.start
    expat_parser.EndElementHandler = builder.end
    expat_parser.CharacterDataHandler = builder.data
    try:
        check_decoded(source)
        expat_parser.Parse(source, True)
    except expat.ExpatError as error:
        return ValueError(f"not valid XML: {expat.ErrorString(error.code)}")
    except ValueError as error:
        return error
    record = builder.close()
    if tags > MAX_DEPTH and _too_deep(record):
        return ValueError(f"the XML is nested more than {MAX_DEPTH} deep")
    for element in record.iter():
        if ":" in element.tag:
            element.tag = element.tag.partition(":")[2]
    return record


def _numeric(entity: re.Match[str]) -> str:
    return "".join(f"&#{ord(c)};" for c in html.entities.html5.get(entity[1], "")) or entity[0]


def _too_deep(record: Element) -> bool:
    level = [record]
    for _ in range(MAX_DEPTH):
        if not (level := [child for element in level for child in element]):
            return False
    return True


def content(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext()).strip()


def texts(paths: str) -> Getter:
    """A getter for the text of every element at "a/b|c": the first path that finds any."""
    return lambda record: list(map(content, elements(record, paths)))


def elements(record: Element, paths: str) -> list[Element]:
    """The elements at "a/b|c": those of the first path that finds any."""
    return next(filter(None, map(record.findall, paths.split("|"))), [])
