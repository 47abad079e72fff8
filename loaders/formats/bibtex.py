"""BibTeX and BibLaTeX. bibtexparser finds the fields, in one part of the file at a time."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from bibtexparser import model
from bibtexparser.entrypoint import parse_string

from graphrec.loaders import references, text
from graphrec.loaders.fields import Fields, Getter, NotAPaper, at, converted, kind_at
from graphrec.loaders.formats import scopus, wos
from graphrec.loaders.textfile import MAX_RECORD, TOO_LONG, TextFile
from graphrec.loaders.values import eprints, noted_ids, prefixed, registry_id, with_ids
from graphrec.model.records import Record, Skipped

MAX_MACRO = 10_000  # characters that a @string may expand to
MAX_SIGNS = 500_000  # braces, commas, quotes and lines in one entry

Values = dict[str, str]  # an entry's, by lower-case field, with "@type" and "@key"

_PART = 1 << 17
_START = re.compile(r"[ \t]*@[A-Za-z]+[ \t]*[{(]")
_KEYLESS = re.compile(r"^([ \t]*@(?!string)[a-z]+[ \t]*\{)(?=\s*[\w-]+\s*=)", re.I | re.M)
_CROSSREF = re.compile(r"crossref\s*=\s*[{\"]([^{}\"]+)", re.IGNORECASE)
_PIECE = re.compile(r"\s*(?:([{\"])|([^\s#{}\"]+))")
_JOINER = re.compile(r"\s*(#|$)")
_NESTING = re.compile(r"\\.|[{}\"]", re.DOTALL)
_INHERITED = ("year", "month", "date", "booktitle", "journal", "volume", "publisher")

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # we report its failures


def read(file: TextFile) -> Iterator[Record | Skipped]:
    return converted(paper, _with_parents(file), file.name)


def _with_parents(file: TextFile) -> Iterator[tuple[int, Values | ValueError]]:
    """Each BibTeX entry, with the venue and year of the one that its `crossref` names."""
    wanted = {key.lower() for _, part in _parts(file) for key in _CROSSREF.findall(part)}
    parents = {
        key: {"booktitle": entry.get("title", "")}
        | {field: entry[field] for field in _INHERITED if field in entry}
        for _, entry in (_entries(file) if wanted else ())
        if isinstance(entry, dict) and (key := entry["@key"].lower()) in wanted
    }
    for line, entry in _entries(file):
        if isinstance(entry, dict) and "crossref" in entry:
            entry = parents.get(entry["crossref"].lower(), {}) | entry
        yield line, entry


def _parts(file: TextFile) -> Iterator[tuple[int, str]]:
    """Runs of whole entries, each with its first line. Lines commented out with % are blanked."""
    lines: list[str] = []
    first, size, depth = 1, 0, 0
    for number, line in file.lines():
        if "@" in line and _START.match(line):
            depth = 0
            if size > _PART:
                yield first, "".join(lines)
                lines, first, size = [], number, 0
        elif depth < 2 and line.lstrip().startswith("%"):
            line = "\n"
        depth += line.count("{") - line.count("}")
        lines.append(line)
        size += len(line)
        if size > MAX_RECORD or len(lines) > MAX_SIGNS:
            raise file.error(first, TOO_LONG)
    yield first, "".join(lines)


def _entries(file: TextFile) -> Iterator[tuple[int, Values | ValueError]]:
    macros: dict[str, str] = {}
    for first, part in _parts(file):
        if len(part) > MAX_SIGNS and sum(map(part.count, '{},"@=')) > MAX_SIGNS:
            raise file.error(first, f"an entry has more than {MAX_SIGNS:,} braces and fields")
        for block in parse_string(_KEYLESS.sub(r"\1,", part), parse_stack=[]).blocks:
            line = first + (block.start_line or 0)
            try:
                if entry := _entry(block, macros):
                    yield line, entry
            except ValueError as error:
                yield line, error


def _entry(block: model.Block, macros: dict[str, str]) -> Values | None:
    while isinstance(block, model.ParsingFailedBlock):  # a repeated key or field does no harm
        if block.ignore_error_block is None:
            cause = str(getattr(block.error, "abort_reason", block.error)).strip()
            unclosed = "block start" in cause or "end of file" in cause
            raise ValueError(
                f"not valid BibTeX: {'a brace is never closed' if unclosed else cause}"
            )
        block = block.ignore_error_block
    if isinstance(block, model.String):
        if len(value := _value(block.key, block.value, macros)) > MAX_MACRO:
            raise ValueError(f"@string {block.key} is longer than {MAX_MACRO:,} characters")
        macros[block.key.lower()] = value
    if not isinstance(block, model.Entry) or block.entry_type in {"control", "xdata", "set"}:
        return None
    entry = {"@type": block.entry_type, "@key": block.key}
    for field in block.fields:
        name = "".join(field.key.lower().split()[-1:])  # stray words may stand before it
        if value := _value(name, field.value, macros):
            repeats = name == "keywords" and name in entry
            entry[name] = f"{entry[name]}, {value}" if repeats else entry.get(name, value)
    return entry


def _value(name: str, source: str, macros: dict[str, str]) -> str:
    """Braced and quoted pieces, numbers and macros, joined by #."""
    if source[:1] == "{" and source.find("}") == len(source) - 1:
        return source[1:-1].strip()
    pieces: list[str] = []
    position = size = 0
    while piece := _PIECE.match(source, position):
        if piece[2]:
            pieces.append(macros.get(piece[2].lower(), piece[2]))
            position = piece.end()
        else:
            position = _closing(source, piece.start(1)) + 1
            pieces.append(source[piece.end() : position - 1])
        if (size := size + len(pieces[-1])) > len(source) + 10 * MAX_MACRO:
            raise ValueError(f"the macros in {name} expand too far")
        if joiner := _JOINER.match(source, position):
            position = joiner.end()
        elif "=" in source[position:]:
            raise ValueError(f"not valid BibTeX: a comma is missing after {name[:40]}")
        else:
            return source  # words without braces around them
    return "".join(pieces).strip()


