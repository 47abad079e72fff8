"""The one way from a format's raw record to a Record.

A format says where each field is, in a `Fields` table. All cleaning and checking is here.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from graphrec.loaders import abstracts, bylines, journals, text
from graphrec.loaders.dates import completed, month_number, parse_date
from graphrec.loaders.values import (
    find_dois,
    in_digits,
    is_missing,
    kind_of,
    link,
    many,
    page_range,
    prefixed,
    scalar,
    split,
    unread_value,
    year_in,
)
from graphrec.model.details import DETAILS, Link
from graphrec.model.readings import Unread
from graphrec.model.records import Citation, Described, Person, Record, Skipped

Getter = Callable[[Any], Any]
Cleaner = Callable[[str], str]

YEARS = range(1000, 2200)
_YEAR_AND_MONTH = re.compile(r"(\d{4})[ /-]([A-Za-z]{3,9}|\d\d(?!\d))")
_FRONT_MATTER = re.compile(
    r"\[?(?:(?:front|back) ?matter(?:,.*)?|(?:table of )?contents|(?:front |back )?cover"
    r"|(?:title|copyright) page(?: i+)?|(?:author |subject )?index|editorial board|masthead"
    r"|issue information|proceedings of .*)\]?\.?",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"\[no [\w ]+ (?:available|found)\]|\[?anonymous\]?|(?:\w+ )?others|et al\.?", re.I
)
_BRACED = re.compile(r"\s*\{[^{}]*\}\s*")  # BibTeX's way to say that it is one name
_NUMERIC_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d|\d{5}|\d{4}-\d\d$")
_ARXIV_VENUE = re.compile(r"arxiv\b|corr$", re.IGNORECASE)


class NotAPaper(ValueError):
    """A sound raw record that is something else, such as a note."""


def convert(mapper: Callable[[Any], Record], raw: Any, file: str, place: str) -> Record | Skipped:
    """What `mapper` makes of `raw`. One that is an error is the parser's verdict on it."""
    try:
        if isinstance(raw, ValueError):
            raise raw
        return mapper(raw)
    except ValueError as error:
        cause, bad = str(error), not isinstance(error, NotAPaper)
    except (AttributeError, LookupError, TypeError, RecursionError) as error:
        cause, bad = f"a field does not have the expected shape ({error})", True
    return Skipped(file, place, text.for_message(cause), bad)


def converted(
    mapper: Callable[[Any], Record], raws: Iterable[tuple[int, Any]], file: str
) -> Iterator[Record | Skipped]:
    return (convert(mapper, raw, file, f"line {line}") for line, raw in raws)


def at(paths: str) -> Getter:
    """A getter for "a.b|c": raw["a"]["b"], or raw["c"] if that is empty. It maps over lists."""
    choices = [path.split(".") for path in paths.split("|")]

    def get(raw: Any) -> Any:
        for keys in choices:
            value = raw.get(keys[0])
            if value and len(keys) > 1:
                value = _descend(value, keys[1:])
            if value or value == 0:
                return value
        return None

    return get


def _descend(value: Any, keys: list[str]) -> Any:
    for key in keys:
        if isinstance(value, list):
            value = [found for item in value if isinstance(item, dict) and (found := item.get(key))]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


class Fields:
    """Maps raw records to Records. Each keyword is a parameter of `record`, given as a path for
    `at` or as a function of the raw record."""

    def __init__(self, clean: Cleaner = text.from_markup, **where: str | Getter) -> None:
        self._clean = clean
        self._getters = [(name, at(w) if isinstance(w, str) else w) for name, w in where.items()]

    def __call__(self, raw: Any, **known: Any) -> Record:
        if raw is None or isinstance(raw, str | int | float | list):
            raise ValueError(f"expected an object with a paper's fields, not {str(raw)[:40]!r}")
        return record(self._clean, **{name: get(raw) for name, get in self._getters} | known)


def _whole_number(value: Any, field: str) -> int | None:
    if not re.fullmatch(r"(?:-?\d+)?", digits := scalar(value, field).strip()):
        raise ValueError(f"{field} must be a whole number, not {digits[:40]!r}")
    return int(digits) if digits else None


# A detail is read as its type says, unless `record` has a rule for it.
_READ = {Link: lambda value, _: link(value), bool: lambda value, _: bool(value), int: _whole_number}
_BY_TYPE = {name: type_ for name, type_ in DETAILS.items() if name not in ("year", "date", "kind")}
_TEXTS = [name for name, type_ in _BY_TYPE.items() if type_ is str]
_OTHERS: list[Any] = [(name, _READ[type_]) for name, type_ in _BY_TYPE.items() if type_ is not str]


