"""Which format a file is in, told from its content. Formats are imported when needed."""

import re
from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING, Any

from graphrec.loaders import jsonrecords, tabular, text
from graphrec.loaders.fields import converted
from graphrec.loaders.formats import idlist
from graphrec.loaders.textfile import NoPapers, Parser, TextFile
from graphrec.model.text import some

if TYPE_CHECKING:
    from graphrec.loaders.formats.table_format import Table

# Format, parser, and how its records begin. The earliest match in the file wins.
_TEXT = [
    ("bibtex", "bibtex.read", r"^[ \t]*@[A-Za-z]+[ \t]*[{(]"),
    ("ris", "ris.read", r"^[ \t]*TY[ \xa0]{1,2}[-–]\s{0,2}[A-Za-z]"),
    ("endnote", "endnote.read_enw", r"^[ \t]*%0[ \t]+[A-Za-z].*\s+%\S\s"),
    ("refworks", "endnote.read_refworks", r"^RT [A-Z].*\n+[A-Z][A-Z0-9] "),
    ("cochrane", "endnote.read_cochrane", r"^Record #\d+ of \d+\s+ID: "),
    ("ovid", "embase.read_ovid_text", r"^<\d+>\s+(?:VN|DB|UI|AN)  - "),
    ("pubmed", "pubmed.read_medline", r"^PMID- ?\d"),
    ("wos", "tables.read_wos_text", r"^(?:FN .*\n+VR |PT [A-Z] *\n+[A-Z]{2} )"),
    ("aminer", "aminer.read_text", r"^#(?:\*.*\n+#[@tcy]|index.*\n+#\*)"),
    ("aan", "aan.read_metadata", r"^id ?= ?\{.*\}\s+(?:author|title) ?= ?\{"),
    ("aan", "aan.read_links", r"^\S+ ==> \S+ *$"),
]
_XML = {
    "feed": ("arxiv", "arxiv.read"),
    "rss": ("arxiv", "arxiv.read"),
    "RDF": ("arxiv", "arxiv.read"),
    "dblp": ("dblp", "dblp.read"),
    "dblpperson": ("dblp", "dblp.read"),
    "bht": ("dblp", "dblp.read"),
    "PubmedArticleSet": ("pubmed", "pubmed.read_xml"),
    "xml": ("endnote", "endnote.read_xml"),
    "records": ("endnote", "endnote.read_xml"),
}
_XML_SIGNS = {
    "arxiv": "arxiv",
    "endnote": "<ref-type|<titles|<records ?/?>\\s*</",
}  # others share its root
# Format, mapping, and fields of which a record has at least one. The first that fits wins.
_JSON = [
    ("openalex", "openalex.work", "authorships abstract_inverted_index referenced_works"),
    ("semantic-scholar", "semantic_scholar.paper", "paperId citedPaper citingPaper"),
    ("semantic-scholar", "semantic_scholar.paper", "externalids citingcorpusid outCitations"),
    ("europepmc", "europepmc.paper", "authorString firstIndexDate inEPMC"),
    ("zotero", "zotero.item", "itemType"),
    ("arxiv", "arxiv.snapshot_line", "authors_parsed journal-ref"),
    ("aminer", "aminer.paper", "n_citation indexed_abstract fos"),
    ("crossref", "crossref.work", "reference-count references-count is-referenced-by-count"),
    ("csl-json", "csl.item", "issued container-title citation-key"),
]
_OWN = "graphrec"
_OUR_LIST = re.compile(r"^ *graphrec-id *=|^DB  - graphrec$", re.MULTILINE)  # its ids are our own
_JSON_START = re.compile(
    rf"(?:\s*{jsonrecords.REMARK})*+"
    r'(?:\s*(?:\[\s*)*(?:\{\s*["}]|\[\s*(?:\]|null|"10\.|$))|\s*\[\[\[)'
)
_UNKNOWN = "not in a format that graphrec reads (docs/formats.md lists them)"
_BINARY = {
    "PK\x03\x04": "a document, or an archive within an archive: only files of records are read",
    "%PDF-": "a PDF: export its record from a reference manager, or list its DOI in a text file",
    "SQLite format": "a database: export the library as BibTeX, RIS or CSL-JSON",
}


