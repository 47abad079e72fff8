"""Text to stems, in any script."""

import re
import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import Stemmer

from graphrec.index.languages import (
    HOMOGRAPHS,
    STOP_WORDS,
    Form,
    case_of,
    cues,
    folded,
)

MAX_WORD = 40  # longer runs of letters are addresses or sequence data

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: words are not set apart, so use letter pairs.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # their vowel signs are not letters to `re`
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_INDIC}])+)")
_PUNCTUATION = "\"'.,;:!?()[]«»„“”‘’¿¡"
_BREAK = re.compile(r"\s|(?<=[^\W\d_])['’](?=[^\W\d_]{2})")  # also in l'étude and dell'arte
_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


class Word(NamedTuple):
    text: str  # folded
    stem: str  # empty for what every text loses
    cue: int  # to the text's language, or -1


@lru_cache(maxsize=1 << 16)
def analyse(token: str) -> tuple[Word, ...]:
    """The words in a piece of text that holds no ASCII space."""
    bare = token.strip(_PUNCTUATION)
    if bare.isascii() and bare.isalpha():  # most tokens
        return (_word(bare.lower(), bare),)
    return tuple([word for piece in _BREAK.split(token) for word in _words(piece)])


def _words(piece: str) -> Iterator[Word]:
    for run, word in _WORD.findall(folded(piece)):
        if run:
            pairs = (run[i : i + 2] for i in range(max(len(run) - 1, 1)))
            yield from (Word(pair, pair, -1) for pair in pairs)
        else:
            yield _word(word, piece.strip(_PUNCTUATION))


def _word(word: str, written: str) -> Word:
    """`written` is the word as the text has it, or the compound that it is part of."""
    stem, cue, known = "", -1, cues()
    if 1 < len(word) <= MAX_WORD and word not in STOP_WORDS and not word.isdigit():
        with _stemming:
            stem = _stemmer.stemWord(word)
    if word in known.words:
        cue = known.of(word, _form(word, written))
    elif not written.isascii() and word.isascii() and written.isalpha() and written.islower():
        cue = known.of("", Form.ACCENTED)
    return Word(word, stem, cue)


def _form(word: str, written: str) -> Form:
    if len(word) > 1 and word.isascii() and word.upper() in written:
        return Form.CAPITALS
    if folded(written) != word or (len(word) == 1 and written.isupper()):
        return Form.PART
    if not written.isascii():
        return Form.ACCENTED
    return Form.SYMBOL if len(word) == 2 and written.istitle() else Form.PLAIN


def stems_of_each(tokens: Sequence[str]) -> list[tuple[str, ...]]:
    """The stems that each token has in the text that they make up."""
    analysed, known = list(map(analyse, tokens)), cues()
    used = np.array([word.cue for words in analysed for word in words if word.cue >= 0], int)
    dropped: set[int] = set()
    if known.stops[used].any():
        case = case_of(" ".join(tokens))
        uses = np.bincount(used, minlength=len(known.stops)).astype(np.float32)
        languages = known.languages(uses[None], case)
        dropped = set(used[known.dropped(used, languages, case)].tolist())
    return [tuple(w.stem for w in words if w.stem and w.cue not in dropped) for words in analysed]


def stems(text: str) -> list[str]:
    """Without the stop words of English and of the text's own language."""
    return [stem for each in stems_of_each(text.split()) for stem in each]


def possible_stems(text: str) -> list[str]:
    """The stems that these words may have in any text, in any language or case."""
    return [word.stem for word in _stemmed(text)]


def certain_stems(text: str) -> list[str]:
    """The stems that these words have in every text, in any language or case."""
    return [word.stem for word in _stemmed(text) if word.text not in cues().foreign]


def phrase_stems(phrase: str) -> list[str]:
    """The stems to ask of a text that holds the phrase: "Rio de Janeiro" is Portuguese too."""
    kept = set(stems(phrase))
    words = [word for word in _stemmed(phrase) if word.stem in kept]
    joining = {word.text for word in words[1:-1]} & cues().foreign - HOMOGRAPHS
    return [word.stem for word in words if word.text not in joining]


def spellings(sought: list[str], text: str) -> list[str]:
    """For each sought stem, the word in `text` that first has it; without one, the stem."""
    missing, found = set(sought), {}
    for token in text.split():
        if not missing:
            break
        for word in analyse(token):
            if word.stem in missing:
                missing.remove(word.stem)
                written = token.strip(_PUNCTUATION).lower()  # with its accents
                found[word.stem] = written if folded(written) == word.text else word.text
    return [found.get(stem, stem) for stem in sought]


def _stemmed(text: str) -> Iterator[Word]:
    return (word for token in text.split() for word in analyse(token) if word.stem)
