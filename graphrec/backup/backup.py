"""A whole home in open formats: a backup that restores, and a graph that other tools can read."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Container, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import msgspec
import polars as pl
from msgspec import Struct
from msgspec.structs import asdict

from graphrec.catalogue import Catalogue
from graphrec.catalogue.salvage import salvage
from graphrec.errors import InputError, StoreError, UsageError
from graphrec.home.home import Home
from graphrec.model.tables import SCHEMAS, Tables
from graphrec.state import copies
from graphrec.state.database import MIGRATIONS, State
from graphrec.system import files
from graphrec.system.files import DamageError, NoSpaceError, flush_to_disk, out_of_space, replacing

FORMAT = 1
SUMMARY = "backup.json"
_HOME_FILES = ("weights.json", "fetch.json")
# The node table whose rows each column of an edge table names.
_ENDS = {
    "cites": {"source": "papers", "target": "papers"},
    "wrote": {"paper": "papers", "author": "authors"},
    "has_keyword": {"paper": "papers", "keyword": "keywords"},
    "coauthored": {"source": "authors", "target": "authors"},
}


class _Versions(Struct, frozen=True):
    format: int
    state_format: int = 1


class Summary(_Versions, frozen=True):
    papers: int = 0
    readers: int = 0
    checksums: dict[str, str] = {}  # SHA-256 of each file that an import reads


class Restored(Summary, frozen=True):
    """A backup's summary, and what an import did about damage."""

    replaced: tuple[str, ...] = ()  # "papers" or "readers", if they were damaged
    kept: tuple[str, ...] = ()  # those that were sound, and so were left as they are
    aside: str | None = None  # the folder with the damaged files


class Repaired(Struct, frozen=True):
    losses: tuple[str, ...]  # in words
    aside: str  # the folder with the damaged files


class Backup:
    def __init__(self, home: Home) -> None:
        self._home = home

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
            if out_of_space(error, path.parent):
                raise NoSpaceError(path) from error
            raise StoreError(f"cannot write {path}: {error}") from error
        return summary

    def import_(self, path: str | Path) -> Restored:
        """Restore a backup into an empty home, or what is damaged in this one.

        What the home holds of this backup already is left, so an import can always be run again.
        """
        with self._home.locked(), _scratch(self._home.path) as scratch:
            folder = _unpacked(Path(path), scratch / "backup")
            summary = _checked(folder, Path(path))
            readers = copies.read_tables(
                folder / "readers", summary.state_format, scratch / "state.db"
            )
            try:
                (papers := Catalogue(folder / "catalogue")).check()
            except DamageError as error:
                raise InputError(f"{path}: {error.path.name} {error.fault}") from error
            damaged = self._home.originals.damage()
            kept = self._other_data(papers, readers, damaged)
            if kept and not damaged:
                raise UsageError(
                    f"{self._home.path} holds data already; "
                    "set GRAPHREC_HOME to a new folder to import"
                )
            self._home.progress("Importing")
            aside = None
            if damaged:
                new = {"papers": scratch / "catalogue", "readers": readers.path}
                if "papers" in damaged:
                    papers.copy_to(new["papers"])
                aside = str(self._home.originals.replace({part: new[part] for part in damaged}))
            with self._home.changing() as catalogue:
                if "papers" not in kept:
                    if not catalogue.sources():
                        catalogue.restore(papers)
                    self._restore_files(folder)
                if "readers" not in (*kept, *damaged):
                    copies.restore(readers, self._home.state)
                del catalogue, papers  # frees their tables before indexing
        return Restored(**asdict(summary), replaced=tuple(damaged), kept=kept, aside=aside)

    def repair(self) -> Repaired | None:
        """Keep what can be read of a damaged catalogue or state.db. None if both are sound."""
        home = self._home
        with home.locked(), _scratch(home.path) as scratch:
            if not (damaged := home.originals.damage()):
                return None
            home.progress("Repairing")
            new, losses = {"papers": scratch / "catalogue", "readers": scratch / "state.db"}, []
            if "papers" in damaged:
                losses += salvage(home.path / "catalogue", new["papers"])
            if "readers" in damaged:
                losses += copies.salvage(home.state, new["readers"])
            aside = home.originals.replace({part: new[part] for part in damaged})
            home.sync()
        return Repaired(tuple(losses), str(aside))

    def _write(self, folder: Path) -> Summary:
        home = self._home
        with nullcontext() if home.folder.read_only() else home.locked():
            home.progress("Exporting")
            home.check()
            tables = home.catalogue.tables()
            home.catalogue.copy_to(folder / "catalogue")
            for name in _HOME_FILES:
                if (home.path / name).exists():
                    shutil.copyfile(home.path / name, folder / name)
            readers = copies.write_tables(home.state, folder / "readers")
        checksums = {
            file.relative_to(folder).as_posix(): files.checksum(file, "sha256")
            for file in sorted(folder.rglob("*"))
            if file.is_file()
        }
        _write_graph(tables, folder / "graph")
        papers = int((~tables.papers["stub"]).sum())
        summary = Summary(FORMAT, len(MIGRATIONS), papers, readers, checksums)
        (folder / SUMMARY).write_bytes(msgspec.json.format(msgspec.json.encode(summary)))
        return summary

    def _other_data(
        self, papers: Catalogue, readers: State, damaged: Container[str]
    ) -> tuple[str, ...]:
        """The sound parts of this home that are neither empty nor what the backup holds."""
        home, other = self._home, []
        if "papers" not in damaged:
            ours = home.catalogue
            other += ["papers"] if ours.sources() and not ours.same_as(papers) else []
        if "readers" not in damaged:
            other += ["readers"] if copies.holds_other_readers(home.state, readers) else []
        return tuple(other)

    def _restore_files(self, folder: Path) -> None:
        for name in _HOME_FILES:
            if (folder / name).exists() and not (self._home.path / name).exists():
                with replacing(self._home.path / name) as scratch:
                    shutil.copyfile(folder / name, scratch)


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
    for file, stated in summary.checksums.items():
        if file not in present or files.checksum(folder / file, "sha256") != stated:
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
def _scratch(home: Path) -> Iterator[Path]:
    """A temporary folder on the home's disk. Hold the lock."""
    for stale in home.glob(".import.*.partial"):  # of a run that was killed
        shutil.rmtree(stale)
    with tempfile.TemporaryDirectory(".partial", ".import.", home) as scratch:
        yield Path(scratch)


def _unpacked(path: Path, target: Path) -> Path:
    """The backup as a folder; a zip file is unpacked into `target`."""
    if path.is_dir():
        return path
    try:
        with zipfile.ZipFile(path) as archive:
            needed = [m for m in archive.infolist() if not m.filename.endswith(".csv")]
            free = shutil.disk_usage(target.parent).free
            if sum(member.file_size for member in needed) > free / 2:
                raise InputError(f"{path} needs more space than is free in {target.parents[1]}")
            archive.extractall(target, needed)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file or folder") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{path} is not a whole graphrec backup ({error}); `graphrec load` reads papers"
        ) from error
    # An exported folder that was zipped by hand lies one level down.
    return next((found.parent for found in target.glob(f"*/{SUMMARY}")), target)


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
