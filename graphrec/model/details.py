"""A paper's fields, declared once.

To add one, give it a line in `Details` and name it in the formats that have it. graphrec's own
format, the catalogue, both stores, backups and `results.Paper` follow. Older data reads it as null.
"""

from typing import Annotated, Any, get_args

from msgspec import Struct, structs

Link = Annotated[str, "an http(s) address"]


class Details(Struct, gc=False):
    """What both a `Record` and a `Paper` say.

    Each is a `str`, `Link`, `int` or `bool`. A merged paper takes it from its best record that
    has it, and a `bool` is true if any record says so.
    """

    title: str = ""  # empty for a stub, unless a reference string describes it
    id: str | None = None  # in a record, the source's own; a later record with it is a new version
    abstract: str = ""
    year: int | None = None
    date: str | None = None  # YYYY-MM or YYYY-MM-DD
    venue: str | None = None
    volume: str | None = None
    pages: str | None = None
    kind: str | None = None  # article, conference, preprint, book, chapter, thesis, report, …
    url: Link | None = None
    open_access_url: Link | None = None
    retracted: bool = False


def details_of(*types: object) -> list[str]:
    """The names of the details that have one of these types."""
    return [name for name, type_ in DETAILS.items() if type_ in types]


def in_order(items: dict[str, Any], released: str) -> dict[str, Any]:
    """`items` in the order of the names that programs rely on; those added since come last."""
    return {name: items[name] for name in [*released.split(), *items]}


# The type of each field but `id`, without its `| None`.
DETAILS = {field.name: (*get_args(field.type), field.type)[0] for field in structs.fields(Details)}
del DETAILS["id"]
CITED_AS = {"cited_author": str, "cited_title": str}  # of a stub, from reference strings
# The columns of the merged table of papers, and so the properties of a :Paper. A `stub` has no
# title, and `aliases` are its canonical ids other than `id`, sorted.
PAPER_PROPERTIES = in_order(
    {**DETAILS, "id": str, "stub": bool, "doi": str, "aliases": list, **CITED_AS},
    "id stub title abstract year date venue volume pages kind doi url open_access_url retracted "
    "aliases",
)
