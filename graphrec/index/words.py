"""Text to stems, in any script."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import Stemmer

_STOP_WORDS_TEXT = """
a about above across after again against all almost along already also although always am among an
and another any are around as at be became because become becomes been before being below between
both but by can cannot could did do does doing done down due during each eg either else enough et
etc even ever every few for from further had has have having he hence her here hers him his how
however i ie if in indeed into is it its itself just least less many may me might more moreover most
much must my namely neither never no nor not now of off often on once one only onto or other others
otherwise our ours out over own per perhaps rather same several shall she should since so some
still such than that the their them themselves then there thereby therefore these they this those
though three through throughout thus to together too toward towards two under until up upon us very
via was we well were what when where whereas whereby whether which while who whom whose why will
with within without would yet you your
"""
STOP_WORDS = frozenset(_STOP_WORDS_TEXT.split())
MAX_WORD = 40  # longer runs of letters are addresses or sequence data

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: words are not set apart, so use letter pairs.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # their vowel signs are not letters to `re`
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_INDIC}])+)")
# Latin, Greek, Hebrew and Arabic diacritics, soft hyphens, and accents as TeX writes them.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\xad]|\\\\[\"'`^~]|[{}]")
_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


@lru_cache(maxsize=1 << 16)
def analyse(token: str) -> tuple[tuple[str, str], ...]:
    """The (word, stem) pairs in a piece of text that holds no space."""
    return tuple(_pairs(token))


def _pairs(token: str) -> Iterator[tuple[str, str]]:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", token)).casefold()
    for run, word in _WORD.findall(unicodedata.normalize("NFC", plain)):
        if run:
            yield from ((run[i : i + 2],) * 2 for i in range(max(len(run) - 1, 1)))
        elif 1 < len(word) <= MAX_WORD and word not in STOP_WORDS and not word.isdigit():
            with _stemming:
                stem = _stemmer.stemWord(word)
            yield word, stem


def stems(text: str) -> list[str]:
    return [stem for token in text.split() for _, stem in analyse(token)]


def spellings(sought: list[str], text: str) -> list[str]:
    """For each sought stem, the word in `text` that first has it; without one, the stem."""
    missing, found = set(sought), {}
    for token in text.split():
        if not missing:
            break
        for word, stem in analyse(token):
            if stem in missing:
                missing.remove(stem)
                found[stem] = word
    return [found.get(stem, stem) for stem in sought]
