"""A paper's fields, declared once.

To add one, give it a line in `Details` and name it in the formats that have it. graphrec's own
format, the catalogue, both stores, backups and `results.Paper` follow. Older data reads it as null.
"""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar, get_args

from msgspec import NODEFAULT, Struct, structs

T = TypeVar("T")
Link = Annotated[str, "an http(s) address"]


class Details(Struct, kw_only=True):
    """What both a `Record` and a `Paper` say, beside a title.

    Each is a `str`, `Link`, `int` or `bool`. A merged paper takes it from its best record that
    has it, and a `bool` is true if any record says so.
    """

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


def in_order(items: Mapping[str, T], released: str) -> dict[str, T]:
    """`items` in the order of the names that programs rely on; those added since come last."""
    return {name: items[name] for name in [*released.split(), *items]}


def fields_in_order(cls: type[Details], released: str) -> list[Any]:
    """The fields of `cls`, `in_order`, as `defstruct` and `make_dataclass` take them."""
    fields = in_order({field.name: field for field in structs.fields(cls)}, released).values()
    return [(f.name, f.type, *([] if f.default is NODEFAULT else [f.default])) for f in fields]


# Each detail's type, without its `| None`.
DETAILS: dict[str, Any] = {"title": str}
DETAILS |= {field.name: (*get_args(field.type), field.type)[0] for field in structs.fields(Details)}
# The columns of the merged table of papers, and so the properties of a :Paper. A `stub` has no
# title, and `aliases` are its canonical ids other than `id`, sorted.
PAPER_PROPERTIES = in_order(
    {**DETAILS, "id": str, "stub": bool, "doi": str, "aliases": list},
    "id stub title abstract year date venue volume pages kind doi url open_access_url retracted "
    "aliases",
)
