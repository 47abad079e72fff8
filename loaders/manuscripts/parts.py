"""What each kind of manuscript is read into, and the limits on all of them."""

import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from graphrec.errors import InputError
from graphrec.loaders.textfile import TextFile

MAX_MEGABYTES = 50  # of a file
MAX_TEXT = 2_000_000  # characters, with those of the files that it includes
MAX_PAGES = 600
_SAMPLE = 20_000  # characters that tell text from other data
_MOST_STRAYS = 0.05  # random bytes have twice this share, in any encoding
_STRAY = ("Cc", "Cs", "Co", "Cn")  # controls, undecoded bytes, private and unassigned characters


@dataclass
class Parts:
    title: str = ""
    abstract: str = ""
    authors: list[str] = field(default_factory=list)
    body: str = ""
    reference_list: list[str] = field(default_factory=list)  # entries, with their line breaks
    links: str = ""  # addresses that its words do not show
    keys: list[str] = field(default_factory=list)  # those that it cites; "*" stands for all
    listed_keys: list[str] = field(default_factory=list)  # those that `reference_list` defines
    bibliographies: list[str] = field(default_factory=list)  # the library files that it names
    unread: list[str] = field(default_factory=list)  # files that it includes, in vain


def text_of(path: Path, encoding: str | None, room: int = MAX_TEXT) -> str:
    """A text file of at most `room` characters. A few bytes that are no text are replaced."""
    with TextFile(path, encoding).open() as file:
        text = file.read(room + 1)
    if len(text) > room:
        raise too_long(path)
    sample = "".join(text[:_SAMPLE].split())
    if (
        sum(unicodedata.category(sign) in _STRAY for sign in sample)
        > _MOST_STRAYS * len(sample) + 2
    ):
        raise InputError(f"{path}: the file is not text, or is in another encoding")
    return text.removeprefix("\ufeff").encode(errors="replace").decode()


def too_long(path: Path) -> InputError:
    return InputError(f"{path}: the manuscript is over the limit of {MAX_TEXT:,} characters")
