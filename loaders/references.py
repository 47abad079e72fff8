"""Cited references that are given as strings, as ids or, failing that, as Citations."""

import re
from collections.abc import Iterator

from graphrec.loaders import text
from graphrec.loaders.values import ARXIV_MENTION, find_dois, unread_value, year_in
from graphrec.model.ids import canonical
from graphrec.model.readings import Unread
from graphrec.model.records import Citation, Described

Cited = str | Described | Citation | Unread | None  # None for a blank

_MAX_LENGTH = 2000  # of one reference; the rest of a longer one is ignored

_FAMILY = r"[^\W\d][^,;:()\d]{0,40}?"
_INITIALS = r"(?:[A-ZÀ-ÞĀ-Ž](?:[a-z]?\.)?[ -]?){1,5}(?:,? (?:Jr|Sr|II|III)\.?)?"
_NAME = rf"{_FAMILY},? {_INITIALS}"
_ONLY_A_NAME = re.compile(rf"{_NAME}|[Ee]t al\.?")
_LEADING_NAME = re.compile(rf"({_NAME}|[Ee]t al\.?)(?:, |,?$)")
_FULL_NAME = re.compile(r"([^\s,]+(?: [^\s,]+)?, [A-ZÀ-Þ][\w.'-]*(?: [A-ZÀ-Þ][\w.'-]*){0,2}), ")
_FIRST_AUTHOR = re.compile(rf"(?:\[?\d+[\].] ?)?({_FAMILY},? {_INITIALS})(?![a-z])")
_BRACKETED_YEAR = re.compile(r"\((\d{4})[a-z]?\)")
_NUMBER = re.compile(r"[A-Z]?\d+[A-Z]?(?:[-–]\d+)?")
_PAGE = re.compile(r"\bpp?\. ?(\w+)")
_VOLUME_AND_PAGE = re.compile(r"\b(\d{1,4}) ?(?:\([\w -]{1,9}\))?[:,] ?(?:pp?\. ?)?(e?\d+)")
_SENTENCE_END = re.compile(r"(?<=[^\sA-Z][^\s.])[.?!][”\"]?(?: |$)")
_QUOTED = re.compile(r"[“\"]([^“”\"]{15,300}?)[,.]?[”\"]")
_OTHER_IDS = re.compile(r"(?<![\w/-])(?:[a-z]{2,8}(?:-[a-z]{2,3})?/\d{7}|PMID: ?\d{1,9})\b")
_WOS_AUTHOR = re.compile(
    r"(?!\d+(?:,|$))(?:[^,]*(?:, [^,]*){0,2}?(?=, \d{4}(?:,|$))"
    r"|[^,]*(?:, (?:[A-Z]\.? ?){1,3}(?=,))?)"
)
_WOS_STYLE = re.compile(r"[^,]+(?:, [^,]+)?, \d{4}, [^,]+, [VP]\d")
_DIMENSIONS_ID = re.compile(r"\bpub\.\d+")
_WOS_BREAK = re.compile(r"\n|; (?![^\[\]]{0,300}\])")


def id_in(reference: str) -> str | None:
    if dois := find_dois(reference):
        return dois[-1]  # where Web of Science lists several, the first is the misspelt one
    arxiv = ARXIV_MENTION.search(reference)
    return canonical(f"arxiv:{arxiv[1]}") if arxiv else None


def ids_in(text: str) -> list[str]:
    """Every DOI, arXiv id and PMID in running text."""
    found = [*find_dois(text), *(f"arxiv:{id_}" for id_ in ARXIV_MENTION.findall(text))]
    return list(dict.fromkeys(map(canonical, [*found, *_OTHER_IDS.findall(text)])))


def citation(
    author: str | None = None,
    year: int | None = None,
    title: str | None = None,
    venue: str | None = None,
    volume: str | None = None,
    page: str | None = None,
) -> Citation | None:
    """None if these tell too little ever to find the work."""
    if not (title or (year and (author or page) and (venue or volume))):
        return None
    author, title, venue, volume, page = (
        (text.from_html(part).strip(" ,") or None) if part else None
        for part in (author, title, venue, volume, page)
    )
    return Citation(author, year, title, venue, volume, page)


def identified(id_: str | None, work: Citation | None) -> Cited:
    """A reference by its id, its description, or both."""
    return Described(id_, work) if id_ and work else id_ or work


def or_unread(cited: Cited, reference: str) -> Cited:
    """`cited`, or else a note that nothing could be made of `reference`."""
    return cited or (unread_value("reference", reference) if reference.strip(" .;") else None)


def dimensions(references: str) -> list[Cited]:
    """From "[Doe, J.; Roe, K.]|[ids]|Venue|2001|3|2|14-20|DOI|pub.1|count", joined by ";"."""
    return [_dimensions(part) for part in re.split(r";\s*(?=\[)", references)]


