"""A user's query in the one form that arXiv reads as it was meant.

arXiv takes words side by side as alternatives, and ranks no operator above another. So each word
gets a field, each gap an operator, and each mix of operators its parentheses.
"""

import re
from collections.abc import Sequence

from graphrec.errors import UsageError

_FIELDS = {name: name for name in ("ti", "au", "abs", "co", "jr", "cat", "rn", "id", "all")} | {
    "title": "ti",
    "author": "au",
    "abstract": "abs",
    "comment": "co",
    "journal": "jr",
    "category": "cat",
}
_PROSE = {"ti", "abs", "co", "jr"}  # such a field also holds for the words that follow
_NEGATIONS = {"NOT", "ANDNOT", "-"}
_OPERATORS = {"AND", "OR", *_NEGATIONS}
_MAX_GROUPS = 100
_DATES = re.compile(r"(?:submitted|lastUpdated)Date:\[\d+ TO \d+\]")
_PREFIX = rf"(?i:{'|'.join(_FIELDS)}):"
_MINUS = r'-(?=[^\W\d]|["(])'
_TOKEN = re.compile(rf'{_DATES.pattern}|"[^"]*"|[()]|{_MINUS}|{_PREFIX}|[^\s"()]+')


def search_query(categories: Sequence[str], query: str | None) -> str:
    """In any of the categories or their subcategories, and matching the query."""
    names = [*categories, *(f"{name}.*" for name in categories if "." not in name)]
    within = f"({' OR '.join(f'cat:{name}' for name in names)})" if names else ""
    if not query:
        return within
    try:
        wanted = _Rewriter(query).whole(within)
    except ValueError as error:
        raise UsageError(f"arXiv cannot be asked for {query!r}: {error}") from None
    return f"{within} AND ({wanted})" if within else f"({wanted})"


class _Rewriter:
    """NOT binds most tightly, then AND, then OR. ValueError says what is wrong with a query."""

    def __init__(self, query: str) -> None:
        query = re.sub(r"\\|(?<!\S)-(?!\S)", " ", re.sub("[“”„]", '"', query))
        if query.count('"') % 2:
            raise ValueError("a quotation mark is not closed")
        if query.count("(") > _MAX_GROUPS:
            raise ValueError("it is too deeply nested")
        tokens: list[str] = _TOKEN.findall(query)
        self._tokens = [t for t in tokens if t in {"(", ")", "-"} or any(map(str.isalnum, t))]

    def whole(self, within: str) -> str:
        """`within` is what a query of nothing but NOTs is taken from."""
        text = self._any("all", within)
        if self._tokens:
            raise ValueError("a parenthesis is not opened")
        return text

    def _any(self, field: str, within: str = "") -> str:
        alternatives = [self._all(field, within)]
        while self._takes("OR"):
            alternatives.append(self._all(field, within))
        if len(alternatives) == 1:
            return " ".join(alternatives[0])
        return " OR ".join(f"({' '.join(a)})" if len(a) > 1 else a[0] for a in alternatives)

    def _all(self, field: str, within: str) -> list[str]:
        """The terms up to the next OR, each but the first with its operator."""
        wanted: list[str] = []
        unwanted: list[str] = []
        current = field
        while not (wanted or unwanted) or (self._tokens and self._tokens[0] not in {"OR", ")"}):
            if self._takes("AND"):
                current = field
            negated = self._takes(*_NEGATIONS)
            term, used = self._term(field if negated else current)
            (unwanted if negated else wanted).append(term)
            current = used if used in _PROSE and not negated else field
        if not (wanted or within):
            raise ValueError("NOT needs words or a category to take its papers from")
        first, *rest = wanted or [within]
        terms = [first, *(f"AND {term}" for term in rest)]
        if unwanted:
            either = " OR ".join(unwanted)
            terms.append(f"ANDNOT ({either})" if len(unwanted) > 1 else f"ANDNOT {either}")
        return terms

    def _term(self, field: str) -> tuple[str, str | None]:
        """A word, phrase or group, and the field of a bare word."""
        token = self._word()
        if token.endswith(":") and token[:-1].lower() in _FIELDS:
            field, token = _FIELDS[token[:-1].lower()], self._word()
        if token == "(":
            group = self._any(field)
            if not self._takes(")"):
                raise ValueError("a parenthesis is not closed")
            return f"({group})", None
        if _DATES.fullmatch(token):
            return token, None
        if unknown := re.match(r"[A-Za-z]+:(?=.)", token):
            raise ValueError(
                f"it has no field {unknown[0]} (it has ti, au, abs, co, jr, cat, rn, id and all); "
                "put a word with a colon in quotation marks"
            )
        text = token.strip('":')
        if field == "au":
            text = text.replace("_", " ")
        phrase = token.startswith('"')
        if phrase or text in _OPERATORS or re.search(r"[\s:]", text):
            text = f'"{text}"'
        return f"{field}:{text}", None if phrase else field

    def _word(self) -> str:
        if not self._tokens or self._tokens[0] in {")", *_OPERATORS}:
            raise ValueError("a word is missing")
        return self._tokens.pop(0)

    def _takes(self, *tokens: str) -> bool:
        """Whether one of these comes next; if so, it is passed."""
        return bool(self._tokens and self._tokens[0] in tokens and self._tokens.pop(0))
