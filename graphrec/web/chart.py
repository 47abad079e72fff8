"""A map made ready for its templates, and as one self-contained page."""

from base64 import b64encode
from dataclasses import dataclass
from hashlib import sha256

from markupsafe import Markup

from graphrec.lists.output import byline, short_name
from graphrec.maps.results import Cluster, Map, MapPaper
from graphrec.model.readers import LIKED
from graphrec.model.text import printable
from graphrec.web.rendering import STATIC, render

SCRIPTS = ("map_places.js", "map_drawing.js", "map_controls.js")  # they share one scope
_SHEETS = ("base.css", "papers.css", "map.css")
_BARS = 16


@dataclass(frozen=True)
class Dot:
    number: int
    placed: MapPaper
    name: str

    @property
    def ringed(self) -> bool:
        """A reader's liked papers are seeds too, which their marks show already."""
        return self.placed.seed and self.placed.mark not in LIKED


class Chart:
    def __init__(self, map_: Map) -> None:
        self.map = map_
        self.dots = [Dot(at, each, short_name(each.paper)) for at, each in enumerate(map_.papers)]
        self.bridges = [dot for dot in self.dots if dot.placed.bridges]
        self.years = sorted({each.year for each in map_.papers if each.year})
        self.has_seeds = any(dot.ringed for dot in self.dots)
        self.has_citations = any(each.paper.citations for each in map_.papers)

    @property
    def data(self) -> dict[str, object]:
        """What the scripts draw from."""
        number = {dot.placed.paper.id: dot.number for dot in self.dots}
        return {
            "clusters": [printable(cluster.label) for cluster in self.map.clusters],
            "dots": [
                {
                    "name": printable(dot.name),
                    "citations": dot.placed.paper.citations,
                    **{key: getattr(dot.placed, key) for key in ("cluster", "bridges", "year")},
                    "at": (dot.placed.x, dot.placed.y),
                }
                for dot in self.dots
            ],
            "links": [
                (number[link.source], number[link.target], int(link.cites), int(link.alike))
                for link in self.map.links
            ],
        }

    def bars(self, cluster: Cluster) -> list[float]:
        """Its papers over the map's years, as heights up to 1."""
        counts = [0] * min(_BARS, len(self.years))
        for each in self.map.papers_in(cluster):
            if each.year:
                counts[self.years.index(each.year) * len(counts) // len(self.years)] += 1
        return [round(max(count / max(*counts, 1), 0.04), 2) for count in counts]


def as_html(map_: Map) -> str:
    """One page with its styles and scripts, which needs no network."""
    style, script = (
        "".join((STATIC / file).read_text("utf-8") for file in files)
        for files in (_SHEETS, SCRIPTS)
    )
    return render(
        "map_file",
        chart=Chart(map_),
        name=map_.name,
        byline=byline,
        style=Markup(style),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
