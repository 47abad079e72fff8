"""What a name says about who a person could be."""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from graphrec.model import names

_PARTICLES = re.compile("al|d[aeiou]|d[ao]s|del|della|de[nr]|el|l[ae]|te[nr]|v[ao]n")
_SUFFIXES = frozenset(["jr", "sr", "ii", "iii"])
# Family names so widespread in research that even a small library holds namesakes.
_COMMON = """
    wang li zhang liu chen yang huang zhao wu zhou xu sun ma zhu hu guo he lin gao luo zheng liang
    xie song tang han feng deng cao peng zeng xiao tian dong yuan pan cai jiang yu du ye cheng wei
    su lu ding ren shen yao jin fu zhong cui tan fan shi yan qian chang chan wong lam ng ho
    kim lee park choi jung kang cho yoon nguyen tran le pham
    sato suzuki takahashi tanaka watanabe ito yamamoto nakamura kobayashi kato
    kumar singh sharma gupta patel shah das khan ali ahmed ahmad mohamed
    smith johnson williams brown jones miller davis wilson taylor anderson thomas martin moore
    garcia rodriguez martinez lopez gonzalez hernandez perez sanchez fernandez silva santos
    oliveira muller schmidt meyer schneider fischer weber jensen hansen nielsen ivanov rossi cohen
"""
COMMON_FAMILIES = _COMMON.split()


class Name(NamedTuple):
    family: str  # its last word, on which sources agree however they divide a name
    given: tuple[str, ...]  # words or initials

    @property
    def block(self) -> str:
        """What all compatible spellings share."""
        return f"{self.family} {self.given[0][0] if self.given else ''}"

    @property
    def first(self) -> str | None:
        """The first given name that is written out."""
        return next((word for word in self.given if len(word) > 1), None)

    @property
    def text(self) -> str:
        return " ".join([*self.given, self.family])


@lru_cache(maxsize=1 << 16)
def parse(name: str) -> Name:
    """Read "Given Family", "Family, Given", "Family, GH" or "Family GH"."""
    parts = names.display(name).split()
    if "," not in name and _ends_in_initials(parts):
        parts = [parts[-1], *parts[:-1]]
    if len(parts) > 1 and _is_initials(parts[0]) and (len(parts[0]) < 3 or not name.isupper()):
        parts[0] = " ".join(parts[0])
    words = [word for word in names.words(" ".join(parts)) if not word.isdigit()]
    while len(words) > 2 and words[-1] in _SUFFIXES:
        words.pop()
    if not words:
        return Name(name, ())
    *given, family = words
    return Name(
        family, (*given[:1], *(word for word in given[1:] if not _PARTICLES.fullmatch(word)))
    )


def _is_initials(part: str) -> bool:
    return part.isupper() and len(part.replace(".", "").replace("-", "")) <= 3


def _ends_in_initials(parts: list[str]) -> bool:
    """True of "Berg JP" and "BERG JP", but not of "WEI LI" or "Jan Berg II"."""
    if len(parts) < 2 or not _is_initials(parts[-1]):
        return False
    last = parts[-1].lower()
    if parts[0].isupper():
        return len(last.strip(".")) == 1 or (len(last) == 2 and last not in COMMON_FAMILIES)
    return len(parts) == 2 or last not in _SUFFIXES


def compatible(one: Name, other: Name) -> bool:
    """Whether both could spell one person's name: "J. M. Doe" and "Jane Doe", not "John Doe"."""
    if one.block != other.block:
        return False
    if "".join(one.given) == "".join(other.given):  # "Kwan-Liu" and "Kwanliu"
        return True
    return all(
        a == b or (a[0] == b[0] and 1 in (len(a), len(b)))
        for a, b in zip(one.given, other.given, strict=False)
    )


def nearness(one: str, other: str) -> float:
    """How likely two names on one paper are one person's; 0 if they are not."""
    a, b = parse(one), parse(other)
    likeness = fuzz.token_sort_ratio(a.text, b.text) / 100
    if a.block == b.block:
        return 1 + compatible(a, b) + likeness
    return likeness if likeness >= 0.85 else 0.0
