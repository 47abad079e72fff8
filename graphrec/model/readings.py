"""How a file is to be read, and what of it was and was not."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from graphrec.model.text import plural, some

MAX_COLUMNS = 120  # that a report names in words


class Hints(Struct, frozen=True, omit_defaults=True):
    """What a user said about a file. Later loads of that file keep to it."""

    encoding: str | None = None
    columns: dict[str, str] = {}  # by field, a header


Earlier = Mapping[str, tuple[Hints, str | None]]  # by file, its hints and checksum at its last load


class Unread(Struct, gc=False):
    """A value that a record's source gives, but that could not be understood."""

    field: str  # "reference", "date" or "DOI"
    text: str


@dataclass
class Columns:
    """A table's headers, as it spells them."""

    format: str
    read: list[str]
    unread: list[str]
    # By a field that is empty throughout, an unread column that looks like it.
    likely: dict[str, str] = field(default_factory=dict)


@dataclass
class Losses:
    """The `Unread` values of one field."""

    count: int
    file: str  # where the first is
    first: str


def tally(losses: dict[str, Losses], file: str, values: Iterable[Unread]) -> None:
    for value in values:
        losses.setdefault(value.field, Losses(0, file, value.text)).count += 1


def remarks(
    columns: Mapping[str, Columns],
    losses: Mapping[str, Losses],
    advice: str = "rename it to {field}",
    most: int = MAX_COLUMNS,
) -> list[str]:
    """Sentences on the columns of each table, by its file's name, and on unread values.

    Like tables share theirs. `advice` says how a {header} can be read as a {field}.
    """
    alike: dict[str, list[str]] = {}
    for file, table in columns.items():
        unread = f"Not read: {some(table.unread, most)}." if table.unread else "No others."
        known = "" if table.format == "graphrec" else f" ({table.format})"
        alike.setdefault(f"{known}: {some(table.read, most)}. {unread}", []).append(file)
    found = [f"Columns read in {_named(files)}{words}" for words, files in alike.items()]
    likely: dict[tuple[str, str], list[str]] = {}
    for file, table in columns.items():
        for pair in table.likely.items():
            likely.setdefault(pair, []).append(file)
    found += [
        f'In {_named(files)}, {name} is empty throughout, but the unread column "{header}" looks '
        f"like it; to read it, {advice.format(field=name, header=header)}."
        for (name, header), files in likely.items()
    ]
    return found + [
        f"{plural(lost.count, name)} could not be read{' in full' * (name == 'date')}, "
        f'such as "{lost.first}" in {lost.file}.'
        for name, lost in losses.items()
    ]


def _named(files: list[str]) -> str:
    return files[0] + (f" and {len(files) - 1:,} more" if files[1:] else "")
