"""Why a list is short, and why a paper is not on it."""

import numpy as np

from graphrec.index import Index
from graphrec.lists.queries import Resolved
from graphrec.model.readers import Filters
from graphrec.model.text import plural
from graphrec.readers.filters import passing
from graphrec.scoring.corpus import Mask, Rows

OFF_SUBJECT = "the library lacks this subject: at least half of its words are in no loaded paper"
_WHAT = {
    "author": "{}'s work",
    "reader": "{}'s interests",
}


def shortfall(
    index: Index, resolved: Resolved, listed: int, among: Rows | None, withheld: int
) -> str | None:
    """Why a list is shorter than was asked."""
    corpus, query = index.corpus, resolved.query
    if not len(corpus):
        return "no papers are loaded yet; add some with `graphrec load` or `graphrec init`"
    if resolved.off_subject and query.outside is None:
        return OFF_SUBJECT
    if not query.has_start and resolved.kind not in _WHAT:
        return "it shares no word, reference or author with any loaded paper"
    if not query.has_start and resolved.texts:
        return f"no loaded paper shares a word with {resolved.name}'s description or papers"
    if not query.has_start:
        return (
            f"{resolved.name} has no loaded papers of their own and none marked relevant; "
            "mark some with `graphrec mark`, or name an author with `graphrec reader edit`"
        )
    if among is not None:
        return _left_out(index, resolved, among)
    listable = passing(index, Filters())
    if not listable.any():
        return "every loaded paper is retracted, or a notice about another paper"
    if query.allowed is not None and not query.allowed.any():
        return f"none of the {len(corpus):,} loaded papers passes the filters"
    other = "other " * (listed > 0)
    what = _WHAT.get(resolved.kind, "{}").format(resolved.name)
    if withheld:
        return f"no {other}paper is close to {what}"
    if np.count_nonzero(query.eligible(corpus)) > listed:
        return f"no {other}paper has anything in common with {what}"
    causes = "" if listable.all() else "retracted, a notice, "
    if query.allowed is not None and (listable & ~query.allowed).any():
        causes += "filtered out or "
    return f"every {other}paper is {causes}already written, cited, marked, sent or muted"


def _left_out(index: Index, resolved: Resolved, among: Rows) -> str | None:
    """Which of the papers to rank are not ranked, each under its first cause."""
    left, parts = np.ones(len(among), bool), []
    for cause, applies in (
        ("retracted", index.retracted[among]),
        ("errata or other notices", index.notices[among]),
        ("filtered out", _filtered(resolved, among)),
        ("muted or excluded", np.isin(among, resolved.barred)),
    ):
        if count := np.count_nonzero(left & applies):
            parts.append(f"{count:,} {cause}")
        left &= ~applies
    if parts:
        return f"of {plural(len(among), 'paper')} to rank, {', '.join(parts)}"
    return None if len(among) else "there are no papers to rank"


def exclusion(index: Index, resolved: Resolved, row: int) -> str | None:
    """Why a paper cannot be in the subject's list."""
    query = resolved.query
    for cause, applies in (
        ("it is retracted or withdrawn", index.retracted[row]),
        ("it is a notice about another paper", index.notices[row]),
        ("it is the draft itself", row in resolved.itself),
        ("your draft cites it already", resolved.kind == "draft" and row in query.hidden),
        ("you wrote it", row in resolved.written(index)),
        ("you liked it already", row in query.liked),
        ("you marked it irrelevant", row in query.disliked),
        ("it is marked known, or an author is muted", row in query.hidden),
        ("you cite it already", row in query.known(index.corpus)),
        ("it does not pass the filters", _filtered(resolved, np.array([row]))[0]),
    ):
        if applies:
            return f"not listed: {cause}"
    return None


def _filtered(resolved: Resolved, rows: Rows) -> Mask:
    allowed = resolved.query.allowed
    return np.zeros(len(rows), bool) if allowed is None else ~allowed[rows]
