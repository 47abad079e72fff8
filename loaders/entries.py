"""A library file, read whole to ask with, not to load."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from graphrec import loaders
from graphrec.errors import InputError
from graphrec.model import readings
from graphrec.model.records import Record, Skipped, Source

MAX_ENTRIES = 20_000
_COLUMNS_NAMED = 15


@dataclass(frozen=True)
class Entries:
    records: tuple[Record, ...]
    faults: tuple[str, ...]  # the entries that could not be read, each with place and cause
    name: str
    sources: tuple[Source, ...]  # those with records, which are their items; named from `name` on
    notes: tuple[str, ...]  # on tables with unread columns, and on unread values

    @property
    def remarks(self) -> tuple[str, ...]:
        """A sentence on the faults, if there are any, and the `notes`."""
        if not self.faults:
            return self.notes
        faults = f"{self.name}: {len(self.faults):,} could not be read ({self.faults[0]})."
        return faults, *self.notes


def entries_of(path: Path, encoding: str | None = None) -> Entries:
    """The records of a file or folder. One that holds none, or too many, is refused."""
    items: list[Record | Skipped] = []
    sources = []
    losses: dict[str, readings.Losses] = {}
    for source in loaders.read([path], encoding):
        items += (own := list(islice(source.items, MAX_ENTRIES + 1 - len(items))))
        if len(items) > MAX_ENTRIES:
            raise InputError(f"{path}: over the limit of {MAX_ENTRIES:,} entries")
        if sound := tuple(item for item in own if isinstance(item, Record)):
            name = path.name + source.name.removeprefix(str(path.absolute()))
            sources.append(replace(source, name=name, items=sound))
            readings.tally(losses, name, (value for record in sound for value in record.unread))
    records = tuple(item for item in items if isinstance(item, Record))
    faults = tuple(f"{s.place}: {s.cause}"[:150] for s in items if isinstance(s, Skipped) and s.bad)
    if not records:
        raise InputError(f"{path}, {faults[0]}" if faults else f"{path}: the file holds no papers")
    tables = {each.name: each.columns for each in sources if each.columns and each.columns.unread}
    notes = readings.remarks(tables, losses, most=_COLUMNS_NAMED)
    return Entries(records, faults, path.name, tuple(sources), tuple(notes))
