"""Reading the files of a data folder."""

import csv
import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Paper = dict[str, Any]  # a line of graphrec's own format

_OPTIONAL = {"abstract": "", "year": None, "authors": [], "keywords": [], "references": []}


class DataError(Exception):
    """The data cannot give the trial that was asked for."""


def find(folder: Path, name: str) -> Path:
    """The file NAME.jsonl.gz or NAME.jsonl in the folder."""
    for suffix in (".jsonl.gz", ".jsonl"):
        if (path := folder / f"{name}{suffix}").is_file():
            return path
    raise DataError(f"{folder} has no {name}.jsonl.gz or {name}.jsonl")


def json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a JSON Lines file, after its place for use in a message."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8") as file:
            for number, line in enumerate(file, 1):
                if not line.strip():
                    continue
                place = f"{path}, line {number}"
                try:
                    value = json.loads(line)
                except ValueError as error:
                    raise DataError(f"{place}: {error}") from None
                if not (isinstance(value, dict) and value.get("id") and value.get("title")):
                    raise DataError(f"{place}: a paper needs an id and a title")
                yield place, value
    except (OSError, EOFError, UnicodeError) as error:
        raise DataError(f"{path}: {error}") from None


def read_corpus(path: Path) -> list[Paper]:
    """The papers, each with every field that the trials read."""
    papers = []
    for place, line in json_lines(path):
        paper = _OPTIONAL | {field: value for field, value in line.items() if value is not None}
        if not all(isinstance(a, dict) and {"id", "name"} <= a.keys() for a in paper["authors"]):
            raise DataError(f"{place}: each author needs an id and a name")
        if not isinstance(paper["year"], int | None):
            raise DataError(f"{place}: the year is not a number")
        papers.append(paper)
    return papers


def read_likes(path: Path) -> dict[str, list[str]]:
    """Each reader's relevant papers, in the order of the file."""
    likes = defaultdict(list)
    with path.open(newline="", encoding="utf-8-sig") as file:
        table = csv.DictReader(file)
        if not {"reader", "paper", "mark"} <= set(table.fieldnames or ()):
            raise DataError(f"{path}: the columns must be reader, paper and mark")
        for row in table:
            if row["mark"] == "relevant":
                likes[row["reader"]].append(row["paper"])
    return likes
