"""What one generation of the embedded graph consists of, as the store's pointer records it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import ladybug
import xxhash

from graphrec import cypher
from graphrec.system.files import Seal, intact, replacing

type Sums = dict[str, list[int]]  # by label and type: the number of rows, and their checksums

POINTER = "current.json"


@dataclass(frozen=True)
class Files:
    """A Ladybug file, and perhaps a log of later changes, which is replayed when it is opened."""

    path: Path
    revision: str
    seal: Seal
    sums: Sums  # with the log's changes
    tight_size: int  # of the file, when it was last written whole
    log_seal: Seal | None = None
    logged: int = 0  # rows

    @classmethod
    def current(cls, folder: Path) -> Files | None:
        """None if the pointer is missing, damaged, or for another Ladybug version or schema."""
        try:
            facts: dict[str, Any] = dict(json.loads((folder / POINTER).read_bytes()))
            made_by, path = facts.pop("made_by"), folder / facts.pop("file")
            return cls(path, **facts) if made_by == _made_by() else None
        except FileNotFoundError, KeyError, TypeError, ValueError:
            return None

    def make_current(self) -> None:
        facts = asdict(self) | {"file": self.path.name, "made_by": _made_by()}
        del facts["path"]
        with replacing(self.path.with_name(POINTER)) as scratch:
            scratch.write_text(json.dumps(facts))

    def intact(self) -> bool:
        log_is = not self.log_seal or intact(log_of(self.path), self.log_seal)
        return log_is and intact(self.path, self.seal)


def log_of(path: Path) -> Path:
    """Where Ladybug looks for a file's log."""
    return path.with_name(f"{path.name}.wal")


def _made_by() -> list[str]:
    schema = cypher.text("schema/tables", "ladybug")
    return [str(ladybug.__version__), xxhash.xxh3_64_hexdigest(schema.encode())]
