"""What to fetch. A spec is also a table of a jobs file, where `source` names its kind."""

import re
from datetime import date

from msgspec import Struct

from graphrec.errors import UsageError

DEFAULT_BUDGET = 300  # OpenAlex credits for one run; a day without a key has about 1,000
DEFAULT_LIMIT = 10_000
FILL_LIMIT = 2_000
OPENALEX_DAYS = 60
ARXIV_DAYS = 7
EUROPEPMC_DAYS = 30
REFERENCE_LISTS = 500  # from Europe PMC in one run, at a request each
_CATEGORY = re.compile(r"[a-z-]+(\.([A-Za-z-]+|\*))?")


class SpecError(UsageError, ValueError):
    """A ValueError too, so that msgspec adds its place when it decodes a spec."""


class _Spec(Struct, tag_field="source", forbid_unknown_fields=True, frozen=True, kw_only=True):
    def describe(self) -> str:
        """A label such as "arxiv cs.IR cs.DL"."""
        parts = [str(self.__struct_config__.tag)]
        for name in ("authors", "topics", "search", "categories", "query", "collection", "reader"):
            value = getattr(self, name, None) or ()
            parts += [value] if isinstance(value, str) else value
        return " ".join(parts)

    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            value = getattr(self, name)
            for part in value if isinstance(value, tuple) else [value]:
                # OpenAlex reads an empty filter as "everything".
                if isinstance(part, str) and not part.strip():
                    raise SpecError(f"{name} must not be blank")
                least, most = name != "references", 36_500 if "days" in name else 10**9
                if type(part) is int and not least <= part <= most:
                    raise SpecError(f"{name} is out of range: {part}")


class _Query(_Spec, frozen=True, kw_only=True):
    """Works by any of the authors, on any of the topics, that also match the search."""

    authors: tuple[str, ...] = ()  # ORCIDs, OpenAlex ids or unambiguous names
    topics: tuple[str, ...] = ()  # OpenAlex topic ids or unambiguous names
    search: str | None = None
    limit: int = DEFAULT_LIMIT  # for one run; the next goes on from there
    budget: int = DEFAULT_BUDGET

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.authors or self.topics or self.search):
            raise SpecError("name authors, topics or a search")
        if max(len(self.authors), len(self.topics)) > 100:
            raise SpecError("OpenAlex takes at most 100 authors and 100 topics at once")


class Works(_Query, tag="openalex-works", frozen=True, kw_only=True):
    """Every matching work, or those published between two days."""

    since: date | None = None
    until: date | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.since and self.until and self.since > self.until:
            raise SpecError(f"since ({self.since}) is after until ({self.until})")


class NewWorks(_Query, tag="openalex", frozen=True, kw_only=True):
    """Matching works published since the last run, less an overlap for those indexed late."""

    days: int = OPENALEX_DAYS  # how far back the first run looks
    overlap_days: int = OPENALEX_DAYS


class Papers(_Spec, tag="openalex-papers", frozen=True, kw_only=True):
    """Papers by DOI, arXiv id, PMID or OpenAlex id."""

    ids: tuple[str, ...]
    budget: int = DEFAULT_BUDGET


class Fill(_Spec, tag="openalex-fill", frozen=True, kw_only=True):
    """Missing abstracts and references of loaded papers, then the most cited stubs."""

    limit: int = FILL_LIMIT
    budget: int = DEFAULT_BUDGET


class Related(_Spec, tag="openalex-related", frozen=True, kw_only=True):
    """A reader's papers, their references and citers, co-authors' work and related work."""

    reader: str
    budget: int = DEFAULT_BUDGET


class Arxiv(_Spec, tag="arxiv", frozen=True, kw_only=True):
    """Preprints submitted since the last run, less an overlap for those announced late."""

    categories: tuple[str, ...] = ()
    query: str | None = None  # plain words, or arXiv's syntax: au:hinton AND ti:capsule
    days: int = ARXIV_DAYS  # how far back the first run looks
    overlap_days: int = ARXIV_DAYS
    limit: int = DEFAULT_LIMIT

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.categories or self.query):
            raise SpecError("name categories or a query")
        for category in self.categories:
            if not _CATEGORY.fullmatch(category):
                raise SpecError(
                    f"{category!r} is no arXiv category; they look like cs.LG or hep-th"
                )


class EuropePmc(_Spec, tag="europepmc", frozen=True, kw_only=True):
    """Papers of PubMed and the preprint servers that Europe PMC has indexed since the last run."""

    query: str  # as on its site: malaria AND AUTH:"Smith J"
    days: int = EUROPEPMC_DAYS  # how far back the first run looks
    overlap_days: int = 7
    limit: int = DEFAULT_LIMIT
    references: int = REFERENCE_LISTS  # the most lists in one run; later runs fetch the rest


class Zotero(_Spec, tag="zotero", frozen=True, kw_only=True):
    """A Zotero library or collection, whose papers become a reader's relevant ones."""

    collection: str | None = None  # its name, "Parent/Child" or key; with its subcollections
    reader: str | None = None  # by default, named after the collection
    local: bool = False  # ask the Zotero program on this computer
    user: int | None = None  # by default, the owner of the key
    group: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.user and (self.group or self.local):
            raise SpecError("user goes with neither group nor local")


Spec = NewWorks | Works | Papers | Fill | Related | Arxiv | EuropePmc | Zotero