def recognise(file: TextFile, columns: Mapping[str, str]) -> tuple[str, Parser]:
    """The format's name and its parser. InputError if graphrec has none.

    `columns` are the headers that a table has for some fields.
    """
    head = file.head
    if not head.strip():
        raise NoPapers(f"{file.name}: the file is empty")
    for start, what in _BINARY.items():
        if head.startswith(start):
            raise NoPapers(f"{file.name}: {what}")
    if head.count("\0", 0, 2000) > 3:
        raise NoPapers(f"{file.name}: not a text file; if it is meant as one, give --encoding")
    if _JSON_START.match(head):
        return _json(file)
    if re.match(r"\s*<[?!A-Za-z]", head):
        return _xml(file)
    matches = [
        (found.start(), name, parser)
        for name, parser, start in _TEXT
        if (found := re.search(start, head, re.MULTILINE))
    ]
    earliest = min(matches, default=None)
    if table := _table(file, head[: earliest[0]] if earliest else head, columns):
        return table.columns.format, table
    if earliest:
        ours = _OUR_LIST.search(head, earliest[0], earliest[0] + 400)
        return _OWN if ours else earliest[1], _imported(earliest[2])
    if re.search(r'^\{"', head, re.MULTILINE):  # its first line is broken
        return _json(file)
    if idlist.fits(head):
        return "id-list", idlist.read
    raise NoPapers(f"{file.name}: {_why_unknown(head)}")


def opens_with_records(file: TextFile) -> bool:
    """Whether no prose comes first, as it does in a document that only quotes records."""
    head = re.sub(r"\A(?:\s|%(?!0 ).*)+", "", file.head)
    first = head.partition("\n")[0]
    starts = [r"\[*\s*\{\s*\"", r"<\?xml", f"<(?:{'|'.join(_XML)})\\b"]
    starts += [start for _, _, start in _TEXT]
    return bool(
        any(re.match(start, head, re.MULTILINE) for start in starts)
        or idlist.fits(first)
        or _table(file, first, {})
    )


def _imported(name: str) -> Any:
    module, _, function = name.partition(".")
    return getattr(import_module(f"graphrec.loaders.formats.{module}"), function)


def _table(file: TextFile, start: str, given: Mapping[str, str]) -> Table | None:
    """The table under a vendor's header in `start`, or else under its likeliest line."""
    from graphrec.loaders.formats import embase
    from graphrec.loaders.formats.table_format import Table
    from graphrec.loaders.formats.tables import CITATIONS, PAPERS, VENDORS

    if turned := embase.by_column(file, start):
        return Table(embase.TABLE.fitted(turned[0], given), *turned)
    known = PAPERS.keys | CITATIONS.telling | set(map(tabular.column_key, given.values()))
    candidates = []
    for header in tabular.headers(start):
        for table in VENDORS:
            if table.match(header):
                return Table(table.fitted(header, given), header)
        if known.isdisjoint(header.names):
            continue
        papers = PAPERS.fitted(header, given)
        columns, pair = papers.columns, CITATIONS.match(header)
        if "citing" in columns and "cited" in columns:
            pair = f"{columns['citing']}+{columns['cited']}"
        elif "title" in columns or len(columns) > 3:
            pair = None
        if pair:
            citing, cited = pair.split("+")
            links = replace(CITATIONS, columns={"citing": citing, "cited": cited})
            candidates.append((max(2, len(columns)), header, links))
        elif columns.keys() & {"title", "doi", "pmid", "arxiv"}:
            alone = len(set(header.names)) == 1  # a lone DOI is an id list's, "# Title" is prose
            if not alone or (header.line == 1 and "title" in columns and file.head[0] != "#"):
                candidates.append((len(columns), header, papers))
    if not candidates:
        return None
    _, header, table = max(candidates, key=lambda candidate: candidate[0])
    header.check_unique(sorted(table.keys), file)
    return Table(table, header)


