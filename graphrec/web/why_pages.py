"""Why a paper is on a list."""

from dataclasses import asdict

from fastapi import APIRouter, Request
from starlette.responses import Response

from graphrec.scoring.options import METHODS
from graphrec.web.addresses import link_for
from graphrec.web.choices import Id, Method
from graphrec.web.drawing import draw
from graphrec.web.paging import Part, Skip
from graphrec.web.rendering import page
from graphrec.web.subjects import Named
from graphrec.web.visitor import Visiting

router = APIRouter()
_BARS = 8
_PAPERS = 20  # of one tie


@router.get("/why")
def why(
    request: Request,
    visitor: Visiting,
    subject: Named,
    paper: Id,
    method: Method = METHODS[0],
    skip: Skip = 0,
) -> Response:
    part, link = Part(skip, _PAPERS), link_for(visitor)
    who = subject.who(visitor)
    explanation = visitor.library.explain(paper, who, method=method, shown=part.stop)
    if subject.is_mine:
        back = link("/")
        you = link("/author", id=visitor.own[0].id) if visitor.own else link("/marks")
    else:
        back = you = link("/ask", **asdict(subject))
    return page(
        request,
        "why",
        explanation=explanation,
        part=part,
        back=back,
        bars=_bars(explanation.contributions),
        wide=draw(explanation, you, link, narrow=False),
        narrow=draw(explanation, you, link, narrow=True),
    )


def _bars(contributions: dict[str, float]) -> list[tuple[str, float, float, float]]:
    """Name, value, and the bar's start and width in percent. The smallest are added up."""
    ranked = sorted(contributions.items(), key=lambda part: -abs(part[1]))
    parts = sorted((part for part in ranked[:_BARS] if part[1]), key=lambda part: -part[1])
    if rest := sum(value for _, value in ranked[_BARS:]):
        parts.append(("everything else", rest))
    values = [0.0, *(value for _, value in parts)]
    low, scale = min(values), 100 / (max(values) - min(values) or 1)
    return [(name, v, (min(v, 0) - low) * scale, abs(v) * scale) for name, v in parts]
