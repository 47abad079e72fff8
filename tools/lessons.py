"""The lists that the shipped weights learn from: many kinds of subject, on many kinds of data."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np
from scipy import sparse

from graphrec.scoring.base import Query
from graphrec.scoring.blend.community import Community, likes_of
from graphrec.scoring.corpus import (
    Corpus,
    Floats,
    Matrix,
    Rows,
    cites,
    compact,
    row_of,
    wrote,
    years,
)
from graphrec.scoring.splits import (
    HORIZON_YEARS,
    Case,
    Split,
    future_citations,
    subset,
    without_references,
)

READERS = 300  # in one community
MOST_SHOWN = 50
MOST_ABSTRACTS_EMBEDDED = 2_000

LONGER = 1  # years
BARE_FEEDS = (0, 0.5, 1)  # shares of the new papers that have no references
NO_KEYWORDS = (0, 0.75, 1)  # the same for keywords
BARE_BACKLISTS = ((1, 1), (0.5, 2), (1, 0))  # such a share, and the earlier years that it takes in

# What each thinned copy lacks, and whether it is a feed of new papers.
THINNINGS = (
    ("abstracts months", False),
    ("abstracts months papers", False),
    ("citations", False),
    ("abstracts months", True),
    ("abstracts months stubs venues", False),
    ("abstracts months papers stubs", False),
    ("citations venues months", False),
    ("months papers", False),
    ("abstracts months papers", True),
    ("years", False),
    ("citations", True),
    ("citations abstracts", False),
    ("citations years venues", False),
)


@dataclass(frozen=True, eq=False)
class Lesson:
    corpus: Corpus
    cases: list[Case]
    community: Community | None = None


def authors(corpus: Corpus, cuts: Sequence[int], lists: int) -> Iterator[Lesson]:
    """What authors cite next, among all papers and among the newest, some without references.

    No answer is from after the last cut's horizon. Within that, one more cut has a short horizon,
    and some lists of early cuts a long one, which gives more answers.
    """
    end = cuts[-1] + HORIZON_YEARS
    for year, (share, span) in zip([*cuts, cuts[-1] + 1], cycle(BARE_BACKLISTS)):
        kinds = [(False, 0, lists), (False, share, lists // 4)]
        kinds += [(True, bare, lists // 2) for bare in BARE_FEEDS]
        for seed, (feed, bare, count) in enumerate(kinds, year):
            horizon = min(end - year, HORIZON_YEARS + seed % 2 * LONGER)
            split = future_citations(
                corpus, year, feed=feed, count=count, seed=seed, horizon=horizon
            )
            split = replace(split, corpus=_fewer_keywords(split.corpus, year - seed % 3, seed))
            yield _bare(split, year - (0 if feed else span), bare)


def thinned(corpus: Corpus, cuts: Sequence[int], lists: int) -> Iterator[Lesson]:
    """The same with parts of the data missing, as in most libraries."""
    for seed, ((lacks, feed), year) in enumerate(zip(THINNINGS, cycle(cuts[::-1]))):
        whole = _sparse_sample(corpus, seed) if "papers" in lacks else corpus
        split = future_citations(whole, year, feed=feed, count=lists, seed=seed)
        cases = split.cases
        if (
            "citations" in lacks
        ):  # nothing tells what they have read, so all that they cite is right
            cases = [_with_past_citations(split.corpus, case) for case in cases]
        yield Lesson(without(split.corpus, lacks), cases)


def imagined_readers(corpus: Corpus, year: int) -> Iterator[Lesson]:
    """Readers who like what a later paper cites, what has a keyword, or what one author wrote."""
    rng, published = np.random.default_rng(year), years(corpus)
    split = future_citations(corpus, year, count=0)
    visible = split.corpus
    later = np.flatnonzero((published > year) & (published <= year + HORIZON_YEARS))
    bibliographies = _groups(compact(cites(corpus)[later][:, split.rows]), 4, rng)
    yield _halved(visible, bibliographies, rng)
    yield _halved(without(visible, "abstracts months"), bibliographies[:100], rng, alone=True)
    yield _halved(visible, _groups(wrote(visible), 5, rng)[:100], rng)
    yield from _keyword_readers(visible, rng)

    feed = future_citations(corpus, year, feed=True, count=0).corpus
    new = years(feed) == year
    cases = [Case(Query(liked=r[~new[r]], allowed=new), r[new[r]], 0) for r in bibliographies]
    cases = [case for case in cases if len(case.truth) and len(case.query.liked)]
    for share in BARE_FEEDS:
        yield _bare(Split(feed, split.rows, cases), year, share)


def newcomers(corpus: Corpus, cuts: Sequence[int], lists: int) -> Iterator[Lesson]:
    """Authors who start as readers, by liking up to ten of their own papers."""
    rng = np.random.default_rng(2)
    for year in cuts[-2:]:
        split, cases = future_citations(corpus, year, count=lists, seed=2), []
        for case in split.cases:
            liked = np.sort(rng.permutation(case.query.own)[:10])
            reader = Query(liked=liked, hidden=case.query.known(split.corpus))
            cases.append(replace(case, query=reader))
        yield Lesson(split.corpus, cases)


def real_readers(corpus: Corpus, libraries: list[Rows]) -> Iterator[Lesson]:
    """Communities of readers; every third one alone, and some without citations."""
    rng = np.random.default_rng(0)
    order = rng.permutation(len(libraries))
    copies = cycle([corpus] * 4 + [without(corpus, "citations")])
    for number, start in enumerate(range(0, len(order), READERS)):
        group = [libraries[i] for i in order[start : start + READERS]]
        yield _halved(next(copies), group, rng, alone=number % 3 == 2)


def with_embeddings(
    corpus: Corpus, cuts: Sequence[int], embedded: Callable[[Rows, bool], Floats]
) -> Iterator[Lesson]:
    """Copies with sentence embeddings: of titles, and of abstracts too if there are few."""
    rng, year = np.random.default_rng(1), cuts[0] if len(corpus) > 10_000 else cuts[-1]
    for lacks, feed in [("abstracts", False), ("abstracts", True), ("abstracts citations", False)]:
        split = future_citations(corpus, year, feed=feed, seed=len(lacks))
        copy = replace(split.corpus, embeddings=embedded(split.rows, False), derived={})
        yield Lesson(without(copy, lacks), split.cases)
    yield from _keyword_readers(copy, rng, "abstracts")
    split = future_citations(corpus, cuts[0])
    if len(split.rows) <= MOST_ABSTRACTS_EMBEDDED:
        yield Lesson(replace(split.corpus, embeddings=embedded(split.rows, True)), split.cases)


def _keyword_readers(corpus: Corpus, rng: np.random.Generator, lacks: str = "") -> Iterator[Lesson]:
    """A reader for each of some keywords, which are then taken out of the corpus."""
    papers = compact(corpus.keywords.T)
    uses = np.diff(papers.indptr)
    chosen = rng.permutation(np.flatnonzero((uses >= 6) & (uses <= 150)))[:200]
    rest = compact(corpus.keywords[:, np.setdiff1d(np.arange(len(uses)), chosen)])
    groups = [row_of(papers, keyword) for keyword in chosen]
    copy = without(replace(corpus, keywords=rest), lacks)
    yield _halved(copy, groups, rng)
    yield _halved(copy if lacks else without(copy, "citations"), groups, rng, alone=True)


def _groups(matrix: Matrix, fewest: int, rng: np.random.Generator) -> list[Rows]:
    rows = rng.permutation(np.flatnonzero(np.diff(matrix.indptr) >= fewest))[:READERS]
    return [row_of(matrix, row) for row in rows]


def _halved(
    corpus: Corpus, libraries: list[Rows], rng: np.random.Generator, alone: bool = False
) -> Lesson:
    """Show about half of each library, or now and then a paper or two; the rest is the truth."""
    cases = []
    for library in map(rng.permutation, libraries):
        shown = min(len(library) // 2, MOST_SHOWN if rng.random() < 0.85 else rng.integers(1, 3))
        cases.append(Case(Query(liked=np.sort(library[:shown])), np.sort(library[shown:]), 0))
    likes = likes_of([case.query for case in cases], len(corpus))
    return Lesson(corpus, cases, None if alone else Community(likes))


def _with_past_citations(corpus: Corpus, case: Case) -> Case:
    cited = np.setdiff1d(case.query.known(corpus), case.query.own)
    if case.query.allowed is not None:
        cited = cited[case.query.allowed[cited]]
    return replace(case, truth=np.union1d(case.truth, cited))


def _bare(split: Split, since: int, share: float) -> Lesson:
    copy = without_references(split, since, share)
    return Lesson(copy.corpus, copy.cases)


def _fewer_keywords(corpus: Corpus, since: int, seed: int) -> Corpus:
    """None, most or all of the papers since that year have lost theirs."""
    rng = np.random.default_rng([since, seed])
    lost = (years(corpus) >= since) & (rng.random(len(corpus)) < rng.choice(NO_KEYWORDS))
    keywords = compact(sparse.diags_array(~lost, dtype=np.float32) @ corpus.keywords)
    keywords.eliminate_zeros()
    return replace(corpus, keywords=keywords, derived={})


def without(corpus: Corpus, lacks: str) -> Corpus:
    def empty(matrix: Matrix) -> Matrix:
        return Matrix(matrix.shape, dtype=np.float32)

    changes = {
        "abstracts": {"terms": corpus.title_terms, "keywords": empty(corpus.keywords)},
        "stubs": {"references": cites(corpus)},
        "citations": {"references": empty(corpus.references)},
        "months": {"dates": corpus.dates // 10_000 * 10_000},
        "years": {"dates": corpus.dates * 0},
        "venues": {"venues": corpus.venues * 0 - 1},
    }
    fields = {name: new for part in lacks.split() for name, new in changes.get(part, {}).items()}
    return replace(corpus, derived={}, **fields)


def _sparse_sample(corpus: Corpus, seed: int) -> Corpus:
    """Some of the papers, with some of their references. The other papers become stubs."""
    rng = np.random.default_rng(seed)
    kept = rng.random(len(corpus)) < (0.25 if len(corpus) > 10_000 else 0.6)
    rows, stubs = np.flatnonzero(kept), np.arange(len(corpus), corpus.references.shape[1])
    columns = np.concatenate([rows, np.flatnonzero(~kept), stubs])
    listed = sparse.diags_array(rng.random(len(rows)) < 0.7, dtype=np.float32)
    references = compact(listed @ corpus.references[rows][:, columns])
    references.data *= rng.random(references.nnz) < 0.6
    references.eliminate_zeros()
    return replace(subset(corpus, rows), references=references)
