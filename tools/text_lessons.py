"""The lists that the network for texts learns from: drafts, sentences and private libraries."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np
from scipy import sparse

from graphrec.scoring.base import Outside, Query
from graphrec.scoring.corpus import Corpus, Matrix, Rows, compact, row_of, term_uses, years
from graphrec.scoring.splits import Case, Split, future_citations, subset
from tools.lessons import Lesson, without

FEWEST_REFERENCES = 3
THINNINGS = ("abstracts months", "abstracts", "citations", "abstracts months stubs venues")
# What a draft shows besides its title, and the share of its references that it has already.
DRAFTS = (
    ("abstract", 0),
    ("abstract", 0.5),
    ("abstract", 0),
    ("abstract", 0.5),
    ("", 0),
    ("abstract authors stubs", 0.75),
    ("abstract", 0.25),
    ("abstract authors", 0),
)


def drafts(corpus: Corpus, cuts: Sequence[int], lists: int) -> Iterator[Lesson]:
    """What the next year's papers cite, in the whole corpus and in thinned copies."""
    for year in cuts:
        yield _drafts(corpus, year, lists, "")
    for lacks, year in zip(THINNINGS, cycle(cuts[::-1])):
        yield _drafts(corpus, year, lists // 2, lacks)


def private_libraries(corpus: Corpus, libraries: list[Rows]) -> Lesson:
    """A third of the papers are not loaded; readers show those, and want the rest of theirs."""
    loaded = np.random.default_rng(0).random(len(corpus)) > 1 / 3
    rows = np.flatnonzero(loaded)
    split, cases = Split(subset(corpus, rows), rows, []), []
    for library in libraries:
        shown, wanted = library[~loaded[library]], library[loaded[library]]
        if len(shown) and len(wanted):
            query = Query(outside=_seen_from(split, corpus, shown))
            cases.append(Case(query, np.sort(np.searchsorted(rows, wanted)), 0))
    return Lesson(split.corpus, cases)


def _drafts(corpus: Corpus, year: int, lists: int, lacks: str) -> Lesson:
    rng, split = np.random.default_rng(year), future_citations(corpus, year, count=0)
    thin = replace(split, corpus=without(split.corpus, lacks))
    later = rng.permutation(np.flatnonzero(years(corpus) == year + 1))
    texts, cases = _seen_from(split, corpus, later), []
    titles = _known(thin.corpus, 2 * corpus.title_terms[later])
    width = thin.corpus.references.shape[1]
    for place, (shows, share) in zip(range(len(later)), cycle(DRAFTS)):
        cited = row_of(texts.references, place)
        loaded = cited[cited < len(thin.corpus)]
        given = cited[cited < width] if "stubs" in shows else loaded
        given = np.sort(rng.permutation(given)[: int(share * len(given))])
        if len(loaded) < FEWEST_REFERENCES or not len(truth := np.setdiff1d(loaded, given)):
            continue
        whole = "abstract" in shows and "abstracts" not in lacks
        outside = Outside(
            (texts.terms if whole else titles)[[place]],
            Matrix((np.ones(len(given), np.float32), given, [0, len(given)]), (1, width)),
            compact(texts.bylines[[place]] * ("authors" in shows)),
        )
        outside.bylines.eliminate_zeros()
        cases.append(Case(Query(outside=outside, hidden=np.intersect1d(given, loaded)), truth, 0))
    return Lesson(thin.corpus, [case for case in cases if case.query.has_text][:lists])


def _seen_from(split: Split, whole: Corpus, rows: Rows) -> Outside:
    """Papers of the whole corpus, in the columns of a part that lacks them."""
    texts = Outside.of(whole, rows)
    columns = np.append(split.rows, np.arange(len(whole), whole.references.shape[1]))
    references = compact(texts.references[:, columns])
    return Outside(_known(split.corpus, texts.terms), references, texts.bylines)


def _known(corpus: Corpus, terms: Matrix) -> Matrix:
    known = compact(terms @ sparse.diags_array(term_uses(corpus) > 0, dtype=np.float32))
    known.eliminate_zeros()
    return known
