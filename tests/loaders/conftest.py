import json
from dataclasses import dataclass

import pytest

from graphrec import loaders
from graphrec.model.records import Record, Skipped


@dataclass
class Read:
    format: str
    records: list[Record]
    skipped: list[Skipped]

    @property
    def only(self):
        assert not self.skipped
        (record,) = self.records
        return record


@pytest.fixture
def read(tmp_path):
    """Read a path, or text, bytes or JSON saved under a name that tells nothing."""

    def run(content, encoding=None):
        path = content
        if isinstance(content, dict | list):
            content = json.dumps(content)
        if isinstance(content, str | bytes):
            path = tmp_path / "export"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        (source,) = loaders.read([path], encoding)
        items = list(source.items)
        return Read(
            source.format,
            [item for item in items if isinstance(item, Record)],
            [item for item in items if isinstance(item, Skipped)],
        )

    return run
