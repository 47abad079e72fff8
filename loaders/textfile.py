"""A file as text, whether gzipped or not, within limits on its size and inflation."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from graphrec.errors import InputError
from graphrec.loaders import encodings
from graphrec.model.records import Record, Skipped

MAX_RECORD = 16 << 20  # characters in one line or record
MAX_INFLATION = 250  # bibliographic text shrinks about 5 to 15 times
TOO_LONG = f"a record is longer than the limit of {MAX_RECORD >> 20} MB"
DAMAGED = "the gzip data is cut short or damaged"

_SMALL = 4 << 20  # bytes that gzip data may always grow to
_BOM = "\ufeff"
_HEAD = 64 << 10  # characters that tell the format


class NoPapers(InputError):
    """The file is sound, but of a kind that holds no papers."""


class TextFile:
    """Bytes that are not valid text come through as lone surrogates, which spoil one record."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        self.name = str(path)
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: not a regular file")
        self.damaged = False  # the gzip data was found to break off; the text ends there
        with self._bytes() as stream:
            self.encoding = (
                encodings.detect(stream) if encoding is None else encodings.checked(encoding)
            )
        self.other_encoding = None if encodings.is_utf8(self.encoding) else self.encoding
        with self.open() as text:
            head = text.read(_HEAD)
        if self.damaged and not head:
            raise InputError(f"{path}: {DAMAGED}")
        self.head = head.removeprefix(_BOM)

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        """The text from its start, which may be a byte order mark."""
        with self._bytes() as raw, io.TextIOWrapper(raw, self.encoding, "surrogateescape") as text:
            yield text

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, each with its newline."""
        with self.open() as text:
            for number, line in enumerate(iter(partial(text.readline, MAX_RECORD), ""), 1):
                if len(line) == MAX_RECORD:
                    raise self.error(number, TOO_LONG)
                if not self.damaged or line[-1] == "\n":
                    yield number, line.removeprefix(_BOM)  # files joined with cat have several

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}")

    @contextmanager
    def _bytes(self) -> Iterator[io.BufferedReader]:
        try:
            with self.path.open("rb") as raw:
                zipped = raw.peek(2).startswith(b"\x1f\x8b")
                yield io.BufferedReader(_Inflater(raw, self), 1 << 16) if zipped else raw
        except UnicodeError as error:
            raise InputError(f"{self.name}: not valid {self.encoding} text") from error
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror}") from error


Parser = Callable[[TextFile], Iterator[Record | Skipped]]  # reads a file in one format


class _Inflater(io.RawIOBase):
    """Gzip data that ends where it is damaged, and may not grow without limit."""

    def __init__(self, raw: io.BufferedReader, file: TextFile) -> None:
        self._file = file
        self._ended = False
        self._raw = raw
        self._gzip = gzip.GzipFile(fileobj=raw)
        self._given = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = 0 if self._ended else self._gzip.readinto1(buffer)
        except EOFError, zlib.error, gzip.BadGzipFile:
            self._ended = self._file.damaged = True
            return 0
        self._given += count
        if self._given > _SMALL and self._given > MAX_INFLATION * self._raw.tell():
            raise InputError(
                f"{self._raw.name}: the gzip data grows more than {MAX_INFLATION} times; "
                "if the file is sound, unpack it first"
            )
        return count
