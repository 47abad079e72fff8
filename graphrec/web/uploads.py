"""A library file from a browser: its papers become the visitor's relevant ones."""

from dataclasses import dataclass, replace

from fastapi import UploadFile

from graphrec.loaders.entries import Entries, entries_of
from graphrec.readers.taken import Taken, unliked
from graphrec.web import files
from graphrec.web.visitor import Visitor

MAX_MEGABYTES = files.MAX_UNPACKED_MEGABYTES
MAX_BODY = MAX_MEGABYTES * 1_000_000 + 10_000  # the form around the file takes a little
_FAULTS_SHOWN = 3


@dataclass(frozen=True, kw_only=True)
class Upload(Taken):
    read: int  # entries in the file
    new: int  # papers that the upload added
    unknown: int  # entries that match no loaded paper
    unreadable: int
    faults: tuple[str, ...]  # the first unreadable entries, with place and cause
    remarks: tuple[str, ...]  # on the columns of tables, and on values that could not be read

    def sentences(self) -> list[str]:
        said = super().sentences()
        if self.new:
            said.append(f"{self.new:,} new to this library.")
        if self.unreadable:
            said.append(f"{self.unreadable:,} could not be read ({self.faults[0]}).")
        return [*said, *self.remarks]


def take(visitor: Visitor, file: UploadFile) -> Upload:
    """Mark the file's papers. Only someone who may load changes the papers that all share."""
    with files.saved(file) as path:
        entries = entries_of(path)
    if visitor.may_load:
        taken, new = _load(visitor, entries, files.name_of(file))
    else:
        taken, new = visitor.library.private.add(visitor.ensured().name, entries.records), 0
    return Upload(
        **vars(taken),
        read=len(entries.records),
        new=new,
        unknown=taken.private or taken.waiting,
        unreadable=len(entries.faults),
        faults=entries.faults[:_FAULTS_SHOWN],
        remarks=entries.notes,
    )


def _load(visitor: Visitor, entries: Entries, name: str) -> tuple[Taken, int]:
    """With the number of new papers. An entry with only an id is marked too, to be fetched."""
    # The name is the same each time, so that a second upload updates the first.
    library, prefix = visitor.library, f"upload:{visitor.person}:{name}"
    sources = [
        replace(each, name=prefix + each.name.removeprefix(entries.name), personal=True)
        for each in entries.sources
    ]
    report, reader = library.add(sources, train=False), visitor.ensured().name
    named = (id_ for r in entries.records if not r.title for id_ in (r.id, *r.ids) if id_)
    stubs = {paper.id for paper in library.find_papers(named) if paper.stub}
    marks = library.marking
    marks.mark_unmarked(reader, [*report.papers, *stubs], tags=report.tags, keys=report.keys)
    tally = marks.tally(reader, report.papers)
    stayed = unliked(tally)
    taken = Taken(
        papers=tally.total(),
        private=0,
        stayed=stayed,
        waiting=len(stubs),
        followed=tally.total() - sum(stayed.values()),
    )
    return taken, report.new
