"""How arXiv reads a `search_query`: it mends the text first, and then parses it strictly."""

import re

FIELDS = {"ti", "au", "abs", "co", "jr", "cat", "rn", "id", "all", "submittedDate"}
_PREFIXES = "|".join([*FIELDS, "title", "doi"])
_TOKEN = re.compile(
    rf"(?P<open>\()|(?P<close>\))|(?P<operator>ANDNOT|AND|NOT|OR)(?=[()\s]|$)"
    rf"""|(?P<prefix>{_PREFIXES}):|(?P<text>"[^"]*"|[^"()\s]+)"""
)


def parse(query):
    """A tree of (field, text) and (operator, left, right). ValueError if arXiv answers 400."""
    tokens = _mended(re.sub(r"\[(\d+ TO \d+)\]", r'"\1"', query))
    tree = _expression(tokens)
    if tokens:
        raise ValueError(query)
    return tree


def _mended(query):
    tokens = []
    for match in _TOKEN.finditer(query):
        kind, text = match.lastgroup, match[match.lastgroup]
        before = tokens[-1][0] if tokens else None
        if kind == "operator":
            if before == "operator":  # only the last of several counts
                tokens.pop()
            text = "ANDNOT" if text == "NOT" else text
        elif kind == before == "prefix":  # an empty term goes, but not the OR that follows it
            tokens[-1] = ("operator", "OR")
        elif kind != "close" and before in {"text", "close"}:
            tokens.append(("operator", "OR"))
        if kind == "text" and before != "prefix":
            tokens.append(("prefix", "all"))
        tokens.append((kind, "ti" if (kind, text) == ("prefix", "title") else text))
    return tokens


def _expression(tokens):
    """No operator binds more tightly than another: each takes all that follows it."""
    match tokens:
        case [("open", _), *_]:
            del tokens[0]
            left = _expression(tokens)
            if not tokens:
                raise ValueError("no closing parenthesis")
            del tokens[0]
        case [("operator", "ANDNOT"), *_]:
            return tokens.pop(0)[1], ("all", ""), _expression(tokens)
        case [("prefix", field), ("text", text), *_] if field in FIELDS:
            del tokens[:2]
            left = field, text.strip('"')
        case _:
            raise ValueError("no term")
    if tokens and tokens[0][0] == "operator":
        return tokens.pop(0)[1], left, _expression(tokens)
    return left
