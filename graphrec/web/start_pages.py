"""The first visit, and a person's interests."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, UploadFile
from starlette.responses import Response

from graphrec.errors import InputError
from graphrec.web import uploads
from graphrec.web.choices import Words
from graphrec.web.paging import Part, Skip
from graphrec.web.rendering import Notice, page, redirect
from graphrec.web.visitor import Visiting, Visitor

router = APIRouter()
_FOUND = 12
_OTHER_READERS = 60


@router.get("/start")
def start(
    request: Request, visitor: Visiting, name: Words = "", topic: Words = "", skip: Skip = 0
) -> Response:
    return _start_page(request, visitor, name.strip(), topic.strip(), skip)


@router.post("/upload", max_body_size=uploads.MAX_BODY)
def upload(request: Request, visitor: Visiting, file: UploadFile) -> Response:
    try:
        taken = uploads.take(visitor, file)
    except InputError as error:
        return _start_page(request, visitor, mistake=str(error))
    text, *details = taken.sentences()
    # A list needs other papers than the uploaded ones, and an id needs its paper.
    lacking = taken.waiting or visitor.library.lookup.paper_count() <= taken.papers
    onward = "/fetch" if lacking and visitor.sign_in.is_owner else "/"
    return redirect(request, onward, Notice(text, tuple(details)))


@router.get("/interests")
def interests(request: Request, visitor: Visiting, skip: Skip = 0) -> Response:
    others, part = _other_readers(visitor), Part(skip, _OTHER_READERS)
    return page(request, "interests", others=others, others_part=part)


@router.post("/interests")
def add_interest(request: Request, visitor: Visiting, label: Annotated[str, Form()]) -> Response:
    visitor.create(label.strip())
    return redirect(request, "/start")


@router.post("/interests/delete")
def delete_interest(request: Request, visitor: Visiting) -> Response:
    visitor.library.readers.remove(visitor.required().name)
    visitor.reader = None
    return redirect(request, "/interests", Notice("Interest deleted"))


def _start_page(
    request: Request,
    visitor: Visitor,
    name: str = "",
    topic: str = "",
    skip: int = 0,
    mistake: str | None = None,
) -> Response:
    library, part = visitor.library, Part(skip, _FOUND)
    found = library.search(name or topic, part.size, skip) if name or topic else None
    matches = found.authors if found is not None and name else ()
    return page(
        request,
        "start",
        400 if mistake else 200,
        name=name,
        topic=topic,
        mistake=mistake,
        found=found,
        part=part,
        records=[library.lookup.author_record(match.id) for match in matches],
        loaded=library.lookup.paper_count(),
        others=[] if visitor.reader else _other_readers(visitor),
        others_part=Part(skip, _OTHER_READERS),
        megabytes=uploads.MAX_MEGABYTES,
    )


def _other_readers(visitor: Visitor) -> list[str]:
    """Other people's readers, which only the home's owner has."""
    return [reader.name for reader in visitor.readers() if reader.person != visitor.person]
