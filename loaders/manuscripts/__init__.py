"""Drafts: manuscripts, or files of records."""

from pathlib import Path

from graphrec.loaders.entries import entries_of
from graphrec.model.drafts import Draft


def read(path: Path, bib: Path | None = None, encoding: str | None = None) -> list[Draft]:
    """The manuscript, or a draft for each record of a library file."""
    cited = entries_of(bib, encoding).records if bib else ()
    return [Draft(record, bibliography=cited) for record in entries_of(path, encoding).records]
