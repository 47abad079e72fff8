"""The JSON API. It offers what the pages do, and nothing that names the server's files."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, Query, UploadFile
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import Response

from graphrec import results
from graphrec.lists.recommender import EVIDENCE_SHOWN
from graphrec.maps.results import DEFAULT_SIZE, Map
from graphrec.model.readers import MAX_ABOUT, MAX_NAME, Reader
from graphrec.scoring.options import METHODS
from graphrec.state.job_records import Digest
from graphrec.web import (
    ask_pages,
    digest_pages,
    fetch_pages,
    map_pages,
    people_pages,
    person_pages,
    private_pages,
    review_pages,
    roster_pages,
    uploads,
)
from graphrec.web.choices import MAX_TEXT, MAX_TOP, Choosing, Format, Id, Method
from graphrec.web.graph_pages import RINGS, similar_to
from graphrec.web.map_pages import MapChoices, Mapping, Size
from graphrec.web.paging import MAX_PART, Skip
from graphrec.web.status import ServerStatus, status_for
from graphrec.web.subjects import IN_TURN, Asked, Named
from graphrec.web.visitor import Visiting

_Top = Annotated[int, Query(ge=1, le=MAX_TOP)]
_Shown = Annotated[int, Query(ge=0, le=10_000, description="Papers for each piece of evidence.")]
_Ids = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=MAX_TEXT)]], Field(max_length=200)
]


class Problem(BaseModel):
    detail: str


class Authors(BaseModel):
    """Ids or names. A list that is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")
    authors: _Ids = Field([], description="Your own author records, for all your interests.")
    own_papers: bool = Field(False, description="Start from your papers; on if `authors` is given.")
    followed: _Ids = []
    muted: _Ids = []
    about: str = Field("", max_length=MAX_ABOUT, description="The interest, in your words.")


class NewInterest(Authors):
    label: str = Field("", max_length=MAX_NAME, description="The name becomes `person/label`.")


class Marking(BaseModel):
    model_config = ConfigDict(extra="forbid")
    papers: _Ids
    mark: Literal["relevant", "serendipitous", "irrelevant", "known", "none"] = "relevant"


class Favorite(BaseModel):
    name: str
    preference: float


class Taste(BaseModel):
    """What the hybrid method learned."""

    weights: dict[str, float]
    authors: list[Favorite]
    keywords: list[Favorite]
    references: list[Favorite]


class Changed(BaseModel):
    changed: int


# The guard checks the token; this only describes it.
_token = HTTPBearer(auto_error=False, description="The last part of your sign-in link.")
router = APIRouter(
    prefix="/api",
    dependencies=[Depends(_token)],
    responses={"4XX": {"model": Problem}, 422: {"model": Problem}, 503: {"model": Problem}},
)
router.include_router(people_pages.api)
router.include_router(review_pages.api)
router.include_router(ask_pages.api)
router.include_router(map_pages.api)
router.include_router(private_pages.api)
router.include_router(person_pages.api)
router.include_router(fetch_pages.api)
router.include_router(digest_pages.api)
router.include_router(roster_pages.api)


@router.get("/readers")
def list_interests(visitor: Visiting) -> list[Reader]:
    return visitor.readers()


@router.post("/readers", status_code=201)
def add_interest(visitor: Visiting, interest: NewInterest) -> Reader:
    return visitor.create(**interest.model_dump(exclude_unset=True))


@router.patch("/reader")
def edit_interest(visitor: Visiting, authors: Authors) -> Reader:
    readers, name = visitor.library.readers, visitor.required().name
    readers.edit(name, **authors.model_dump(exclude_unset=True))
    return readers.get(name)


@router.delete("/reader", status_code=204)
def delete_interest(visitor: Visiting, reader: Annotated[str, Query(min_length=1)]) -> None:
    """With its marks and digests. `reader` must be given."""
    visitor.library.readers.remove(visitor.required().name)


@router.get("/list")
def recommend(visitor: Visiting, subject: Named, choices: Choosing) -> results.Recommendations:
    return choices.list_for(visitor, subject.who(visitor))


