"""A library file from a browser: its papers become the visitor's relevant ones."""

import tempfile
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path, PureWindowsPath

from fastapi import UploadFile

from graphrec import loaders
from graphrec.errors import InputError
from graphrec.model.records import Record, Skipped, Source
from graphrec.model.text import plural, printable
from graphrec.web.visitor import Visitor

MAX_MEGABYTES = 20
MAX_ENTRIES = 20_000
MAX_BODY = MAX_MEGABYTES * 1_000_000 + 10_000  # the form around the file takes a little
_FAULTS_SHOWN = 3


@dataclass(frozen=True)
class Upload:
    read: int  # entries in the file
    papers: int  # loaded papers among them; those without a mark are now marked relevant
    new: int  # papers that the upload added
    unknown: int  # entries left out, as they match no loaded paper
    unreadable: int
    faults: tuple[str, ...]  # the first unreadable entries, with place and cause


def take(visitor: Visitor, file: UploadFile) -> Upload:
    """Mark the file's papers. Only someone who may load changes the papers that all share."""
    name = printable(PureWindowsPath(file.filename or "").name)[:80] or "upload"
    source, items = _read(file, name)
    records = [item for item in items if isinstance(item, Record)]
    bad = [f"{s.place}: {s.cause}"[:150] for s in items if isinstance(s, Skipped) and s.bad]
    if not records:
        raise InputError(f"{name}, {bad[0]}" if bad else f"{name}: the file holds no papers")
    library, new = visitor.library, 0
    if visitor.may_load:
        # The name is the same each time, so that a second upload updates the first.
        source = replace(
            source, name=f"upload:{visitor.person}:{name}", items=records, personal=True
        )
        report = library.add([source], train=False)
        papers, new, unknown = list(report.papers), report.new, report.stubs
        tags = report.tags
    else:
        found = library.lookup.recognize(records)
        papers, unknown = list(dict.fromkeys(filter(None, found))), found.count(None)
        tags = {id_: record.keywords for id_, record in zip(found, records, strict=True) if id_}
    if not papers:
        entries = plural(len(records), "paper")
        advice = "; `graphrec fetch` gets papers by their ids" * visitor.may_load
        raise InputError(f"{name}: it names {entries}, but this server has none of them{advice}")
    library.marking.mark_unmarked(visitor.ensured().name, papers, tags=tags)
    return Upload(len(records), len(papers), new, unknown, len(bad), tuple(bad[:_FAULTS_SHOWN]))


def _read(file: UploadFile, name: str) -> tuple[Source, list[Record | Skipped]]:
    if (data := file.file.read()).startswith(b"\x1f\x8b"):  # unpacked, it could pass the limit
        raise InputError(f"{name}: a gzip file; unpack it first")
    with tempfile.TemporaryDirectory(prefix="graphrec-upload-") as folder:
        path = Path(folder, "upload")
        path.write_bytes(data)
        try:
            (source,) = loaders.read([path])
            items = list(islice(source.items, MAX_ENTRIES + 1))
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
    if len(items) > MAX_ENTRIES:
        raise InputError(f"{name}: over {MAX_ENTRIES:,} entries; that takes `graphrec load`")
    return source, items
