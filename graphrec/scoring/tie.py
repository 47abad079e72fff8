"""One fact that ties a paper to a subject."""

from dataclasses import dataclass, field

from graphrec.scoring.base import no_rows
from graphrec.scoring.corpus import Matrix, Rows
from graphrec.scoring.sparse import Vector

SHOWN_TERMS = 3


@dataclass(frozen=True, eq=False)
class Tie:
    kind: str
    strength: float  # how telling it is; only orders the ties of one paper
    count: int = 0
    papers: Rows = field(default_factory=no_rows)  # columns of `corpus.references`
    authors: Rows = field(default_factory=no_rows)
    columns: Rows = field(default_factory=no_rows)  # of `corpus.terms` or `corpus.keywords`
    named: int | None = None  # the loaded paper that it leads through
    text: int | None = None  # or the row of `Query.outside`


def shared_terms(texts: Matrix, place: int, text: Vector) -> Rows:
    """The stems that add most to the cosine of one of `texts` and `text`."""
    other = Vector.row(texts, place)
    parts = text.at(other.rows) * other.values
    best = (-parts).argsort(kind="stable")[:SHOWN_TERMS]
    return other.rows[best[parts[best] > 0]]
