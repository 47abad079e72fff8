"""From a draft to a query, and telling its author what was read."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np
from msgspec import structs

from graphrec.errors import InputError
from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.index.words import stems
from graphrec.lookup.outside import columns_of_records, counted, outside_of
from graphrec.lookup.papers import columns_for
from graphrec.model.drafts import Draft
from graphrec.model.records import Record, name_of
from graphrec.model.text import plural, short_title, some
from graphrec.scoring.base import Query
from graphrec.scoring.corpus import Matrix, Rows, compact
from graphrec.scoring.tfidf import term_rarity

OPENING = 200  # words of the body that stand in for a missing abstract
BODY_STEMS = 10  # the most telling ones of the rest, which each count once more


@dataclass(frozen=True)
class Placed:
    record: Record  # with all the references that were recognised
    query: Query
    itself: Rows  # the loaded paper that the draft is, if any
    remarks: tuple[str, ...]


def as_draft(given: str | Path | Record | Draft, bib: str | Path | None) -> Draft:
    if isinstance(given, Draft | Record):
        return given if isinstance(given, Draft) else Draft(given)
    from graphrec.loaders import manuscripts

    first, *others = manuscripts.read(Path(given), Path(bib) if bib else None)
    if others:
        raise InputError(f"{given}: it holds {len(others) + 1:,} drafts; give a `Who` for each")
    return first


def place(home: Home, index: Index, draft: Draft) -> Placed:
    """The draft in the index's columns. It and what it cites are hidden."""
    record, loaded = draft.record, len(index.papers)
    # A manuscript's byline may be misread, or say "Anonymous".
    versions = [record, Record(title=record.title)] if draft.body else [record]
    found = columns_of_records(home, index, [*versions, *draft.bibliography])
    itself, entries = np.unique(found[: len(versions)]), list(found[len(versions) :, None])
    itself = itself[(itself >= 0) & (itself < loaded)]
    if draft.reference_list:
        from graphrec.lookup.printed import recognize_printed

        entries += recognize_printed(home, index, draft.reference_list)
    cited = np.concatenate([columns_for(index, record.references), *entries])
    cited = np.setdiff1d(cited[cited >= 0], itself)
    record = structs.replace(
        record,
        abstract=record.abstract or " ".join(draft.body.split(maxsplit=OPENING)[:OPENING]),
        references=tuple(map(index.cited_id, cited.tolist())),
    )
    outside = outside_of(home, index, [record])
    if draft.body:
        outside = replace(outside, terms=compact(outside.terms + _telling(index, draft.body)))
    cited = outside.references.indices
    query = Query(outside=outside, hidden=np.union1d(cited[cited < loaded], itself))
    remarks = list(draft.remarks)
    if draft.name:
        unknown = [not (columns >= 0).any() for columns in entries]
        remarks = [_read(draft), *remarks, *_recognised(draft, len(cited), unknown)]
        remarks += [
            f"It is loaded as {index.papers[row]}, which is left out." for row in itself.tolist()
        ]
    return Placed(record, query, itself, tuple(remarks))


def _telling(index: Index, body: str) -> Matrix:
    counts = Counter(stems(body))
    columns, times = index.stems.find_all(list(counts)), np.array(list(counts.values()), float)
    usable = (columns >= 0) & (times > 1)
    columns, times = columns[usable], times[usable]
    weights = np.sqrt(times) * term_rarity(index.corpus)[columns]
    best = columns[np.argsort(-weights, kind="stable")[:BODY_STEMS]]
    return counted([best], len(index.stems))


def _read(draft: Draft) -> str:
    record = draft.record
    parts = [f"the title “{short_title(record.title)}”" if record.title else "no title"]
    authors = [person.name for person in record.authors]
    parts += [f"{plural(len(authors), 'author')} ({some(authors)})"] * bool(authors)
    words = len(record.abstract.split())
    parts.append(f"an abstract of {plural(words, 'word')}" if words else "no abstract")
    parts += [f"{plural(len(draft.body.split()), 'word')} of text"] * bool(draft.body.strip())
    stand_in = " Its opening stands in for the abstract." * bool(draft.body.strip() and not words)
    return f"Read {draft.name}: {', '.join(parts[:-1])} and {parts[-1]}.{stand_in}"


def _recognised(draft: Draft, known: int, unknown: list[bool]) -> list[str]:
    """`unknown` tells of each entry, of the bibliography and then the list, if it named nothing."""
    if not (unknown or known):
        return ["No reference was recognised, so the list may hold papers that it cites."]
    if not any(unknown):
        return [f"Recognised {plural(known, 'cited work')}."]
    names = map(name_of, draft.bibliography)
    lost = [f"“{short_title(n)}”" for n in compress([*names, *draft.reference_list], unknown)]
    return [
        f"Recognised {len(unknown) - len(lost):,} of its {plural(len(unknown), 'reference')}.",
        f"Not loaded, or not recognised: {some(lost)}.",
    ]
