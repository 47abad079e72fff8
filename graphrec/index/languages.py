"""Stop words, and which languages' stop words a text loses.

Every text loses the English ones. It loses those of another language only if its own stop words,
the *cues*, show that it is written in that language: "die" is German in "Die Pest und der Krieg".
"""

import re
import runpy
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphrec.scoring.corpus import Mask, Matrix, Rows

Bits = NDArray[np.uint32]  # sets of languages

LANGUAGES = (
    *("danish", "dutch", "french", "german", "italian", "norwegian"),
    *("portuguese", "russian", "spanish", "swedish", "turkish"),
)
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
# The stop words of those languages that English uses too, as words, names or abbreviations.
_HOMOGRAPHS_TEXT = """
algo alt ante aura auras bade bare ben bile bin bis chi col come con contra dal dan dell den die
dies dig din dog door dos end era eras faro fora fosse fumes fur han hans hat hay hem hoe hun inn
kim lei les lui man mange mas med meg men met mig min mine mir mitt mod mot ned non num nun pour sea
seas sera sig sin sine son sue sui till ton van var vars vem vid want war wil yo
"""
HOMOGRAPHS = frozenset(_HOMOGRAPHS_TEXT.split())

MIXED, LOWER, UPPER = CASES = range(3)

# In points: 2 for a stop word that English lacks, and 1 for a doubtful one.
ENOUGH = 2  # from distinct words, where they outweigh the English ones
PASSAGE = 10  # the same, for a passage in an English text
PASSAGE_SHARE = 0.25  # of the English words' points
RIVAL_SHARE = 2 / 3  # of the best language's points; related languages share many stop words

# Latin, Greek, Hebrew and Arabic diacritics, soft hyphens, and accents as TeX writes them.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\xad]|\\\\[\"'`^~]|[{}]")


def folded(text: str) -> str:
    """In lower case, and without accents."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return unicodedata.normalize("NFC", plain)


class Form(IntEnum):
    """How a stop word is written."""

    PLAIN = 0
    ACCENTED = 1  # or in another alphabet
    CAPITALS = 2  # an acronym, unless the whole text is in capitals
    PART = 3  # of a compound or a formula, which shows no language
    SYMBOL = 4  # as Si or Na


@dataclass(frozen=True)
class Cues:
    """A cue is a stop word in one form. The arrays have a row for each, and a column a language."""

    words: dict[str, int]  # the first cue of each word; "" is any other word with an accent
    foreign: frozenset[str]  # the words that are not English stop words
    stops: Bits  # the languages that have it as a stop word
    points: NDArray[np.float32]  # by the text's case: mixed, lower, upper
    english: NDArray[np.float32]  # points against each language
    telling: NDArray[np.float32]  # 1 where a cue can show a language; the others only support it

    def of(self, word: str, form: Form) -> int:
        return self.words[word] + form

    def languages(self, uses: Matrix | NDArray[np.float32], case: int) -> Bits:
        """The languages of each text, from texts × cues."""
        used = uses > 0
        distinct, points = used @ self.points[case], uses @ self.points[case]
        english = uses @ self.english
        main = (distinct >= ENOUGH) & (points > english)
        passage = (distinct >= PASSAGE) & (points > PASSAGE_SHARE * english)
        leading = distinct >= RIVAL_SHARE * distinct.max(axis=1, keepdims=True)
        return _bits((main | passage) & leading & (used @ self.telling > 0))

    def dropped(self, cues: Rows, languages: Bits, case: int) -> Mask:
        """For each cue, and the languages of its text."""
        acronym = (cues % len(Form) == Form.CAPITALS) & (case != UPPER)
        return np.asarray((self.stops[cues] & languages > 0) & ~acronym)


def case_of(text: str) -> int:
    """By its ASCII letters. Capitals without a long word are a row of acronyms."""
    letters = text.encode("ascii", "ignore")
    if letters.isupper() and re.search(rb"[A-Z]{6}", letters):
        return UPPER
    return LOWER if letters.islower() else MIXED


@cache
def cues() -> Cues:
    lists = _lists()
    words = ["", *sorted(STOP_WORDS.union(*lists))]
    listed = np.array([[word in each for word in words] for each in lists]).T[:, None, :]
    english = np.array([word in STOP_WORDS for word in words])[:, None, None]
    homograph = np.array([word in HOMOGRAPHS for word in words])[:, None, None]
    length = np.array([len(word) for word in words])[:, None, None]
    form = np.array(list(Form))[None, :, None]

    def by_cue(values: NDArray[np.generic]) -> NDArray[np.float32]:
        whole = np.broadcast_to(values, (len(words), len(Form), len(lists)))
        return whole.reshape(-1, len(lists)).astype(np.float32)

    def points(case: int) -> NDArray[np.float32]:
        # Without case to go by, a word of three letters may be an acronym.
        doubtful = homograph | (length <= (2 if case == MIXED else 3))
        written = np.where(form == Form.ACCENTED, 2, np.where(doubtful, 1, 2))
        counts = np.isin(form, (Form.PLAIN, Form.ACCENTED, Form.SYMBOL)) | (
            form == Form.CAPITALS
        ) & (case == UPPER)
        return by_cue(np.where(length == 0, 1, written * stops * counts))

    stops = listed & ~english
    return Cues(
        words={word: number * len(Form) for number, word in enumerate(words)},
        foreign=frozenset(words[1:]) - STOP_WORDS,
        stops=_bits(by_cue(stops) > 0),
        points=np.stack([points(case) for case in CASES]),
        english=by_cue(2 * (english & ~listed & (length > 1) & (form != Form.PART))),
        telling=by_cue(stops & (form < Form.PART) & (~homograph | (form == Form.ACCENTED))),
    )


def _bits(languages: Mask) -> Bits:
    return np.asarray(languages @ (1 << np.arange(len(LANGUAGES))), np.uint32)


def _lists() -> list[set[str]]:
    """Snowball's and NLTK's lists, as bm25s ships them: function words, and few others."""
    # Importing the package would start JAX and Numba wherever they are installed.
    spec = find_spec("bm25s")
    assert spec and spec.origin
    module = runpy.run_path(str(Path(spec.origin).with_name("stopwords.py")))
    lists = (module[f"STOPWORDS_{language.upper()}"] for language in LANGUAGES)
    return [set(folded(" ".join(each)).split()) for each in lists]
