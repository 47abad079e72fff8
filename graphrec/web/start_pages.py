"""The first visit, and a person's interests."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, UploadFile
from starlette.responses import Response

from graphrec.errors import InputError
from graphrec.model.text import plural
from graphrec.web import uploads
from graphrec.web.choices import MAX_TEXT, Words
from graphrec.web.list_pages import has_start
from graphrec.web.rendering import Notice, page, redirect
from graphrec.web.visitor import Visiting, Visitor

router = APIRouter()
_FOUND = 12
_OTHER_READERS = 60


@router.get("/start")
def start(request: Request, visitor: Visiting, name: Words = "", topic: Words = "") -> Response:
    return _start_page(request, visitor, name.strip(), topic.strip())


@router.post("/upload", max_body_size=uploads.MAX_BODY)
def upload(request: Request, visitor: Visiting, file: UploadFile) -> Response:
    try:
        taken = uploads.take(visitor, file)
    except InputError as error:
        return _start_page(request, visitor, mistake=str(error))
    details = [f"{taken.new:,} new to this library."] if taken.new else []
    if taken.private:
        details.append(f"{taken.private:,} kept private, as this server does not have them.")
    elif taken.unknown:
        details.append(f"{taken.unknown:,} left out, as this server does not have them.")
    if taken.unreadable:
        details.append(f"{taken.unreadable:,} could not be read ({taken.faults[0]}).")
    details += taken.remarks
    text = f"Your list now follows {plural(taken.papers + taken.private, 'paper')} from your file"
    return redirect(request, "/", Notice(text, tuple(details)))


@router.get("/interests")
def interests(request: Request, visitor: Visiting) -> Response:
    return page(request, "interests", others=_other_readers(visitor))


@router.post("/interests")
def add_interest(request: Request, visitor: Visiting, label: Annotated[str, Form()]) -> Response:
    visitor.create(label.strip())
    return redirect(request, "/start")


@router.post("/interests/delete")
def delete_interest(request: Request, visitor: Visiting) -> Response:
    visitor.library.readers.remove(visitor.required().name)
    visitor.reader = None
    return redirect(request, "/interests", Notice("Interest deleted"))


@router.post("/relation")
def relation(
    request: Request,
    visitor: Visiting,
    author: Annotated[str, Form(max_length=MAX_TEXT)],
    relation: Annotated[Literal["authors", "followed", "muted"], Form()],
    on: Annotated[bool, Form()],
    back: Annotated[str, Form()] = "/",
) -> Response:
    """Claim, follow or mute an author, or stop doing so."""
    listed = getattr(visitor.reader, relation) if visitor.reader else ()
    id_ = author if author in listed else visitor.library.get_author(author).id
    reader = visitor.ensured()
    others = [other for other in getattr(reader, relation) if other != id_]
    visitor.library.readers.edit(reader.name, **{relation: [*others, id_] if on else others})
    return redirect(request, back)


def _start_page(
    request: Request, visitor: Visitor, name: str = "", topic: str = "", mistake: str | None = None
) -> Response:
    library = visitor.library
    authors = library.search(name, _FOUND).authors if name else ()
    return page(
        request,
        "start",
        400 if mistake else 200,
        name=name,
        topic=topic,
        mistake=mistake,
        # A recent title tells namesakes apart.
        authors=[
            (match, library.author_overview(match.id, slice(1), 0).papers) for match in authors
        ],
        papers=library.search(topic, _FOUND).papers if topic else (),
        loaded=library.lookup.paper_count(),
        ready=has_start(visitor),
        others=[] if visitor.reader else _other_readers(visitor),
        megabytes=uploads.MAX_MEGABYTES,
    )


def _other_readers(visitor: Visitor) -> list[str]:
    """Other people's readers, which only the home's owner has."""
    others = [reader.name for reader in visitor.readers() if reader.person != visitor.person]
    return others[:_OTHER_READERS]
