"""A file from a browser, on disk for as long as it takes to read it."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from fastapi import UploadFile

from graphrec.errors import InputError
from graphrec.model.text import printable


def name_of(file: UploadFile) -> str:
    return printable(PureWindowsPath(file.filename or "").name)[-80:] or "upload"


@contextmanager
def saved(file: UploadFile) -> Iterator[Path]:
    """A copy, alone in a temporary folder. Errors in the block name the file as its sender does."""
    name = name_of(file)
    if file.file.read(2) == b"\x1f\x8b":  # unpacked, it could be far over the limit
        raise InputError(f"{name}: a gzip file; unpack it first")
    file.file.seek(0)
    with tempfile.TemporaryDirectory(prefix="graphrec-upload-") as folder:
        path = Path(folder, re.sub(r"[^\w.-]|^\.|\.$", "_", name[-60:]))
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
