"""What a loosely typed value holds: text, a list, ids, a link, a year, a name or a kind."""

import re
from collections.abc import Sequence
from typing import Any

from graphrec.loaders import text
from graphrec.model.ids import canonical, namespace
from graphrec.model.records import Person

_YEAR = re.compile(r"(?<!\d)(?:1\d|2[01])\d\d(?!\d)")
_YEAR_AS_NUMBER = re.compile(r"(\d)(?:[,.'\s](\d{3})(?:[.,]0+)?|(?:[.,](\d{1,3})0*)?[eE]\+?0?3)")
_DOI = re.compile(r"10\.\d{4,9}/[^\s\"]+")
ARXIV_MENTION = re.compile(
    r"(?:arxiv(?:\.org/(?:abs|pdf)/|[:. ] ?)|^abs/)(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})",
    re.IGNORECASE,
)
_NOTED_ID = re.compile(r"(?:^|(?<=\s)(?=PMID|DOI))((?:arxiv|doi|pmid): ?\S+)", re.I | re.M)
_BARE_ORCID = re.compile(r"(\d{4})(\d{4})(\d{4})(\d{3}[\dX])")
_URL = re.compile(r"https?://[^\s<>\"]+", re.IGNORECASE)
# The first pattern found in a source's name for a type tells the kind.
_KINDS = [
    (kind, re.compile(pattern))
    for kind, pattern in {
        "chapter": "chap|section|incollection|inbook|book.?part|encyclop|reference.entry|entry",
        "conference": "conf|proceedings|^cpaper$",
        "preprint": "preprint|posted.content|unp[ub]|manuscript",
        "thesis": "thes|dissertation",
        "report": "report|^rprt$|standard",
        "dataset": "^data(?!.?paper)",
        "software": "software|computer.?program|^comp$",
        "article": "article|jour|review|letter|editorial|survey|paper|^mgzn$|^note$",
        "book": "book|monograph|collection",
    }.items()
]


def scalar(value: Any, field: str = "a field") -> str:
    """Text, a number, or the first of a list of them, as text."""
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, str):
        return value
    if value is None or value != value:  # pandas writes a missing value as NaN
        return ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(f"{field} must be text, not {str(value)[:40]}")
    return str(value).removesuffix(".0")


def many(value: Any) -> list[Any]:
    """A list as it is, [] for an empty value, and any other in a list of one."""
    return value if isinstance(value, list) else [value] if value else []


def split(value: Any, separators: str = ";") -> list[str]:
    """The parts of a text, or of each text in a list, at the first of `separators` that occurs."""
    parts: list[str] = []
    for whole in map(scalar, many(value)):
        separator = next((sign for sign in separators if sign in whole), separators[0])
        parts += filter(None, map(str.strip, whole.split(separator)))
    return parts


def prefixed(prefix: str, value: Any) -> str | None:
    """ "pmid:1" from "pmid" and 1; None without a value."""
    found = text.plain(scalar(value, "an id"))
    return f"{prefix}:{found}" if found else None


def kind_of(type_name: str) -> str | None:
    """graphrec's name for a source's type of work."""
    lower = type_name.lower()
    return next((kind for kind, pattern in _KINDS if pattern.search(lower)), None)


def find_dois(value: str) -> list[str]:
    """The DOIs in a text, less the punctuation that follows them."""
    if "10." not in value:
        return []
    if "%" in value and namespace(whole := canonical(value)) == "doi":
        return [whole]
    dois = []
    for doi in _DOI.findall(value):
        doi = doi.rstrip(".,;:")
        for opening, closing in ("()", "[]", "{}", "<>"):
            if doi[-1] == closing and doi.count(closing) > doi.count(opening):
                doi = doi[:-1].rstrip(".,;:")
        if doi[-1] != "/":
            dois.append(canonical(doi))
    return dois


def registry_id(value: Any, *registries: str) -> str | None:
    """The canonical id that `value` spells, if it is in one of `registries`."""
    id_ = canonical(scalar(value))
    spelled = namespace(id_) in registries and " " not in id_
    return id_ if spelled else None


def orcids(value: Any) -> tuple[str, ...]:
    """A person's `ids`: the ORCID that `value` spells, if any. Some leave its hyphens out."""
    spelled = _BARE_ORCID.sub(r"\1-\2-\3-\4", scalar(value, "an ORCID")) if value else ""
    return (orcid,) if spelled and (orcid := registry_id(spelled, "orcid")) else ()


def eprints(*values: Any) -> list[str]:
    """The DOI, arXiv and PubMed ids that fields such as a URL or a journal's name give away."""
    found = []
    for value in filter(None, map(scalar, values)):
        if arxiv := ARXIV_MENTION.search(value):
            found.append(canonical(f"arxiv:{arxiv[1]}"))
        elif value.startswith("http") and (id_ := registry_id(value, "doi", "pmid")):
            found.append(id_)
    return found


def noted_ids(note: Any) -> list[str]:
    """Ids on lines of their own, as in Zotero's Extra field. Those in prose are other papers'."""
    lines = _NOTED_ID.findall(scalar(note)) if note else []
    return [id_ for line in lines if (id_ := registry_id(line, "doi", "arxiv", "pmid"))]


def link(value: Any) -> str | None:
    """The first http(s) address, if `value` starts with one."""
    found = _URL.match(text.plain(scalar(value, "url"))) if value else None
    return found[0] if found else None


def year_in(value: Any) -> int | None:
    """The first year in `value`, even if a spreadsheet wrote it as "2,020" or "2.02E+03"."""
    spelled = scalar(value, "year")
    found = _YEAR.search(spelled)
    if not found and (number := _YEAR_AS_NUMBER.fullmatch(spelled)):
        found = _YEAR.match(number[1] + (number[2] or number[3] or "").ljust(3, "0"))
    return int(found[0]) if found else None


def person(family: Any, given: Any = None, suffix: Any = None) -> str:
    """ "Family, Given, Suffix", as far as they are known."""
    return ", ".join(
        filter(None, (scalar(part, "a name").strip() for part in (family, given, suffix)))
    )


def with_ids(names: list[str], ids: Sequence[str | None]) -> list[Person]:
    """Each name with the id in its place; without ids, if the two lists differ in length."""
    return list(
        map(Person, names, ids, strict=True) if len(names) == len(ids) else map(Person, names)
    )


def from_inverted_index(index: Any) -> str:
    """A text from its map of words to positions."""
    words = {position: word for word, positions in (index or {}).items() for position in positions}
    return " ".join([words[position] for position in sorted(words)])