def record(clean: Cleaner, **given: Any) -> Record:
    """A Record from loosely typed values for its own fields, and for these:

    `doi` (text that holds one), `key` (an id within the file), `month`, `last_page`, `cited`
    (which may mix ids with Citations and Unread) and `verbatim` (leave headings, front matter,
    placeholders and names as they are).
    ValueError says why there is no record.
    """
    get = given.get
    verbatim = get("verbatim")

    def cleaned(field: str) -> str:
        value = get(field)
        if not value:
            return ""
        found = scalar(value, field)
        if field == "venue" and ("\\" in found or not verbatim):
            found = journals.spelled_out(found)
        found = clean(found)
        if verbatim:
            return "" if field == "abstract" and is_missing(found) else found
        if is_missing(found) and (field != "title" or found == "NA"):
            return ""
        return "" if found[:1] == "[" and _PLACEHOLDER.fullmatch(found) else found

    details: dict[str, Any] = {name: value for name in _TEXTS if (value := cleaned(name))}
    details |= {name: read(get(name), name) for name, read in _OTHERS if name in given}
    own_id = text.plain(scalar(get("id"), "id")) or None
    doi = scalar(get("doi"), "doi")
    dois = find_dois(doi)
    ids = _ids([*dois[:1], *many(get("ids"))], "ids")
    if not ("title" in details or own_id or ids):
        raise ValueError("it has neither a title nor an id")
    details["year"], details["date"], unclear = _when(get("year"), get("date"), get("month"))
    cited = many(get("cited"))
    unread = [c for c in cited if isinstance(c, Unread)]
    if unclear:
        unread.append(unread_value("date", unclear))
    if doi and not dois and re.search(r"\d", doi):
        unread.append(unread_value("DOI", doi))
    keywords = _unique(clean(scalar(word, "keywords")) for word in many(get("keywords")))
    by_id = [c.id if isinstance(c, Described) else c for c in cited]
    found = Record(
        **details,
        id=own_id or prefixed("local", get("key")),
        ids=tuple(id_ for id_ in ids if id_ != own_id),
        kind=text.plain(scalar(get("kind"), "kind")) or None,
        authors=tuple(_people(many(get("authors")), clean, bool(verbatim))),
        keywords=() if len(keywords) == 1 and not verbatim and is_missing(*keywords) else keywords,
        references=_ids(
            [*many(get("references")), *(c for c in by_id if isinstance(c, str))], "references"
        ),
        cited=tuple(c for c in cited if isinstance(c, Citation)),
        described=tuple(c for c in cited if isinstance(c, Described)),
        unread=tuple(unread),
    )
    return found if verbatim else _tidied(found, cleaned("last_page"))


def _tidied(paper: Record, last_page: str) -> Record:
    """Undo habits that many sources share."""
    if _FRONT_MATTER.fullmatch(paper.title) and ("atter" in paper.title[:13] or not paper.authors):
        raise NotAPaper("front matter, not a paper")
    paper.abstract = abstracts.tidied(paper.abstract)
    if paper.pages:
        paper.pages = page_range(paper.pages, last_page) or None
    if paper.volume:
        paper.volume = in_digits(paper.volume)
    if paper.venue and _ARXIV_VENUE.match(paper.venue):
        paper.venue = "arXiv"
        paper.kind = "preprint" if paper.kind in {None, "article"} else paper.kind
    return paper


def parts_of(paths: str, separators: str = ";") -> Getter:
    get = at(paths)
    return lambda raw: split(get(raw), separators)


def id_at(prefix: str, paths: str) -> Getter:
    get = at(paths)
    return lambda raw: prefixed(prefix, get(raw))


def kind_at(paths: str) -> Getter:
    get = at(paths)
    return lambda raw: kind_of(scalar(get(raw)))


def _ids(values: list[Any], field: str) -> tuple[str, ...]:
    return _unique(text.plain(scalar(value, field)) for value in values)


def _unique(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))


def _people(authors: list[Any], clean: Cleaner, verbatim: bool) -> Iterator[Person]:
    for author in authors:
        if not isinstance(author, Person):
            author = Person(author)
        raw = scalar(author.name, "an author's name")
        name = clean(raw).removesuffix(", null")
        if not author.id and _PLACEHOLDER.fullmatch(name):
            continue
        own_id = text.plain(scalar(author.id, "an author's id")) if author.id is not None else ""
        ids = _ids(list(author.ids), "an author's ids") if author.ids else ()
        if not verbatim:
            name = "" if is_missing(name) else bylines.untitled(name)
        if verbatim or own_id or ids or _BRACED.fullmatch(raw):
            names = [name]
        else:
            names = [each for each in bylines.several(name) if not _PLACEHOLDER.fullmatch(each)]
        yield from (Person(each, own_id or None, ids) for each in names if each or own_id or ids)


def _when(year_value: Any, date_value: Any, month_value: Any) -> tuple[int | None, str | None, str]:
    """The year, the date, and the date's text if a day or the year is lost with it.

    Of an unclear date ("2019 Spring", "01/02/2020"), the clear part is kept.
    """
    year_text, spelled = scalar(year_value, "year"), scalar(date_value, "date")
    year = year_in(year_text)
    if (
        year
        and month_value
        and not spelled
        and (month := month_number(in_digits(scalar(month_value))))
    ):
        return year, f"{year}-{month:02}", ""
    spelled = completed(spelled, year) if spelled else year_text
    date, unclear = "", False
    if len(spelled) > 4:
        try:
            date = parse_date(spelled)
        except ValueError:
            if start := _YEAR_AND_MONTH.match(spelled):
                with suppress(ValueError):
                    date = parse_date(start[0])
            unclear = not date and bool(_NUMERIC_DATE.match(spelled))
    year = year or year_in(date or spelled)
    lost = unclear or (not year and re.search("[1-9]", spelled))
    return year, date if len(date) > 4 and int(date[:4]) in YEARS else None, spelled * bool(lost)
