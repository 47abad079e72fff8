"""The sentences that tell why a researcher is listed. Each states loaded facts only."""

from collections.abc import Iterator, Sequence

import numpy as np

from graphrec.index import Index
from graphrec.index.words import spellings
from graphrec.lists.queries import Resolved
from graphrec.model.text import plural
from graphrec.results import Paper
from graphrec.scoring.corpus import (
    Floats,
    Mask,
    Rows,
    coauthorship,
    columns_of,
    row_of,
    touched,
    wrote,
)
from graphrec.scoring.researchers import Field
from graphrec.scoring.sparse import strongest, total
from graphrec.scoring.tfidf import tfidf

PAPERS_SHOWN = 3
TERMS_SHOWN = 3
NAMES_SHOWN = 2
FACTS_SHOWN = 3
NO_TIE = "near in the network of co-authors"


class Introductions:
    """Puts ties into words for one subject."""

    def __init__(self, index: Index, field: Field, resolved: Resolved) -> None:
        self._index, self._field, self._corpus = index, field, index.corpus
        seeds, kind = field.query.seeds, resolved.kind
        self._work = {
            "draft": "the draft",
            "like": "it" if len(seeds) == 1 else "these papers",
        }.get(kind, resolved.work)
        self._whose = "the authors" if kind in ("draft", "like") else "you"
        self._coauthors = np.unique(touched(coauthorship(self._corpus), field.query.authors))

    def closest(self, author: int) -> Rows:
        """The author's few papers that are closest to the subject, recent ones favoured."""
        papers = row_of(wrote(self._corpus), author)
        closeness = self._field.closeness[papers] * self._field.fresh[papers] ** 0.25
        places = strongest(closeness, PAPERS_SHOWN)
        return papers[places[np.argsort(-closeness[places], kind="stable")]]

    def reason(self, author: int, closest: Sequence[Paper]) -> str:
        """`closest` describes the papers that the method of that name gave."""
        facts = [*self._subjects(closest), *self._circle(author), *self._citations(author)]
        return "; ".join(facts[:FACTS_SHOWN]) or NO_TIE

    def _subjects(self, papers: Sequence[Paper]) -> Iterator[str]:
        rows = self._index.papers.found([paper.id for paper in papers])
        used = total(tfidf(self._corpus)[rows])
        shared = used.revalued(used.values * self._field.profile.at(used.rows)).top(TERMS_SHOWN)
        if len(terms := shared.rows[np.argsort(-shared.values)]):
            stems = [self._index.stems[term] for term in terms.tolist()]
            text = " ".join(f"{paper.title} {paper.abstract}" for paper in papers)
            yield f"writes on {', '.join(spellings(stems, text))}"

    def _circle(self, author: int) -> Iterator[str]:
        shared = np.intersect1d(row_of(coauthorship(self._corpus), author), self._coauthors)
        shared = shared[np.argsort(-self._field.partners[shared], kind="stable")]
        names = [self._index.author_names[other] for other in shared[:NAMES_SHOWN].tolist()]
        if names:
            listed = ", ".join(names) + ", …" * (len(shared) > len(names))
            yield f"shares {plural(len(shared), 'co-author')} with {self._whose} ({listed})"

    def _citations(self, author: int) -> Iterator[str]:
        field, papers = self._field, row_of(wrote(self._corpus), author)
        papers = papers[field.counted[papers]]
        given = field.seeds.outside.bylines.indices == author
        if count := _count(np.isin(papers, field.query.liked)) + _count(given):
            yield f"wrote {count:,} of the papers that this list starts from"
        if count := _count(field.cited[papers]):
            yield f"has {plural(count, 'paper')} cited by {self._work}"
        if count := _count(field.citing[papers]):
            yield f"cites {self._work} in {plural(count, 'paper')}"
        elif count := _count(field.cited[columns_of(self._corpus.references, papers)]):
            yield f"shares {plural(count, 'reference')} with {self._work}"


def _count(values: Floats | Mask) -> int:
    return int(np.count_nonzero(values))