def _why_unknown(head: str) -> str:
    """What a table lacks, if the file looks like one."""
    header, *later = tabular.headers(head)
    if len(header.names) > 1 and not any(header.names[1:]):  # a sheet's title, above its header
        header = next((each for each in later if sum(map(bool, each.names)) > 1), header)
    names = set(header.names)
    if {"reader", "paper"} <= names:
        return "a table of marks, not of papers; `graphrec mark --from` reads it"
    if names & {"mergeintoid", "deleteddate"}:
        return "OpenAlex's list of merged or deleted ids, not papers"
    if len(names) > 1 and all(len(name) < 30 for name in names):
        return (
            "not in a format that graphrec reads; as a table, it needs a header with a title or "
            "doi column, or with citing and cited columns. It has "
            f"{text.for_message(some(header.labels, 20))}; rename one, or load it with "
            "--column title=HEADER"
        )
    return _UNKNOWN


def _xml(file: TextFile) -> tuple[str, Parser]:
    from graphrec.loaders.xmlrecords import root_tag

    root = root_tag(file.head)
    name, parser = _XML.get(root, ("", ""))
    if root.lower() == "html":
        raise NoPapers(f"{file.name}: a web page, not an export of papers")
    if not name or not re.search(_XML_SIGNS.get(name, ""), file.head, re.IGNORECASE):
        raise NoPapers(f"{file.name}: {_UNKNOWN}")
    return name, _imported(parser)


def _json(file: TextFile) -> tuple[str, Parser]:
    """The format that most of the first records are in, and its parser."""
    objects: list[dict[str, Any]] = []
    broken = None
    for line, raw in islice(jsonrecords.records(file), 1000):
        if isinstance(raw, dict):
            objects.append(raw)
        elif isinstance(raw, ValueError):
            broken = broken or file.error(line, str(raw))
        if len(objects) == 20:
            break
    if broken and not objects:
        raise broken
    kinds = [kind for raw in objects if (kind := _json_kind(raw))]
    if objects and not kinds:
        raise NoPapers(f"{file.name}: {_not_papers(objects[0])}")
    foreign = [kind for kind in kinds if kind[0] != _OWN]
    if 4 * len(foreign) < len(kinds):
        return _OWN, _imported("native.read")
    name, mapping = max(foreign, key=foreign.count, default=("id-list", "idlist.stub"))
    return name, lambda file: converted(_imported(mapping), jsonrecords.records(file), file.name)


def _json_kind(raw: dict[str, Any]) -> tuple[str, str] | None:
    fields = raw["data"] if isinstance(raw.get("data"), dict) else raw
    if re.match(r"https://openalex\.org/[^W]", str(fields.get("id"))):
        return None
    for name, mapping, telling in _JSON:
        if not fields.keys().isdisjoint(telling.split()):
            return name, mapping
    if fields.keys().isdisjoint(("authors", "references")):
        if str(fields.get("id")).startswith("https://openalex.org/W"):
            return "openalex", "openalex.work"
        if "DOI" in fields and isinstance(fields.get("title"), list):
            return "crossref", "crossref.work"
        if "type" in fields and not fields.keys().isdisjoint(("author", "DOI", "URL")):
            return "csl-json", "csl.item"
    keys = {key.strip().lower() for key in fields}
    is_stub = bool(keys & {"id", "ids", "doi"}) and not keys & {"name", "display_name"}
    return (_OWN, "") if "title" in keys or is_stub else None


def _not_papers(raw: dict[str, Any]) -> str:
    if said := "; ".join(str(raw[key]) for key in ("error", "message", "errMsg") if key in raw):
        return f"an error reply from a service, not papers: {text.for_message(said)}"
    id_ = str(raw.get("id"))
    if id_.startswith("https://openalex.org/A") or "authorId" in raw:
        return "it describes authors, not papers; `graphrec fetch` gets an author's papers"
    if id_.startswith("https://openalex.org/"):
        return "it holds OpenAlex institutions, sources or topics, not works"
    return f"JSON without papers: no entry has a title or an id (fields: {list(raw)[:8]})"
