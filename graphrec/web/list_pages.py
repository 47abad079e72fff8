"""The list, why a paper is on it, and marking."""

from dataclasses import asdict, replace
from typing import Annotated

from fastapi import APIRouter, Form, Header, Query, Request
from starlette.responses import Response

from graphrec.errors import NotFoundError, UsageError
from graphrec.model.readers import LIKED, MARKS
from graphrec.results import Paper
from graphrec.scoring.options import METHODS
from graphrec.web import cookies
from graphrec.web.choices import MAX_TEXT, MAX_TOP, PAGE, Choosing, Format, Id, Method
from graphrec.web.drawing import draw
from graphrec.web.rendering import Notice, fragment, page, redirect, url
from graphrec.web.subjects import Named
from graphrec.web.visitor import Visiting, Visitor

router = APIRouter()
_SLIDER = {f"{step / 10:g}": step / 10 for step in range(11)}
_BARS = 8
_MARKS_PER_PAGE = 50


@router.get("/")
def list_(request: Request, visitor: Visiting, choices: Choosing) -> Response:
    if not visitor.reader or not has_start(visitor):
        return redirect(request, "/start")
    if choices.explore is None:
        choices = replace(choices, explore=_SLIDER.get(cookies.get(request, "explore")))
    try:
        found, mistake = choices.list_for(visitor), None
    except UsageError as error:  # shown beside the form, which keeps what was typed
        found, mistake = None, str(error)
    response = page(
        request,
        "list",
        400 if mistake else 200,
        found=found,
        mistake=mistake,
        choices=choices,
        query={"reader": visitor.reader.name} | asdict(choices),
        methods=METHODS,
        more=min(choices.top + PAGE, MAX_TOP),
    )
    if choices.explore is not None:
        cookies.put(request, response, "explore", f"{choices.explore:g}")
    return response


@router.get("/download")
def download(visitor: Visiting, choices: Choosing, format_: Format) -> Response:
    return choices.download(visitor, format_)


@router.get("/why")
def why(
    request: Request, visitor: Visiting, subject: Named, paper: Id, method: Method = METHODS[0]
) -> Response:
    explanation = visitor.library.explain(paper, subject.who(visitor), method=method)
    back = "/" if subject.is_mine else url("/ask", **asdict(subject))
    you = url("/author", id=visitor.own[0].id) if visitor.own else "/marks"
    you = you if subject.is_mine else back
    return page(
        request,
        "why",
        explanation=explanation,
        back=back,
        bars=_bars(explanation.contributions),
        wide=draw(explanation, you, narrow=False),
        narrow=draw(explanation, you, narrow=True),
    )


@router.post("/mark")
def mark(
    request: Request,
    visitor: Visiting,
    paper: Annotated[str, Form(max_length=MAX_TEXT)],
    mark: Annotated[str, Form()],
    back: Annotated[str, Form()] = "/",
    undo: Annotated[bool, Form()] = False,
    x_fragment: Annotated[bool, Header()] = False,
) -> Response:
    """Undoing names the paper and its former mark, so another tab's marks are never hit."""
    try:
        marked = visitor.library.get_paper(paper)
    except NotFoundError:
        if not visitor.reader:
            raise
        marked = Paper(id=paper, stub=True)  # `mark` takes a removed paper that was marked before
    before = visitor.marks.get(marked.id, "none")
    visitor.library.mark(visitor.ensured().name, marked.id, mark)
    title = marked.title or marked.id
    done = "Undone" if undo else "Mark removed" if mark == "none" else f"Marked {mark}"
    notice = Notice(done, (title[:100] + "…" * (len(title) > 100),))
    if not undo:
        notice.paper, notice.before = marked.id, before
    if x_fragment:
        return fragment(request, "marked", notice=notice, here=back, paper=marked, mark=mark)
    return redirect(request, back, notice)


@router.get("/marks")
def marks(
    request: Request,
    visitor: Visiting,
    kind: str = "",
    skip: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    if not visitor.reader:
        return redirect(request, "/start")
    given = list(visitor.marks.values())
    ids = [paper for paper, mark in visitor.marks.items() if kind in ("", mark)]
    end = skip + _MARKS_PER_PAGE
    loaded = {paper.id: paper for paper in visitor.library.find_papers(ids[skip:end])}
    return page(
        request,
        "marks",
        kind=kind,
        counts={name: given.count(name) for name in MARKS if name in given},
        papers=[
            loaded.get(id_, Paper(id=id_, title=f"{id_} (removed)", stub=True))
            for id_ in ids[skip:end]
        ],
        older=url("/marks", kind=kind, skip=end) if end < len(ids) else None,
        taste=visitor.library.taste(visitor.reader.name, top=8),
    )


def has_start(visitor: Visitor) -> bool:
    """Whether the interest in view has anything that a list could start from."""
    described = visitor.reader and visitor.reader.about
    given = visitor.own or visitor.followed or described or visitor.private
    return bool(given) or any(m in LIKED for m in visitor.marks.values())


def _bars(contributions: dict[str, float]) -> list[tuple[str, float, float, float]]:
    """Name, value, and the bar's start and width in percent. The smallest are added up."""
    ranked = sorted(contributions.items(), key=lambda part: -abs(part[1]))
    parts = sorted((part for part in ranked[:_BARS] if part[1]), key=lambda part: -part[1])
    if rest := sum(value for _, value in ranked[_BARS:]):
        parts.append(("everything else", rest))
    values = [0.0, *(value for _, value in parts)]
    low, scale = min(values), 100 / (max(values) - min(values) or 1)
    return [(name, v, (min(v, 0) - low) * scale, abs(v) * scale) for name, v in parts]
