"""`Who`: the ways to ask for a list."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from graphrec.errors import UsageError
from graphrec.model.drafts import Draft
from graphrec.model.readers import checked_about
from graphrec.model.records import Record


@dataclass(frozen=True)
class Who:
    """Whom or what a list is for. Give one of `author`, `reader`, `like`, `about` and `draft`."""

    author: str | None = None  # an id or a name
    reader: str | None = None
    like: Sequence[str | Path | Record] = ()  # a str is a paper's id or title, never a file
    exclude: Sequence[str] = ()  # ids of papers to leave out, such as those already sent
    about: str | None = None  # a sentence or an abstract
    draft: str | Path | Record | Draft | None = None  # a str is a file's path
    bib: str | Path | None = None  # the library file that `draft` cites from

    def __post_init__(self) -> None:
        if isinstance(self.like, str | Path | Record):
            object.__setattr__(self, "like", (self.like,))
        others = self.author, self.reader, self.about, self.draft
        if sum(each is not None for each in others) + bool(self.like) != 1:
            raise UsageError(
                "give exactly one of an author, a reader, papers to start from, a text or a draft"
            )
        if self.bib is not None and not isinstance(self.draft, str | Path):
            raise UsageError("a bibliography goes with a draft's file")
        if self.about is not None:
            object.__setattr__(self, "about", checked_about(self.about))
            if not self.about:
                raise UsageError("the text to ask about is empty")


def who_from(first: str | Who | None, options: dict[str, Any]) -> Who:
    """A verb's first argument, a `Who` or an author, with fields popped from `options`."""
    given = {f.name: options.pop(f.name) for f in fields(Who) if f.name in options}
    return replace(first, **given) if isinstance(first, Who) else Who(first, **given)
