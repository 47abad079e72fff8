"""Web of Science exports: plain text, tab-delimited, and its Excel sheet saved as CSV."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from graphrec.loaders import references, tagged
from graphrec.loaders.fields import Fields, at, converted, kind_at
from graphrec.loaders.textfile import TextFile
from graphrec.loaders.values import prefixed, registry_id, scalar, split, year_in
from graphrec.model.records import Person, Record, Skipped

_LINE = re.compile(r"([A-Z][A-Z0-9])(?: |$)(.*)")
_ITEMISED = {"AU", "AF", "CA", "BE", "CR"}
_ACCESSION = re.compile(r"(?:WOS|ISI):(\w+)", re.IGNORECASE)
_SHEET_COLUMNS = {
    "authors": "au", "authorfullnames": "af", "groupauthors": "ca", "articletitle": "ti",
    "sourcetitle": "so", "documenttype": "dt", "authorkeywords": "de", "keywordsplus": "id",
    "abstract": "ab", "orcids": "oi", "citedreferences": "cr", "publicationdate": "pd",
    "publicationyear": "py", "volume": "vl", "startpage": "bp", "endpage": "ep", "doi": "di",
    "articlenumber": "ar", "earlyaccessdate": "ea", "pubmedid": "pm", "utuniquewosid": "ut",
}  # fmt: skip


def read_text(file: TextFile) -> Iterator[Record | Skipped]:
    entries = tagged.entries(file, _LINE, {"PT"}, last="ER", outside={"FN", "VR", "EF"})
    return converted(_tagged_paper, entries, file.name)


def _tagged_paper(lines: tagged.Entry) -> Record:
    values = tagged.by_tag(lines, _ITEMISED).items()
    return _PAPER({tag.lower(): ("\n" if tag == "CR" else "; ").join(v) for tag, v in values})


def row(cells: dict[str, str]) -> Record:
    return _PAPER({_SHEET_COLUMNS.get(name, name): cell for name, cell in cells.items()})


def accession(value: str) -> str | None:
    found = _ACCESSION.fullmatch(value)
    return f"wos:{found[1]}" if found else None


def _id(entry: dict[str, str]) -> str | None:
    """Records from its other databases have numbers such as "MEDLINE:1"."""
    number = entry.get("ut", "")
    return accession(number) or prefixed("wos", number)


def with_orcids(names: list[str], listed: list[str]) -> list[Person]:
    """An ORCID is listed under its owner's own spelling; only the same spelling gets it."""
    pairs = (item.rpartition("/") for item in listed)
    orcids = {name.strip().lower(): registry_id(orcid, "orcid") for name, _, orcid in pairs}
    found = [orcids.get(name.strip().lower()) for name in names]
    bearers = Counter(found)
    return [
        Person(name, None, (orcid,) if orcid and bearers[orcid] == 1 else ())
        for name, orcid in zip(names, found, strict=True)
    ]


def _date(entry: dict[str, str]) -> Any:
    day = scalar(entry.get("pd"))
    if "py" not in entry:
        return entry.get("ea") or day
    return day if year_in(day) else f"{entry['py']} {day}"


_PAPER = Fields(
    id=_id,
    doi="di",
    ids=lambda entry: [prefixed("pmid", entry.get("pm"))],
    title="ti",
    abstract="ab",
    year="py",
    date=_date,
    venue="so",
    volume="vl",
    pages="bp|ar",
    last_page="ep",
    kind=kind_at("dt"),
    retracted=lambda entry: "Retracted Publication" in entry.get("dt", ""),
    authors=lambda entry: with_orcids(split(at("af|au|ca")(entry)), split(entry.get("oi"))),
    keywords=lambda entry: split([entry.get("de"), entry.get("id", "").lower()]),
    cited=lambda entry: references.web_of_science(entry.get("cr", "")),
)
