"""Embase's tables, from embase.com and from Ovid, its layout by column, and Ovid's text."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from graphrec.loaders import tabular, tagged
from graphrec.loaders.formats.table_format import TableFormat
from graphrec.loaders.textfile import MAX_RECORD, TOO_LONG, TextFile
from graphrec.loaders.values import find_dois, index_terms
from graphrec.model.records import Record

MAX_FIELDS = 200

_BY_COLUMN = re.compile(
    r'^ *"? *(?i:TITLE) *"? *([,;\t])(?!"?(?:ORIGINAL|AUTHOR|SOURCE)).*\n(?:.*\n){0,3}?'
    r'"?(?:AUTHOR NAMES|SOURCE(?: TITLE)?|PUBLICATION YEAR|ABSTRACT)"?\1',
    re.MULTILINE,
)
_PAGES = r"\w+(?:-\w+)?"
_SOURCES = [
    re.compile(pattern)
    for pattern in (
        # "Tides (2020) 3:1 (1-9). Date of Publication: 1 May 2020"
        rf"(?P<venue>.+?) \((?P<year>\d{{4}})\)(?: (?P<volume>\d\w*))?"
        rf"(?:[^()]*\((?P<pages>{_PAGES})\))?",
        # Ovid's Embase: "Tides. 3 (1) (pp 1-9), 2020. Date of Publication: May 2020."
        r"(?P<venue>.+?)\. (?:Conference: .*?\. )?(?:(?P<volume>\d\w*) ?)?(?:\([^()]*\) )??"
        rf"\((?:pp (?P<pages>{_PAGES})|no pagination)\), (?P<year>\d{{4}})",
        # Ovid's MEDLINE: "Tides. 3(1):1-9, 2020 May."
        rf"(?P<venue>.+?)\. (?P<volume>\d\w*)[^:,]*(?::(?P<pages>{_PAGES}))?, (?P<year>\d{{4}})",
        r"(?P<venue>.+?)\.?(?: Date of Publication|$)",
    )
]
_LABELLED = {
    "date": re.compile(r"Date of Publication: ([^.]+)"),
    "pages": re.compile(r"Article Number: (\w+)"),
}
_NEXT_TERM = re.compile(r", (?![^()]{0,300}\))")
_SUBHEADINGS = re.compile(r" \([a-z ,]+\)$")


def _or_source(field: str) -> Callable[[str, str], str]:
    """Takes a cell or, if that is empty, `field` from the citation in the Source column."""

    def get(cell: str, source: str) -> str:
        if cell or not source:
            return cell
        source = source[:1000]
        found = next(filter(None, (pattern.match(source) for pattern in _SOURCES)), None)
        labelled = _LABELLED[field].search(source) if field in _LABELLED else None
        return (found.groupdict().get(field) if found else "") or (labelled[1] if labelled else "")

    return get


def _doi(cell: str, *links: str) -> str:
    return cell or next(iter(find_dois(" ".join(links))), "")


def _keywords(*cells: str) -> list[str]:
    """From "kelp, sea urchin (diagnosis, therapy)"."""
    terms = index_terms(*(cell if ";" in cell else _NEXT_TERM.sub(";", cell) for cell in cells))
    return [_SUBHEADINGS.sub("", term) for term in terms]


def by_column(file: TextFile, head: str) -> tuple[tabular.Header, tabular.Rows] | None:
    """A file that has a field a line, its name and then its values, as a header and rows."""
    if not (start := _BY_COLUMN.search(head)):
        return None
    # A header that no line repeats, so that every line from here on is a row.
    above = tabular.Header(head.count("\n", 0, start.start()), start[1], ["\0"], [])
    labels: dict[str, None] = {}
    for number, cells in tabular.rows(file, above):
        if isinstance(cells, list) and any(cells[1:]):
            labels[cells[0].upper()] = None
            if len(labels) > MAX_FIELDS:
                raise file.error(number, f"the records have more than {MAX_FIELDS} kinds of field")

    def rows() -> Iterator[tuple[int, list[str] | ValueError]]:
        first = 0

        def record(row: tuple[int, list[str] | ValueError]) -> int:
            nonlocal first
            first = row[0] if isinstance(row[1], list) and row[1][0].upper() == "TITLE" else first
            return first

        for line, fields in groupby(tabular.rows(file, above), record):
            values: dict[str, str] = {}
            for number, cells in fields:
                if isinstance(cells, ValueError):
                    yield number, cells
                else:
                    values.setdefault(cells[0].upper(), "; ".join(filter(None, cells[1:])))
                    if sum(map(len, values.values())) > MAX_RECORD:
                        raise file.error(line, TOO_LONG)
            if not (file.damaged and line == first):  # no record follows, so it may be cut short
                yield line, [values.get(label, "") for label in labels]

    return tabular.Header.of(above.line, above.separator, list(labels)), rows


TABLE = TableFormat(
    "embase",
    recognised_by=[
        "Title + Embase Accession ID|Embase Link|Medline PMID|PUI|AiP/IP Entry Date"
        "|Emtree Medical Index Terms|Emtree Medical Index Terms (Major Focus)",
        "Title + Author Names + Source + Date of Publication|Full Text Link|Open URL Link",
    ],
    columns={
        "doi": (_doi, "DOI", "Full Text Link", "Open URL Link"),
        "pmid": "Medline PMID",
        "title": "Title|Original Title",
        "abstract": "Abstract|Original Abstract",
        "year": (_or_source("year"), "Publication Year", "Source"),
        "date": (_or_source("date"), "Date of Publication", "Source"),
        "venue": (_or_source("venue"), "Source title", "Source"),
        "volume": (_or_source("volume"), "Volume", "Source"),
        "pages": (_or_source("pages"), "First Page|Pages", "Source"),
        "url": "Full Text Link|Embase Link",
        "authors": "Author Names",
        "keywords": (
            _keywords,
            "Author Keywords",
            "Emtree Drug Index Terms (Major Focus)",
            "Emtree Medical Index Terms (Major Focus)",
            "Emtree Drug Index Terms",
            "Emtree Medical Index Terms",
        ),
    },
)
OVID = TableFormat(
    "ovid",
    recognised_by=["TI + SO + ORN|VN", "TI + SO + UI + DB"],
    columns={
        "doi": "DO",
        "pmid": (
            lambda pmid, number, database: pmid or number * ("MEDLINE" in database),
            *("PM", "UI", "DB"),
        ),
        "title": "TI",
        "abstract": "AB",
        "year": (_or_source("year"), "YR", "SO"),
        "date": (_or_source("date"), "DP", "SO"),
        "venue": (_or_source("venue"), "JN", "SO"),
        "volume": (_or_source("volume"), "VO", "SO"),
        "pages": (_or_source("pages"), "PG", "SO"),
        "kind": "PT",
        "authors": "FA|AU",
        "keywords": (index_terms, "KW|KF", "MH"),
    },
)


def _from_ovid_text(lines: tagged.Lines) -> Record:
    """Its tags are the table's columns."""
    tags = tagged.by_tag(lines)
    return OVID.record({tag.lower(): "\n".join(values) for tag, values in tags.items()})


read_ovid_text = tagged.parser(
    _from_ovid_text, re.compile(r"(<(?=\d+>\s*$)|[A-Z]{2}(?=  -))(?:  -)?(.*)"), first={"<"}
)
