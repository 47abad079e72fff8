"""graphrec's own format: JSON Lines, or the same objects in any other JSON layout."""

import json
import re
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Annotated, Any, cast
from unicodedata import is_normalized

import msgspec
from msgspec import Meta
from msgspec.structs import asdict, astuple

from graphrec.loaders import jsonrecords, text
from graphrec.loaders.bylines import names_in
from graphrec.loaders.dates import parse_date
from graphrec.loaders.fields import Fields, Getter, at, convert, converted
from graphrec.loaders.textfile import TextFile
from graphrec.loaders.values import (
    is_missing,
    is_yes,
    many,
    person,
    scalar,
    split,
    without_tail,
    year_in,
)
from graphrec.model.details import DETAILS, Link, details_of
from graphrec.model.records import Citation, Person, Record, Skipped

_Id = Annotated[str, Meta(min_length=1)]
_Link = Annotated[str, Meta(pattern=r'^https?://[^\s<>"]+$')]


class _Line(Record, gc=False, forbid_unknown_fields=True):
    """A line that needs no tidying. Any other fails to decode, and goes through `paper`."""

    id: _Id | None = None
    year: Annotated[int, Meta(ge=1000, lt=2200)] | None = None
    doi: Annotated[str, Meta(pattern=r"^10\.\d{4,9}/[-\w./]*\w$")] | None = None


_KNOWN = {*_Line.__struct_fields__, "author", "journal"}
_RECORD_FIELDS = len(Record.__struct_fields__)
_short_texts = attrgetter("id", *(name for name in details_of(str) if name != "abstract"))
_DATE = re.compile(r"(?:1\d|2[01])\d\d-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|1\d|2[0-8]))?").fullmatch


def read(file: TextFile) -> Iterator[Record | Skipped]:
    first, _, rest = file.head.lstrip().partition("\n")
    opening = _object_in(first)
    if not (opening and rest.lstrip().startswith("{")) or jsonrecords.is_envelope(opening):
        yield from converted(paper, jsonrecords.records(file), file.name)
        return
    decode = _line_decoder(opening)
    for number, line in file.lines():
        try:
            tidy = _tidy_record(line, decode)
            if tidy or not re.fullmatch(rf"\s*(?:{jsonrecords.REMARK})?", line.rstrip() + "\n"):
                yield tidy or convert(_from_line, line, file.name, f"line {number}")
        except RecursionError:
            yield Skipped(file.name, f"line {number}", jsonrecords.TOO_DEEP)


def _object_in(line: str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(line, type=dict[str, Any])
    except ValueError, RecursionError:
        return {}


def _line_decoder(first: dict[str, Any]) -> Callable[[str], _Line]:
    """Fields of the user's own, which the first line shows, do not send lines the slow way."""
    foreign = [key for key in first if key.isidentifier() and key.lower() not in _KNOWN][:100]
    names = {f"foreign{number}": key for number, key in enumerate(foreign)}
    fields: list[Any] = [(name, msgspec.Raw, None) for name in names]
    fields += [(name, _Link | None, None) for name in details_of(Link)]
    line = msgspec.defstruct("Line", fields, bases=(_Line,), rename=names)
    return msgspec.json.Decoder(cast(type[_Line], line)).decode


def _tidy_record(line: str, decode: Callable[[str], _Line]) -> Record | None:
    """The record, if the line is one that `paper` would change in nothing but its abstract."""
    try:
        found = decode(line)
    except ValueError:
        return None
    record = Record(*astuple(found)[:_RECORD_FIELDS])
    short = [value for value in _short_texts(record) if value is not None]
    short += record.keywords + record.references + record.ids
    for author in record.authors:
        short.append(author.name)
        if author.id is not None:
            short.append(author.id)
        short += author.ids
    joined = f" {' '.join(short)} "  # an empty or padded value shows as two spaces
    if not joined.isprintable() or "  " in joined or "\\" in joined or "<" in joined:
        return None
    if record.cited or record.described or record.unread or not is_normalized("NFC", joined):
        return None
    if '"orcid"' in line or ("&" in joined and ";" in joined):
        return None
    if record.date is not None and not (record.year and _DATE(record.date)):
        return None
    if (
        found.doi
        and (doi := without_tail(found.doi).lower()) != record.id
        and doi not in record.ids
    ):
        record.ids = (doi, *record.ids)
    abstract = text.from_html_and_accents(record.abstract)
    record.abstract = "" if is_missing(abstract) else abstract
    return record


def _from_line(line: str) -> Record:
    """The standard parser, unlike msgspec, takes the NaN that pandas writes."""
    try:
        return paper(json.loads(line.strip().removesuffix(",")))
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error.msg} (column {error.colno})") from None


def _author(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    name = value.get("name") or person(value.get("family"), value.get("given"))
    return Person(name, value.get("id"), (*many(value.get("ids")), scalar(value.get("orcid"))))


def _authors(raw: dict[str, Any]) -> list[Any]:
    value = raw.get("authors") or raw.get("author")
    return names_in(value) if isinstance(value, str) else [_author(each) for each in many(value)]


def _listed(field: str, separators: str) -> Getter:
    def get(raw: dict[str, Any]) -> Any:
        value = raw.get(field)
        return split(value, separators) if isinstance(value, str) else value

    return get


def _references(raw: dict[str, Any]) -> list[Any]:
    values = many(_listed("references", ";|,")(raw))
    return [
        (at("id|doi")(value) or value) if isinstance(value, dict) else value for value in values
    ]


def _cited(raw: dict[str, Any]) -> list[Citation]:
    found = msgspec.convert(raw.get("cited") or [], list[Citation], strict=False)
    return [
        Citation(
            year=year_in(each.year),
            **{
                name: text.plain(part)
                for name, part in asdict(each).items()
                if isinstance(part, str)
            },
        )
        for each in found
    ]


def _check_when(raw: dict[str, Any]) -> None:
    """Where no year was found, words ("in press") mean none, but digits are a mistake."""
    if re.search("[1-9]", year := scalar(raw.get("year"))):
        raise ValueError(f"no four-digit year in {year[:40]!r}; write YYYY or YYYY-MM-DD")
    if re.search("[1-9]", date := scalar(raw.get("date"))):
        parse_date(date)


def _flag(field: str) -> Getter:
    return lambda raw: is_yes(raw.get(field), field)


_WHERE: dict[str, str | Getter] = {
    **{name: name for name in ("id", "doi", *DETAILS)},
    **{name: _flag(name) for name in details_of(bool)},
    "ids": _listed("ids", ";|"),
    "venue": "venue|journal",
    "authors": _authors,
    "keywords": _listed("keywords", ";|,"),
    "references": _references,
    "cited": _cited,
}
_PAPER = Fields(text.from_html_and_accents, **_WHERE)


def paper(raw: Any, **known: Any) -> Record:
    if isinstance(raw, dict):
        raw = {key.strip().lower(): value for key, value in raw.items()}
    record = _PAPER(raw, verbatim=True, **known)
    if not record.year:
        _check_when(raw)
    return record
