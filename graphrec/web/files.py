"""A file from a browser, on disk for as long as it takes to read it."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from fastapi import UploadFile

from graphrec.errors import InputError
from graphrec.loaders.textfile import check_unpacked
from graphrec.model.text import printable

MAX_UNPACKED_MEGABYTES = 20


def name_of(file: UploadFile) -> str:
    return printable(PureWindowsPath(file.filename or "").name)[-80:] or "upload"


@contextmanager
def saved(file: UploadFile) -> Iterator[Path]:
    """A copy, alone in a temporary folder. Errors in the block name the file as its sender does."""
    name = name_of(file)
    with tempfile.TemporaryDirectory(prefix="graphrec-upload-") as folder:
        path = Path(folder, re.sub(r"[^\w.-]|^\.|\.$", "_", name[-60:]))
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        try:
            check_unpacked(path, MAX_UNPACKED_MEGABYTES * 1_000_000)
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
