"""The names in a LaTeX author list, whatever macros its template wraps them in."""

import re

from graphrec.loaders.manuscripts.prose import names_in
from graphrec.loaders.text import from_latex

_GROUP = r"\{[^{}]{0,500}+\}"
for _ in range(3):  # levels of braces within an argument
    _GROUP = rf"\{{(?:[^{{}}]|{_GROUP}){{0,500}}+\}}"
_MACRO = re.compile(
    rf"\\(?P<name>[A-Za-z]{{2,}})\*?(?:\[[^\[\]]{{0,200}}\])*+(?P<arguments>(?:{_GROUP})*+)"
)
_BREAK = re.compile(r"\\\\|\$[^$]*\$")
_WORD_END = re.compile(r"(?<![\\\w])\w+$")
_NAME_PART = re.compile(r"fnms?|snm|sur|(?:first|given|middle|last|family|sur)names?|particle|spfx")


def names_in_tex(byline: str) -> list[str]:
    return names_in(from_latex(_unwrapped(_BREAK.sub(",", byline))))


def _unwrapped(tex: str) -> str:
    return _MACRO.sub(_replacement, tex)


def _replacement(macro: re.Match[str]) -> str:
    """An argument is a whole name, a part of one, or else a mark between names."""
    name, arguments = macro["name"], re.findall(_GROUP, macro["arguments"])
    printed = from_latex(f"\\{name}")
    if printed != name and (printed.isalpha() or printed in ("'", "’") or not arguments):
        return macro[0] if printed.isalpha() or printed in ("", "'", "’") else ","
    follows_word = _WORD_END.search(macro.string, max(macro.start() - 50, 0), macro.start())
    pieces = []
    for argument in (_unwrapped(group[1:-1]) for group in arguments):
        text = from_latex(argument)
        if _NAME_PART.fullmatch(name):
            pieces.append(argument)
        elif names_in(text):
            pieces.append(f",{argument},")
        else:
            is_part = len(text) > 1 and not text.islower() and not follows_word
            pieces.append(argument if is_part else ",")
    return f" {' '.join(pieces) or ','} "
