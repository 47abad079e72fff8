"""RIS, in the dialects of EndNote, Zotero, Scopus, Ovid and publishers' sites."""

import re
from collections.abc import Iterator
from typing import Any

from graphrec.loaders import references, tagged, text
from graphrec.loaders.fields import Fields, at, converted, kind_at
from graphrec.loaders.formats import scopus, wos
from graphrec.loaders.textfile import TextFile
from graphrec.loaders.values import eprints, find_dois, many, prefixed, registry_id, scalar, split
from graphrec.model.records import Person, Record, Skipped

Entry = dict[str, list[str]]

_LINE = re.compile(r"[ \t]*([A-Z][A-Z0-9])(?:[ \xa0]{2}[-–]| -(?= |$))(.*)")
_ITEMISED = {"KW", "AU", "A1", "UR", "DO", "CR"}


def read(file: TextFile) -> Iterator[Record | Skipped]:
    return converted(_paper, tagged.entries(file, _LINE, first={"TY"}, last="ER"), file.name)


def _authors(entry: Entry) -> list[str]:
    edited = scalar(entry.get("TY")) in {"BOOK", "EDBOOK"}
    names = many(at("AU|A1|ED|A2|A3" if edited else "AU|A1")(entry))
    names = [name.rstrip(",") for name in names]  # EndNote ends a group's name with a comma
    if len(names) % 2 == 0 and names[: len(names) // 2] == names[len(names) // 2 :]:
        return names[: len(names) // 2]  # IEEE Xplore lists the authors twice
    return names


def _ids(entry: Entry) -> list[str | None]:
    accession, urls = scalar(entry.get("AN")), entry.get("UR", [])
    from_pubmed = re.search(
        "pubmed|medline|nlm", " ".join(entry.get("DB", []) + entry.get("DP", [])), re.I
    )
    in_scopus = "Scopus" in entry.get("DB", ())
    pmid = accession if from_pubmed else scalar(entry.get("C2")) if in_scopus else ""
    if scalar(entry.get("DB")).startswith("Ovid MEDLINE"):
        pmid = pmid or scalar(entry.get("ID"))
    return [
        prefixed("pmid", pmid) if pmid.isdecimal() else None,
        wos.accession(accession),
        *map(scopus.eid_in, urls),
        *eprints(*urls[:2], *map(entry.get, ("T2", "JO", "JF", "VL", "M1"))),
    ]


def _doi(entry: Entry) -> Any:
    """Other links than doi.org's may hold a DOI with a file name after it."""
    return entry.get("DO") or [
        *(v for tag in ("DI", "M3", "L3") for v in entry.get(tag, ()) if find_dois(v)),
        *(v for tag in ("L1", "L2") for v in entry.get(tag, ()) if registry_id(v, "doi")),
    ]


def _cited(entry: Entry) -> list[references.Cited]:
    notes = [note.partition("References: ")[2] for note in entry.get("N1", ())]
    return [
        *(cited for note in notes if note for cited in references.scopus(note)),
        *map(references.free_text, entry.get("CR", ())),
    ]


_ENTRY = Fields(
    key="ID",
    title="TI|T1|CT|BT|ST",
    doi=_doi,
    ids=_ids,
    abstract=lambda entry: " ".join(many(at("AB|N2")(entry))),
    year="PY|Y1",
    date=lambda entry: _date(scalar(at("PY|Y1")(entry)), scalar(at("DA|Y1")(entry))),
    venue="T2|JF|JO|JA|J2|J1|BT|C3|PB",
    volume="VL|VO",
    pages="SP|C7",
    last_page="EP",
    kind=kind_at("TY"),
    url="UR",
    authors=_authors,
    keywords=lambda entry: [word.lstrip("*") for word in split(entry.get("KW"))],
    cited=_cited,
)


def _date(year: str, date: str) -> str:
    """EndNote's date is "Feb 1", without the year."""
    return date if not date or re.search(r"\d{4}", date) else f"{year[:4]} {date}"


def _our_authors(entry: Entry) -> list[Any]:
    names, ids = entry.get("AU", []), entry.get("U2", [])
    return list(map(Person, names, ids)) if len(names) == len(ids) else names


# What `graphrec.lists.citations.ris` wrote: its text was clean already, and must not change.
_OUR_ENTRY = Fields(
    text.plain,
    id="U5",
    ids=lambda entry: entry.get("DO", []) + entry.get("U1", []),
    title="TI",
    abstract="AB",
    year="PY",
    date="DA",
    venue="T2",
    volume="VL",
    pages=lambda entry: "-".join(entry.get("SP", []) + entry.get("EP", [])),
    kind="U3",
    url="UR",
    open_access_url="L2",
    retracted="U4",
    authors=_our_authors,
    keywords="KW",
)


def _paper(lines: tagged.Entry) -> Record:
    entry = tagged.by_tag(lines, _ITEMISED)
    ours = entry.get("DB") == ["graphrec"] and "U5" in entry
    return _OUR_ENTRY(entry, verbatim=True) if ours else _ENTRY(entry)
