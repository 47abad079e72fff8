"""LaTeX, HTML and JATS as plain text on one line.

pylatexenc knows the symbols. It gets one macro at a time, because whole abstracts take it
milliseconds each, and it drops all that follows a bare `%`.
"""

import html.entities
import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

# Control characters, and those that hide or reorder text.
_UNSAFE = re.compile(
    "\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")

_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*+\s*/?>"""
_BLOCK = re.compile(
    r"</?(?:jats:)?(?:p|br|div|sec|title|h[1-6]|li|ul|ol|list|list-item|abstract|abstracttext)"
    + _ATTRIBUTES,
    re.IGNORECASE,
)
_INLINE = re.compile(
    r"</?(?:(?:jats|mml|ns\d):[\w-]+|[abiu]|em|strong|su[bp]|inf|span|scp?|tt|font|italic|bold"
    r"|small|underline|monospace|math|m[inos]|mrow|msu[bp]|msubsup|mtext|mfrac|tex|tex-math"
    r"|formula|inline-formula|ext-link|uri|xref|named-content)" + _ATTRIBUTES,
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});")

_LETTER = r"(?:[A-Za-z]|\\[ij](?![A-Za-z]) ?)"
_ACCENT = (
    rf"""\\[`'^"~=.](?:\{{{_LETTER}\}}|{_LETTER})|\\[cvuHkrdb](?: ?\{{{_LETTER}\}}| {_LETTER})"""
)
_ACCENTED = re.compile(rf"\{{(?:{_ACCENT}|\\(?:ss|aa|AA|ae|AE|[oOlL]))\}}|{_ACCENT}")
_MATH = r"\$\$?(?P<math>(?:[^$\\]|\\.){1,500}+)\$\$?(?!\d)"
_MACRO = r"\\(?P<macro>[A-Za-z]+)(?P<gap>\{\}| ?)|\\(?P<escaped>.)"
_IN_MATH = re.compile(rf"(?P<accent>{_ACCENT})|{_MACRO}|[{{}}~]")
_IN_TEXT = re.compile(rf"(?=[\\${{}}~`'-])(?:{_MATH}|{_IN_MATH.pattern}|---?|``|'')")
_ESCAPE = re.compile(rf"{_MACRO}|[{{}}]")
_SURELY_TEX = re.compile(
    rf"\\[A-Za-z]+\{{|\{{\\|\\\(|\$[^$]{{0,80}}[\\^_][^$]{{0,200}}\$|\$\w\$|{_ACCENT}"
    r"|\$(?<!\w\$)[^\s$]{1,40}\$(?!\d)"  # $N=2$, but not $5-$10
)
_PREAMBLE = re.compile(r"\\documentclass.{0,500}?\\begin\{document\}|\\(?:begin|end)\{\w+\*?\}")
_TEX_SIGN = re.compile(r"[\\${}~`]|--")
_LINK = re.compile(r"\\href\{[^{}]*\}|\\(?:cite[pt]?|label|[hv]space|textcolor)\{[^{}]*\}")
_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}")
_PUNCTUATION = {"{": "", "}": "", "~": " ", "--": "–", "---": "—", "``": "“", "''": "”"}
_STYLE = re.compile(
    r"(?:text|math)(?:rm|it|bf|sf|tt|sc|sl|up|md|normal|cal|bb|frak|scr|bin|rel|op)?|emph|em|rm|it"
    r"|bf|sf|tt|sc|sl|cal|bm|Bbb|frak|[mh]box|ensuremath|boldsymbol|boldmath|operatorname|url|left"
    r"|right|[bB]igg?[lr]?|(?:wide)?(?:hat|tilde)|bar|vec|dot|(?:over|under)line|relax|protect"
    r"|textsu(?:per|b)script|mkbib\w+|enquote|nocase|NoCaseChange|(?:it|sc|up)shape|bfseries|small"
    r"|[vh]?phantom|(?:display|text|script)style|nolimits|limits|mit|ignorespaces"
)
_SYMBOLS = {
    "textasciicircum": "^", "textasciitilde": "~", "textasciigrave": "`", "textbackslash": "\\",
    "textquotesingle": "'", "textquotedbl": '"', "textless": "<", "textgreater": ">",
    "textbar": "|", "textbraceleft": "{", "textbraceright": "}", "textunderscore": "_",
    "sqrt": "√", "par": " ", "LaTeX": "LaTeX", "TeX": "TeX",
}  # fmt: skip


