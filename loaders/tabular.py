"""The cells of tables and the lines of lists, as people and spreadsheets save them."""

import csv
import re
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from graphrec.errors import InputError
from graphrec.loaders.text import check_decoded
from graphrec.loaders.textfile import MAX_RECORD, TOO_LONG, TextFile, text_files
from graphrec.model.text import some

Columns = Mapping[str, Iterable[str]]  # a column's name -> its other names
Rows = Callable[[], Iterator[tuple[int, list[str] | ValueError]]]  # as `rows` gives them

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # lines
_MAX_ROW_LINES = 2000
_MAX_OPEN_QUOTES = 1000  # each makes us read lines again
_FENCE = "```"  # around text copied from Markdown
_PUNCTUATION = re.compile(r"[\W_]+")
_GUARD = re.compile(r"'(?=[=+\-@])")


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    names: list[str]  # as `column_key` spells them
    labels: list[str]  # as the file does

    @classmethod
    def of(cls, line: int, separator: str, labels: list[str]) -> Header:
        return cls(line, separator, list(map(column_key, labels)), labels)

    def find(self, spellings: Mapping[str, Iterable[str]]) -> dict[str, str]:
        """For each key, the first of its spellings that is a column here, if any is."""
        found = {key: [n for n in names if n in self.names] for key, names in spellings.items()}
        return {key: names[0] for key, names in found.items() if names}

    def check_unique(self, names: Iterable[str], file: TextFile) -> None:
        """InputError if one of `names` heads two columns."""
        for name in names:
            if self.names.count(name) > 1:
                raise file.error(self.line, f"two columns are named {name!r}")

    def named(self, cells: list[str], blank: Container[str] = ("",)) -> dict[str, str]:
        """A row by column, less its `blank` cells. ValueError if some belong to no column."""
        if any(cells[len(self.names) :]):
            raise ValueError(
                f"{len(cells)} cells under {len(self.names)} columns; "
                f"put quotes around a value that contains {self.separator!r}"
            )
        return {n: cell for n, cell in zip(self.names, cells, strict=False) if cell not in blank}


def column_key(name: str) -> str:
    """ "Paper ID", "paper_id" and "paperId" are one column."""
    return _PUNCTUATION.sub("", name).lower()


def headers(head: str) -> Iterator[Header]:
    """Each way to take one of the first lines as the header, those with most columns first."""
    for number, line in enumerate(head.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN], 1):
        splits = [(sep, _cells(line, sep)) for sep in _SEPARATORS]
        for separator, cells in sorted(splits, key=lambda split: -len(split[1])):
            yield Header.of(number, separator, cells)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def rows(
    file: TextFile, header: Header, quoted: bool = True
) -> Iterator[tuple[int, list[str] | ValueError]]:
    """The stripped cells of each row that has any, or what is wrong with that row."""
    csv.field_size_limit(MAX_RECORD)
    lines = islice(file.lines(), header.line, None)
    parsed = (
        _quoted_rows(file, lines, header.separator)
        if quoted
        else ((number, line.split(header.separator)) for number, line in lines)
    )
    place, first = next((place, name) for place, name in enumerate(header.names) if name)

    def is_header(cells: list[str]) -> bool:
        """Files joined with cat repeat it. Its first name rules out most rows quickly."""
        alike = column_key("".join(cells[place : place + 1])) == first
        return alike and [column_key(cell) for cell in cells] == header.names

    for number, cells in parsed:
        if isinstance(cells, list):
            cells = [_unwrapped(c) if c[:1] == "=" else c for c in map(str.strip, cells)]
            if not any(cells) or cells[0].startswith(_FENCE) or is_header(cells):
                continue
        yield number, cells


def _unwrapped(cell: str) -> str:
    """The text in ="4/3/2020", a formula that keeps a spreadsheet from converting it."""
    return cell[2:-1].strip() if cell.startswith('="') and cell.endswith('"') else cell


