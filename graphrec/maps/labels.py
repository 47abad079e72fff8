"""Names for clusters: the phrases that their papers use and the other papers do not."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from graphrec.index import Index
from graphrec.index.words import stems_of_each
from graphrec.results import Paper
from graphrec.scoring.corpus import Rows
from graphrec.scoring.tfidf import term_rarity

Stems = tuple[str, ...]

PHRASES = 5  # for each cluster
LENGTH_BONUS = 1.0, 1.8, 1.8  # by words; a phrase says more than a word, and is rarer
IN_ABSTRACT = 0.4  # what a use counts there; in a title, 1
MOST_TEXT = 1_500  # characters read of a title or an abstract
LONGEST = 40  # characters
_FILLERS = frozenset({"using", "based", "new", "novel", "approach", "note", "notes", "revisited"})
_WORD_OR_BREAK = re.compile(r"\$[^$]{0,80}\$|\\\w+|[^\W_]+(?:['’/-][^\W_]+)*|\S")


@dataclass
class _Phrase:
    uses: dict[int, float] = field(default_factory=dict)  # what it counts in each paper
    forms: Counter[tuple[str, ...]] = field(default_factory=Counter)  # its words, in lower case
    before: Counter[Stems] = field(default_factory=Counter)  # the word before each use, if any
    endings: int = 0  # uses that no word follows

    @property
    def words(self) -> tuple[str, ...]:
        return self.forms.most_common(1)[0][0]

    @property
    def wholeness(self) -> float:
        """Low for a piece of a longer phrase, such as "Schwarzschild black" or "hole entropy"."""
        times = self.forms.total()
        preceded = max(self.before.values(), default=0) / times
        return (0.1 + np.sqrt(self.endings / times)) * (1.1 - preceded**2)


def phrases_of(index: Index, papers: Sequence[Paper], clusters: Rows) -> list[list[str]]:
    """For each cluster, its most telling phrases, best first. No two of them share a word."""
    found, spelling = _read(papers)
    phrases, rarity = list(found), term_rarity(index.corpus)
    stems = sorted({stem for phrase in phrases for stem in phrase})
    columns = dict(zip(stems, index.stems.find_all(stems).tolist(), strict=True))
    inside, worth = np.zeros((clusters.max() + 1, len(phrases))), np.zeros(len(phrases))
    for column, (phrase, seen) in enumerate(found.items()):
        for paper, weight in seen.uses.items():
            inside[clusters[paper], column] += weight
        rarest = max(rarity[columns[stem]] for stem in phrase)
        worth[column] = LENGTH_BONUS[len(seen.words) - 1] * seen.wholeness * np.sqrt(rarest)
    # Common in the cluster, and mostly found there. One paper's own phrase is a last resort.
    scores = np.maximum(inside - 1, inside / 100) * (inside / inside.sum(axis=0)) ** 1.5 * worth
    scores *= scores.argmax(axis=0) == np.arange(len(scores))[:, None]  # it names only one
    named: list[list[str]] = []
    for row in scores:
        chosen: list[Stems] = []
        for column in np.argsort(-row, kind="stable")[: np.count_nonzero(row)].tolist():
            phrase = phrases[column]
            if chosen and len(found[phrase].uses) == 1:
                continue
            if all(set(phrase).isdisjoint(other) for other in chosen):
                chosen.append(phrase)
            if len(chosen) == PHRASES:
                break
        named.append([" ".join(map(spelling.__getitem__, found[each].words)) for each in chosen])
    return named


def _read(papers: Sequence[Paper]) -> tuple[dict[Stems, _Phrase], dict[str, str]]:
    """The phrases of the titles, and each word with as few capitals as any paper gives it."""
    found: dict[Stems, _Phrase] = defaultdict(_Phrase)
    written: set[str] = set()
    for name, weight in (("title", 1), ("abstract", IN_ABSTRACT)):
        for place, paper in enumerate(papers):
            for words, stems in _runs(getattr(paper, name)):
                written.update(words)
                for start in range(len(words)):
                    for end in range(start + 1, min(start + len(LENGTH_BONUS), len(words)) + 1):
                        phrase = sum(stems[start:end], ())
                        if name == "title" or phrase in found:
                            seen = found[phrase]
                            seen.uses.setdefault(place, weight)
                            seen.forms[tuple(map(str.lower, words[start:end]))] += 1
                            seen.before.update(stems[max(start - 1, 0) : start])
                            seen.endings += end == len(words)
    plainest_last = sorted(written, key=lambda word: (-sum(map(str.isupper, word)), word))
    return found, {word.lower(): word for word in plainest_last}


def _runs(text: str) -> Iterator[tuple[tuple[str, ...], tuple[Stems, ...]]]:
    """Runs of words, and their stems, with no stop word, formula or punctuation among them."""
    tokens = _WORD_OR_BREAK.findall(text[:MOST_TEXT])
    stemmed = zip(tokens, stems_of_each(tokens), strict=True)
    words = ((word, stems if _may_name(word) else ()) for word, stems in stemmed)
    for has_stems, run in groupby(words, lambda word: bool(word[1])):
        if has_stems:
            written, stems = zip(*run, strict=True)
            yield written, stems


def _may_name(word: str) -> bool:
    return word[0].isalnum() and len(word) <= LONGEST and word.lower() not in _FILLERS
