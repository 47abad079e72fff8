"""What `Library` returns: plain, frozen data that names things by id."""

from dataclasses import dataclass, field, make_dataclass
from typing import Any

from msgspec import structs

from graphrec.model.details import Details, in_order
from graphrec.model.frames import Holding, Tabular, columns

_PAPER = "id title authors year venue doi link citations"


@dataclass(frozen=True)
class Author:
    id: str  # empty for the author of a stub, who is only a name in a reference
    name: str


def _as_frozen_dataclass(cls: Any) -> Any:
    fields = in_order(
        {field.name: field for field in structs.fields(cls)},
        "id title authors abstract year date venue volume pages kind doi url open_access_url "
        "retracted stub keywords aliases citations link resolver_link",
    )
    declared: Any = [(f.name, f.type, f.default)[: 2 if f.required else 3] for f in fields.values()]
    return make_dataclass(cls.__name__, declared, namespace={"__doc__": cls.__doc__}, frozen=True)


@_as_frozen_dataclass
class Paper(Details, frozen=True, kw_only=True):  # type: ignore[misc]  # a Record is not frozen
    """A merged paper, with its `Details`."""

    id: str
    authors: tuple[Author, ...] = ()
    doi: str | None = None
    stub: bool = False
    keywords: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    citations: int = 0  # loaded papers that cite it
    link: str | None = None  # the best http(s) address to read it at
    resolver_link: str | None = None  # through the library's link resolver, if one is set


class Papers(list[Paper], Tabular):
    _columns = columns(_PAPER)


@dataclass(frozen=True)
class AuthorProfile(Holding[Paper]):
    id: str
    name: str
    aliases: tuple[str, ...]
    papers: tuple[Paper, ...]  # newest first

    _columns = columns(_PAPER)

    def _rows(self) -> tuple[Paper, ...]:
        return self.papers


@dataclass(frozen=True)
class AuthorMatch(Author):
    papers: int


@dataclass(frozen=True)
class SearchResults(Holding[Paper]):
    papers: tuple[Paper, ...]
    authors: tuple[AuthorMatch, ...]
    paper_count: int = 0  # of all that match, shown or not
    author_count: int = 0
    is_topic: bool = False  # more papers are about the words than by people called so
    remarks: tuple[str, ...] = ()  # sentences on ids that are unknown, or only cited

    _columns = columns(_PAPER)

    def _rows(self) -> tuple[Paper, ...]:
        return self.papers


STRENGTHS = ("weak", "fair", "good", "strong")  # a weak entry is below the relevance floor


@dataclass(frozen=True)
class Entry:
    rank: int
    paper: Paper
    score: float
    reason: str
    discovery: bool
    strength: str | None = None  # one of `STRENGTHS`; `blend` alone gives it


@dataclass(frozen=True)
class Recommendations(Holding[Entry]):
    subject: str  # an author's id, a reader's name, a draft's id or file, "like" or "about"
    name: str  # the subject, for people
    kind: str  # "author", "reader", "like", "about" or "draft"
    method: str
    entries: tuple[Entry, ...]
    note: str | None = None  # why the list is empty or short
    withheld: int = 0  # if it stops at the relevance floor, how many papers it passes over
    remarks: tuple[str, ...] = ()  # sentences on what was read of a draft or file, and what not
    view: str | None = None  # "foundations", "recent" or "surveys"
    off_subject: bool = False  # no loaded paper has half of the description's words, or more

    _columns = (
        columns("rank") | columns(_PAPER, "paper") | columns("score reason discovery strength")
    )

    def _rows(self) -> tuple[Entry, ...]:
        return self.entries


@dataclass(frozen=True)
class Researcher:
    rank: int
    author: AuthorMatch
    score: float
    reason: str
    papers: tuple[Paper, ...]  # their few that are closest to the subject
    distance: int | None  # in co-authorships; None without a path
    path: tuple[Author, ...]  # a shortest one from an author of the subject, with both ends


@dataclass(frozen=True)
class People(Holding[Researcher]):
    subject: str  # as in `Recommendations`, like `name` and `kind`
    name: str
    kind: str
    role: str  # "collaborators", "experts" or "reviewers"
    entries: tuple[Researcher, ...]
    left_out: int = 0  # the subject's authors and their co-authors (for reviewers, recent ones)
    note: str | None = None  # why the list is short, or not to be trusted
    remarks: tuple[str, ...] = ()  # sentences on what was read of a draft or file, and what not
    namesakes: tuple[AuthorMatch, ...] = ()  # left out, since they may be the subject's authors

    _columns = (
        columns("rank")
        | columns("id name", "author")
        | columns("score reason papers distance path")
    )

    def _rows(self) -> tuple[Researcher, ...]:
        return self.entries

    @property
    def heading(self) -> str:
        return "Experts" if self.role == "experts" else f"Possible {self.role}"


