"""The home's own weights for `blend`, and when to refit them."""

import json
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from graphrec.files import replacing
from graphrec.home import Home
from graphrec.lists.subjects import reader_subject
from graphrec.readers import marks
from graphrec.readers.registry import Readers
from graphrec.scoring import blend

if TYPE_CHECKING:
    from graphrec.scoring.blend.training import Training

GROWTH = 1.2  # refit when papers or marks have grown by a fifth
FEWEST = {"papers": 1, "marks": 100}  # a fit needs the marks of dozens of readers
MAX_READERS = 1000  # taken evenly from all


def weights(home: Home) -> "blend.Weights":
    """The trained weights; the shipped ones if there are none for today's signals."""
    try:
        return _parsed(_stored(home)["weights"])
    except (KeyError, ValueError):
        return blend.Weights.shipped()


def train(home: Home, readers: Readers) -> "Training":
    from graphrec.scoring.blend.training import train as fit

    index, everyone, size = home.index(), readers.all(), _size(home)
    sample = everyone[:: len(everyone) // MAX_READERS + 1]
    subjects = [reader_subject(home, index, reader) for reader in sample]
    # Always from the shipped weights, so that the result does not depend on earlier fits.
    result = fit(index.corpus, subjects, blend.Weights.shipped(), home.progress)
    with replacing(home.path / "weights.json") as scratch:
        scratch.write_text(json.dumps(size | {"weights": result.weights.to_json()}))
    return result


def is_due(home: Home) -> bool:
    stored = _stored(home)
    return any(
        now >= max(GROWTH * stored.get(what, 0), FEWEST[what]) for what, now in _size(home).items()
    )


@lru_cache(maxsize=1)
def _parsed(text: str) -> "blend.Weights":
    return blend.Weights.from_json(text)


def _size(home: Home) -> dict[str, int]:
    with home.state.reading() as db:
        return {"papers": len(home.index().papers), "marks": marks.count(db)}


def _stored(home: Home) -> dict[str, Any]:
    try:
        return dict(json.loads((home.path / "weights.json").read_bytes()))
    except (FileNotFoundError, ValueError):
        return {}
