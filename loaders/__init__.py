"""Files of papers in any supported format, as streams of records."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from graphrec.errors import InputError
from graphrec.records import Record, Skipped, Source


def read(paths: Iterable[Path]) -> Iterator[Source]:
    """One Source for each file, and for each file in or below a folder.

    Iterating the items of a file that is of no use raises InputError. In a folder, such a file
    gives one Skipped instead, so that a README does not stop the load.
    """
    for path in paths:
        path = Path(path).absolute()
        if not path.is_dir():
            yield _source(path)
        elif files := _files_below(path):
            yield from (_source(file, in_folder=True) for file in files)
        else:
            yield Source(str(path), "unknown", _refusal(f"{path}: the folder holds no files"))


def _files_below(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    )


def _source(path: Path, in_folder: bool = False) -> Source:
    from graphrec.loaders.formats import recognise
    from graphrec.loaders.textfile import TextFile

    try:
        file = TextFile(path)
        name, reader = recognise(file)
        items = _up_to_damage(reader(file), str(path))
    except InputError as error:
        name, items = "unknown", _refusal(error)
    return Source(str(path), name, _noting_refusal(items, str(path)) if in_folder else items)


def _refusal(error: InputError | str) -> Iterator[Record | Skipped]:
    yield from ()
    raise InputError(error) if isinstance(error, str) else error


def _up_to_damage(items: Iterator[Record | Skipped], file: str) -> Iterator[Record | Skipped]:
    """A download that broke off still gives the records before the break."""
    from graphrec.loaders.textfile import DamagedFile

    try:
        yield from items
    except DamagedFile as error:
        yield Skipped(file, "the rest of the file", error.cause)


def _noting_refusal(items: Iterator[Record | Skipped], file: str) -> Iterator[Record | Skipped]:
    from graphrec.loaders.textfile import NoPapers

    try:
        yield from items
    except InputError as error:
        cause = str(error).removeprefix(file).lstrip(":, ")
        yield Skipped(file, "the whole file", cause, bad=not isinstance(error, NoPapers))
