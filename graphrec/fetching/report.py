"""What a fetch brought."""

from dataclasses import dataclass, field


@dataclass
class FetchReport:
    service: str  # "openalex", "arxiv" or "zotero"
    fetched: int = 0  # papers received; they are in the catalogue, whatever happened later
    new: int = 0  # papers that the graph gained
    requests: int = 0
    credits: int = 0  # OpenAlex credits spent
    stopped: str | None = None  # why the fetch is partial
    failed: bool = False  # it was the service that stopped it, not the spec's limit or budget
    missing: list[str] = field(default_factory=list)  # ids or titles that the service lacks
    skipped: list[str] = field(default_factory=list)  # entries that could not be read, and why
    parts: dict[str, int] = field(default_factory=dict)  # `fetched`, by what they were fetched as
    reader: str | None = None  # whose marks it added to

    @property
    def partial(self) -> bool:
        return self.stopped is not None
