"""Which entries of its bibliographies a manuscript cites."""

from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from graphrec.errors import InputError
from graphrec.loaders.entries import entries_of
from graphrec.loaders.manuscripts.parts import Parts
from graphrec.model.records import LOCAL, Record
from graphrec.model.text import some

MAX_FILES = 20


@dataclass(frozen=True)
class Cited:
    records: tuple[Record, ...]
    listed: tuple[str, ...]  # the entries of its own list that are not among `records`
    remarks: tuple[str, ...]


def cited(path: Path, parts: Parts, bib: Path | None, encoding: str | None, alone: bool) -> Cited:
    """The entries with the keys that it cites. If it cites none by key, all of `bib`."""
    files = [entries_of(bib, encoding)] if bib else []
    remarks, unread = [], []
    for name in () if bib else list(dict.fromkeys(parts.bibliographies))[:MAX_FILES]:
        if alone or not (path.parent / name).is_file():
            unread.append(name)
            continue
        try:
            files.append(entries_of(path.parent / name, encoding))
        except InputError as error:
            remarks.append(f"{error}.")
    records = [record for file in files for record in file.records]
    remarks += [remark for file in files for remark in file.remarks]

    keys = {key.casefold(): key for key in parts.keys if key != "*"}
    if (keys or not bib) and "*" not in parts.keys:
        records = [record for record in records if _key(record) in keys]
    have, listed_keys = set(map(_key, records)), [key.casefold() for key in parts.listed_keys]
    missing = [keys[key] for key in keys if key not in have.union(listed_keys)]
    if missing and unread:
        remarks.append(f"Could not open its bibliography, {some(unread)}; give that with it.")
    elif missing and files:
        remarks.append(f"Cited, but not in the bibliography: {some(missing)}.")
    elif missing:
        remarks.append(f"It cites {some(missing)}, but no bibliography came with it.")
    listed = zip_longest(parts.reference_list, listed_keys)
    return Cited(tuple(records), tuple(e for e, key in listed if key not in have), tuple(remarks))


def _key(record: Record) -> str:
    return (record.id or "").removeprefix(LOCAL).casefold()