def _closing(source: str, start: int) -> int:
    depth = int(source[start] == "{")
    end = "}" if depth else '"'
    for sign in _NESTING.finditer(source, start + 1):
        depth += (sign[0] == "{") - (sign[0] == "}")
        if not depth and sign[0] == end:
            return sign.start()
    return len(source) - source.endswith(end)  # a brace within it is never closed


def _split(value: str | None, separator: str) -> list[str]:
    """The parts between matches of `separator` that no braces protect."""
    if not value:
        return []
    parts, start, depth = [], 0, 0
    for sign in re.finditer(rf"\\.|[{{}}]|({separator})", value):
        depth += (sign[0] == "{") - (sign[0] == "}")
        if sign[1] and not depth:
            parts.append(value[start : sign.start()])
            start = sign.end()
    return [*parts, value[start:]]


def _unwrapped(value: str | None) -> str:
    """Web of Science puts a second pair of braces around whole lists."""
    if value and value[0] == "{" and _closing(value, 0) == len(value) - 1:
        return value[1:-1]
    return value or ""


def _name(name: str) -> str:
    if "family=" not in name or name.lstrip()[0] == "{":
        return name
    parts = dict(re.findall(r"(\w+)=([^,]*)", name))  # BibLaTeX's extended form
    return f"{parts.get('prefix', '')} {parts.get('family')}, {parts.get('given', '')}".strip(", ")


def _authors(entry: Values) -> list[str]:
    edited = entry["@type"] in {"book", "collection"}
    names = entry.get("author") or (entry.get("editor") if edited else None)
    return [_name(name) for name in _split(names, r"\s(?i:and)(?=\s)")]


def _people(entry: Values) -> list[Any]:
    orcids = _unwrapped(entry.get("orcid-numbers"))
    return wos.with_orcids(_authors(entry), orcids.split("\n")) if orcids else _authors(entry)


def _keywords(entry: Values) -> list[str]:
    fields = ("author_keywords", "keywords", "keyword", "keywords-plus")
    lists = [_unwrapped(entry[field]) for field in fields if field in entry]
    return [word for words in lists for word in _split(words, ";" if ";" in words else ",")]


