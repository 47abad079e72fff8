"""What a request may ask of a list, for pages and the API alike."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import Depends, Query
from starlette.responses import Response

from graphrec.errors import GraphrecError, StoreError
from graphrec.lists import output
from graphrec.lists.who import Who
from graphrec.results import Recommendations
from graphrec.scoring.options import DEFAULT_EXPLORE, METHODS, VIEWS
from graphrec.web.visitor import Visitor

PAGE, MAX_TOP = 20, 100
MAX_TEXT = 1000  # characters in an id, a search or a filter
_MEDIA = {
    "bibtex": ("bib", "application/x-bibtex"),
    "ris": ("ris", "application/x-research-info-systems"),
    "csv": ("csv", "text/csv"),
}

Id = Annotated[str, Query(min_length=1, max_length=MAX_TEXT)]
Words = Annotated[str, Query(max_length=MAX_TEXT)]
Method = Annotated[str, Query(json_schema_extra={"enum": list(METHODS)})]
Format = Annotated[Literal["bibtex", "ris"], Query(alias="format")]
_Date = Annotated[
    str,
    Query(max_length=40, description="YYYY, YYYY-MM or YYYY-MM-DD, inclusive; or 7d, 2w, 6m, 1y."),
]
_Phrases = Annotated[str, Query(max_length=MAX_TEXT, description="Phrases, separated by commas.")]


@dataclass
class Choices:
    method: Method = METHODS[0]
    view: Annotated[str, Query(max_length=40, json_schema_extra={"enum": ["", *VIEWS]})] = ""
    explore: Annotated[
        float | None, Query(ge=0, le=1, description="The share of discoveries, for blend.")
    ] = None
    since: _Date = ""
    until: _Date = ""
    words: _Phrases = ""
    without: _Phrases = ""
    without_coauthors: Annotated[
        bool, Query(description="No papers by the authors of those you wrote or liked.")
    ] = False
    all: Annotated[bool, Query(description="Go on below blend's relevance floor.")] = False
    top: Annotated[int, Query(ge=1, le=MAX_TOP)] = PAGE

    @property
    def share(self) -> float:
        return DEFAULT_EXPLORE if self.explore is None else self.explore

    @property
    def explores(self) -> bool:
        return self.method == "blend" and not self.view

    @property
    def is_narrowed(self) -> bool:
        filters = self.since, self.until, self.words, self.without, self.without_coauthors
        return any(filters) or self.method != METHODS[0]

    @property
    def longer(self) -> int | None:
        return longer_than(self.top)

    def list_for(self, visitor: Visitor, who: Who | None = None) -> Recommendations:
        """For `who`, or else for the interest in view."""
        options: dict[str, Any] = {
            "method": self.method,
            "view": self.view or None,
            "explore": self.explore if self.explores else None,
            "since": self.since.strip(),
            "until": self.until.strip(),
            "words": _phrases(self.words),
            "without": _phrases(self.without),
            "without_coauthors": self.without_coauthors,
            "all": self.all,
        }
        who = who or Who(reader=visitor.required().name)
        return visitor.library.recommend(who, top=self.top, **options)

    def attempt(
        self, visitor: Visitor, who: Who | None = None
    ) -> tuple[Recommendations | None, str | None]:
        """The list, or else why these choices give none, for a page that keeps them in its form."""
        try:
            return self.list_for(visitor, who), None
        except StoreError:
            raise
        except GraphrecError as error:
            return None, str(error)

    def download(self, visitor: Visitor, format_: str, who: Who | None = None) -> Response:
        return attachment(
            output.render([self.list_for(visitor, who)], format_), "graphrec", format_
        )


def longer_than(top: int) -> int | None:
    """The next `top` of a ranked list, which is made anew and so can only grow."""
    return min(top + PAGE, MAX_TOP) if top < MAX_TOP else None


def attachment(text: str, name: str, format_: str) -> Response:
    """A file to save."""
    suffix, media_type = _MEDIA[format_]
    return Response(
        text,
        media_type=f"{media_type}; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}.{suffix}"'},
    )


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


Choosing = Annotated[Choices, Depends()]
