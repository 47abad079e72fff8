"""Which author records in the library are those of a roster's people."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lookup import people
from graphrec.lookup.papers import describe, newest_first
from graphrec.model import names
from graphrec.model.ids import namespace
from graphrec.model.text import some
from graphrec.roster.results import Candidate
from graphrec.roster.rows import NO_AUTHOR, Row
from graphrec.scoring.corpus import row_of, wrote, years

MAX_CANDIDATES = 5  # shown for one person


@dataclass(frozen=True)
class Finding:
    authors: tuple[str, ...] = ()  # ids
    by_id: bool = False  # the row names them by ORCID or id; else they only bear its name
    others: tuple[str, ...] = ()  # records that may be theirs, the likeliest first
    remark: str = ""


def find(index: Index, rows: Sequence[Row]) -> dict[Row, Finding]:
    """A name counts only if it is written out and fits one record best, which no other row has."""
    alike = people.namesakes(index, [row.name for row in rows])
    named = {row: _named(index, row, alike[row.name].tolist()) for row in rows}
    with_orcid = _with_orcid(index, {a for row in rows if row.orcid for a in named[row]})
    found = {}
    for row in rows:
        fitting = [a for a in named[row] if not (row.orcid and a in with_orcid)]
        found[row] = _by_id(index, row, fitting) or _by_name(index, row, fitting)
    claims = Counter(author for finding in found.values() for author in finding.authors)
    for row, finding in found.items():
        if not finding.by_id and any(claims[author] > 1 for author in finding.authors):
            found[row] = replace(finding, authors=(), others=finding.authors + finding.others)
    return found


def described(home: Home, index: Index, ids: Iterable[str]) -> dict[str, Candidate]:
    """Enough of each author to tell them from a namesake."""
    rows, dated = index.authors.found(list(ids)).tolist(), years(index.corpus)
    written = [newest_first(index, row_of(wrote(index.corpus), row)) for row in rows]
    newest = np.unique(np.array([papers[0] for papers in written if len(papers)], np.int32))
    titles = {paper.id: paper.title for paper in describe(home, index, newest)}
    found = {}
    for row, papers in zip(rows, written, strict=True):
        span = np.setdiff1d(dated[papers], [0]).tolist() or [None]
        title = titles.get(index.papers[papers[0]]) if len(papers) else None
        id_, name = index.authors[row], index.author_names[row]
        found[id_] = Candidate(id_, name, len(papers), span[0], span[-1], title)
    return found


def _named(index: Index, row: Row, alike: list[int]) -> list[int]:
    """The records that the name may mean. One word could mean anyone."""
    if len(names.words(row.name)) < 2 and row.name.isascii():
        return []
    return list(dict.fromkeys([*people.find_authors(index, row.name), *alike]))


def _with_orcid(index: Index, authors: set[int]) -> set[int]:
    held = index.authors
    aliases = np.flatnonzero(np.isin(held.alias_rows, list(authors))).tolist()
    ids = [(a, held[a]) for a in authors]
    ids += [(int(held.alias_rows[alias]), held.aliases[alias]) for alias in aliases]
    return {author for author, id_ in ids if namespace(id_) == "orcid"}


def _ids(index: Index, authors: Iterable[int]) -> tuple[str, ...]:
    return tuple(index.authors[author] for author in dict.fromkeys(authors))


def _by_id(index: Index, row: Row, fitting: list[int]) -> Finding | None:
    if NO_AUTHOR in row.authors:
        return Finding(by_id=True)
    if unknown := [id_ for id_ in row.authors if index.authors.row(id_) < 0]:
        remark = f"no author in the library has the id {some(unknown)}"
        return Finding(others=_ids(index, fitting), remark=remark)
    given = [a for id_ in (*row.authors, row.orcid) if id_ and (a := index.authors.row(id_)) >= 0]
    if not given:
        return None
    ours = set(names.words(row.name))
    strangers = [index.author_names[a] for a in given if not ours & {*_words(index, a)}]
    remark = f"check the ORCID or id, which is that of {some(strangers)}" if strangers else ""
    others = [] if row.authors else [a for a in fitting if a not in given]
    return Finding(_ids(index, given), True, _ids(index, others), remark)


def _by_name(index: Index, row: Row, fitting: list[int]) -> Finding:
    typed = names.words(row.name)
    same = [a for a in fitting if sorted(_words(index, a)) == sorted(typed)]
    best = same or fitting
    shared = {word for word in typed if len(word) > 1} & {*_words(index, best[0])} if best else ()
    taken = best if len(best) == 1 and len(shared) > 1 else []
    remark = "no paper in the library has this ORCID" if row.orcid else ""
    others = _ids(index, (a for a in fitting if a not in taken))
    return Finding(_ids(index, taken), False, others, remark)


def _words(index: Index, author: int) -> list[str]:
    return names.words(index.author_names[author])
