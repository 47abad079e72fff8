"""Which encoding a file is in."""

import codecs
import io

import chardet

from graphrec.errors import UsageError

AUTO = "auto"  # in place of a name: detect it
_START = 256  # bytes that show the file's language and any byte order mark
_SAMPLE = 64 << 10
_BLOCK = 1 << 20
# What spreadsheets and reference managers write. Rarer candidates only draw wrong guesses.
_CANDIDATES = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "koi8-r", "mac-roman"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)


def checked(name: str) -> str:
    """`name`, if it names a text encoding."""
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError, ValueError:
        raise UsageError(
            f"{name!r} is no known encoding; use a name such as utf-8, windows-1250 or shift-jis"
        ) from None
    return name


def is_utf8(name: str) -> bool:
    return codecs.lookup(name).name in ("utf-8", "utf-8-sig", "ascii")


def detect(stream: io.BufferedReader) -> str:
    """The likeliest encoding of a file's bytes."""
    sample = _sample(stream)
    found = chardet.detect(
        sample,
        include_encodings=_CANDIDATES,
        no_match_encoding="utf-8",
        max_bytes=len(sample) + 1,
    )
    return found["encoding"] or "utf-8"  # none for a binary file


def _sample(stream: io.BufferedReader) -> bytes:
    """The start, and the first lines that are not plain ASCII, however far in they are."""
    sample = stream.read(_START) + stream.readline(_SAMPLE)
    while len(sample) < _SAMPLE and (block := stream.read(_BLOCK) + stream.readline(_BLOCK)):
        if not block.isascii():
            sample += b"".join(line for line in io.BytesIO(block) if not line.isascii())
    return sample
