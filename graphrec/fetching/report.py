"""What a fetch brought."""

from dataclasses import dataclass, field

from graphrec.catalogue import LoadReport
from graphrec.results import Author, Recommendations


@dataclass
class FetchReport:
    service: str  # "openalex", "arxiv", "europepmc" or "zotero"
    fetched: int = 0  # papers received; they are in the catalogue, whatever happened later
    new: int = 0  # papers that the graph gained
    requests: int = 0
    credits: int = 0  # OpenAlex credits spent
    stopped: str | None = None  # why the fetch is partial
    failed: bool = False  # it was the service that stopped it, not the spec's limit or budget
    waiting: int = 0  # papers that a fill left for later runs, or whose reference lists are
    missing: list[str] = field(default_factory=list)  # ids or titles that the service lacks
    skipped: list[str] = field(default_factory=list)  # entries that could not be read, and why
    parts: dict[str, int] = field(default_factory=dict)  # `fetched`, by what they were fetched as
    chosen: list[str] = field(default_factory=list)  # what names and ORCIDs were taken to mean
    reader: str | None = None  # whose marks it added to
    unmarked: int = 0  # marks cleared because their items left a Zotero collection
    reference_lists: int = 0  # received from Europe PMC

    @property
    def partial(self) -> bool:
        return self.stopped is not None


@dataclass(frozen=True)
class FirstList:
    recommendations: Recommendations  # its `subject` is the reader's name
    loaded: LoadReport | None  # None without files
    fetched: FetchReport | None  # None when offline
    taken_for: Author | None  # whose publication list the files turned out to be
