"""The marks that a page's script sends, taken once each and in the order in which they were made.

Every request repeats the steps that have had no answer yet. So whichever request arrives first,
and whether or not the page is still open, no step is lost or overtaken.
"""

from collections import OrderedDict
from threading import Lock
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from graphrec.errors import AmbiguousError, NotFoundError
from graphrec.web.choices import MAX_TEXT
from graphrec.web.visitor import Visitor

MAX_PAPERS = 5_000  # in one request
_REMEMBERED = 20_000
_Paper = Annotated[str, Field(max_length=MAX_TEXT)]


class Step(BaseModel):
    id: str = Field(max_length=40)  # random
    paper: _Paper
    mark: Literal["relevant", "serendipitous", "irrelevant", "known", "none"]


class Steps(BaseModel):
    steps: list[Step] = Field([], max_length=MAX_PAPERS)
    shown: list[_Paper] = Field([], max_length=MAX_PAPERS)  # more papers to tell the marks of


class Outcome(BaseModel):
    marks: dict[str, str]  # what is saved now, for each paper that was named
    refusal: str | None  # why a step could not be taken


class TakenSteps:
    def __init__(self) -> None:
        self._ids: OrderedDict[tuple[str, str], None] = OrderedDict()
        self._lock = Lock()

    def take(self, visitor: Visitor, sent: Steps) -> Outcome:
        refusal = None
        for step in sent.steps:
            try:
                self._take(visitor, step)
            except NotFoundError, AmbiguousError:
                refusal = "It is no longer in this library."
        papers = [*sent.shown, *(step.paper for step in sent.steps)]
        saved = visitor.library.marking.on(visitor.interest, papers) if visitor.reader else {}
        marks = {paper: saved[paper].mark if paper in saved else "none" for paper in papers}
        return Outcome(marks=marks, refusal=refusal)

    def _take(self, visitor: Visitor, step: Step) -> None:
        reader = visitor.ensured().name
        with self._lock:
            if (reader, step.id) not in self._ids:
                visitor.library.mark(reader, step.paper, step.mark)
                self._ids[reader, step.id] = None
                if len(self._ids) > _REMEMBERED:
                    self._ids.popitem(last=False)
