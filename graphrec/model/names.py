"""People's names, compared whatever their case, accents, order or initials."""

import re

from anyascii import anyascii

_WORD = re.compile(r"[a-z0-9]+")
_TEX_ACCENT = re.compile(r"""\\[`'^"~=.]|\\[cvuHkr](?=[ {])\s*|[\\{}'’]""")


def words(text: str) -> list[str]:
    """Lower-case ASCII words: `Müller, J.-P.` and `M\\"uller J P` give the same ones."""
    return _WORD.findall(anyascii(_TEX_ACCENT.sub("", text)).lower())


def display(name: str) -> str:
    """ "Family, Given" in reading order."""
    family, _, given = name.partition(",")
    given, _, suffix = given.partition(",")
    if given.strip(" .").lower() in {"jr", "sr", "ii", "iii"}:
        given, suffix = suffix, given
    return " ".join(f"{given} {family} {suffix}".split())
