"""Papers that a program hands over, as dicts in graphrec's own format or as records."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec

from graphrec.errors import UsageError
from graphrec.model.records import Record, Skipped, Source

UNNAMED = "python"  # the source of papers that come without one


def as_sources(given: Iterable[Any] | Mapping[str, Any] | Source) -> Iterator[Source]:
    """Sources whose items are records. Papers outside any source go into one called `UNNAMED`."""
    if isinstance(given, str | Path):
        raise UsageError("add takes papers as dicts; use load for a file")
    items = [given] if isinstance(given, Mapping | Record | Source) else given
    return _sources(items)


def _sources(items: Iterable[Any]) -> Iterator[Source]:
    for named, run in groupby(items, lambda item: isinstance(item, Source)):
        for source in run if named else [Source(UNNAMED, "graphrec", run)]:
            yield replace(source, items=_records(source))


def _records(source: Source) -> Iterator[Record | Skipped]:
    items: Iterable[Any] = source.items
    for number, item in enumerate(items, 1):
        yield item if isinstance(item, Record | Skipped) else _read(item, source.name, number)


def _read(item: object, source: str, number: int) -> Record | Skipped:
    from graphrec.loaders.fields import convert

    if not isinstance(item, Mapping):
        return Skipped(source, f"record {number}", f"a paper is a dict, not {type(item).__name__}")
    return convert(_paper, dict(item), source, f"record {number}")


def _paper(fields: dict[str, Any]) -> Record:
    """By way of JSON, so that tuples, sets, dates and NumPy's values read as they do in a file."""
    from graphrec.loaders.formats.native import paper

    return paper(msgspec.json.decode(msgspec.json.encode(fields, enc_hook=_builtin)))


def _builtin(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise ValueError(f"a field cannot hold a {type(value).__name__}")
    return value.tolist()