@dataclass(frozen=True)
class Evidence:
    """One true statement that ties a paper to the subject."""

    kind: str  # a key of `graphrec.lists.reasons.KINDS`
    text: str
    papers: tuple[Paper, ...] = ()  # the papers that it speaks of, loaded ones first
    authors: tuple[Author, ...] = ()  # all that it speaks of; for a path, in order from the subject
    terms: tuple[str, ...] = ()
    paper_count: int = 0  # of all that it speaks of, shown or not


@dataclass(frozen=True)
class Explanation:
    subject: str
    name: str
    method: str
    paper: Paper
    score: float
    contributions: dict[str, float]  # they add up to the score; the largest first
    evidence: tuple[Evidence, ...]
    note: str | None = None  # why the paper cannot be listed
    strength: str | None = None  # as an `Entry`'s


@dataclass(frozen=True)
class PaperNeighbors(Holding[Paper]):
    """Its rows are the references, then the citers."""

    paper: Paper
    references: tuple[Paper, ...]
    citers: tuple[Paper, ...]
    reference_count: int = 0  # of all, shown or not
    citer_count: int = 0

    _columns = columns(_PAPER)

    def _rows(self) -> tuple[Paper, ...]:
        return self.references + self.citers


@dataclass(frozen=True)
class Coauthor(Author):
    distance: int


@dataclass(frozen=True)
class AuthorNeighbors(Holding[Coauthor]):
    author: Author
    coauthors: tuple[Coauthor, ...]  # nearest first

    _columns = columns("id name distance")

    def _rows(self) -> tuple[Coauthor, ...]:
        return self.coauthors


@dataclass(frozen=True)
class Ring:
    """The co-authors at one distance."""

    distance: int
    size: int
    closest: tuple[AuthorMatch, ...]  # with the papers that they and the author are both on


@dataclass(frozen=True)
class AuthorOverview:
    """As much of an author's work and circle as a page shows."""

    author: AuthorMatch
    years: tuple[int, ...]  # those with a paper, in order
    papers: tuple[Paper, ...]  # newest first
    rings: tuple[Ring, ...]  # nearest first; none is empty

    @property
    def period(self) -> str:
        """As in "1997–2023"."""
        return "–".join(map(str, dict.fromkeys(self.years[:1] + self.years[-1:])))


@dataclass(frozen=True)
class Step:
    """Two neighbours on a co-authorship path, and what they wrote together."""

    source: Author
    target: Author
    papers: tuple[Paper, ...]


@dataclass(frozen=True)
class Stats:
    papers: int = 0
    stubs: int = 0
    authors: int = 0
    citations: int = 0  # between loaded papers
    stub_citations: int = 0
    coauthorships: int = 0
    keywords: int = 0
    readers: int = 0
    marks: int = 0
    store: str = ""
    revision: str | None = None


@dataclass(frozen=True)
class Mark:
    paper: str  # the paper's id today
    mark: str
    time: str  # ISO 8601, UTC


class MarkList(list[Mark], Tabular):
    _columns = columns("paper mark time")


@dataclass(frozen=True)
class Stretch:
    """Some marks that follow each other, numbered from 1."""

    first: int
    last: int
    relevant: int

    @property
    def share(self) -> float:
        return self.relevant / (self.last - self.first + 1)


@dataclass(frozen=True)
class Screening(Holding[Stretch]):
    """How far a reader is through a fixed set of papers. Those marked known are not counted."""

    reader: str
    source: str | None  # None for all loaded papers
    papers: int
    read: int
    relevant: int
    stretches: tuple[Stretch, ...]  # the yield, in the order of reading
    recall: float  # the target
    confidence: float
    p_value: float  # for the hypothesis that the target is missed
    may_stop: bool
    least_recall: float  # what can be claimed now, with that confidence
    still_to_read: int  # before `may_stop`, if none of them is relevant
    upcoming: tuple[Paper, ...] = ()
    note: str | None = None  # why the test may not hold

    _columns = columns("first last relevant share")

    def _rows(self) -> tuple[Stretch, ...]:
        return self.stretches


@dataclass(frozen=True)
class Taste:
    """What the hybrid model learned about a reader. Favourites are (name, preference)."""

    weights: dict[str, float] = field(default_factory=dict)
    authors: tuple[tuple[str, float], ...] = ()
    keywords: tuple[tuple[str, float], ...] = ()
    references: tuple[tuple[str, float], ...] = ()
