"""Lays out an explanation as a graph: from "you", through the evidence, to the paper."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from graphrec.model.text import plural
from graphrec.results import Author, Evidence, Explanation, Paper
from graphrec.web.addresses import Link

_PER_TIE = 3  # nodes drawn for one statement
_HEIGHT, _GAP, _CAPTION, _LINE = 28, 6, 30, 16
_LETTER = 6.4  # a generous mean width at the size that pages.css gives labels
# Which end of the edge beside the paper gets an arrow; it points from citing to cited.
_TO_EVIDENCE = (
    "cites-own",
    "cites-liked",
    "shared-references",
    "cites-citer",
    "references-of-text",
)
_TO_PAPER = (
    "cited-by-own",
    "cited-by-liked",
    "co-cited",
    "cited-by-cited",
    "cited-by-coauthor",
    "cited-by-alike",
)
_PATHS = ("path", "long-path")


@dataclass(frozen=True)
class Node:
    kind: str  # you, target, paper, author, term or rest
    name: str
    href: str
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = _HEIGHT

    @property
    def lines(self) -> list[str]:
        columns, rows = int((self.width - 16) / _LETTER), max(int((self.height - 12) / _LINE), 1)
        if rows == 1:
            return [self.name if len(self.name) <= columns else f"{self.name[: columns - 1]}…"]
        return textwrap.wrap(self.name, columns - 1, max_lines=rows, placeholder="…")

    @property
    def middle(self) -> float:
        return self.y + self.height / 2


@dataclass(frozen=True)
class Edge:
    kind: str  # that of the evidence node
    path: str
    arrow: str = ""  # "start" or "end" of the path


@dataclass
class Drawing:
    width: int
    height: float = 0
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    captions: list[tuple[str, float, float]] = field(default_factory=list)  # text, x, y


def draw(explanation: Explanation, you: str, link: Link, narrow: bool) -> Drawing | None:
    """Left to right or, if `narrow`, top to bottom. `you` is where that node leads."""
    drawing = Drawing(340 if narrow else 900)
    left, span, y = (36, 268, 44.0) if narrow else (180, 440, 8.0)
    chains: list[tuple[Evidence, list[Node]]] = []
    for place, evidence in enumerate(explanation.evidence, 1):
        drawn = [node.href for _, chain in chains for node in chain]
        for number, chain in enumerate(_chains(evidence, drawn, link, f"#tie-{place}")):
            if not number:
                for line in textwrap.wrap(_caption(evidence), int(span / _LETTER) + 2, max_lines=2):
                    y += _LINE
                    drawing.captions.append((line, left + 2, y + _GAP))
                y += _CAPTION - _LINE
            placed = list(_in_a_row(chain, left, y, span, stacked=narrow))
            chains.append((evidence, placed))
            y = placed[-1].y + _HEIGHT + _GAP
    if not chains:
        return None
    start, end = Node("you", "You", you), replace(_paper(explanation.paper, link), kind="target")
    if narrow:
        start = replace(start, x=1, y=2, width=64, height=36)
        end = replace(end, x=1, y=y + 20, width=338, height=64)
    else:
        centre = (chains[0][1][0].y + y - _GAP) / 2
        start = replace(start, x=2, y=centre - 22, width=72, height=44)
        end = replace(end, x=718, y=centre - 48, width=180, height=96)
    drawing.height = max(y, end.y + end.height) + 4
    drawing.nodes = [start, *(node for _, chain in chains for node in chain), end]
    for evidence, chain in chains:
        drawing.edges += _edges(evidence, [start, *chain, end], narrow)
    return drawing


def _chains(evidence: Evidence, drawn: list[str], link: Link, listed: str) -> list[list[Node]]:
    """Each chain is one way from the visitor to the paper. Nodes not yet `drawn` come first.

    One last node stands for whatever has no room or no title, and leads to `listed`.
    """
    authors = [_author(author, link) for author in evidence.authors]
    if evidence.kind in _PATHS:
        return [authors]
    nodes = [*authors, *(_paper(paper, link) for paper in evidence.papers if paper.title)]
    if terms := ", ".join(evidence.terms[:_PER_TIE]):
        return [[*nodes[:_PER_TIE], Node("term", terms, link("/search", q=terms))]]
    nodes = [node for node in nodes if node.href not in drawn][:_PER_TIE] or nodes[:1]
    named = sum(node.kind == "paper" for node in nodes)
    if left := evidence.paper_count - named:
        name = f"and {left:,} more" if named else plural(left, "paper")
        nodes.append(Node("rest", name + ", not loaded" * (not nodes), listed))
    elif (left := len(authors) - len(nodes)) > 0:
        nodes.append(Node("rest", f"and {left:,} more", listed))
    return [[node] for node in nodes]


def _caption(evidence: Evidence) -> str:
    """The statement, without a list that the nodes repeat."""
    text = evidence.text.removesuffix(f": {', '.join(evidence.terms[:_PER_TIE])}")
    text = text.partition(":")[0] if evidence.kind == "long-path" else text
    return text[:1].upper() + text[1:]


def _in_a_row(chain: list[Node], x: float, y: float, span: float, stacked: bool) -> Iterator[Node]:
    gap = 14
    width = span if stacked else (span + gap) / len(chain) - gap
    for position, node in enumerate(chain):
        if stacked:
            yield replace(node, x=x, y=y + position * (_HEIGHT + gap), width=width)
        else:
            yield replace(node, x=x + position * (width + gap), y=y, width=width)


def _edges(evidence: Evidence, nodes: list[Node], narrow: bool) -> Iterator[Edge]:
    start, first, last, end = nodes[0], nodes[1], nodes[-2], nodes[-1]
    arrow = "start" if evidence.kind in _TO_EVIDENCE else "end" * (evidence.kind in _TO_PAPER)
    right = last.x + last.width
    if narrow:
        down = f"M16 {start.y + start.height}V{first.middle - 12}q0 12 12 12H{first.x}"
        yield Edge(first.kind, down)
        yield Edge(last.kind, f"M{right} {last.middle}h10q12 0 12 12V{end.y}", arrow)
    else:
        yield Edge(first.kind, _curve(start.x + start.width, start.middle, first.x, first.middle))
        # Spread along the paper's side, so that each arrow can be told from the next.
        arrival = end.middle + max(min((last.middle - end.middle) / 7, 40), -40)
        yield Edge(last.kind, _curve(right, last.middle, end.x, arrival), arrow)
    for one, other in pairwise(nodes[1:-1]):
        if narrow:
            yield Edge(one.kind, f"M{one.x + one.width / 2} {one.y + one.height}V{other.y}")
        else:
            yield Edge(one.kind, f"M{one.x + one.width} {one.middle}H{other.x}")


def _curve(x1: float, y1: float, x2: float, y2: float) -> str:
    bend = (x1 + x2) / 2
    return f"M{x1:g} {y1:g}h8C{bend:g} {y1:g} {bend:g} {y2:g} {x2 - 8:g} {y2:g}h8"


def _paper(paper: Paper, link: Link) -> Node:
    return Node("paper", paper.title or paper.id, link("/paper", id=paper.id))


def _author(author: Author, link: Link) -> Node:
    return Node("author", author.name, link("/author", id=author.id))
