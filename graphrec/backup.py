"""A whole home in open formats: a backup that restores, and a graph that other tools can read."""

import hashlib
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import polars as pl
from msgspec import Struct

from graphrec.catalogue import Catalogue
from graphrec.errors import InputError, StoreError, UsageError
from graphrec.files import flush_to_disk
from graphrec.readers.state import MIGRATIONS
from graphrec.tables import SCHEMAS, Tables

if TYPE_CHECKING:
    from graphrec.library import Library

FORMAT = 1
SUMMARY = "backup.json"
_HOME_FILES = ("weights.json", "fetch.json")
_CREDENTIALS = ("link_keys", "sign_in_links")  # tables of state.db that no backup holds
# The node table whose rows each column of an edge table names.
_ENDS = {
    "cites": {"source": "papers", "target": "papers"},
    "wrote": {"paper": "papers", "author": "authors"},
    "has_keyword": {"paper": "papers", "keyword": "keywords"},
    "coauthored": {"source": "authors", "target": "authors"},
}


class _Versions(Struct, frozen=True):
    format: int
    state_format: int = 0


class Summary(_Versions, frozen=True):
    papers: int = 0
    readers: int = 0
    checksums: dict[str, str] = {}  # SHA-256 of each file that an import reads


class Backup:
    def __init__(self, library: "Library") -> None:
        self._library = library
        self._home = library.home

    def export(self, path: str | Path) -> Summary:
        """Write a new folder, or a zip file. It appears only when it is complete."""
        path = Path(path).absolute()
        if path.exists() and (path.is_file() or any(path.iterdir())):
            raise UsageError(f"{path} exists already; give a new name")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(".partial", f".{path.name}.", path.parent) as scratch:
                result = Path(scratch, "backup")
                result.mkdir(mode=0o700)
                summary = self._write(result)
                if path.suffix.lower() == ".zip":
                    result = _zipped(result)
                for written in [*result.rglob("*"), result]:
                    flush_to_disk(written)
                result.replace(path)
            flush_to_disk(path.parent)
        except (OSError, pl.exceptions.PolarsError) as error:
            raise StoreError(f"cannot write {path}: {error}") from error
        return summary

    def import_(self, path: str | Path) -> Summary:
        """Restore a backup into this home, which must hold nothing else."""
        with self._home.locked(), _unpacked(Path(path), self._home.path) as folder:
            summary = _checked(folder, Path(path))
            self._restore(folder)
        if self._library.settings.neo4j:
            self._library.browser.publish_all()
        return summary

    def _write(self, folder: Path) -> Summary:
        home = self._home
        with home.locked():
            home.progress("Exporting")
            tables = home.catalogue.tables()
            home.catalogue.copy_to(folder / "catalogue")
            for name in _HOME_FILES:
                if (home.path / name).exists():
                    shutil.copyfile(home.path / name, folder / name)
            with home.state.reading() as db:
                _write_state(db, folder / "readers")
                readers = _count_readers(db)
        checksums = {
            file.relative_to(folder).as_posix(): _checksum(file)
            for file in sorted(folder.rglob("*"))
            if file.is_file()
        }
        _write_graph(tables, folder / "graph")
        papers = int((~tables.papers["stub"]).sum())
        summary = Summary(FORMAT, len(MIGRATIONS), papers, readers, checksums)
        (folder / SUMMARY).write_bytes(msgspec.json.format(msgspec.json.encode(summary)))
        return summary

    def _restore(self, folder: Path) -> None:
        """Readers come last, in one transaction, so an import that was cut short can be rerun."""
        home, saved = self._home, Catalogue(folder / "catalogue")
        with home.changing() as catalogue, home.state.writing() as db:
            other_papers = catalogue.sources() and catalogue.revision() != saved.revision()
            if other_papers or _count_readers(db):
                raise UsageError(
                    f"{home.path} holds data already; set GRAPHREC_HOME to a new folder to import"
                )
            home.progress("Importing")
            _read_state(db, folder / "readers")
            catalogue.restore(saved)
            for name in _HOME_FILES:
                if (folder / name).exists():
                    shutil.copyfile(folder / name, home.path / name)
            del catalogue, saved  # frees their tables before indexing


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _checked(folder: Path, name: Path) -> Summary:
    """The backup's summary, if this graphrec can read it and no file is damaged."""
    try:
        text = (folder / SUMMARY).read_bytes()
        found = msgspec.json.decode(text, type=_Versions)
        if found.format > FORMAT or found.state_format > len(MIGRATIONS):
            raise InputError(
                f"{name} is from a newer graphrec (backup format {found.format}, reader data"
                f" {found.state_format}; this one reads {FORMAT} and {len(MIGRATIONS)});"
                " upgrade graphrec"
            )
        summary = msgspec.json.decode(text, type=Summary)
    except FileNotFoundError:
        raise InputError(f"{name} is not a graphrec backup: it holds no {SUMMARY}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{name}, {SUMMARY}: {error}") from error
    present = {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}
    for file, checksum in summary.checksums.items():
        if file not in present or _checksum(folder / file) != checksum:
            raise InputError(f"{name}: {file} is missing or has changed since the export")
    return summary


