"""What ties a paper to a subject in the graph. Only the subject's own marks are looked at."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from graphrec.model.records import MAX_COAUTHORS
from graphrec.scoring.base import Query, no_rows
from graphrec.scoring.corpus import (
    Corpus,
    Mask,
    Rows,
    cited_by,
    coauthor_distances,
    coauthorship,
    row_of,
    term_uses,
    touched,
)
from graphrec.scoring.tfidf import rarity, term_weights

SHOWN_TERMS = 3


@dataclass(frozen=True, eq=False)
class Tie:
    kind: str
    strength: float  # only orders the ties of one paper
    count: int = 0
    papers: Rows = field(default_factory=no_rows)  # columns of `corpus.references`
    authors: Rows = field(default_factory=no_rows)
    columns: Rows = field(default_factory=no_rows)  # of `corpus.terms` or `corpus.keywords`


class Ties:
    """Holds one subject's surroundings, so that each paper costs a few look-ups."""

    def __init__(self, corpus: Corpus, query: Query) -> None:
        self._corpus, self._subject = corpus, query
        seeds = query.seeds
        papers, authors = corpus.references.shape[1], corpus.bylines.shape[1]
        self._own = _mask(papers, query.own)
        self._liked = _mask(papers, np.setdiff1d(query.liked, query.own))
        self._seed_references = _mask(papers, touched(corpus.references, seeds))
        self._seed_citers = _mask(papers, touched(cited_by(corpus), seeds))
        self._me = _mask(authors, query.authors)
        self._followed = _mask(authors, query.followed)
        self._coauthors = _mask(authors, touched(coauthorship(corpus), query.authors)) & ~self._me
        self._seed_keywords = _mask(corpus.keywords.shape[1], touched(corpus.keywords, seeds))
        self._term_use = np.bincount(touched(corpus.terms, seeds), minlength=corpus.terms.shape[1])

    def of(self, row: int) -> list[Tie]:
        """Every tie of one paper, strongest first."""
        ties = [*self._citations(row), *self._people(row), *self._words(row)]
        return sorted(ties, key=lambda tie: -tie.strength)

    def _citations(self, row: int) -> Iterator[Tie]:
        references = row_of(self._corpus.references, row)
        citers = row_of(cited_by(self._corpus), row)
        for kind, strength, papers, mask in (
            ("cites-own", 6, references, self._own),
            ("cites-liked", 5, references, self._liked),
            ("cited-by-own", 7, citers, self._own),
            ("cited-by-liked", 6, citers, self._liked),
            ("shared-references", 1.5, references, self._seed_references),
            ("co-cited", 1.5, citers, self._seed_citers),
        ):
            # A seed would share its references and citers with itself.
            if strength < 5 and (self._own[row] or self._liked[row]):
                continue
            if len(found := papers[mask[papers]]):
                yield Tie(kind, strength + np.log(len(found)), len(found), found)

    def _people(self, row: int) -> Iterator[Tie]:
        corpus = self._corpus
        byline = row_of(corpus.bylines, row)
        if len(followed := byline[self._followed[byline]]):
            yield Tie("by-followed", 9, authors=followed)
        if len(byline) > MAX_COAUTHORS:
            return
        if self._liked_authors is not None and not self._liked[row]:
            times = self._liked_authors[byline]
            if times.any():
                most = int(times.max())
                yield Tie("by-liked", 4 + np.log(most), most, authors=byline[[times.argmax()]])
        if not len(self._subject.authors) or self._me[byline].any():
            return
        if len(coauthors := byline[self._coauthors[byline]]):
            yield Tie("by-coauthor", 6.5, authors=coauthors)
        elif len(chain := self._chain(byline)):
            yield Tie("path", 6.2 - len(chain), len(chain), authors=chain)
        citers = row_of(cited_by(corpus), row)
        citing = touched(corpus.bylines, citers)
        if len(citing := citing[self._coauthors[citing]]):
            people, times = np.unique(citing, return_counts=True)
            people = people[np.argsort(-times, kind="stable")]
            yield Tie("cited-by-coauthor", 4.5 + np.log(len(people)), len(people), authors=people)

    def _chain(self, byline: Rows) -> Rows:
        """A shortest chain, of two or three people, from a co-author to one of these authors."""
        graph = coauthorship(self._corpus)
        for ends in ([self._coauthors], [self._second_ring, self._coauthors]):
            for author in byline.tolist():
                chain = [author]
                for ring in ends:
                    around = row_of(graph, chain[0])
                    if not len(around := around[ring[around]]):
                        break
                    chain.insert(0, int(around[0]))
                else:
                    return np.array(chain)
        return no_rows()

    def _words(self, row: int) -> Iterator[Tie]:
        corpus = self._corpus
        keywords = row_of(corpus.keywords, row)
        if len(keywords := keywords[self._seed_keywords[keywords]]):
            yield Tie("keywords", 2 + np.log(len(keywords)), len(keywords), columns=keywords)
        terms = row_of(corpus.terms, row)
        weight = term_weights(corpus)[corpus.terms.indptr[row] : corpus.terms.indptr[row + 1]]
        weight = weight * np.sqrt(
            self._term_use[terms] * rarity(term_uses(corpus)[terms] - 1, len(corpus), 0)
        )
        weight[np.searchsorted(terms, row_of(corpus.title_terms, row))] *= 1.5
        telling = np.argsort(-weight, kind="stable")[:SHOWN_TERMS]
        if len(shared := terms[telling[weight[telling] > 0]]):
            yield Tie("terms", 1 + len(shared) * 0.7, len(shared), columns=shared)
        if citations := len(row_of(cited_by(corpus), row)):
            yield Tie("citations", 0, citations)

    @cached_property
    def _liked_authors(self) -> Rows | None:
        """How many liked papers each author wrote."""
        bylines = self._corpus.bylines
        if not len(liked := np.flatnonzero(self._liked)):
            return None
        return np.bincount(touched(bylines, liked), minlength=bylines.shape[1]) * ~self._me

    @cached_property
    def _second_ring(self) -> Mask:
        people, distances = coauthor_distances(self._corpus, self._subject.authors, 2)
        return _mask(len(self._me), people[distances == 2])


def _mask(size: int, positions: Rows) -> Mask:
    mask = np.zeros(size, bool)
    mask[positions] = True
    return mask
