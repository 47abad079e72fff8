"""Marking papers, and the page of marks."""

from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Form, Request
from starlette.responses import Response

from graphrec.errors import NotFoundError
from graphrec.model.readers import MARKS
from graphrec.results import Paper
from graphrec.web.choices import MAX_TEXT
from graphrec.web.paging import Below, numbered_part
from graphrec.web.rendering import Notice, page, redirect
from graphrec.web.steps import Outcome, Steps, TakenSteps
from graphrec.web.visitor import Visiting

router = APIRouter()
_PER_PAGE = 50


@router.post("/mark/steps")
def take_steps(request: Request, visitor: Visiting, sent: Steps) -> Outcome:
    steps: TakenSteps = request.app.state.steps
    return steps.take(visitor, sent)


@router.post("/mark")
def mark(
    request: Request,
    visitor: Visiting,
    paper: Annotated[str, Form(max_length=MAX_TEXT)],
    mark: Annotated[str, Form()],
    back: Annotated[str, Form()] = "/",
    undo: Annotated[bool, Form()] = False,
) -> Response:
    """Without script. Undoing names the paper and its former mark, so it hits no other tab's."""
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
    return redirect(request, back, notice)


@router.get("/marks")
def marks(request: Request, visitor: Visiting, kind: str = "", below: Below = None) -> Response:
    if not visitor.reader:
        return redirect(request, "/start")
    library, given = visitor.library, Counter(visitor.marks.values())
    chosen = (
        (number, mark.paper)
        for number, mark in library.marking.numbered(visitor.interest).items()
        if kind in ("", mark.mark) and (below is None or number < below)
    )
    ids, older = numbered_part(chosen, _PER_PAGE)
    loaded = {paper.id: paper for paper in library.find_papers(ids)}
    return page(
        request,
        "marks",
        kind=kind,
        counts={name: given[name] for name in MARKS if name in given},
        papers=[loaded.get(id_, Paper(id=id_, title=f"{id_} (removed)", stub=True)) for id_ in ids],
        older=older,
        taste=library.taste(visitor.interest, top=8),
    )