def _unescaped(paths: str) -> Getter:
    get = at(paths)
    return lambda entry: text.from_latex_escapes(get(entry) or "")


_url = _unescaped("url|howpublished|ee|bdsk-url-1")
_venue = at(
    "journal|journaltitle|booktitle|eventtitle|school|institution|publisher|archiveprefix|eprinttype"
)


def _ids(entry: Values) -> list[str | None]:
    get = entry.get
    archive = (get("eprinttype") or get("archiveprefix") or "arxiv").lower()
    eprint = get("eprint") or get("arxivid")
    dblp = entry["@key"].startswith("DBLP:") and entry["@key"][5:]
    return [
        prefixed("pmid", eprint) if archive == "pubmed" else registry_id(eprint, "arxiv"),
        registry_id(f"pmid:{_unwrapped(get('pmid'))}", "pmid") if get("pmid") else None,
        prefixed("dblp", dblp or None),
        wos.accession(_unwrapped(get("unique-id"))),
        scopus.eid_in(_url(entry)),
        *eprints(_url(entry), *map(get, ("journal", "journaltitle", "volume", "number"))),
        *noted_ids(get("note")),
    ]


def _cited(entry: Values) -> list[references.Cited]:
    if lines := _unwrapped(entry.get("cited-references")):
        return references.web_of_science("\n".join(map(text.from_latex_escapes, lines.split("\n"))))
    return references.scopus(text.from_latex_escapes(entry.get("references", "")))


def _title(entry: Values) -> str:
    return ": ".join(entry[field] for field in ("title", "subtitle") if field in entry)


_PAPER = Fields(
    text.from_latex_and_html,
    key="@key",
    title=_title,
    doi=_unescaped("doi"),
    ids=_ids,
    abstract="abstract|abstractnote",
    year="year|earlyaccessdate",
    month=lambda entry: _unwrapped(entry.get("month")).partition(" ")[0],
    date="date",
    venue=_venue,
    volume="volume",
    pages="pages|eid|article-number",
    kind=kind_at("@type"),
    url=_url,
    retracted=lambda entry: "Retracted Publication" in entry.get("type", ""),
    authors=_people,
    keywords=_keywords,
    references=lambda entry: [_cited_key(key) for key in _split(entry.get("cites"), ",")],
    cited=_cited,
)


def _cited_key(key: str) -> str | None:
    return registry_id(key, "doi") or prefixed("local", key)


def _listed(entry: Values, field: str) -> list[str]:
    return [text.from_latex(item) for item in _split(entry.get(field), ",")]


# What `graphrec.lists.citations.bibtex` wrote: its text was clean already, and must not change.
_OUR_PAPER = Fields(
    text.from_latex,
    id=lambda entry: text.from_latex(entry["graphrec-id"]),
    ids=lambda entry: [_unescaped("doi")(entry), *_listed(entry, "graphrec-aliases")],
    title="title",
    abstract="abstract",
    year="year",
    date="date",
    venue="journal|booktitle|school|institution|publisher|howpublished",
    volume="volume",
    pages=lambda entry: entry.get("pages", "").replace("--", "-"),
    kind=lambda entry: text.from_latex(entry.get("graphrec-kind", "")),
    url=_unescaped("url"),
    open_access_url=_unescaped("graphrec-open-access"),
    retracted="graphrec-retracted",
    authors=lambda entry: with_ids(_authors(entry), _listed(entry, "graphrec-author-ids")),
    keywords=lambda entry: _split(entry.get("keywords"), ","),
)


def paper(entry: Values) -> Record:
    if "graphrec-id" in entry:
        return _OUR_PAPER(entry, verbatim=True)
    is_volume = entry["@type"] in {"proceedings", "mvproceedings"} or (
        entry["@type"] == "book" and entry.get("title", "").startswith("Proceedings of")
    )
    if is_volume and "author" not in entry:  # some publishers give that type to papers
        raise NotAPaper("the front matter of a proceedings volume, not a paper")
    return _PAPER(entry)
