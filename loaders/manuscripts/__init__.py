"""Drafts: manuscripts, or files of records.

tex, markdown, pdf, word    from a file to its `Parts`; all but the first through `prose`
citing                      which entries of its bibliographies it cites
"""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from graphrec.errors import InputError
from graphrec.loaders import references
from graphrec.loaders.entries import entries_of
from graphrec.loaders.manuscripts import citing, prose
from graphrec.loaders.manuscripts.parts import MAX_MEGABYTES, Parts, text_of
from graphrec.loaders.recognition import opens_with_records
from graphrec.loaders.textfile import TextFile
from graphrec.model.drafts import Draft
from graphrec.model.records import Person, Record
from graphrec.model.text import some

__all__ = ["MAX_MEGABYTES", "MAX_REFERENCES", "SUFFIXES", "read"]

MAX_REFERENCES = 5_000
_READERS = {
    **dict.fromkeys([".tex", ".ltx"], "tex"),
    **dict.fromkeys([".md", ".markdown", ".qmd", ".rmd"], "markdown"),
    ".pdf": "pdf",
    ".docx": "word",
}
SUFFIXES = (*_READERS, ".txt")
_TO_CONVERT = (".doc", ".odt", ".rtf", ".pages")


def read(
    path: Path, bib: Path | None = None, encoding: str | None = None, *, alone: bool = False
) -> list[Draft]:
    """The manuscript, or a draft for each record of a library file.

    `bib` takes the place of the bibliographies that a manuscript names. With `alone`, no file
    that it names is opened.
    """
    if not path.is_file():
        raise InputError(f"{path}: {'not a regular' if path.exists() else 'no such'} file")
    if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
        raise InputError(f"{path}: over the limit of {MAX_MEGABYTES} MB")
    if (suffix := path.suffix.lower()) in _TO_CONVERT:
        raise InputError(f"{path}: save it as .docx, .pdf or .txt first")
    try:
        if suffix in _READERS:
            reader = import_module(f"{__name__}.{_READERS[suffix]}")
            parts = reader.read(path, encoding, alone)
        elif suffix == ".txt" and not opens_with_records(TextFile(path, encoding)):
            parts = prose.parts_of(text_of(path, encoding))
        else:
            return _records(path, bib, encoding)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return [_draft(path, parts, citing.cited(path, parts, bib, encoding, alone))]


def _records(path: Path, bib: Path | None, encoding: str | None) -> list[Draft]:
    cited, entries = citing.cited(path, Parts(), bib, encoding, True), entries_of(path, encoding)
    first, *others = (Draft(record, bibliography=cited.records) for record in entries.records)
    remarks = (*entries.remarks, *cited.remarks)
    return [replace(first, name="" if others else path.name, remarks=remarks), *others]


def _draft(path: Path, parts: Parts, cited: citing.Cited) -> Draft:
    if not any(map(str.isalpha, parts.title + parts.abstract + parts.body)):
        raise InputError(f"{path}: the manuscript holds no text")
    if len(cited.listed) > MAX_REFERENCES:
        raise InputError(f"{path}: over the limit of {MAX_REFERENCES:,} references")
    record = Record(
        title=parts.title[: prose.MAX_TITLE],
        abstract=parts.abstract[: prose.MAX_ABSTRACT],
        authors=tuple(map(Person, dict.fromkeys(parts.authors))),
        references=tuple(references.ids_in(f"{parts.body} {parts.links}")[:MAX_REFERENCES]),
    )
    unread = [f"Could not open what it includes: {some(parts.unread)}."] if parts.unread else []
    return Draft(
        record, path.name, parts.body, cited.records, cited.listed, (*unread, *cited.remarks)
    )
