"""The fitted networks, and their form as JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from graphrec.scoring.base import Query
from graphrec.scoring.blend.network import Network
from graphrec.scoring.blend.table import INPUTS

FORMAT = 3  # raise it to make homes drop the weights that they trained from older ones
SHIPPED = Path(__file__).with_name("weights.json")
SITUATIONS = ("authors", "marks")  # that `train` adapts; "text" has a shipped network of its own
DIGITS = 3


def situation_of(query: Query) -> str:
    if query.has_text and not len(query.seeds):
        return "text"
    return "marks" if len(query.liked) > len(query.own) else "authors"


class OtherSignalsError(ValueError):
    """The weights are sound, but another version of graphrec fitted them."""


@dataclass(frozen=True, eq=False)
class Weights:
    """A network for any list, and those that `train` has adapted to one situation."""

    general: Network
    adapted: Mapping[str, Network] = field(default_factory=dict)

    def network(self, situation: str) -> Network:
        return self.adapted.get(situation, self.general)

    @staticmethod
    @cache
    def shipped() -> Weights:
        return Weights.from_json(SHIPPED.read_text(encoding="utf-8"))

    def to_json(self) -> str:
        networks = {"general": self.general, **self.adapted}
        stored = {
            name: [array.astype(float).round(DIGITS).tolist() for array in network.parameters()]
            for name, network in networks.items()
        }
        document = {"format": FORMAT, "inputs": INPUTS, "networks": stored}
        return json.dumps(document, separators=(",", ":"))

    @staticmethod
    def from_json(text: str) -> Weights:
        """Raises ValueError for damaged weights, and `OtherSignalsError` for outdated ones."""
        try:
            document = json.loads(text)
            if document["format"] != FORMAT:
                raise OtherSignalsError("these weights were fitted for another set of signals")
            networks = {
                name: _network(arrays, document["inputs"])
                for name, arrays in document["networks"].items()
            }
            return Weights(networks.pop("general"), networks)
        except (AttributeError, IndexError, KeyError, TypeError) as error:
            raise ValueError(f"these weights are damaged: {error!r}") from error


def _network(arrays: list[Any], names: list[str]) -> Network:
    """The network for today's inputs. One that it was not fitted with has the weight 0."""
    first, *middle, bypass = (np.array(array, np.float32) for array in arrays)
    if not first.shape[1] == len(bypass) == len(names):
        raise ValueError("these weights do not fit their inputs")
    places = [names.index(name) if name in names else len(names) for name in INPUTS]
    first, bypass = (np.insert(a, len(names), 0, axis=-1)[..., places] for a in (first, bypass))
    network = Network.of([np.ascontiguousarray(first), *middle, bypass])
    if not np.isfinite(network.scores(np.ones((len(INPUTS), 1), np.float32))).all():
        raise ValueError("these weights are not finite")
    return network