def _quoted_rows(
    file: TextFile, lines: Iterator[tuple[int, str]], separator: str
) -> Iterator[tuple[int, list[str] | ValueError]]:
    """A quote that is never closed spoils its own line: the lines it swallowed are read again."""
    again: deque[tuple[int, str]] = deque()
    row: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        size = 0
        while len(row) < _MAX_ROW_LINES and (
            line := again.popleft() if again else next(lines, None)
        ):
            size = len(line[1]) + (size if row else 0)
            if size > MAX_RECORD:
                raise file.error(row[0][0], TOO_LONG)
            row.append(line)
            yield line[1]

    open_quotes = 0
    while True:
        with suppress(csv.Error):
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield row[0][0], cells
                row.clear()
            return
        number, text = row[0]
        open_quotes += len(row) > 1
        if open_quotes > _MAX_OPEN_QUOTES:
            raise file.error(number, f"more than {_MAX_OPEN_QUOTES} quotes are never closed")
        again.extendleft(reversed(row[1:]))
        row.clear()
        unclosed = text.count('"') % 2
        yield number, ValueError("a quote is never closed") if unclosed else _cells(text, separator)


def unguarded(cell: str) -> str:
    """`cell` without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return cell[1:] if _GUARD.match(cell) else cell


def read_table(
    path: Path,
    required: Columns,
    optional: Columns | None = None,
    encoding: str | None = None,
    unread: Callable[[list[str]], None] = lambda _: None,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and its value in every asked column, "" where it has none.

    Of a workbook or an archive, the one sheet or member with the `required` columns is read.
    `unread` is told the headers of the other columns.
    """
    spellings = {
        column: [column_key(name) for name in (column, *others)]
        for column, others in {**required, **(optional or {})}.items()
    }

    def fit(header: Header) -> int:
        return len(required.keys() & header.find(spellings))

    tables = [(file, max(headers(file.head), key=fit)) for file in text_files(path, encoding)]
    _check_single(path, [file for file, header in tables if fit(header) == len(required)])
    file, header = max(tables, key=lambda table: fit(table[1]))
    keys = header.find(spellings)
    if absent := [column for column in required if column not in keys]:
        raise InputError(
            f"{path}: no column is named {' or '.join(map(repr, absent))}; "
            f"the table needs the header {','.join(required)}"
        )
    header.check_unique(keys.values(), file)
    unread([label for label in header.labels if column_key(label) not in ("", *keys.values())])
    for number, cells in rows(file, header):
        try:
            if isinstance(cells, ValueError):
                raise cells
            _check_text(header.separator.join(cells))
            row = header.named(cells)
        except ValueError as error:
            raise file.error(number, str(error)) from None
        found = {column: unguarded(row.get(key, "")) for column, key in keys.items()}
        yield number, dict.fromkeys(spellings, "") | found


def read_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each value in a file that has one a line, with its line number."""
    file, *_ = files = text_files(path, encoding)
    _check_single(path, files)
    for number, value in listed(file.lines()):
        try:
            _check_text(value)
        except ValueError as error:
            raise file.error(number, str(error)) from None
        yield number, value


def _check_single(path: Path, files: list[TextFile]) -> None:
    if len(files) > 1:
        names = some([file.name.removeprefix(f"{path}/") for file in files])
        raise InputError(f"{path}: it holds several tables ({names}); save the one to read alone")


def listed(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Lines less blank ones, # comments, and the quotes and separators that a spreadsheet adds."""
    for number, line in lines:
        value = line.strip().strip(",;").strip()
        if len(value) > 1 and value[0] == value[-1] == '"':
            value = value[1:-1].replace('""', '"').strip()
        if value and not value.startswith(("#", _FENCE)) and value.lower() != "sep=":
            yield number, unguarded(value)


def _check_text(text: str) -> None:
    check_decoded(text)
    if "\0" in text:
        raise ValueError("it holds bytes that are not text; save the file as UTF-8")
