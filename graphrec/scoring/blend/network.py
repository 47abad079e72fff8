"""A small feed-forward network with a linear bypass, whose scores can be taken apart."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from graphrec.scoring.corpus import Floats


@dataclass(frozen=True, eq=False)
class Network:
    """score = output · (rectified layers applied to the inputs) + bypass · inputs.

    Inputs have a column for each paper.
    """

    layers: tuple[tuple[Floats, Floats], ...]  # units × inputs, and a bias for each unit
    output: Floats
    bypass: Floats

    @classmethod
    def of(cls, parameters: list[Floats]) -> Network:
        *hidden, output, bypass = parameters
        return cls(tuple(zip(hidden[::2], hidden[1::2], strict=True)), output, bypass)

    def parameters(self) -> list[Floats]:
        return [*(array for layer in self.layers for array in layer), self.output, self.bypass]

    def activations(self, inputs: Floats) -> Iterator[tuple[Floats, Floats]]:
        """Each layer's values before and after rectifying."""
        for weights, bias in self.layers:
            sums = weights @ inputs
            sums += bias[:, None]
            inputs = np.maximum(sums, 0)
            yield sums, inputs

    def scores(self, inputs: Floats) -> Floats:
        *_, (_, last) = self.activations(inputs)
        return np.asarray(self.output @ last + self.bypass @ inputs)

    def shares(self, papers: Floats, reference: Floats) -> Floats:
        """Inputs × papers: each input's part in score(paper) − score(reference).

        By DeepLIFT's rescale rule (Shrikumar, Greenside & Kundaje 2017). An input equal to the
        reference's has no part.
        """
        steps = list(self.activations(np.column_stack([reference, papers]).astype(np.float64)))
        slopes = self.output[:, None]
        for (weights, _), (sums, values) in zip(self.layers[::-1], steps[::-1], strict=True):
            run, rise = sums[:, 1:] - sums[:, :1], values[:, 1:] - values[:, :1]
            slopes = weights.T @ (
                slopes * np.divide(rise, run, out=np.zeros_like(run), where=run != 0)
            )
        return (slopes + self.bypass[:, None]) * (papers - reference[:, None])