def _zipped(folder: Path) -> Path:
    target = folder.with_suffix(".zip")
    target.touch(mode=0o600)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in sorted(folder.rglob("*")):
            archive.write(file, file.relative_to(folder))
    return target


@contextmanager
def _unpacked(path: Path, room: Path) -> Iterator[Path]:
    """The backup as a folder; a zip file is unpacked below `room`."""
    if path.is_dir():
        yield path
        return
    for stale in room.glob(".import.*.partial"):  # of an import that was killed
        shutil.rmtree(stale)
    with tempfile.TemporaryDirectory(".partial", ".import.", room) as scratch:
        try:
            with zipfile.ZipFile(path) as archive:
                needed = [m for m in archive.infolist() if not m.filename.endswith(".csv")]
                if sum(member.file_size for member in needed) > shutil.disk_usage(room).free / 2:
                    raise InputError(f"{path} needs more space than is free in {room}")
                archive.extractall(scratch, needed)
        except FileNotFoundError:
            raise InputError(f"{path}: no such file or folder") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(
                f"{path} is not a whole graphrec backup ({error}); `graphrec load` reads papers"
            ) from error
        # An exported folder that was zipped by hand lies one level down.
        yield next((found.parent for found in Path(scratch).glob(f"*/{SUMMARY}")), Path(scratch))


def _write_graph(tables: Tables, folder: Path) -> None:
    """One CSV file for each table, with ids in place of row numbers."""
    folder.mkdir()
    for name in SCHEMAS:
        frame = getattr(tables, name)
        frame = frame.with_columns(
            getattr(tables, nodes)["id"].gather(frame[column]).alias(column)
            for column, nodes in _ENDS.get(name, {}).items()
        )
        texts = frame.lazy().with_columns(pl.col(pl.List(pl.String)).list.join(" "))
        # As `text.cell` does: no spreadsheet may run a title as a formula.
        inert = pl.col(pl.String).str.replace(r"^(\s*[=+\-@])", "'${1}")
        texts.with_columns(inert).sink_csv(folder / f"{name}.csv")


def _count_readers(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM readers").fetchone()[0])


def _state_tables(db: sqlite3.Connection) -> list[str]:
    """SQLite's counters come last, as restoring the other tables moves them."""
    found = db.execute(
        "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name = 'sqlite_sequence'"
    )
    return [name for (name,) in found if name not in _CREDENTIALS]


def _write_state(db: sqlite3.Connection, folder: Path) -> None:
    folder.mkdir()
    for table in _state_tables(db):
        with (folder / f"{table}.jsonl").open("wb") as file:
            rows = db.execute(f'SELECT * FROM "{table}"')
            file.writelines(msgspec.json.encode(dict(row)) + b"\n" for row in rows)


def _read_state(db: sqlite3.Connection, folder: Path) -> None:
    """Table and column names come from this home's schema, never from the backup."""
    db.execute("PRAGMA defer_foreign_keys = ON")
    decode = msgspec.json.Decoder(dict[str, str | int | float | None]).decode
    for table in _state_tables(db):
        path = folder / f"{table}.jsonl"
        if not path.exists():
            continue
        columns = [row["name"] for row in db.execute(f'PRAGMA table_info("{table}")')]
        db.execute(f'DELETE FROM "{table}"')
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    row = decode(line)
                    given = [column for column in columns if column in row]
                    names, slots = '", "'.join(given), ", ".join("?" * len(given))
                    values = [row[column] for column in given]
                    db.execute(f'INSERT INTO "{table}" ("{names}") VALUES ({slots})', values)
                except (msgspec.DecodeError, sqlite3.IntegrityError) as error:
                    raise InputError(f"readers/{path.name}, line {number}: {error}") from error
