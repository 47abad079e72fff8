"""Readers: named interests, with their filters and marks."""

from dataclasses import dataclass, field, fields

from graphrec.errors import UsageError

MAX_NAME = 100
MAX_ABOUT = 20_000  # characters
MARKS = ("relevant", "serendipitous", "irrelevant", "known", "none")
LIKED = ("relevant", "serendipitous")


@dataclass(frozen=True)
class Filters:
    """Which papers a list may hold. An empty field lets everything through."""

    words: tuple[str, ...] = ()  # title or abstract holds every word of one of these phrases
    without: tuple[str, ...] = ()  # …and of none of these
    venues: tuple[str, ...] = ()  # the venue's name contains one of these
    since: str | None = None  # YYYY, YYYY-MM or YYYY-MM-DD, inclusive; or 7d, 2w, 6m, 1y ago
    until: str | None = None
    without_coauthors: bool = False  # no paper by an author of those the person wrote or liked


FILTERS = frozenset(each.name for each in fields(Filters))


@dataclass(frozen=True)
class Reader:
    name: str
    person: str  # whose interest it is; one person may have several readers
    authors: tuple[str, ...] = ()  # ids of the person's own author records, on all their readers
    followed: tuple[str, ...] = ()  # authors whose papers are favoured; never muted ones
    muted: tuple[str, ...] = ()  # authors whose papers are hidden
    filters: Filters = field(default_factory=Filters)
    publish: bool = False  # copy marks and lists to Neo4j, where every database user sees them
    about: str = ""  # the interest in the person's words; it counts as one more liked paper
    own_papers: bool = False  # lists start from the person's papers; they never hold them

    def __post_init__(self) -> None:
        """Muting wins where both hold, as after a merge of authors or in an older home."""
        followed = tuple(author for author in self.followed if author not in self.muted)
        object.__setattr__(self, "followed", followed)

    @property
    def starting_authors(self) -> tuple[str, ...]:
        """The own records whose papers this interest starts from."""
        return self.authors if self.own_papers else ()


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise UsageError(f"a name needs 1 to {MAX_NAME} printable characters; got {name[:120]!r}")
    return name


def checked_about(text: str) -> str:
    if len(text) > MAX_ABOUT:
        raise UsageError(f"a description has at most {MAX_ABOUT:,} characters; got {len(text):,}")
    return " ".join(text.encode(errors="replace").decode().split())


def checked_mark(mark: str) -> str:
    if mark.strip().lower() not in MARKS:
        raise UsageError(f"{mark!r} is no mark; use {', '.join(MARKS)}")
    return mark.strip().lower()
