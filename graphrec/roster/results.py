"""What an import of a roster will do, and what it did."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from graphrec.model.text import plural
from graphrec.state.roster import Listing


@dataclass(frozen=True)
class Candidate:
    """An author record, with what tells it from a namesake's."""

    id: str
    name: str
    papers: int
    first_year: int | None
    last_year: int | None
    newest: str | None  # a title

    def summary(self) -> str:
        years = "–".join(map(str, dict.fromkeys(filter(None, [self.first_year, self.last_year]))))
        facts = [plural(self.papers, "paper"), years, self.newest and f"newest “{self.newest}”"]
        return f"{self.name} ({', '.join(filter(None, facts))})"


@dataclass
class Step:
    """What happens for one person."""

    line: int
    person: str
    listing: Listing  # what is remembered for the next import
    action: str = "keep"  # "add", "change" or "keep"
    reader: str | None = None  # the interest that gets `authors`, `about` and `jobs`
    creates: bool = False  # that interest is made
    authors: tuple[str, ...] | None = None  # None leaves a setting as it is
    about: str | None = None
    readdress: bool = False  # the listed address becomes the person's
    jobs: tuple[str, ...] = ()  # to subscribe to
    invite: bool = False  # a sign-in link is mailed
    changes: list[str] = field(default_factory=list)  # all that, in words
    remarks: list[str] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)  # records that may be theirs

    @property
    def settings(self) -> dict[str, Any]:
        """Those of the reader's settings that change."""
        given = {"authors": self.authors, "about": self.about}
        return {name: value for name, value in given.items() if value is not None}


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...]  # one for each person, in the roster's order
    left_out: tuple[str, ...]  # rows that cannot be used, each with its line and the cause
    notes: tuple[str, ...]

    @property
    def has_work(self) -> bool:
        return any(step.action != "keep" or step.invite for step in self.steps)

    @property
    def shown(self) -> list[Step]:
        """The steps about which there is something to say."""
        return [step for step in self.steps if step.changes or step.remarks]

    def summary(self) -> str:
        counts = Counter(step.action for step in self.steps)
        links = plural(sum(step.invite for step in self.steps), "sign-in link")
        return (
            f"{counts['add']:,} to add, {counts['change']:,} to change, {counts['keep']:,} "
            f"unchanged, {plural(len(self.left_out), 'row')} left out; {links} to mail"
        )


@dataclass
class Outcome:
    added: int = 0
    changed: int = 0
    invited: int = 0
    failures: list[str] = field(default_factory=list)  # the next import tries these again

    def summary(self) -> str:
        links = plural(self.invited, "sign-in link")
        return f"Added {self.added:,}, changed {self.changed:,}, and mailed {links}"
