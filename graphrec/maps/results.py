"""What `Library.map` returns."""

from dataclasses import dataclass

from graphrec.model.frames import Holding, columns
from graphrec.model.text import plural
from graphrec.results import Paper

SMALLEST, DEFAULT_SIZE, LARGEST = 10, 100, 200  # papers on a map


@dataclass(frozen=True)
class Cluster:
    number: int  # from 1, the largest first
    label: str
    terms: tuple[str, ...]  # more phrases that set it apart
    size: int
    first_year: int | None
    median_year: int | None
    last_year: int | None

    @property
    def facts(self) -> str:
        """Its size, years and terms, on one line."""
        years = self.first_year and f"{self.first_year}–{self.last_year}, median {self.median_year}"
        parts = plural(self.size, "paper"), years or "", ", ".join(self.terms)
        return " · ".join(filter(None, parts))


@dataclass(frozen=True)
class MapPaper:
    paper: Paper
    cluster: int  # a cluster's number
    year: int | None  # the paper's, unless that is absurd
    x: float  # 0 to 1; alike papers lie close, and the axes mean nothing
    y: float
    seed: bool  # the subject wrote or liked it, or started from it
    mark: str | None
    bridges: int | None  # the number of another cluster, if it ties its own to that one


@dataclass(frozen=True)
class MapLink:
    source: str  # papers' ids
    target: str
    cites: bool  # the source cites the target
    alike: bool  # one is among the nearest of the other


@dataclass(frozen=True)
class Map(Holding[MapPaper]):
    subject: str  # these three are as in `Recommendations`
    name: str
    kind: str
    clusters: tuple[Cluster, ...] = ()
    papers: tuple[MapPaper, ...] = ()  # by cluster, its most central papers first
    links: tuple[MapLink, ...] = ()
    note: str | None = None  # why the map is empty
    remarks: tuple[str, ...] = ()  # on what was read of a draft or file

    _columns = columns("id title authors", "paper") | columns("year cluster x y seed mark bridges")

    def _rows(self) -> tuple[MapPaper, ...]:
        return self.papers

    @property
    def heading(self) -> str:
        counts = plural(len(self.papers), "paper"), plural(len(self.clusters), "cluster")
        return f"Around {self.name}: {' in '.join(counts)}"

    def remark_on(self, placed: MapPaper) -> str:
        """Its mark, or whether the subject wrote or gave it."""
        seed = "own" if self.kind in ("author", "reader") else "given"
        return placed.mark or seed * placed.seed

    def papers_in(self, cluster: Cluster) -> list[MapPaper]:
        return [placed for placed in self.papers if placed.cluster == cluster.number]
