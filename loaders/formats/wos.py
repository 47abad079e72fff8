"""Web of Science: the values in its exports, and its plain text as the rows of a table."""

import re
from collections import Counter
from collections.abc import Callable

from graphrec.loaders import tagged
from graphrec.loaders.textfile import Parser
from graphrec.loaders.values import prefixed, registry_id, split, year_in
from graphrec.model.records import Person, Record

_LINE = re.compile(r"([A-Z][A-Z0-9])(?: |$)(.*)")
_ITEMISED = {"AU", "AF", "CA", "BE", "CR"}
_ACCESSION = re.compile(r"(?:WOS|ISI):(\w+)", re.IGNORECASE)


def text_parser(from_row: Callable[[dict[str, str]], Record]) -> Parser:
    """A parser for the plain text, whose tags are the tab-delimited file's columns."""

    def paper(lines: tagged.Lines) -> Record:
        tags = tagged.by_tag(lines, _ITEMISED).items()
        return from_row({tag.lower(): ("\n" if tag == "CR" else "; ").join(v) for tag, v in tags})

    return tagged.parser(paper, _LINE, {"PT"}, last="ER", outside={"FN", "VR", "EF"})


def accession(value: str) -> str | None:
    found = _ACCESSION.fullmatch(value)
    return f"wos:{found[1]}" if found else None


def record_id(number: str) -> str | None:
    """The id for an accession number, even another database's, such as "MEDLINE:1"."""
    return accession(number) or prefixed("wos", number)


def with_orcids(names: list[str], listed: list[str]) -> list[Person]:
    """The authors, each with the ORCID that `listed` gives for just that spelling."""
    pairs = (item.rpartition("/") for item in listed)
    orcids = {name.strip().lower(): registry_id(orcid, "orcid") for name, _, orcid in pairs}
    found = [orcids.get(name.strip().lower()) for name in names]
    bearers = Counter(found)
    return [
        Person(name, None, (orcid,) if orcid and bearers[orcid] == 1 else ())
        for name, orcid in zip(names, found, strict=True)
    ]


def authors(names: str, orcids: str) -> list[Person]:
    return with_orcids(split(names), split(orcids))


def keywords(own: str, plus: str) -> list[str]:
    return split([own, plus.lower()])  # Keywords Plus come in capitals


def date(day: str, year: str, early_access: str) -> str:
    if not year:
        return early_access or day
    return day if year_in(day) else f"{year} {day}"
