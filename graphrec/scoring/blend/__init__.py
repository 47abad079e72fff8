"""`blend`, the default method. docs/blend.md describes it; `training` adapts its weights."""

from graphrec.scoring.blend.scorer import Blend
from graphrec.scoring.blend.weights import Weights

__all__ = ["Blend", "Weights"]
