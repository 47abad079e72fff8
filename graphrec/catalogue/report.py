"""What a load did, and what its data is good for."""

from dataclasses import dataclass, field

from graphrec.model import readings
from graphrec.model.records import Skipped

MAX_LISTED = 100  # skipped entries of each kind that a report names; all are counted
_ENOUGH = 0.5  # below this share, a signal is missing for most papers


@dataclass(frozen=True)
class LoadReport:
    """`read` records gave `new` papers and `stubs`; the rest are `merged` or `unchanged`."""

    sources: int = 0  # files or replies that were read
    read: int = 0
    new: int = 0
    merged: int = 0  # joined, or updated, a paper that another record gave
    unchanged: int = 0  # loaded before from the same source
    stubs: int = 0  # an id without a title, of a paper that is still unknown
    bad: int = 0  # entries that could not be read
    ignored: int = 0  # sound entries that are no papers
    skipped: tuple[Skipped, ...] = ()  # the first of both kinds
    failed: tuple[str, ...] = ()  # why whole sources could not be read
    encodings: dict[str, str] = field(default_factory=dict)  # by file, where it is not UTF-8
    abstract_share: float = 0.0  # of `papers`
    reference_share: float = 0.0
    papers: tuple[str, ...] = field(default=(), repr=False)  # ids of the papers read, no stubs
    # By paper, the keywords of personal sources, which the catalogue did not keep.
    tags: dict[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    keys: dict[str, str] = field(default_factory=dict, repr=False)  # and their citation keys
    columns: dict[str, readings.Columns] = field(default_factory=dict)  # by each table's file
    # By "reference", "date" and "DOI", the values that could not be read in records that could.
    unread: dict[str, readings.Losses] = field(default_factory=dict)

    @property
    def remarks(self) -> list[str]:
        """Sentences on `columns` and `unread`."""
        return readings.remarks(self.columns, self.unread, 'load with --column {field}="{header}"')

    @property
    def advice(self) -> list[str]:
        """What the missing abstracts and references mean for lists."""
        notes = []
        if self.papers and self.abstract_share < _ENOUGH:
            notes.append(
                "Most of these papers have no abstract, so they match by title and keywords alone."
            )
        if self.papers and self.reference_share < _ENOUGH:
            notes.append(
                "Most of these papers have no references, so lists cannot follow what they cite"
                " and lean on text and co-authors."
            )
        return notes
