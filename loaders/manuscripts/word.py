"""Word manuscripts, as they read with their tracked changes accepted."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from graphrec.errors import InputError
from graphrec.loaders.manuscripts import prose
from graphrec.loaders.manuscripts.parts import MAX_MEGABYTES, MAX_TEXT, Parts, too_long

MAX_XML = 30_000_000  # bytes, unpacked
MAX_UNPACKED = 4 * MAX_MEGABYTES * 1_000_000
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # what Word wraps an encrypted document in
# What zipfile, lxml and python-docx raise for a part that is missing or is not what it should be.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError),
    *(OpcError, LookupError, ValueError, AttributeError),
)
_SPACES = {qn("w:br"): "\n", qn("w:tab"): " ", qn("w:noBreakHyphen"): "-"}


def read(path: Path, encoding: str | None, alone: bool) -> Parts:
    with path.open("rb") as file:
        if file.read(4) == _COMPOUND_FILE:
            raise InputError(
                f"{path}: the document is encrypted, or in Word's old format; "
                "save it as .docx without a password"
            )
    try:
        _check_size(path)
        return _parts(path, docx.Document(str(path)))
    except _DAMAGE as error:
        raise InputError(f"{path}: the file is damaged, or is no Word document") from error


def _check_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        sizes = [(file.filename, file.file_size) for file in archive.infolist()]
    markup = sum(size for name, size in sizes if "/media/" not in name)
    if markup > MAX_XML or sum(size for _, size in sizes) > MAX_UNPACKED:
        raise InputError(
            f"{path}: unpacked, it is over the limit of {MAX_UNPACKED // 10**6} MB, "
            f"or of {MAX_XML // 10**6} MB without pictures"
        )


def _parts(path: Path, document: Any) -> Parts:
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    title, blocks = "", list[str]()
    for paragraph in document.element.iter(qn("w:p")):  # also in tables and generated lists
        style = styles.get(paragraph.style, "")
        if not (text := _text(paragraph)).strip():
            continue
        if style == "title" and not title:
            title = text
        elif style == "abstract" and not prose.has_abstract("\n".join([*blocks[:30], text])):
            blocks.append(f"Abstract\n{text}")
        else:
            blocks.append("# " * style.startswith("heading") + text)
    if sum(map(len, blocks)) > MAX_TEXT:
        raise too_long(path)
    parts = prose.parts_of("\n\n".join(blocks), title)
    # Zotero, Mendeley and EndNote keep each citation's DOI in a field's code.
    codes = "".join(code.text or "" for code in document.element.iter(qn("w:instrText")))
    links = [codes.replace("<", " <")]
    for relation in document.part.rels.values():
        if relation.is_external:
            links.append(relation.target_ref)
        elif relation.reltype in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES):
            notes = map(_text, parse_xml(relation.target_part.blob))
            parts.reference_list += [note.strip() for note in notes if re.search(r"\d{4}", note)]
    parts.links = " ".join(links)
    return parts


def _text(element: Any) -> str:
    pieces = element.iter(qn("w:t"), *_SPACES)
    return "".join(_SPACES.get(piece.tag, piece.text or "") for piece in pieces)
