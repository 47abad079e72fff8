"""Recognising the entries of a reference list, in any style: by an id, or by a loaded title."""

import re
from collections.abc import Sequence

import numpy as np

from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.index.words import possible_stems
from graphrec.loaders.references import ids_in
from graphrec.lookup.outside import counted
from graphrec.lookup.papers import as_record, columns_for, describe
from graphrec.lookup.words import respellings, title_lengths, title_letters
from graphrec.model import names
from graphrec.model.records import Person, Record
from graphrec.results import Paper
from graphrec.scoring.corpus import Rows, ones

MAX_ENTRY = 1_500  # characters; a longer entry has run on into other text
CANDIDATES = 8  # for each entry, those with the longest titles
_YEAR = re.compile(r"(?<![\d.])(?:1[5-9]|20)\d\d(?!\d)")


def recognize_printed(home: Home, index: Index, entries: Sequence[str]) -> list[Rows]:
    """For each entry, the columns of the papers and stubs that it names."""
    # At a line's end, a word or an id may be broken.
    spellings = [_spellings(entry[:MAX_ENTRY]) for entry in entries]
    found = [columns_for(index, ids_in(text)) for text in spellings]
    found = [np.unique(columns[columns >= 0]) for columns in found]
    left = [n for n, columns in enumerate(found) if not (columns < len(index.papers)).any()]
    offered = _titles_within(index, [" ".join(respellings(spellings[n])) for n in left])
    papers = describe(home, index, sorted({row for rows in offered for row in rows}))
    known = {index.papers.row(paper.id): paper for paper in papers}
    pairs = [
        (n, known[row], reading)
        for n, rows in zip(left, offered, strict=True)
        for row in rows
        if row in known and (reading := _read_as(known[row], entries[n][:MAX_ENTRY]))
    ]
    if pairs:
        from graphrec.catalogue.recognition import best_matches

        pairs.sort(key=lambda p: (len(p[1].title), p[1].year == p[2].year))  # the last one counts
        matches = best_matches(
            [p[2] for p in pairs], [[as_record(p[1])] for p in pairs], as_cited=True
        )
        for (n, paper, _), match in zip(pairs, matches, strict=True):
            if match:
                found[n] = np.array([index.papers.row(paper.id)])
    return found


def _spellings(entry: str) -> str:
    joined = entry.replace("-\n", ""), entry.replace("\n", "")
    return " ".join(dict.fromkeys([entry, *joined]))


def _titles_within(index: Index, texts: list[str]) -> list[list[int]]:
    """For each text, the papers whose titles have no other stems."""
    if not texts:
        return []
    titles = index.corpus.title_terms
    words = ones(
        counted([index.stems.find_all(possible_stems(text)) for text in texts], titles.shape[1])
    )
    foreign = np.ones(titles.shape[1], np.float32)
    foreign[words.indices] = 0
    rows = np.flatnonzero(titles @ foreign == 0)
    lengths, theirs = title_lengths(index, rows), ones(titles[rows]).T.tocsr()
    found = []
    for number in range(len(texts)):
        shared = words[[number]] @ theirs
        whole = np.sort(shared.indices[shared.data == lengths[shared.indices]])
        found.append(rows[whole[np.argsort(-lengths[whole], kind="stable")[:CANDIDATES]]].tolist())
    return found


def _read_as(paper: Paper, entry: str) -> Record | None:
    """The entry as a record, if it spells out the paper's title and names one of its authors."""
    words = names.words(entry)
    if title_letters(paper.title) not in "".join(words):
        return None
    words += names.words(entry.replace("-\n", ""))
    named = [a for a in paper.authors if set(names.words(a.name)[-1:]).intersection(words)]
    if paper.authors and not named:
        return None
    years = map(int, _YEAR.findall(entry))
    year = min(years, key=lambda year: abs(year - (paper.year or 0)), default=None)
    return Record(title=paper.title, year=year, authors=tuple(Person(a.name) for a in named))
