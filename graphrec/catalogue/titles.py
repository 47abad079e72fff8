"""How near two titles are, from `same_but_for_slips` (nearest) to `related`."""

import re
from itertools import pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Levenshtein

from graphrec.model import names

_MIN_MISSPELT = 5  # letters; in a shorter word, one letter turns rats into bats
_MAX_SLIPS = 2
_FILLERS = frozenset(["a", "an", "the"])
_SMALL_WORDS = _FILLERS | {"and", "of", "in", "on", "for", "to", "with"}
_SUBTITLE = re.compile(r"[:.?!(]|\s[-–—]\s")
_LIGATURE = re.compile("[ao]e")  # as in haem and oedema
_NUMERAL = re.compile(r"\d+|[ivx]+|[a-z]")
_ROMAN = dict(zip(["i", "ii", "iii", "iv", "v", "vi", "vii"], "1234567", strict=True))


def same_but_for_slips(one: str, other: str, any_letter: bool = False) -> bool:
    """Whether they differ only by a typo, a variant spelling or a missing article.

    One letter for another, as in nitrate and nitrite, is a typo only with `any_letter`.
    """
    a, b = names.words(one), names.words(other)
    if "".join(a) == "".join(b):
        return True
    steps = Levenshtein.editops(a, b)
    return len(steps) <= _MAX_SLIPS and all(
        _misspelt(a[step.src_pos], b[step.dest_pos], any_letter)
        if step.tag == "replace"
        else (a[step.src_pos] if step.tag == "delete" else b[step.dest_pos]) in _FILLERS
        for step in steps
    )


def _misspelt(one: str, other: str, any_letter: bool) -> bool:
    """A first letter is no slip: it makes "typical" of "atypical"."""
    long = max(len(one), len(other)) >= _MIN_MISSPELT and (one + other).isalpha()
    if not (long and one[0] == other[0] and OSA.distance(one, other) == 1):
        return False
    same_letters = sorted(one.replace("z", "s")) == sorted(other.replace("z", "s"))
    return any_letter or same_letters or len(one) != len(other)


def same_but_for_subtitle(one: str, other: str) -> bool:
    """Whether one is the other's main title, as some publishers deposit it."""
    short, long = sorted((one, other), key=len)
    return any(same_but_for_slips(short, long[: cut.start()]) for cut in _SUBTITLE.finditer(long))


def covers(one: str, other: str) -> bool:
    """Whether one has all the words of the other, however spelt, and adds more than a part."""
    a, b = ([_ROMAN.get(word, word) for word in names.words(text)] for text in (one, other))
    fewer, more = sorted((_unmatched(a, b), _unmatched(b, a)), key=len)
    return not fewer and not (more and all(w == "part" or _NUMERAL.fullmatch(w) for w in more))


def _unmatched(words: list[str], others: list[str]) -> list[str]:
    """The words that `others` lack, even misspelt, cut off, or run together."""
    known = {*others, *map("".join, pairwise(others)), *_SMALL_WORDS}
    known |= {word for pair in pairwise(words) if "".join(pair) in known for word in pair}
    spare = [_LIGATURE.sub("e", other) for other in others if other not in words]
    odd = (_LIGATURE.sub("e", word) for word in words if word not in known)
    return [word for word in odd if not any(_variant(word, other) for other in spare)]


def _variant(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    cut = len(short) > 2 and long.isalpha() and long.startswith(short)
    return cut or _misspelt(short, long, any_letter=True)


def reworded(one: str, other: str) -> bool:
    """Whether they are related and have the same numbers; part II is no rewording of part I."""
    a, b = (list(filter(_NUMERAL.fullmatch, names.words(text))) for text in (one, other))
    return a == b and related(one, other)


def related(one: str, other: str) -> bool:
    """Whether they share most of their words, or of their letters."""
    a, b = (" ".join(names.words(text)) for text in (one, other))
    return fuzz.token_set_ratio(a, b) >= 80 or fuzz.ratio(a, b) >= 80


def other_part(one: str, other: str) -> bool:
    """Whether they differ in a number alone."""
    a, b = ([_ROMAN.get(word, word) for word in names.words(text)] for text in (one, other))
    changed = [x + y for x, y in zip(a, b, strict=False) if x != y]
    return len(a) == len(b) and len(changed) == 1 and changed[0].isdecimal()
