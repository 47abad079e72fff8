"""The one file that says what a catalogue holds. Replacing it commits a change."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
import xxhash
from msgspec import Meta, Struct

from graphrec.errors import StoreError
from graphrec.model.readings import Hints
from graphrec.system.files import DamageError, checksum, last_change, replacing

FORMAT = 2  # 1 had no checksums, and gets them when it is next merged
NAME = "manifest.json"

_File = Annotated[str, Meta(pattern=r"^[\w-]+\.parquet$")]  # never a path out of the folder


class AuthorSplit(Struct, frozen=True):
    """Some papers of `author` are a namesake's. Each is given with the name that it bears."""

    author: str
    kept: tuple[str, str]  # one that `author` did write
    new_id: str
    moved: tuple[tuple[str, str], ...]


class Corrections(Struct, frozen=True):
    """What a user said about identity. It names ids, so it holds for any later load."""

    same_papers: tuple[tuple[str, ...], ...] = ()
    different_papers: tuple[tuple[tuple[str, ...], ...], ...] = ()  # each: sides, as handles
    same_authors: tuple[tuple[str, ...], ...] = ()
    different_authors: tuple[AuthorSplit, ...] = ()


class SourceInfo(Struct, frozen=True):
    name: str
    format: str
    records: int


class Reading(Struct, frozen=True, omit_defaults=True):
    """How a `Source` was last read. It outlasts the source's removal."""

    personal: bool = False
    checksum: str | None = None
    encoding: str | None = None
    hints: Hints = Hints()


class Manifest(Struct, frozen=True):
    format: int = FORMAT
    revision: str | None = None  # of the merged tables; None before the first load
    parts: tuple[_File, ...] = ()  # Parquet files of source records
    issued: _File | None = None  # the Parquet file of ids that must keep resolving
    removed: _File | None = None  # that of what is remembered of removed papers
    sources: tuple[SourceInfo, ...] = ()
    readings: dict[str, Reading] = {}  # by the name of the source
    corrections: Corrections = Corrections()
    checksums: dict[str, str] = {}  # of the files
    merged_by: str | None = None  # the stamp of the code that gave `revision`
    ledger: dict[str, _File] = {}  # derived from `files`, so no backup has them
    ledger_by: str | None = None  # the version of Polars, whose hashes they hold

    @property
    def size(self) -> int:
        """The number of records."""
        return sum(source.records for source in self.sources)

    @property
    def files(self) -> list[str]:
        return [*self.parts, *filter(None, [self.issued, self.removed])]


def damage(path: Path, fault: str) -> DamageError:
    return DamageError(path, fault, "papers")


def too_new(path: Path, sign: str) -> StoreError:
    advice = "Upgrade graphrec; nothing was changed."
    return StoreError(f"{path} was written by a newer graphrec ({sign}). {advice}")


def read(folder: Path) -> Manifest:
    """An empty manifest if the folder holds no catalogue."""
    path = folder / NAME
    try:
        if not path.exists():
            # The first commit writes a manifest before any other file.
            if any(folder.glob("*.parquet")) and not path.exists():
                raise damage(path, "is missing")
            return Manifest()
        return _decoded(path, path.read_bytes())
    except OSError as error:
        raise StoreError(f"Cannot read {path}: {error}") from error
    except (ValueError, RecursionError) as error:
        raise damage(path, f"is damaged ({error})") from error


def check_file(folder: Path, manifest: Manifest, name: str) -> None:
    """Raise `DamageError` unless the file is as written. A process reads an unchanged one once."""
    path = folder / name
    if not (change := last_change(path)):
        raise damage(path, "is missing")
    if name in manifest.checksums and _file_checksum(path, change) != manifest.checksums[name]:
        raise damage(path, "has been altered")


def write(folder: Path, manifest: Manifest) -> None:
    document = msgspec.to_builtins(manifest)
    if manifest.format > 1:
        document["checksum"] = _own_checksum(document)
    with replacing(folder / NAME) as scratch:
        scratch.write_bytes(msgspec.json.format(msgspec.json.encode(document)))


@lru_cache(maxsize=1024)
def _file_checksum(path: Path, _change: object) -> str:
    return checksum(path)


@lru_cache(maxsize=2)
def _decoded(path: Path, text: bytes) -> Manifest:
    document = msgspec.json.decode(text, type=dict[str, Any])
    found, stated = document.get("format"), document.pop("checksum", None)
    altered = stated != _own_checksum(document)
    if isinstance(found, int) and found > FORMAT and not (stated and altered):
        raise too_new(path, f"catalogue format {found}; this one reads {FORMAT}")
    if altered and (stated or found != 1):
        raise ValueError("its checksum is wrong")
    return msgspec.convert(document, Manifest)


def _own_checksum(document: dict[str, Any]) -> str:
    return xxhash.xxh3_64_hexdigest(msgspec.json.encode(document, order="sorted"))
