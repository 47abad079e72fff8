"""Telling surveys from other papers: by what they call themselves, or by how they cite."""

import re
from collections.abc import Mapping

import numpy as np

from graphrec.index import Index
from graphrec.index.words import stems
from graphrec.results import Paper
from graphrec.scoring.corpus import Corpus, Rows

LONG_LIST = 4  # times the references of the area's median paper
LEAST_COVERED = 8  # seeds and closest matches that such a list must hold

# Every match of the two patterns holds one of these words.
_WORDS = "survey review overview tutorial primer lectures introduction art meta progress advances"
_KIND = r"(?:survey|review|overview|tutorial|primer|meta-?analysis)"
_IN_TITLE = re.compile(
    rf"(?:^|[:.?–—-] |\ban? )(?:[\w-]+ ){{0,2}}(?<!peer )(?<!code ){_KIND}(?: (?:of|on|and)\b|$|:)"
    r"|\b(?:systematic|literature|scoping) (?:review|survey)|\bmeta-?analysis\b"
    r"|\blectures? (?:notes )?(?:on|in)\b|\bintroduction to\b"
    r"|\bstate[ -]of[ -]the[ -]art(?: (?:in|of|on|report)\b|$)"
    r"|(?:^|\brecent )(?:progress|advances) in\b",
    re.IGNORECASE,
)
_IN_ABSTRACT = re.compile(
    rf"\b(?:this|these) (?:[\w-]+ )?(?:review|tutorial|lectures|lecture notes)\b"
    rf"|(?:^|\bthis (?:paper|article),? )(?:we )?(?:review|survey)s?\b"
    rf"|\b(?:this is|we (?:give|present|provide)) an? (?:[\w-]+ )?{_KIND} (?:of|on)\b"
    r"(?! (?:the|an?|our) (?:\w+ )?(?:data|system|design|results))",
    re.IGNORECASE,
)
_OPENING = 300  # characters; further on, ordinary papers review their background too


def suspects(index: Index, rows: Rows) -> Rows:
    """Those of `rows` of which `says_so` may hold."""
    columns = index.stems.find_all(stems(f"{_WORDS} metaanalysis"))
    return rows[np.flatnonzero(np.diff(index.corpus.terms[rows][:, columns[columns >= 0]].indptr))]


def says_so(paper: Paper) -> bool:
    """Whether its title, or the opening of its abstract, presents it as a survey. English only."""
    title, opening = paper.title[:_OPENING].rstrip("."), paper.abstract[:_OPENING]
    return bool(_IN_TITLE.search(title) or _IN_ABSTRACT.search(opening))


def citing_broadly(corpus: Corpus, rows: Rows, counts: Mapping[int, tuple[int, int]]) -> Rows:
    """Those of `rows` with very long reference lists that cover the area, going by `counts`."""
    lengths = corpus.references.indptr[rows + 1] - corpus.references.indptr[rows]
    if not lengths.any():
        return rows[:0]
    covered = np.array([sum(counts.get(row, ())) for row in rows.tolist()])
    return rows[
        (lengths >= LONG_LIST * np.median(lengths[lengths > 0])) & (covered >= LEAST_COVERED)
    ]
