"""A library file from a browser: its papers become the visitor's relevant ones."""

from dataclasses import dataclass, replace

from fastapi import UploadFile

from graphrec.errors import InputError
from graphrec.loaders.entries import entries_of
from graphrec.model.text import plural
from graphrec.web import files
from graphrec.web.visitor import Visitor

MAX_MEGABYTES = files.MAX_UNPACKED_MEGABYTES
MAX_BODY = MAX_MEGABYTES * 1_000_000 + 10_000  # the form around the file takes a little
_FAULTS_SHOWN = 3


@dataclass(frozen=True)
class Upload:
    read: int  # entries in the file
    papers: int  # loaded papers among them; those without a mark are now marked relevant
    new: int  # papers that the upload added
    unknown: int  # entries that match no loaded paper
    unreadable: int
    faults: tuple[str, ...]  # the first unreadable entries, with place and cause
    private: int  # those of the unknown entries that are kept for this reader alone
    remarks: tuple[str, ...]  # on the columns of tables, and on values that could not be read


def take(visitor: Visitor, file: UploadFile) -> Upload:
    """Mark the file's papers. Only someone who may load changes the papers that all share."""
    with files.saved(file) as path:
        entries = entries_of(path)
    library, name, records = visitor.library, files.name_of(file), entries.records
    if visitor.may_load:
        # The name is the same each time, so that a second upload updates the first.
        prefix = f"upload:{visitor.person}:{name}"
        sources = [
            replace(each, name=prefix + each.name.removeprefix(entries.name), personal=True)
            for each in entries.sources
        ]
        report = library.add(sources, train=False)
        if not report.papers:
            raise InputError(
                f"{name}: it names {plural(len(records), 'paper')}, but this server has none of "
                "them; `graphrec fetch` gets papers by their ids"
            )
        reader = visitor.ensured().name
        library.marking.mark_unmarked(reader, report.papers, tags=report.tags, keys=report.keys)
        papers, new, unknown, private = len(report.papers), report.new, report.stubs, 0
    else:
        taken = library.private.add(visitor.ensured().name, records)
        papers, new, unknown, private = taken.papers, 0, taken.private, taken.private
    faults = entries.faults
    shown = faults[:_FAULTS_SHOWN]
    return Upload(len(records), papers, new, unknown, len(faults), shown, private, entries.notes)
