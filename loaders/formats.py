"""Which format a file is in, told from its content."""

from collections.abc import Callable, Iterator

from graphrec.loaders import native
from graphrec.loaders.textfile import TextFile
from graphrec.records import Record, Skipped

Reader = Callable[[TextFile], Iterator[Record | Skipped]]


def recognise(file: TextFile) -> tuple[str, Reader]:
    return "graphrec", native.read
