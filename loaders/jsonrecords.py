"""The records of a JSON file, one at a time, whatever holds them.

That is an array, lines, objects one after another, or a service's reply with its envelope.
Each record is parsed by the standard library. Walking between records here gives them line
numbers, and lets reading go on after one that is broken.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from graphrec.loaders.textfile import MAX_RECORD, TOO_LONG, TextFile

MAX_DEPTH = 8  # arrays and envelopes around a record
TOO_DEEP = "the JSON is nested too deeply"

_LISTS = {"results", "items", "data", "papers", "records", "works", "result", "recommendedPapers"}
_CHUNK = 1 << 18
REMARK = r"(?:#|//|```).*\n"  # a comment, or the fence around text copied from Markdown
_BETWEEN = re.compile(rf"(?:[\s,\ufeff]++|{REMARK}|```$)*+")
_KEY = re.compile(r'"(\w*)"\s*:\s*|"(?:[^"\\\n]|\\.)*+"\s*:\s*')
_MONGO_NUMBER = re.compile(r'(?<=" : )Number(?:Int|Long)\((-?\d+)\)')  # AMiner 13
_REPLY = re.compile(  # how OpenAlex, Crossref, Semantic Scholar and others begin
    r'"meta"\s*:\s*\{\s*"count"|"status"\s*:\s*"ok",\s*"message-type"|"offset"\s*:\s*\d'
    r'|"config"\s*:\s*\{\s*"id"|"version"\s*:\s*"[\d.]+",\s*"hitCount"'
)
_decode = json.JSONDecoder().raw_decode


def records(file: TextFile) -> Iterator[tuple[int, Any]]:
    """Each record with its line; a ValueError in place of one that cannot be parsed."""
    with file.open() as stream:
        yield from _Walker(file, stream).sequence(depth=0)


def is_envelope(value: Any) -> bool:
    if not isinstance(value, dict) or "title" in value:
        return False
    if "message-type" in value:
        return isinstance(value.get("message"), dict)
    return "resultList" in value or any(isinstance(value.get(key), list) for key in _LISTS)


class _Walker:
    def __init__(self, file: TextFile, stream: TextIO) -> None:
        self._file = file
        self._stream = stream
        self._text = ""
        self._at = 0
        self._line = 1
        self._counted = 0  # newlines before this position are in `_line`
        self._gave_up = False

    def sequence(self, depth: int) -> Iterator[tuple[int, Any]]:
        """The records up to the end of the array, or of the file at depth 0."""
        if depth > MAX_DEPTH:
            raise self._file.error(self._line_number(), TOO_DEEP)
        while sign := self._peek():
            if sign == "]" and depth:
                self._at += 1
                return
            if sign == "[":
                self._at += 1
                yield from self.sequence(depth + 1)
            else:
                yield from self._record(depth)
        if depth and not self._gave_up:
            self._gave_up = True
            yield self._line_number(), ValueError("the JSON breaks off before its closing ]")

    def _record(self, depth: int) -> Iterator[tuple[int, Any]]:
        line = self._line_number()
        try:
            if self._opens_envelope():
                yield from self._envelope(depth + 1)
                return
            value, end = self._value()
            if is_envelope(value):
                yield from self._envelope(depth + 1)
            else:
                self._at = end
                yield line, value
        except ValueError as error:
            cause = f"not valid JSON: {getattr(error, 'msg', error)}".removesuffix(" at")
            line = self._line_number()
            if not self._skip_record(depth) and depth:
                self._gave_up = True
                cause += "; nothing after it could be read"
            yield line, ValueError(cause)

    def _opens_envelope(self) -> bool:
        """Whether the first key shows a service's reply, which may be too long to parse."""
        start = _BETWEEN.match(self._text, self._at + 1)
        key = start and self._text[self._at] == "{" and _KEY.match(self._text, start.end())
        if not key:
            return False
        return (key[1] in _LISTS and self._text.startswith("[", key.end())) or bool(
            _REPLY.match(self._text, key.start())
        )

    def _envelope(self, depth: int) -> Iterator[tuple[int, Any]]:
        self._at += 1
        listing = False
        while (sign := self._peek()) != "}":
            if len(self._text) - self._at < 1000:
                self._fill()
            key = _KEY.match(self._text, self._at)
            if not key:
                if self._gave_up:
                    return
                raise ValueError("expected a field's name" if sign else "it breaks off")
            self._at = key.end()
            sign = self._peek()
            if key[1] in _LISTS and sign == "[":
                self._at += 1
                yield from self.sequence(depth)
            elif (
                key[1] in {"message", "resultList", "result"} and sign == "{" and depth < MAX_DEPTH
            ):
                yield from (self._envelope if listing else self._record)(depth + 1)
            else:
                value, self._at = self._value()
                listing = listing or value == "work-list"
        self._at += 1

    def _value(self) -> tuple[Any, int]:
        """The value at the position, and where it ends."""
        while True:
            try:
                value, end = _decode(self._text, self._at)
            except RecursionError:
                raise ValueError("it is nested too deeply") from None
            except json.JSONDecodeError as error:
                if self._text.startswith("Number", error.pos):
                    self._text, mended = _MONGO_NUMBER.subn(r"\1", self._rest())
                    if mended or (len(self._text) < _CHUNK and self._fill()):
                        continue
                    raise
                cut = error.pos > len(self._text) - 32 or error.msg.startswith("Unterminated")
                if not (cut and self._fill()):
                    raise
            else:
                if end < len(self._text) - 32 or not self._fill():
                    return value, end

    def _skip_record(self, depth: int) -> bool:
        """Move to the next line that starts a record, which is indented no further than this."""
        start = self._text.rfind("\n", 0, self._at) + 1
        before = self._text[start : min(self._at, start + 200)]
        indent = len(before) - len(before.lstrip(" \t"))
        opening = r"\{" if depth else r"[^\s\]}]"
        following = re.compile(rf"\n[ \t]{{0,{indent}}}(?:\}}?, ?)?(?={opening})")
        while not (found := following.search(self._text, self._at)):
            self._at = max(self._at, len(self._text) - indent - 8)
            if not self._fill():
                self._at = len(self._text)
                return False
        self._at = found.end()
        return True

    def _peek(self) -> str:
        """The next character that is no space or comma; "" at the end."""
        while True:
            gap = _BETWEEN.match(self._text, self._at)
            self._at = gap.end() if gap else self._at
            if self._at < len(self._text) or not self._fill():
                return self._text[self._at : self._at + 1]

    def _fill(self) -> bool:
        unread = len(self._text) - self._at
        if unread > MAX_RECORD:
            raise self._file.error(self._line_number(), TOO_LONG)
        more = self._stream.read(max(_CHUNK, unread))
        if more:
            self._text = self._rest() + more
        return bool(more)

    def _rest(self) -> str:
        """Let go of what has been read, but for the indent of this line."""
        self._line_number()
        start = max(self._at - 200, 0)
        self._at = self._counted = self._at - start
        return self._text[start:]

    def _line_number(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line
