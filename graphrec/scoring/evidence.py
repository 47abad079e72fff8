"""What ties a paper to a subject in the graph: loaded facts only, never guessed references.

Only the subject's own marks are looked at.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from graphrec.model.records import MAX_COAUTHORS
from graphrec.scoring.base import Query, no_rows
from graphrec.scoring.corpus import (
    Corpus,
    Floats,
    Mask,
    Rows,
    cited_by,
    coauthorship,
    row_of,
    touched,
    wrote,
)
from graphrec.scoring.sparse import Vector
from graphrec.scoring.text_evidence import TextTies
from graphrec.scoring.tfidf import tfidf
from graphrec.scoring.tie import Tie, shared_terms

MEANING_PART = 0.3  # of the embeddings' cosine in closeness, beside that of the terms


class Ties:
    """Holds one subject's surroundings, so that each paper costs a few look-ups."""

    def __init__(self, corpus: Corpus, query: Query, lookalikes: Rows) -> None:
        """`lookalikes` are those of `Ranking`."""
        self._corpus, self._subject = corpus, query
        self._seeds = seeds = query.seeds
        papers, authors = corpus.references.shape[1], corpus.bylines.shape[1]
        self._own = _mask(papers, np.intersect1d(seeds, query.own))
        self._seeded = _mask(papers, seeds)
        self._liked = self._seeded & ~self._own
        self._references, self._citers = corpus.references[seeds], cited_by(corpus)[seeds]
        self._cited = _mask(papers, self._references.indices)
        self._citing = _mask(papers, self._citers.indices)
        self._cited_authors = _mask(
            authors, touched(corpus.bylines, np.flatnonzero(self._cited[: len(corpus)]))
        )
        self._me = _mask(authors, query.authors)
        self._followed = _mask(authors, query.followed)
        self._coauthors = _mask(authors, touched(coauthorship(corpus), query.authors)) & ~self._me
        self._seed_keywords = _mask(corpus.keywords.shape[1], touched(corpus.keywords, seeds))
        # Whoever only follows authors has their papers to compare with.
        self._models = seeds if len(seeds) else np.unique(touched(wrote(corpus), query.followed))
        self._all_texts = tfidf(corpus)
        self._texts, self._meanings = self._all_texts[self._models], corpus.embeddings[self._models]
        self._outside = TextTies(corpus, query.outside, lookalikes) if query.outside else None

    def of(self, row: int) -> list[Tie]:
        """Every tie of one paper, strongest first."""
        corpus = self._corpus
        text = self._all_texts.row(row)
        closeness = self._texts @ text
        closeness += MEANING_PART * (self._meanings @ corpus.embeddings[row])
        closeness[self._models == row] = 0
        # Self-citation is no endorsement.
        if len(endorsers := row_of(cited_by(corpus), row)):
            theirs = touched(wrote(corpus), row_of(corpus.bylines, row))
            others = Vector(endorsers, np.ones(len(endorsers), np.float32)).without(theirs)
            endorsers = endorsers[others.values > 0]
        ties = [
            *self._direct(row, closeness),
            *self._indirect(row, endorsers, closeness),
            *self._people(row, endorsers),
            *self._words(row, text, closeness),
            *(self._outside.of(row, text, endorsers) if self._outside else ()),
        ]
        if len(endorsers):
            ties.append(Tie("citations", 0, len(endorsers)))
        return sorted(ties, key=lambda tie: -tie.strength)

    def _direct(self, row: int, closeness: Floats) -> Iterator[Tie]:
        """Citations between the paper and the seeds. The closest of those seeds is named."""
        references = row_of(self._corpus.references, row)
        citers = row_of(cited_by(self._corpus), row)
        for kind, strength, papers, mask in (
            ("cites-own", 7, references, self._own),
            ("cites-liked", 6, references, self._liked),
            ("cited-by-own", 8, citers, self._own),
            ("cited-by-liked", 7, citers, self._liked),
        ):
            if count := len(found := papers[mask[papers]]):
                found = found[
                    np.argsort(-closeness[self._seeds.searchsorted(found)], kind="stable")
                ]
                yield Tie(kind, strength + np.log(count), count, found, named=int(found[0]))

    def _indirect(self, row: int, endorsers: Rows, closeness: Floats) -> Iterator[Tie]:
        """The four ways from a seed to the paper over two citations."""
        corpus = self._corpus
        if self._seeded[row]:
            return  # a seed would share its references and citers with itself
        references = row_of(corpus.references, row)
        for kind, papers, theirs, mask in (
            ("shared-references", references, self._references, self._cited),
            ("co-cited", endorsers, self._citers, self._citing),
        ):
            if len(papers := papers[mask[papers]]):
                shared = Vector(papers, np.ones(len(papers), np.float32))
                seed = int((theirs @ shared + closeness.clip(0) / 2).argmax())
                found = row_of(theirs, seed)[shared.at(row_of(theirs, seed)) > 0]
                strength = min(1.5 + np.log(len(found)), 5.9)
                yield Tie(kind, strength, len(found), found, named=int(self._seeds[seed]))
        for kind, papers, mask in (
            ("cites-citer", references, self._citing),
            ("cited-by-cited", endorsers, self._cited),
        ):
            if len(found := papers[mask[papers] & ~self._seeded[papers]]):
                found = found[(-corpus.dates[found]).argsort(kind="stable")]
                yield Tie(kind, 2, len(found), found, named=int(found[0]))

    def _people(self, row: int, endorsers: Rows) -> Iterator[Tie]:
        corpus = self._corpus
        byline = row_of(corpus.bylines, row)
        if len(followed := byline[self._followed[byline]]):
            yield Tie("by-followed", np.inf, authors=followed)
        if len(byline) > MAX_COAUTHORS or self._me[byline].any():
            return
        close = self._coauthors[byline]
        if self._liked_authors is not None and not self._liked[row]:
            liked = self._liked_authors.at(byline)
            close = close | (liked > 0)
            if most := int(liked.max(initial=0)):
                yield Tie("by-liked", 4 + np.log(most), most, authors=byline[[liked.argmax()]])
        if len(cited := byline[self._cited_authors[byline] & ~close]) and not self._cited[row]:
            yield Tie("by-cited", 2.5, authors=cited)
        if not len(self._subject.authors):
            return
        if len(coauthors := byline[self._coauthors[byline]]):
            yield Tie("by-coauthor", 6.5, authors=coauthors)
        elif len(chain := self._chain(byline)):
            yield Tie(
                "path" if len(chain) == 2 else "long-path",
                6.2 - 1.5 * len(chain),
                len(chain),
                authors=chain,
            )
        citing = touched(corpus.bylines, endorsers)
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

    def _words(self, row: int, text: Vector, closeness: Floats) -> Iterator[Tie]:
        corpus, texts = self._corpus, self._texts
        keywords = row_of(corpus.keywords, row)
        if len(keywords := keywords[self._seed_keywords[keywords]]):
            yield Tie("keywords", 2 + np.log(len(keywords)), len(keywords), columns=keywords)
        if closeness.max(initial=0) > 0:
            place = int(closeness.argmax())
            terms = shared_terms(texts, place, text)
            strength, paper = 3 + 5 * closeness[place], self._models[[place]]
            yield Tie("closest", strength, 1, paper, columns=terms, named=int(paper[0]))

    @cached_property
    def _liked_authors(self) -> Vector | None:
        """How many liked papers each author wrote."""
        if not len(liked := self._seeds[self._liked[self._seeds]]):
            return None
        return Vector.summed(touched(self._corpus.bylines, liked)).without(self._subject.authors)

    @cached_property
    def _second_ring(self) -> Mask:
        reached = touched(coauthorship(self._corpus), np.flatnonzero(self._coauthors))
        return _mask(len(self._me), reached) & ~(self._coauthors | self._me)


def _mask(size: int, positions: Rows) -> Mask:
    mask = np.zeros(size, bool)
    mask[positions] = True
    return mask
