"""What a loosely typed value holds: text, a list, ids, a link, a year, a name or a kind."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from graphrec.loaders import text
from graphrec.loaders.dates import month_number
from graphrec.model.ids import canonical, namespace
from graphrec.model.readings import Unread
from graphrec.model.records import Person

_YEAR = re.compile(r"(?<!\d)(?:1\d|2[01])\d\d(?!\d)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' ])\d{3}(?:\1\d{3})*(?P<zeros>[.,]00?)?")
_DECIMAL = re.compile(r"(\d+)(?:[.,](\d+))?(?:[eE]\+?(\d\d?))?")
_AS_FLOAT = re.compile(r"\.0$|[eE]\+")  # "101,102" may be two pages
_DOI = re.compile(
    r"10\.\d{4,9}/(?:[^\0-\x20\x7f-\x9f\s\"|,;“”]|[,;](?!(?:https?:|doi:|10\.\d{4,9}/)))+"
)
_DOI_TAIL = re.compile(
    r"(?:[?&;][\w.-]{1,40}=.*|(?<!-)#.*|</.*|\[doi\]"
    r"|(?:[/.](?:full(?:text|-text)?|abstract|short|long|e?pdf(?:\+html)?|html|meta|summary)){1,3}/?|/)$",
    re.IGNORECASE,
)
_TAIL_SIGN = re.compile("[=#<]")
_VERSION = re.compile(r"(?<=\d)v\d{1,2}$")  # in the links of bioRxiv and medRxiv
_TEX_ESCAPE = re.compile(r"\{?\\{1,4}([_&#<>])\}?")
_HYPHEN = re.compile("[‐‑]")
_DASH = re.compile(r"\s?[-‐‑–—]+\s?")
_PAGES_AS_DATE = re.compile(
    r"(\d\d?)(?:-|\. )([A-Z][a-zä]{2})|([A-Z][a-zä]{2})[- ](\d\d?)|20\d\d-(\d\d)-(\d\d)"
)
_NOT_PAGES = re.compile(r"^(?:pp?\. ?|S\. )(?=\d)|^No(?:[ -](?:Pagination )?Specified)?$")
_MAJOR_TOPIC = re.compile(r"(?:^|[/\[])\*[^\W\d]|/[a-z]{2} \[")
_OVID_MEDLINE = re.compile(r"/ovidweb\.cgi\?.{0,80}&D=(?:med|mes|prem|pmnm)\w*&.{0,80}?AN=(\d+)")
_SUBHEADING = re.compile(r" \[[^][]*\]$|/ ?\*?[a-z].*")
_PMID = re.compile(r"(?:(?:pubmed|pmid|medline):? ?)?(\d{1,8})(?: \[.*)?", re.IGNORECASE)
_MISSING = re.compile(
    r"(?:NA|#?N/A|n/a)(?:-(?:NA|n/a))?|NaN|nan|NULL|null|None|N\.PAG|[-–—.]"
    r"|(?i:[\[(]?(?:no (?:abstract|pagination)(?: is| was)?(?: available| provided| found)?"
    r"|(?:abstract )?(?:not available|unavailable))\.?[\])]?\.?)"
)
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
        "conference": "conf|proceeding|^cpaper$",
        "preprint": "preprint|posted.content|unp[ub]|manuscript",
        "thesis": "thes|dissertation",
        "report": "report|^rprt$|standard",
        "dataset": "^data(?!.?paper)",
        "software": "software|computer.?program|^comp$",
        "article": "article|jour|review|letter|editorial|survey|paper|magazine|^mgzn$|^note$",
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
        whole = text.unescaped(whole)  # "&amp;" separates nothing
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
    """The DOIs in a text, less escapes, and the punctuation or rest of a link that follows."""
    if "10." not in value:
        return []
    if "%" in value:
        value = unquote(unquote(value))  # a link within a link is escaped twice
    value = text.unescaped(value)
    if "\\" in value:
        value = _TEX_ESCAPE.sub(r"\1", value)
    dois = []
    for doi in _DOI.findall(value if value.isascii() else _HYPHEN.sub("-", value)):
        doi = doi.rstrip(".,;:'")
        for opening, closing in ("()", "[]", "{}", "<>"):
            if doi[-1] == closing and doi.count(closing) > doi.count(opening):
                doi = doi[:-1].rstrip(".,;:")
        doi = without_tail(doi)
        if doi.partition("/")[2]:
            dois.append(canonical(doi))
    return dois


def without_tail(doi: str) -> str:
    """`doi` without what the address of a publisher's page adds to it."""
    if not doi[-1].isdecimal() or _TAIL_SIGN.search(doi):  # few are so, and the pattern is slow
        doi = _DOI_TAIL.sub("", doi)
    return _VERSION.sub("", doi) if doi.startswith(("10.1101/", "10.64898/")) else doi


