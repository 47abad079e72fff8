"""What loaders yield: one source's account of one paper, before any merging.

Ids are written in any spelling that `ids.canonical` accepts. An id that means something
only inside a file (a BibTeX key, a row number) is written `local:KEY`; it joins nothing outside
the load that it came with.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec import Struct

from graphrec.model.details import Details
from graphrec.model.readings import Columns, Hints, Unread

LOCAL = "local:"
MAX_COAUTHORS = 50  # a paper with more authors makes no COAUTHORED edges
NOTICE = "notice"  # the kind of an erratum, a retraction note and the like
# In an abstract or a comment, whatever the case. Both Python and Polars read this pattern.
SAYS_WITHDRAWN = (
    r"(?:\bthis|^the) (?:paper|article|manuscript|submission|preprint) (?:has been|is|was) "
    r"(?:temporarily )?(?:withdrawn|retracted)\b"
    r"|^(?:(?:paper|article|manuscript) )?withdrawn(?: by\b| due\b|[.,;]|$)"
    r"|^the authors? ha(?:ve|s) withdrawn (?:this|their|the) (?:paper|manuscript|preprint)\b"
)


class Person(Struct, omit_defaults=True, gc=False):
    name: str = ""  # "Given Family"; "Family, Given" where the source tells them apart
    id: str | None = None  # the source's own id for this person
    ids: tuple[str, ...] = ()  # other ids, such as "orcid:…"


class Citation(Struct, omit_defaults=True, gc=False):
    """A cited work that has no id, as far as its reference string tells."""

    author: str | None = None  # the first author
    year: int | None = None
    title: str | None = None
    venue: str | None = None
    volume: str | None = None
    page: str | None = None  # the first page


class Described(Struct, gc=False):
    """What a reference list says of a work that it gives an id for. It only labels a stub."""

    id: str
    work: Citation


class Record(Details, omit_defaults=True):
    """A paper, with its `Details`. Without a title it is a stub, and needs an id."""

    ids: tuple[str, ...] = ()  # other ids of this paper, with those of a linked preprint
    authors: tuple[Person, ...] = ()
    keywords: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    cited: tuple[Citation, ...] = ()
    described: tuple[Described, ...] = ()  # some of the `references`
    unread: tuple[Unread, ...] = ()  # for the report; the catalogue does not keep them


def name_of(record: Record) -> str:
    """Its title, or else an id; empty without either."""
    return record.title or next(iter(record.ids), record.id or "").removeprefix(LOCAL)


def citation_key(id_: str | None) -> str | None:
    """The key in a record's `id`, if that is one such as BibTeX's, and no row number."""
    key = id_[len(LOCAL) :] if id_ and id_.startswith(LOCAL) else ""
    return key if key and not key.isdecimal() else None


@dataclass(frozen=True)
class Skipped:
    """An entry that gave no record."""

    file: str
    place: str  # "line 12", or "record 3" where the format has no lines
    cause: str
    bad: bool = True  # False for a sound entry that is no paper, such as a note

    def __str__(self) -> str:
        return f"{self.file}, {self.place}: {self.cause}"


@dataclass(frozen=True)
class Source:
    """One file or service reply. Iterating `items` reads it, once."""

    name: str  # an absolute path, or a service such as "openalex"
    format: str  # "graphrec" for our own JSON Lines, "bibtex", "openalex", …
    items: Iterable[Record | Skipped]
    encoding: str | None = None  # of a file that is not in UTF-8
    personal: bool = False  # someone's own library, whose keywords are private tags
    checksum: str | None = None  # of a file's bytes
    hints: Hints = field(default_factory=Hints)  # those that it is read with
    columns: Columns | None = None  # of a table; complete once it is read