def dimensions_id(value: str) -> str | None:
    found = _DIMENSIONS_ID.search(value)
    return f"dimensions:{found[0]}" if found else None


def _dimensions(reference: str) -> Cited:
    authors, _, venue, year, volume, _, pages, *_ = [*reference.split("|"), *[""] * 6]
    author, page = authors.strip("[]").partition(";")[0], pages.partition("-")[0]
    work = citation(author, year_in(year), None, venue, volume, page)
    return or_unread(identified(id_in(reference) or dimensions_id(reference), work), reference)


def web_of_science(references: str) -> list[Cited]:
    """From "Doe J, 2001, J THINGS, V3, P14, DOI 10.1000/x", a line each or joined by "; "."""
    return [_web_of_science(part.strip()) for part in _WOS_BREAK.split(references)]


def _web_of_science(reference: str) -> Cited:
    described = reference[:_MAX_LENGTH].partition(", DOI ")[0].removesuffix(".")
    name = _WOS_AUTHOR.match(described)  # "Doe JA" or "Doe, JA"
    author = name[0].lstrip("*") if name else None
    parts = described[name.end() + 2 if name else 0 :].split(", ")
    year = year_in(parts.pop(0)) if parts and parts[0].isdecimal() else None
    volume, page = (
        next((p[1:] for p in parts[1:] if p[:1] in letter and _NUMBER.match(p[1:].upper())), None)
        for letter in ("V", "Pp")
    )
    venue = parts[0] if parts else None
    work = citation(None if author == "[Anonymous]" else author, year, None, venue, volume, page)
    return or_unread(identified(id_in(reference), work), reference)


def scopus(references: str) -> list[Cited]:
    return [
        or_unread(_scopus(author, reference), reference or author or "")
        for author, reference in _scopus_split(references)
    ]


def _scopus_split(references: str) -> Iterator[tuple[str | None, str]]:
    """Since 2026, "; " also separates a reference's authors."""
    author = None
    for part in re.split(r";\s+", references):
        if len(part) < 60 and _ONLY_A_NAME.fullmatch(part):
            author = author or part
        else:
            yield author, part[:_MAX_LENGTH].strip()
            author = None
    if author:
        yield author, ""


def _scopus(author: str | None, reference: str) -> Cited:
    if found := id_in(reference):
        return found
    position = 0
    while name := _LEADING_NAME.match(reference, position):
        author, position = author or name[1], name.end()
    if not position and (name := _FULL_NAME.match(reference)):
        author, position = author or name[1], name.end()
    rest = reference[position:]
    years = list(_BRACKETED_YEAR.finditer(rest))
    if not years:
        return citation(author, title=rest) if author else None
    year = years[-1] if years[-1].end() == len(rest) else years[0]
    page = _PAGE.search(rest)
    before, after = rest[: year.start()].strip(" ,"), rest[year.end() :].strip()
    title: str | None
    if after:  # up to 2022: Title (2001) Venue, 3 (2), pp. 14-20
        venue, *numbers = after.split(", ")
        number = _NUMBER.match(numbers[0]) if numbers else None
        title, volume = before, number[0] if number else None
    else:  # since: Title, Venue, 3, 2, pp. 14-20, (2001)
        parts, volume = before.split(", "), None
        while parts and (_NUMBER.fullmatch(parts[-1]) or _PAGE.match(parts[-1])):
            last = parts.pop()
            volume = volume if _PAGE.match(last) else last
        venue = parts.pop() if parts else ""
        title = ", ".join(parts)
    if not (title or volume or page):  # a book
        title, venue = venue, ""
    return citation(author, int(year[1]), title, venue, volume, page[1] if page else None)


def free_text(reference: str) -> Cited:
    """A reference in some journal's style. Its title is taken only where the style marks it."""
    reference = text.from_html(reference[:_MAX_LENGTH])
    if found := id_in(reference):
        return found
    if _WOS_STYLE.match(reference):
        return _web_of_science(reference)
    author = _FIRST_AUTHOR.match(reference)
    bracketed = _BRACKETED_YEAR.search(reference)
    title = None
    if quoted := _QUOTED.search(reference):
        title = quoted[1]
    elif bracketed or author:
        after_year = reference[bracketed.end() :].rstrip(".") if bracketed else ""
        candidates = (
            _SENTENCE_END.split(after_year)[:1] if after_year else reference.split(". ")[1:]
        )
        title = next((s.strip(" .,:") for s in candidates if _reads_as_title(s)), None)
    numbers = _VOLUME_AND_PAGE.findall(reference)
    volume, page = numbers[-1] if numbers else (None, None)
    year = int(bracketed[1]) if bracketed else year_in(reference)
    work = citation(author[1] if author else None, year, title, None, volume, page)
    return or_unread(work, reference)


def _reads_as_title(sentence: str) -> bool:
    return len(sentence.split()) >= 3 and len(re.findall(r"[a-z]{3,}", sentence)) >= 3
