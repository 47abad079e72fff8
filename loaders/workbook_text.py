"""A program that prints the workbook on its input as JSON: `workbook_text.py MAX_CHARACTERS`.

calamine holds a whole sheet in memory, which a small file can fill, so it runs apart.
"""

import csv
import io
import json
import sys
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

import python_calamine as calamine

MAX_MEMORY = 2 << 30


def extract(data: bytes, room: int) -> dict[str, Any]:
    """`sheets`: by name, each visible one that holds anything, as CSV. Or a `fault`.

    A row is one line, since the line breaks in its cells are written as vertical tabs.
    """
    try:
        workbook = calamine.load_workbook(io.BytesIO(data))
    except calamine.PasswordError:
        return {"fault": "encrypted"}
    # A writer quotes the cells that hold its terminator, and returns what `write` does.
    as_csv = csv.writer(SimpleNamespace(write=str), lineterminator="\v").writerow
    sheets = {}
    for about in workbook.sheets_metadata:
        if (about.typ, about.visible) != (
            calamine.SheetTypeEnum.WorkSheet,
            calamine.SheetVisibleEnum.Visible,
        ):
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
        if not sheet.height:
            continue
        lines = []
        for row in sheet.iter_rows():
            lines.append(as_csv(map(_text, row))[:-1] + "\n")
            if (room := room - len(lines[-1])) < 0:
                return {"fault": "long"}
        sheets[about.name] = "".join(lines)
    return {"sheets": sheets}


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return "\v".join(str(cell).splitlines())


if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    json.dump(extract(sys.stdin.buffer.read(), int(sys.argv[1])), sys.stdout)