def plain(text: str) -> str:
    """`text` on one line, without control characters."""
    if not text.isprintable():
        check_decoded(text)
        return " ".join(_UNSAFE.sub("", text).split())
    return " ".join(text.split()) if "  " in text else text.strip()


def check_decoded(text: str) -> None:
    """ValueError, with the words around them, if `text` holds bytes that could not be decoded."""
    if not text.isascii() and (found := _SURROGATE.search(text)):
        near = for_message(text[max(found.start() - 20, 0) : found.end() + 20])
        raise ValueError(f"{near!r} is not in the file's encoding; correct it, or give --encoding")


def for_message(text: str) -> str:
    """A message that quotes a file's text, made fit to show."""
    return plain(text[:300].encode(errors="replace").decode())


def from_html(text: str) -> str:
    """Plain text. Only tags that publishers use are removed, so "a<b and c>d" stays."""
    text = unescaped(text)
    if "<" in text:
        text = _INLINE.sub("", _BLOCK.sub(" ", text))
    return plain(unicodedata.normalize("NFC", text))


def unescaped(text: str) -> str:
    """With characters in place of HTML's entities."""
    return _ENTITY.sub(lambda entity: _character(entity[1]), text) if "&" in text else text


def _character(entity: str) -> str:
    if entity[0] == "#":
        return html.unescape(f"&{entity};")
    return html.entities.html5.get(f"{entity};", f"&{entity};")


def from_html_and_accents(text: str) -> str:
    """As `from_html`, and TeX accents become letters. Formulas stay."""
    if "\\" in text:
        text = _ACCENTED.sub(lambda accent: _rendered(accent[0]), text)
    return from_html(text)


def from_latex(text: str) -> str:
    if _TEX_SIGN.search(text):
        if "\\" in text:
            text = _FRACTION.sub(r"\1/\2", _LINK.sub("", _PREAMBLE.sub("", text)))
        text = _IN_TEXT.sub(_replacement, plain(text))
    return plain(text)


def from_latex_escapes(text: str) -> str:
    """For URLs and DOIs, where `~` and `--` mean themselves but some programs escape `_`."""
    return plain(_ESCAPE.sub(_replacement, text))


def from_markup(text: str) -> str:
    """For sources that use HTML, but pass on what LaTeX they were given."""
    text = from_html(text).replace("\\&", "&")
    if text.endswith("}") and "{" not in text:  # left by a program that misread BibTeX
        text = text.rstrip("} ")
    return from_latex(text) if ("\\" in text or "$" in text) and _SURELY_TEX.search(text) else text


def from_latex_and_html(text: str) -> str:
    """Plain text, even from LaTeX that was escaped a second time, as Zotero does."""
    return from_markup(from_latex(text))


def _replacement(token: re.Match[str]) -> str:
    match token.lastgroup:
        case "math":
            return _IN_MATH.sub(_replacement, token["math"])
        case "accent":
            return _rendered(token[0])
        case "escaped":
            sign = token["escaped"]
            return " " if sign in "\\,;: " else "" if sign in "-/!()[]@" else sign
        case "gap":
            symbol = _symbol(token["macro"])
            ends_word = token.re is _IN_MATH or len(token["macro"]) > 2
            spaced = symbol and token["gap"] == " " and ends_word and token["macro"][:4] != "text"
            return symbol + " " if spaced else symbol
    if token[0] == "~" and token.string[token.start() - 1 : token.start()] in {" ", "(", ""}:
        return "~"  # "about", as in "(~5 km)"
    return _PUNCTUATION[token[0]]


@lru_cache(maxsize=4096)
def _symbol(macro: str) -> str:
    """The macro's symbol, or its name if it is unknown, as an author's own are."""
    if macro in _SYMBOLS:
        return _SYMBOLS[macro]
    if _STYLE.fullmatch(macro):
        return ""
    known = _converter().latex_context.get_macro_spec(macro)
    text = known.simplify_repl if known else None
    return text if isinstance(text, str) and text and "%" not in text else macro


@lru_cache(maxsize=4096)
def _rendered(accent: str) -> str:
    dotted = re.sub(r"\\([ij]) ?", r"\1", accent)
    return unicodedata.normalize("NFC", _converter().latex_to_text(dotted))


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
