"""Results that hold rows: they have a length, iterate, and convert to tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib import import_module
from operator import attrgetter
from typing import Any, ClassVar, overload

from graphrec.errors import GraphrecError
from graphrec.model.text import plural, printable

ROWS_SHOWN = 60  # in a notebook
CHARACTERS_SHOWN = 200  # of a cell


class Tabular:
    """For an iterable with a length, whose items are the rows of a table."""

    _columns: ClassVar[Mapping[str, str]] = {}  # for each column, the attribute of a row

    @classmethod
    def column_names(cls) -> list[str]:
        return list(cls._columns)

    def to_dicts(self: Any) -> list[dict[str, Any]]:
        """The rows as flat dicts. Several names or ids are joined by semicolons."""
        getters = {name: attrgetter(path) for name, path in self._columns.items()}
        return [{name: _flat(get(row)) for name, get in getters.items()} for row in self]

    def to_polars(self) -> Any:
        """The rows as a Polars data frame."""
        import polars as pl

        return pl.DataFrame(self.to_dicts(), list(self._columns) or None, infer_schema_length=None)

    def to_pandas(self) -> Any:
        """The rows as a pandas data frame. pandas is not installed with graphrec."""
        try:
            pandas = import_module("pandas")
        except ModuleNotFoundError as error:
            raise GraphrecError("to_pandas needs pandas; install it, or use to_polars") from error
        return pandas.DataFrame(self.to_dicts(), columns=list(self._columns) or None)

    def _repr_html_(self) -> str:
        rows = self.to_dicts()
        head = _line("th", rows[0] if rows else self._columns)
        body = "".join(_line("td", row.values()) for row in rows[:ROWS_SHOWN])
        size = f"{ROWS_SHOWN} of " * (len(rows) > ROWS_SHOWN) + plural(len(rows), "row")
        caption = "; ".join(filter(None, [size, getattr(self, "note", None)]))
        return (  # the classes keep MathJax from reading titles as TeX
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
            f"<p>{escape(printable(caption))}</p></div>"
        )


class Holding[T](Tabular):
    """A result that stands for one of its fields. As a list is, it is false when empty."""

    def _rows(self) -> Sequence[T]:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self._rows())

    def __iter__(self) -> Iterator[T]:
        return iter(self._rows())

    @overload
    def __getitem__(self, place: int) -> T: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[T]: ...
    def __getitem__(self, place: int | slice) -> T | Sequence[T]:
        return self._rows()[place]


class Dicts(list[dict[str, Any]], Tabular):
    """Rows that are dicts already."""

    def to_dicts(self) -> list[dict[str, Any]]:
        return list(self)


def columns(names: str, of: str = "") -> dict[str, str]:
    """Columns named after attributes of a row, or of its attribute `of`."""
    return {name: f"{of}.{name}" if of else name for name in names.split()}


def _flat(value: object) -> object:
    if not isinstance(value, tuple):
        return value
    return "; ".join(str(getattr(v, "name", None) or getattr(v, "id", v)) for v in value)


def _line(tag: str, values: Iterable[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{_cell(value)}</{tag}>' for value in values)}</tr>"


def _cell(value: object) -> str:
    text = f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value)
    return escape(printable(text[:CHARACTERS_SHOWN] + "…" * (len(text) > CHARACTERS_SHOWN)))