@router.get("/list/download", response_class=Response)
def download_list(
    visitor: Visiting, subject: Named, choices: Choosing, format_: Format
) -> Response:
    return choices.download(visitor, format_, subject.who(visitor))


@router.get("/map")
def map_(visitor: Visiting, choices: Mapping) -> Map:
    """The clusters of papers around your interest, an author, some papers or a text."""
    return choices.map_for(visitor)


@router.post("/map", dependencies=IN_TURN)
def map_for(visitor: Visiting, asked: Asked, size: Size = DEFAULT_SIZE) -> Map:
    return MapChoices(size=size).map_for(visitor, asked.who(visitor))


@router.get("/why")
def explain(
    visitor: Visiting,
    subject: Named,
    paper: Id,
    method: Method = METHODS[0],
    shown: _Shown = EVIDENCE_SHOWN,
) -> results.Explanation:
    return visitor.library.explain(paper, subject.who(visitor), method=method, shown=shown)


@router.get("/marks")
def list_marks(visitor: Visiting) -> list[results.Mark]:
    return visitor.library.marks(visitor.required().name)


@router.post("/marks")
def mark(visitor: Visiting, marking: Marking) -> Changed:
    """`none` removes a mark."""
    name = visitor.ensured().name
    return Changed(changed=visitor.library.mark(name, marking.papers, marking.mark))


@router.post("/marks/undo")
def undo(visitor: Visiting) -> list[str]:
    """Take back the last marking; gives the ids of its papers."""
    return visitor.library.undo(visitor.required().name)


@router.post("/upload", max_body_size=uploads.MAX_BODY)
def upload(visitor: Visiting, file: UploadFile) -> uploads.Upload:
    """Mark the papers of a library file relevant. Unless you may load, new ones stay private."""
    return uploads.take(visitor, file)


@router.get("/taste")
def taste(visitor: Visiting, top: _Top = 10) -> Taste:
    learned = visitor.library.taste(visitor.required().name, top)
    authors, keywords, references = (
        [Favorite(name=name, preference=preference) for name, preference in pairs]
        for pairs in (learned.authors, learned.keywords, learned.references)
    )
    return Taste(weights=learned.weights, authors=authors, keywords=keywords, references=references)


@router.get("/search")
def search(visitor: Visiting, q: Id, top: _Top = 10, skip: Skip = 0) -> results.SearchResults:
    return visitor.library.search(q, top, skip)


@router.get("/paper")
def paper(visitor: Visiting, id: Id, skip: Skip = 0) -> results.PaperNeighbors:
    """A paper, with 200 of its references and of the papers that cite it, newest first."""
    return visitor.library.lookup.paper_neighbors(id, slice(skip, skip + MAX_PART))


@router.get("/paper/similar")
def similar_papers(visitor: Visiting, id: Id, top: _Top = 10) -> tuple[results.Entry, ...]:
    return similar_to(visitor.library, visitor.library.get_paper(id), top)


@router.get("/author")
def author(visitor: Visiting, id: Id) -> results.AuthorProfile:
    return visitor.library.lookup.author_profile(id)


@router.get("/author/coauthors")
def coauthors(
    visitor: Visiting, id: Id, depth: Annotated[int, Query(ge=1, le=RINGS)] = 1
) -> results.AuthorNeighbors:
    return visitor.library.lookup.author_neighbors(id, depth)


@router.get("/path")
def coauthor_path(visitor: Visiting, source: Id, target: Id) -> tuple[results.Step, ...]:
    return visitor.library.path(source, target)


@router.get("/digests")
def digests(visitor: Visiting, top: _Top = 20) -> list[Digest]:
    return visitor.library.jobs.digests(visitor.required().name, top)


@router.put("/subscription", status_code=204)
def set_subscription(visitor: Visiting, on: Annotated[bool, Body(embed=True)]) -> None:
    """Turn digest mails and webhooks on or off."""
    jobs = visitor.library.jobs
    (jobs.resubscribe if on else jobs.unsubscribe)(visitor.required().name)


@router.get("/status")
def status(visitor: Visiting) -> ServerStatus:
    return status_for(visitor)
