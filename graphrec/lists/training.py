"""The home's own weights for `blend`, and when to refit them."""

from functools import lru_cache
from typing import TYPE_CHECKING

import msgspec
import xxhash
from msgspec import Struct
from msgspec.structs import asdict

from graphrec.errors import StoreError
from graphrec.home.home import Home
from graphrec.lists.queries import reader_query
from graphrec.readers.registry import Readers
from graphrec.scoring import blend
from graphrec.scoring.blend.weights import OtherSignalsError
from graphrec.state import marks
from graphrec.system.files import replacing

if TYPE_CHECKING:
    from graphrec.scoring.blend.training import Training

GROWTH = 1.2  # refit when papers or marks have grown by a fifth
FEWEST = {"papers": 1, "marks": 100}  # a fit needs the marks of dozens of readers
MAX_READERS = 1000  # taken evenly from all


class _Stored(Struct, frozen=True, forbid_unknown_fields=True):
    """weights.json: the weights, and the size of the data that they were fitted on."""

    papers: int
    marks: int
    weights: str
    checksum: str | None = None


def weights(home: Home) -> blend.Weights:
    """The trained weights; the shipped ones if there are none for today's signals."""
    return found[1] if (found := _trained(home)) else blend.Weights.shipped()


def train(home: Home, readers: Readers) -> Training:
    from graphrec.scoring.blend.training import train as fit

    index, everyone, size = home.index(), readers.all(), _size(home)
    sample = everyone[:: len(everyone) // MAX_READERS + 1]
    queries = [reader_query(home, index, reader) for reader in sample]
    # Always from the shipped weights, so that the result does not depend on earlier fits.
    result = fit(index.corpus, queries, blend.Weights.shipped(), home.progress)
    text = result.weights.to_json()
    stored = _Stored(**size, weights=text, checksum=_checksum(text))
    with home.folder.disk_errors(), replacing(home.path / "weights.json") as scratch:
        scratch.touch(0o600)
        scratch.write_bytes(msgspec.json.encode(stored))
    return result


def is_due(home: Home) -> bool:
    """Whether the data has outgrown the trained weights, or these are of no use."""
    try:
        found = _trained(home)
    except StoreError:
        return True
    before = asdict(found[0]) if found else {}
    return any(
        now >= max(GROWTH * before.get(what, 0), FEWEST[what]) for what, now in _size(home).items()
    )


def _trained(home: Home) -> tuple[_Stored, blend.Weights] | None:
    path = home.path / "weights.json"
    try:
        return _parsed(path.read_bytes())
    except FileNotFoundError, OtherSignalsError:
        return None
    except (ValueError, RecursionError) as error:
        raise StoreError(f"{path} is damaged ({error}); `graphrec train` makes it anew") from None


@lru_cache(maxsize=1)
def _parsed(text: bytes) -> tuple[_Stored, blend.Weights]:
    stored = msgspec.json.decode(text, type=_Stored)
    if stored.checksum not in (None, _checksum(stored.weights)):
        raise ValueError("its checksum is wrong")
    return stored, blend.Weights.from_json(stored.weights)


def _checksum(text: str) -> str:
    return xxhash.xxh3_64_hexdigest(text.encode())


def _size(home: Home) -> dict[str, int]:
    with home.state.reading() as db:
        return {"papers": len(home.index().papers), "marks": marks.count(db)}
