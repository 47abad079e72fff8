"""The one file that says what a catalogue holds. Replacing it commits a change."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from graphrec.errors import StoreError
from graphrec.files import replacing

FORMAT = 1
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


class _Versioned(Struct, frozen=True):
    format: int = FORMAT


class Manifest(_Versioned, frozen=True):
    revision: str | None = None  # of the merged tables; None before the first load
    parts: tuple[_File, ...] = ()  # Parquet files of source records
    issued: _File | None = None  # the Parquet file of ids that must keep resolving
    sources: tuple[SourceInfo, ...] = ()
    corrections: Corrections = Corrections()

    @property
    def files(self) -> list[str]:
        return [*self.parts, self.issued] if self.issued else list(self.parts)


def read(folder: Path) -> Manifest:
    path = folder / NAME
    try:
        text = path.read_bytes()
        found = msgspec.json.decode(text, type=_Versioned).format
        if found > FORMAT:
            raise StoreError(
                f"{path} was written by a newer graphrec (catalogue format {found}; this one reads"
                f" {FORMAT}). Upgrade graphrec; nothing was changed."
            )
        return msgspec.json.decode(text, type=Manifest)
    except FileNotFoundError:
        return Manifest()
    except (OSError, msgspec.DecodeError) as error:
        raise StoreError(f"Cannot read {path}: {error}") from error


def write(folder: Path, manifest: Manifest) -> None:
    with replacing(folder / NAME) as scratch:
        scratch.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
