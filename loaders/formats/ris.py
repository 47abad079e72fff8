"""RIS, in the dialects of EndNote, Zotero, Scopus, Ovid and publishers' sites."""

import re
from typing import Any

from graphrec.loaders import references, tagged, text
from graphrec.loaders.fields import Fields, at, kind_at
from graphrec.loaders.formats import scopus, wos
from graphrec.loaders.tagged import Tags
from graphrec.loaders.values import (
    eprints,
    find_dois,
    keywords_or_terms,
    kind_of,
    many,
    pubmed_id,
    registry_id,
    says_retracted,
    scalar,
    split,
    with_ids,
)
from graphrec.model.records import Record

_LINE = re.compile(r"[ \t]*([A-Z][A-Z0-9])(?:[ \xa0]{2}[-–]| -(?= |$))(.*)")
_ANY_VENUE = at("T2|JF|JO|JA|J2|J1|BT|C3|PB")
_LINKS = at("UR|L2")
_PSYCINFO_ID = re.compile(r"\d{4}-\d{5}-\d{3}")
_ITEMISED = {"KW", "AU", "A1", "UR", "DO", "CR"}
# By tag, the databases that keep the PMID there.
_PMID_IN = {
    "PM": re.compile(""),
    "C2": re.compile("^Scopus"),
    "C5": re.compile("(?i)^embase"),
    "AN": re.compile("(?i)pubmed|medline|nlm"),
    "ID": re.compile("^Ovid MEDLINE"),
}


def _authors(tags: Tags) -> list[str]:
    edited = kind_of(scalar(tags.get("TY"))) == "book"
    names = many(at("AU|A1|ED|A2|A3" if edited else "AU|A1")(tags))
    names = [name.rstrip(",") for name in names]  # EndNote ends a group's name with a comma
    if len(names) % 2 == 0 and names[: len(names) // 2] == names[len(names) // 2 :]:
        return names[: len(names) // 2]  # IEEE Xplore lists the authors twice
    return names


def _ids(tags: Tags) -> list[str | None]:
    accession, urls = scalar(tags.get("AN")), many(_LINKS(tags))
    database = " ".join(tags.get("DB", []) + tags.get("DP", []))
    numbers = [scalar(tags.get(tag)) for tag, name in _PMID_IN.items() if name.search(database)]
    numbers += [n for n in split(tags.get("C3"), ",") if n.startswith("PUBMED")]  # Cochrane's
    return [
        next(filter(None, map(pubmed_id, filter(None, numbers))), None),
        wos.accession(accession),
        *map(scopus.eid_in, urls),
        *eprints(*urls[:2], *map(tags.get, ("T2", "JO", "JF", "VL", "M1"))),
    ]


def _doi(tags: Tags) -> Any:
    """Other links than doi.org's may hold a DOI with a file name after it."""
    return tags.get("DO") or [
        *(v for tag in ("DI", "M3", "L3") for v in tags.get(tag, ()) if find_dois(v)),
        *(v for tag in ("L1", "L2") for v in tags.get(tag, ()) if registry_id(v, "doi")),
    ]


def _cited(tags: Tags) -> list[references.Cited]:
    in_psycinfo = _PSYCINFO_ID.fullmatch(scalar(tags.get("ID")))
    notes = [note.partition("References: ")[2] for note in tags.get("N1", ())]
    return [
        *(cited for note in notes if note for cited in references.scopus(note)),
        *map(references.free_text, tags.get("CR", ())),
        *(references.free_text(each) for each in tags.get("M1", ()) if in_psycinfo and "(" in each),
    ]


def _venue(tags: Tags) -> Any:
    """Beside a journal's full name, EBSCO and Ovid give the title in another language as T2."""
    journal = tags.get("TY") == ["JOUR"] and tags.get("JF")
    return journal or _ANY_VENUE(tags)


from_tags = Fields(
    key="ID",
    title="TI|T1|CT|BT|ST",
    doi=_doi,
    ids=_ids,
    abstract=lambda tags: " ".join(many(at("AB|N2")(tags))),
    year="PY|Y1",
    date=lambda tags: _date(scalar(at("PY|Y1")(tags)), scalar(at("DA|Y1")(tags))),
    venue=_venue,
    volume="VL|VO",
    pages="SP|C7",
    last_page="EP",
    kind=kind_at("TY"),
    url=_LINKS,
    retracted=lambda tags: says_retracted(*tags.get("M3", ()), *tags.get("N1", ())),
    authors=_authors,
    keywords=lambda tags: keywords_or_terms(split(tags.get("KW"))),
    cited=_cited,
)


def _date(year: str, date: str) -> str:
    """EndNote's date is "Feb 1", without the year."""
    return date if not date or re.search(r"\d{4}", date) else f"{year[:4]} {date}"


# What `graphrec.lists.citations.ris` wrote: its text was clean already, and must not change.
_OUR_PAPER = Fields(
    text.plain,
    id="U5",
    ids=lambda tags: tags.get("DO", []) + tags.get("U1", []),
    title="TI",
    abstract="AB",
    year="PY",
    date="DA",
    venue="T2",
    volume="VL",
    pages=lambda tags: "-".join(tags.get("SP", []) + tags.get("EP", [])),
    kind="U3",
    url="UR",
    open_access_url="L2",
    retracted="U4",
    authors=lambda tags: with_ids(tags.get("AU", []), tags.get("U2", [])),
    keywords="KW",
)


def _paper(lines: tagged.Lines) -> Record:
    tags = tagged.by_tag(lines, _ITEMISED)
    ours = tags.get("DB") == ["graphrec"] and "U5" in tags
    return _OUR_PAPER(tags, verbatim=True) if ours else from_tags(tags)


read = tagged.parser(_paper, _LINE, first={"TY"}, last="ER", once=True)
