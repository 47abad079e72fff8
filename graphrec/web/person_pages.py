"""Who the visitor is as an author, and whom they follow or mute."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request
from starlette.responses import Response

from graphrec.model.text import some
from graphrec.results import AuthorOverview
from graphrec.web.addresses import url
from graphrec.web.choices import MAX_TEXT, Id
from graphrec.web.rendering import Notice, page, redirect
from graphrec.web.visitor import Visiting, Visitor

router, api = APIRouter(), APIRouter()
_Back = Annotated[str, Form()]


@router.post("/relation")
def relation(
    request: Request,
    visitor: Visiting,
    author: Annotated[str, Form(max_length=MAX_TEXT)],
    relation: Annotated[Literal["authors", "followed", "muted"], Form()],
    on: Annotated[bool, Form()],
    back: _Back = "/",
) -> Response:
    """Claim, follow or mute an author, or stop doing so. A doubtful claim is asked about."""
    listed = getattr(visitor.reader, relation) if visitor.reader else ()
    id_ = author if author in listed else visitor.library.get_author(author).id
    others = [other for other in listed if other != id_]
    if relation != "authors":
        ids = [*others, id_] if on else others
        visitor.library.readers.edit(visitor.ensured().name, **{relation: ids})
        return redirect(request, back)
    if on and (any(own.id != id_ for own in visitor.own) or visitor.library.namesakes(id_)):
        return redirect(request, url("/you", author=id_, back=back))
    return redirect(request, back, _claim(visitor, [*others, id_] if on else others, on))


@router.get("/you")
def records(request: Request, visitor: Visiting, author: Id, back: str = "/") -> Response:
    """The record just chosen, those that may be the same person's, and those claimed before."""
    lookup = visitor.library.lookup
    chosen = lookup.author_record(author)
    claimed = [own.id for own in visitor.own]
    if chosen.author.id in claimed:  # nothing new is claimed, so no earlier choice is in doubt
        others = [lookup.author_record(id_) for id_ in claimed if id_ != chosen.author.id]
        others += visitor.namesakes
    else:
        others = lookup.namesakes(chosen.author.id)
    alike = {each.author.id: each for each in others}
    unlike = [id_ for id_ in claimed if id_ != chosen.author.id and id_ not in alike]
    return page(
        request,
        "you",
        chosen=chosen,
        alike=list(alike.values()),
        unlike=list(map(lookup.author_record, unlike)),
        claimed=claimed,
        back=back,
    )


@router.post("/you")
def claim(
    request: Request,
    visitor: Visiting,
    author: Annotated[list[str] | None, Form(max_length=200)] = None,
    back: _Back = "/",
) -> Response:
    """Exactly these records, beside any that no loaded paper lists, which the page did not show."""
    loaded = {own.id for own in visitor.own}
    unseen = [id_ for id_ in visitor.ensured().authors if id_ not in loaded]
    return redirect(request, back, _claim(visitor, [*unseen, *(author or ())], bool(author)))


@router.post("/own-papers")
def own_papers(
    request: Request, visitor: Visiting, on: Annotated[bool, Form()], back: _Back = "/"
) -> Response:
    visitor.library.readers.edit(visitor.required().name, own_papers=on)
    return redirect(request, back)


@api.get("/author/namesakes")
def namesakes(visitor: Visiting, id: Id) -> list[AuthorOverview]:
    """Other records that may be the same person's, with their years and newest papers."""
    return visitor.library.namesakes(id)


def _claim(visitor: Visitor, ids: list[str], adding: bool) -> Notice:
    """An interest that is under way goes on as it is, unless the person is only now named."""
    reader, library = visitor.ensured(), visitor.library
    starts = reader.own_papers or (adding and not (visitor.own and visitor.has_start))
    own = library.readers.edit(reader.name, authors=ids, own_papers=starts).authors
    if names := [author.name for author in library.lookup.find_authors(own)]:
        return Notice(f"You are {some(names)}", ("None of your interests suggests these papers.",))
    return Notice("No author record is yours")