def registry_id(value: Any, *registries: str) -> str | None:
    """The canonical id that `value` spells, if it is in one of `registries`."""
    id_ = canonical(scalar(value))
    if (registry := namespace(id_)) not in registries or " " in id_:
        return None
    return next(iter(find_dois(id_)), None) if registry == "doi" else id_


def in_digits(value: str) -> str:
    """`value`, or the digits of a whole number that is written as "1,771", "3.0" or "3E+00"."""
    if value.isascii() and value.isdecimal():
        return value
    plain = unicodedata.normalize("NFKC", value[:30])
    if found := _GROUPED.fullmatch(plain):
        return re.sub(r"\D", "", plain.removesuffix(found["zeros"] or ""))
    if found := _DECIMAL.fullmatch(plain):
        whole, fraction, power = found[1], (found[2] or "").rstrip("0"), int(found[3] or 0)
        if len(fraction) == power or len(fraction) < power < 4:  # a longer one has been rounded
            return whole + fraction.ljust(power, "0")
    return value


def pubmed_id(value: str) -> str | None:
    """From "1", "PUBMED 1" or a link. A longer number is another database's."""
    found = _PMID.fullmatch(in_digits(value))
    return f"pmid:{found[1]}" if found else registry_id(value, "pmid")


def is_missing(value: str) -> bool:
    """Whether `value` only says that there is none."""
    return len(value) < 60 and bool(_MISSING.fullmatch(value))


def unread_value(field: str, value: str) -> Unread:
    return Unread(field, text.for_message(value)[:80])


def is_yes(value: Any, word: str) -> bool:
    """Whether `value` says yes, in a usual way or by repeating `word`."""
    return str(value).lower() in {"true", "yes", "y", "1", "1.0", word}


def says_retracted(*types: str) -> bool:
    """Whether a database's types of publication include that of a retracted paper."""
    return any(each == "Retracted" or "Retracted Publication" in each for each in types)


def index_terms(*lists: str) -> list[str]:
    """The terms of MeSH or Emtree, without stars and subheadings."""
    return [_SUBHEADING.sub("", term).strip("* ") for term in split(list(lists), "\n;")]


def keywords_or_terms(words: list[str]) -> list[str]:
    """Keywords as they are, or as `index_terms` if one has the star or subheading of those."""
    return index_terms(*words) if any(map(_MAJOR_TOPIC.search, words)) else words


def page_range(first: str, last: str) -> str:
    """ "1-9", also from "pp. 1-9" or where a spreadsheet has made a date of it; "" for none."""
    if not (first := _NOT_PAGES.sub("", first)):
        return ""
    if found := _PAGES_AS_DATE.fullmatch(first):
        parts = filter(None, found.groups())
        numbers = [int(part) if part.isdecimal() else month_number(part) or 0 for part in parts]
        first = "-".join(map(str, sorted(numbers))) if all(numbers) else first
    first, last = (in_digits(page) if _AS_FLOAT.search(page) else page for page in (first, last))
    ranged = last != first and re.search(r"\d", last) and not _DASH.search(first)
    return _DASH.sub("-", f"{first}-{last}" if ranged else first)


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
        elif ovid := _OVID_MEDLINE.search(value):
            found.append(f"pmid:{ovid[1]}")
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
    found = _YEAR.search(spelled) or _YEAR.fullmatch(in_digits(spelled))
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
