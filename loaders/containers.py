"""What a file holds: itself, the members of a zip archive, or the sheets of a workbook."""

import io
import json
import subprocess
import sys
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import xxhash

from graphrec.errors import InputError
from graphrec.loaders.text import for_message
from graphrec.system.files import checksum

MAX_INFLATION = 250  # bibliographic text shrinks about 5 to 15 times
SMALL = 4 << 20  # bytes that packed data may always grow to
MAX_MEMBERS = 10_000
MAX_SECONDS = 60  # for one workbook

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # .xls, and the wrapping of an encrypted .xlsx
_MARKUP = 10  # times that a workbook's XML may be as long as its text
_WORKBOOK = ("xl/workbook.xml", "xl/workbook.bin")
_DOCUMENT = ("[Content_Types].xml", "mimetype")  # Office's and OpenDocument's files are zips
_ODS = b"application/vnd.oasis.opendocument.spreadsheet"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)
_FAULTS = {
    "encrypted": "the workbook is encrypted; save a copy without a password",
    "damaged": "no workbook, or a damaged or too large one; save the sheet as CSV",
    "slow": f"the workbook could not be read within {MAX_SECONDS} seconds; save the sheet as CSV",
}


class TooLarge(InputError):
    """The file unpacks to more than it may."""


@dataclass(frozen=True)
class Part:
    """A file, a member or a sheet. The name of one of several is the file's, "/" and its own."""

    name: str
    opener: Callable[[], IO[bytes]]
    checksum: Callable[[], str]
    room: int = sys.maxsize  # bytes that it may unpack to
    is_sheet: bool = False  # CSV in UTF-8, with "\v" for each line break within a cell

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Its bytes. Whatever keeps them from being read is an InputError."""
        try:
            with self.opener() as stream:
                yield stream
        except _DAMAGE as error:
            raise InputError(f"{self.name}: the zip archive is cut short or damaged") from error
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror or error}") from error

    def too_large(self) -> TooLarge:
        return TooLarge(
            f"{self.name}: unpacked, it is over the limit of {self.room / 1e6:.3g} MB; "
            "if the file is sound, unpack it first, or save a sheet as CSV"
        )


class _Archive(zipfile.ZipFile):
    """Open for as long as one of its members is in use."""

    def __init__(self, stream: IO[bytes]) -> None:
        weakref.finalize(self, stream.close)
        super().__init__(stream)


def whole(path: Path) -> Part:
    """The file as it is."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: not a regular file")
    return Part(str(path), lambda: path.open("rb"), partial(checksum, path))


def parts(path: Path, limit: int = sys.maxsize) -> list[Part]:
    """The parts of a file, none of them hidden. Together they unpack to at most `limit` bytes.

    Nothing is written to disk. Of the archives within an archive, only workbooks are opened.
    """
    file = whole(path)
    with file.open():
        size = path.stat().st_size
    return _unpacked(replace(file, room=min(limit, max(SMALL, MAX_INFLATION * size))), size, True)


def _unpacked(file: Part, size: int, outermost: bool) -> list[Part]:
    with file.open() as stream:
        start = stream.read(200)
        if start.startswith(_OLD_OFFICE):
            return _sheets(file)
        if not start.startswith(_ZIP):
            return [file]
        archive = _Archive(file.opener() if outermost else io.BytesIO(start + stream.read()))
        names, unpacked = archive.namelist(), sum(each.file_size for each in archive.infolist())
        is_workbook = any(name in names for name in _WORKBOOK) or _ODS in start
    if is_workbook:
        if unpacked > min(_MARKUP * file.room, max(SMALL, MAX_INFLATION * size)):
            raise file.too_large()
        return _sheets(file)
    if not outermost or any(name in names for name in _DOCUMENT):
        return [file]
    if unpacked > file.room:
        raise file.too_large()
    if len(names) > MAX_MEMBERS:
        raise InputError(f"{file.name}: the archive is over the limit of {MAX_MEMBERS:,} files")
    return _members(file, archive)


def _members(file: Part, archive: zipfile.ZipFile) -> list[Part]:
    shown = [each for each in archive.infolist() if not (each.is_dir() or _hidden(each.filename))]
    if not shown:
        raise InputError(f"{file.name}: the archive holds no files")
    total, found = sum(each.file_size for each in shown) or 1, []
    for each in sorted(shown, key=lambda each: each.filename):
        if each.flag_bits & 1:
            raise InputError(f"{file.name}: the archive is encrypted; unpack it first")
        if each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{file.name}: the archive is not packed by Deflate; unpack it first")
        member = Part(
            f"{file.name}/{_own_name(each.filename)}",
            partial(archive.open, each),
            partial("{:08x}-{}".format, each.CRC, each.file_size),
            room=file.room * each.file_size // total,
        )
        try:
            found += _unpacked(member, each.compress_size, False)
        except InputError as error:  # it costs no other member
            found.append(replace(member, opener=partial(_raise, error)))
    return found


def _raise(error: InputError) -> IO[bytes]:
    raise error


def _hidden(name: str) -> bool:
    return any(
        step == "__MACOSX" or (step[0] == "." and step != "..")
        for step in PurePosixPath(name).parts
    )


def _own_name(name: str) -> str:
    """Fit to show, and to put below the file's name."""
    return "/".join(step for step in for_message(name).split("/") if step.strip(".")) or "_"


def _sheets(file: Part) -> list[Part]:
    program = Path(__file__).with_name("workbook_text.py")
    command = [sys.executable, "-P", str(program), str(file.room)]
    with file.open() as stream:
        data = stream.read()
    found: dict[str, Any]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=MAX_SECONDS, check=False
        )
        found = {"fault": "damaged"} if done.returncode else json.loads(done.stdout)
    except subprocess.TimeoutExpired:
        found = {"fault": "slow"}
    if fault := found.get("fault"):
        raise file.too_large() if fault == "long" else InputError(f"{file.name}: {_FAULTS[fault]}")
    sheets = {name: text.encode() for name, text in found["sheets"].items()} or {"": b""}
    return [
        Part(
            f"{file.name}/{_own_name(name)}" if len(sheets) > 1 else file.name,
            partial(io.BytesIO, text),
            partial(xxhash.xxh3_64_hexdigest, text),
            is_sheet=True,
        )
        for name, text in sheets.items()
    ]
