"""A file or a part of one as text, gzipped or not, within limits on its size and inflation."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, TextIO, cast

from graphrec.errors import InputError
from graphrec.loaders import containers, encodings
from graphrec.loaders.containers import MAX_INFLATION, SMALL, Part, TooLarge
from graphrec.model.records import Record, Skipped

MAX_RECORD = 16 << 20  # characters in one line or record
TOO_LONG = f"a record is longer than the limit of {MAX_RECORD >> 20} MB"
DAMAGED = "the gzip data is cut short or damaged"

_BOM = "\ufeff"
_HEAD = 64 << 10  # characters that tell the format


class NoPapers(InputError):
    """The file is sound, but of a kind that holds no papers."""


class TextFile:
    """Bytes that are not valid text come through as lone surrogates, which spoil one record."""

    def __init__(self, file: Path | Part, encoding: str | None = None) -> None:
        self.part = file if isinstance(file, Part) else containers.whole(file)
        self.name = self.part.name
        encoding = "utf-8" if self.part.is_sheet else encoding
        self.damaged = False  # the gzip data was found to break off; the text ends there
        with self._bytes() as stream:
            self.encoding = (
                encodings.detect(stream)
                if encoding is None or encoding == encodings.AUTO
                else encodings.checked(encoding)
            )
        self.other_encoding = None if encodings.is_utf8(self.encoding) else self.encoding
        with self.open() as text:
            head = text.read(_HEAD)
        if self.damaged and not head:
            raise InputError(f"{self.name}: {DAMAGED}")
        self.head = head.removeprefix(_BOM)

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        """The text from its start, which may be a byte order mark."""
        with self._bytes() as raw, io.TextIOWrapper(raw, self.encoding, "surrogateescape") as text:
            yield text

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines, each with its newline. Those of a sheet are its rows."""
        is_sheet = self.part.is_sheet
        with self.open() as text:
            for number, line in enumerate(iter(partial(text.readline, MAX_RECORD), ""), 1):
                if len(line) == MAX_RECORD:
                    raise self.error(number, TOO_LONG)
                if is_sheet:
                    line = line.replace("\v", "\n")
                if not self.damaged or line[-1] == "\n":
                    yield number, line.removeprefix(_BOM)  # files joined with cat have several

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}")

    @contextmanager
    def _bytes(self) -> Iterator[io.BufferedReader]:
        with _bytes(self.part, partial(setattr, self, "damaged", True)) as stream:
            try:
                yield stream
            except UnicodeError as error:
                raise InputError(f"{self.name}: not valid {self.encoding} text") from error


def text_files(path: Path, encoding: str | None = None) -> list[TextFile]:
    """The file, or each member of an archive or sheet of a workbook."""
    return [TextFile(part, encoding) for part in containers.parts(path)]


def check_unpacked(path: Path, limit: int) -> None:
    """TooLarge if the file is packed in any way, and unpacks to more than `limit` bytes.

    Any other fault is left for its reader to name.
    """
    with _only(TooLarge):
        for part in containers.parts(path, limit):
            with _only(TooLarge), _bytes(part) as stream:
                while stream.read(1 << 20):
                    pass


@contextmanager
def _only(kind: type[InputError]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if isinstance(error, kind):
            raise


Parser = Callable[[TextFile], Iterator[Record | Skipped]]  # reads a file in one format


@contextmanager
def _bytes(part: Part, on_damage: Callable[[], None] = lambda: None) -> Iterator[io.BufferedReader]:
    with part.open() as stream:
        raw: io.BufferedReader = io.BufferedReader(cast(Any, stream))
        zipped = raw.peek(2).startswith(b"\x1f\x8b")
        yield io.BufferedReader(_Inflater(raw, part, on_damage), 1 << 16) if zipped else raw


class _Inflater(io.RawIOBase):
    """Gzip data that ends where it is damaged, and may not grow without limit."""

    def __init__(self, raw: IO[bytes], part: Part, on_damage: Callable[[], None]) -> None:
        self._part, self._on_damage = part, on_damage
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
            self._ended = True
            self._on_damage()
            return 0
        self._given += count
        if self._given > SMALL and self._given > MAX_INFLATION * self._raw.tell():
            raise TooLarge(
                f"{self._part.name}: the gzip data grows more than {MAX_INFLATION} times; "
                "if the file is sound, unpack it first"
            )
        if self._given > self._part.room:
            raise self._part.too_large()
        return count
