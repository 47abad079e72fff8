"""LaTeX manuscripts. They are scanned for a few commands, and never run."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from graphrec.loaders.manuscripts.parts import MAX_TEXT, Parts, text_of
from graphrec.loaders.manuscripts.prose import MAX_ABSTRACT, MAX_TITLE
from graphrec.loaders.manuscripts.tex_names import names_in_tex
from graphrec.loaders.text import from_latex

MAX_FILES = 300
_MAX_ARGUMENT = 20_000  # characters
_OPTIONS = r"\*?(?:\s{0,9}(?:\[[^\[\]]{0,500}\]|\([^()]{0,200}\))){0,3}\s{0,9}"
_COMMENT = re.compile(r"(\\[\\%])|%.*\n?")
_SWITCH = re.compile(
    r"\\(iffalse|begin\{comment\}|if(?!f\b|thenelse)\w*|else\b|fi\b|end\{comment\})"
)
_INPUT = re.compile(
    r"\\(?:(?:input|include|subfile)\b|(?:sub)?import\{(?P<folder>[^{}]{0,200})\})"
    r"(?: {0,9}\{(?P<name>[^{}]{1,200})\}| (?P<bare>[\w./-]{1,200}))"
)
_CITE = re.compile(
    rf"\\(?:[A-Za-z]{{0,12}}cites(?:{_OPTIONS}\{{[^{{}}]{{0,3000}}\}})+"
    rf"|[A-Za-z]{{0,12}}[cC]ite(?!style)[A-Za-z]{{0,10}}{_OPTIONS}\{{[^{{}}]{{0,3000}}\}})"
)
_BIBLIOGRAPHY = re.compile(rf"\\(?:bibliography|addbibresource){_OPTIONS}\{{([^{{}}]{{1,999}})\}}")
_ITEM = re.compile(rf"\\bibitem{_OPTIONS}\{{([^{{}}]{{1,200}})\}}")
_SHORTHAND = re.compile(
    r"\\(?:(?:re)?newcommand\*?|def) ?\{?\\([A-Za-z]+)\}?\{((?:[^{}#]|\{[^{}#]{0,80}\}){1,80})\}"
)
_ASIDE = re.compile(
    r"\\(?:thanks|footnote|textsuperscript|inst|affiliation|email|IEEEmembership"
    rf"|IEEEauthorblockA|IEEEauthorrefmark|bibinfo|bibfield){_OPTIONS}(?=\{{)"
)
_MARKUP = re.compile(
    r"\\(?:begin|end|label|[a-zA-Z]{0,6}ref|includegraphics|usepackage|documentclass"
    rf"|bibliography\w*){_OPTIONS}\{{[^{{}}]{{0,300}}\}}|\$[^$]{{0,300}}\$|\\[A-Za-z]{{2,}}|~"
)


def read(path: Path, encoding: str | None, alone: bool) -> Parts:
    """With the files that it includes and its .bbl file, unless `alone`."""
    parts = Parts()
    source = _Source(path, encoding, alone, parts.unread).of(path)
    source = source.partition(r"\end{document}")[0]
    named = (name.strip() for names in _BIBLIOGRAPHY.findall(source) for name in names.split(","))
    parts.bibliographies = [name if Path(name).suffix else f"{name}.bib" for name in named if name]
    groups = (re.findall(r"\{([^{}]*)\}", command) for command in _CITE.findall(source))
    keys = (key.strip() for group in groups for key in ",".join(group).split(","))
    parts.keys = list(dict.fromkeys(key for key in keys if key and "#" not in key))

    source, _, listed = _CITE.sub("", source).partition(r"\begin{thebibliography}")
    if not (listed or alone) and path.with_suffix(".bbl").is_file():
        listed = _uncommented(text_of(path.with_suffix(".bbl"), encoding))
    _, *items = _ITEM.split(listed.partition(r"\end{thebibliography}")[0])
    parts.listed_keys = [key.strip() for key in items[::2]]
    parts.reference_list = [_entry(item) for item in items[1::2]]

    shorthands = dict(_SHORTHAND.findall(source))

    def expanded(tex: str, most: int) -> str:
        tex = re.sub(r"\\([A-Za-z]+)", lambda name: shorthands.get(name[1], name[0]), tex[:most])
        return _without_asides(tex).replace(r"\xspace", " ")

    parts.title = from_latex(expanded(next(_arguments("title", source), ""), 5 * MAX_TITLE))
    before, _, rest = source.partition(r"\begin{abstract}")
    abstract, _, rest = rest.partition(r"\end{abstract}")
    abstract = abstract or next(_arguments("abstract", source), "")
    parts.abstract = from_latex(expanded(abstract, 3 * MAX_ABSTRACT))
    for byline in _arguments("author", source):
        parts.authors += names_in_tex(expanded(byline, _MAX_ARGUMENT))
    parts.body = _MARKUP.sub(" ", (before + rest).rpartition(r"\begin{document}")[2])
    parts.links = source.replace(r"\_", "_").replace("}", " ")
    return parts


class _Source:
    """Puts included files in their places, each once."""

    def __init__(self, main: Path, encoding: str | None, alone: bool, unread: list[str]) -> None:
        self._folder, self._encoding, self._alone = main.parent, encoding, alone
        self._unread, self._room = unread, MAX_TEXT
        self._seen: set[Path] = set()

    def of(self, path: Path) -> str:
        self._seen.add(path.resolve())
        text = text_of(path, self._encoding, self._room)
        self._room -= len(text)
        text = _uncommented(text)
        if len(self._seen) > 1:  # a subfile is a document of its own
            text = text.replace(r"\end{document}", "").replace(r"\begin{document}", "")
        return _INPUT.sub(lambda command: self._included(command, path.parent), text)

    def _included(self, command: re.Match[str], beside: Path) -> str:
        name = str(Path(command["folder"] or "", (command["name"] or command["bare"]).strip()))
        folders = () if self._alone or len(self._seen) >= MAX_FILES else (self._folder, beside)
        for path in (folder / file for folder in folders for file in (f"{name}.tex", name)):
            if path.is_file():
                return "" if path.resolve() in self._seen else f"\n{self.of(path)}\n"
        if "#" not in name:
            self._unread.append(name)
        return ""


def _uncommented(tex: str) -> str:
    """Without comments, be they after %, in \\iffalse or in a `comment` environment."""
    tex = _COMMENT.sub(lambda found: found[1] or "", tex)
    kept, start, depth = [], 0, 0
    for switch in _SWITCH.finditer(tex):
        name = switch[1]
        if not depth and name in ("iffalse", "begin{comment}"):
            kept.append(tex[start : switch.start()])
            depth, start = 1, switch.start()
        elif depth and name.startswith(("if", "begin")):
            depth += 1
        elif depth and (name != "else" or depth == 1):
            depth -= 1
            start = start if depth else switch.end()
    return "".join([*kept, tex[start:]])


def _arguments(command: str, tex: str) -> Iterator[str]:
    """The argument of each of the command's first uses."""
    for use in islice(re.finditer(rf"\\{command}{_OPTIONS}(?=\{{)", tex), 100):
        yield tex[use.end() + 1 : _group_end(tex, use.end()) - 1]


def _group_end(tex: str, start: int) -> int:
    """Where the braces that open at `start` have closed; `start` + 1 if they never do."""
    depth = 0
    for brace in re.finditer(r"\\.|[{}]", tex[start : start + _MAX_ARGUMENT]):
        if not (depth := depth + {"{": 1, "}": -1}.get(brace[0], 0)):
            return start + brace.end()
    return start + 1


def _without_asides(tex: str) -> str:
    """Without the first argument of commands such as \\thanks."""
    for aside in reversed(list(islice(_ASIDE.finditer(tex), 100))):
        tex = tex[: aside.start()] + tex[_group_end(tex, aside.end()) :]
    return tex


def _entry(item: str) -> str:
    item = re.sub(r"\\(?:newblock|href|url|doi|natexlab|show\w+)\b", " ", item[:_MAX_ARGUMENT])
    return from_latex(_without_asides(item).replace("}{", "} {"))
