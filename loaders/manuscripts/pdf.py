"""PDF manuscripts that hold text. Pictures of pages are not read."""

import json
import re
import subprocess
import sys
import unicodedata
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Any

from graphrec.errors import InputError
from graphrec.loaders.manuscripts import prose
from graphrec.loaders.manuscripts.parts import MAX_PAGES, MAX_TEXT, Parts, too_long

MAX_SECONDS = 60
_LETTERS_A_PAGE = 20  # a scan may have a stamp or a page number in text
_FAULTS = {
    "encrypted": "the PDF is encrypted; save a copy without a password",
    "damaged": "the file is damaged, or is no PDF",
    "pages": f"the PDF is over the limit of {MAX_PAGES} pages",
    "slow": f"the PDF could not be read within {MAX_SECONDS} seconds",
    "scanned": "the PDF holds no text, so it may be a scan; run OCR on it, or give its source",
}


def read(path: Path, encoding: str | None, alone: bool) -> Parts:
    program = Path(__file__).with_name("pdf_text.py")
    command = [sys.executable, "-P", *map(str, (program, path.absolute(), MAX_PAGES, MAX_TEXT))]
    found: dict[str, Any]
    try:
        done = subprocess.run(command, capture_output=True, timeout=MAX_SECONDS, check=False)
        found = {"fault": "damaged"} if done.returncode else json.loads(done.stdout)
    except subprocess.TimeoutExpired:
        found = {"fault": "slow"}
    if fault := found.get("fault"):
        raise too_long(path) if fault == "long" else InputError(f"{path}: {_FAULTS[fault]}")
    text = "\n".join(map(_tidy, found["pages"]))
    if sum(map(str.isalpha, text)) < _LETTERS_A_PAGE * len(found["pages"]):
        raise InputError(f"{path}: {_FAULTS['scanned']}")
    title = _title([(_tidy(line), height) for line, height in found["opening"]])
    return prose.parts_of(text.partition(title)[2] or text if title else text, title)


def _tidy(text: str) -> str:
    """Ligatures become letters, and PDFium's sign for a hyphen at a line's end becomes that."""
    text = unicodedata.normalize("NFKC", text.encode(errors="replace").decode())
    lines = re.sub("[\x02\ufffe]", "-\n", text).splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))


def _title(lines: list[tuple[str, float]]) -> str:
    """The first lines in the largest type, if that is larger than the text's."""
    large = 0.95 * max((height for _, height in lines), default=0)
    chosen = takewhile(
        lambda line: line[1] >= large, dropwhile(lambda line: line[1] < large, lines)
    )
    title = "\n".join(text for text, _ in chosen)
    return title if len(title) <= prose.MAX_TITLE else ""
