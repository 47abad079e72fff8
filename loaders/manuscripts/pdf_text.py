"""A program that prints a PDF's text as JSON: `pdf_text.py FILE MAX_PAGES MAX_CHARACTERS`.

PDFium is not thread-safe, and a small file can make it crash or fill the memory, so it runs apart.
"""

import json
import sys
from contextlib import suppress
from statistics import median
from typing import Any

import pypdfium2 as pdfium

MAX_MEMORY = 2 << 30
_FIRST = 4_000  # characters of the first page, among which the title is


def extract(path: str, max_pages: int, room: int) -> dict[str, Any]:
    """`pages`, and `opening`: the first lines, each with its letters' height. Or a `fault`."""
    try:
        document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        return {"fault": "encrypted" if locked else "damaged"}
    if len(document) > max_pages:
        return {"fault": "pages"}
    pages = []
    for page in document:
        pages.append(page.get_textpage().get_text_range())
        page.close()
        if (room := room - len(pages[-1])) < 0:
            return {"fault": "long"}
    return {"pages": pages, "opening": _opening(document[0].get_textpage())}


def _opening(text: Any) -> list[tuple[str, float]]:
    lines: list[list[tuple[str, float]]] = [[]]
    for place in range(min(text.count_chars(), _FIRST)):
        if (letter := chr(pdfium.raw.FPDFText_GetUnicode(text, place))) == "\n":
            lines.append([])
        else:
            _, bottom, _, top = text.get_charbox(place, loose=True)
            upright = abs(pdfium.raw.FPDFText_GetCharAngle(text, place)) < 0.1
            lines[-1].append((letter, (top - bottom) * upright))
    return [
        ("".join(letter for letter, _ in line), median(heights))
        for line in lines
        if len(heights := [height for letter, height in line if letter.isalpha()]) > 2
    ]


if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    json.dump(extract(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])), sys.stdout)
