"""The people in a roster file."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path

from graphrec.errors import InputError, UsageError
from graphrec.jobs.mailboxes import bare_address
from graphrec.loaders.bylines import untitled
from graphrec.loaders.tabular import Columns, read_table
from graphrec.model import names
from graphrec.model.ids import checked_orcid
from graphrec.model.readers import checked_about, checked_name

MAX_ROWS = 10_000


def _headers(text: str) -> list[str]:
    """Spellings, the likeliest first. Case, spaces and punctuation do not count."""
    return text.split(",")


_FAMILY = _headers("last name,surname,family name,last,lname,nachname,nom,apellido,apellidos")
_REQUIRED = {
    "name": [
        *_headers("full name,names,display name,staff name,employee name,person,researcher"),
        *_headers("member,faculty member,employee,reader,author,author name"),
        *_FAMILY,
    ],
    "email": _headers(
        "email address,emails,email addresses,work email,work email address,institutional email,"
        "university email,primary email,contact email,email id,mail,mail address,email adresse,"
        "courriel,correo,address,addresses"
    ),
}
_MORE_TOPICS = [f"topic {number}" for number in range(1, 6)]
_OPTIONAL: Columns = {
    "first name": _headers(
        "given name,given names,first names,forename,forenames,first,given,fname,vorname,prénom,"
        "nombre"
    ),
    "family": _FAMILY,
    "orcid": _headers("orcid id,orcids,orcid url,orcid link,orcid number,orcid optional"),
    "author id": _headers("author ids,author record"),
    "topics": _headers(
        "topic,interests,interest,research interests,research interest,research topics,"
        "research topic,research areas,research area,research focus,keywords,subjects,subject,"
        "expertise,about,themen,topics optional"
    ),
} | {column: [] for column in _MORE_TOPICS}

NO_AUTHOR = "none"  # in the column "author id": no record in the library is theirs
_BLANK = re.compile(r"[-–—?.]*|#?n/?a|none|null|unknown|tbd", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    line: int
    name: str
    address: str
    orcid: str = ""
    topics: str = ""
    authors: tuple[str, ...] = ()  # as the column "author id" gives them


@dataclass
class Table:
    rows: list[Row] = field(default_factory=list)  # one for each person
    repeats: int = 0  # rows that were merged into an earlier one
    left_out: dict[int, str] = field(default_factory=dict)  # line → cause
    unread: list[str] = field(default_factory=list)  # headers


def name_key(name: str) -> tuple[str, ...]:
    """Equal for two spellings that differ only in case and punctuation."""
    return tuple(re.findall(r"[^\s.,'’‐-]+", name.casefold()))


def read(path: Path, encoding: str | None = None) -> Table:
    """InputError if the file is no roster. A row that cannot be used is left out."""
    table, by_address, by_orcid = Table(), dict[str, Row](), dict[str, Row]()
    lines = read_table(path, _REQUIRED, _OPTIONAL, encoding, table.unread.extend)
    for count, (line, cells) in enumerate(lines, 1):
        if count > MAX_ROWS:
            raise InputError(f"{path}, line {line}: a roster has at most {MAX_ROWS:,} rows")
        try:
            row = _row(line, {column: _tidy(cell) for column, cell in cells.items()})
            key = row.address.lower()
            if earlier := by_address.get(key):
                row = _merged(earlier, row)
            if row.orcid and (holder := by_orcid.setdefault(row.orcid, row)).line != row.line:
                raise ValueError(f"line {holder.line} has this ORCID, with another address")
        except (ValueError, UsageError) as error:
            table.left_out[line] = str(error)
            continue
        by_address[key] = row
        table.repeats += bool(earlier)
    if not (by_address or table.left_out):
        raise InputError(f"{path}: there is no row under the header")
    table.rows = list(by_address.values())
    return table


def _tidy(cell: str) -> str:
    """Without the invisible characters that come with text pasted from mails and web pages."""
    shown = (c for c in unicodedata.normalize("NFC", cell) if unicodedata.category(c) != "Cf")
    return " ".join("".join(shown).split())


def _row(line: int, cells: dict[str, str]) -> Row:
    authors = cells["author id"]
    cells = {column: "" if _BLANK.fullmatch(cell) else cell for column, cell in cells.items()} | {
        column: cells[column]
        for column in ("name", "first name", "family")  # Na is a name
    }
    if not (name := _name(cells["name"], cells["first name"], cells["family"])):
        raise ValueError("there is no name")
    if not cells["email"]:
        raise ValueError(f"{name[:80]!r} has no e-mail address")
    return Row(
        line,
        checked_name(name),
        bare_address(cells["email"]),
        cells["orcid"] and checked_orcid(cells["orcid"]),
        _topics(cells["topics"], *(cells[column] for column in _MORE_TOPICS)),
        (NO_AUTHOR,) if authors.lower() == NO_AUTHOR else _parts(cells["author id"]),
    )


def _name(name: str, first: str, family: str) -> str:
    """In reading order. Beside a column for one part of the name, "name" may be the other."""
    if not (first and family):
        whole = set(name_key(name))
        first, family = ("" if set(name_key(part)) <= whole else part for part in (first, family))
        if not (first or family):
            name = names.display(untitled(name))
            return name if any(map(str.isalpha, name)) else ""
    return untitled(f"{first or name} {family or name}".strip())


def _parts(*cells: str) -> tuple[str, ...]:
    parts = (part.strip() for cell in cells for part in cell.split(";"))
    return tuple(dict.fromkeys(filter(None, parts)))


def _topics(*cells: str) -> str:
    return checked_about("; ".join(_parts(*cells)))


def _merged(first: Row, again: Row) -> Row:
    if sorted(name_key(first.name)) != sorted(name_key(again.name)):
        raise ValueError(f"line {first.line} gives {again.address} to {first.name}")
    if first.orcid and again.orcid and first.orcid != again.orcid:
        raise ValueError(f"line {first.line} gives {first.name} another ORCID")
    return replace(
        first,
        orcid=first.orcid or again.orcid,
        topics=_topics(first.topics, again.topics),
        authors=_parts(*first.authors, *again.authors),
    )
