"""Sentence embeddings from an ONNX model, for libraries that have titles but no abstracts.

Vectors are cached by the hash of the text, in one SQLite file for each model, so a load encodes
only what is new and an interrupted one goes on where it stopped.
"""

from collections.abc import Sequence
from importlib.util import find_spec
from itertools import batched, groupby
from pathlib import Path

import numpy as np
import xxhash
from numpy.typing import NDArray

from graphrec.errors import GraphrecError, InputError, ServiceError
from graphrec.model.progress import Progress, silent
from graphrec.state.vectors import VectorCache, vector_cache

Vectors = NDArray[np.float32]

FORMAT = 1  # part of the cache's file name; raise it when a text would get another vector
MAX_TOKENS = 256
MAX_CHARACTERS = 20 * MAX_TOKENS
BATCH_TOKENS = 2048
SAVE_EVERY = 2048  # texts
_EXTRA = ("huggingface_hub", "onnxruntime", "tokenizers")
_NETWORK, _TOKENIZER = "onnx/model.onnx", "tokenizer.json"


def embed(texts: Sequence[str], model: str, cache: Path, progress: Progress = silent) -> Vectors:
    """A row of unit length for each text. `model` is a Hugging Face name or a folder."""
    if not all(find_spec(module) for module in _EXTRA):
        raise GraphrecError(
            "GRAPHREC_EMBEDDINGS is set, but the extra is not installed: run pip install "
            "'.[embeddings]' in graphrec's clone, or unset the variable. It needs Python 3.14, "
            "as onnxruntime has no build for 3.15"
        )
    network, tokenizer = _locate(model, progress)
    identity = xxhash.xxh3_64_hexdigest(network.read_bytes() + tokenizer.read_bytes())
    path = cache / f"{identity}.{FORMAT}.db"
    cache.mkdir(parents=True, exist_ok=True)
    keys = [xxhash.xxh3_128_digest(text.encode()) for text in texts]
    with vector_cache(path) as stored:
        saved = stored.keys()
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in saved}:
            _save(stored, new, _Encoder(network, tokenizer), progress)
        vectors = np.frombuffer(b"".join(map(stored.get, keys)), "<f2").astype(np.float32)
    return vectors.reshape(len(keys), -1 if keys else 0)


def _save(
    cache: VectorCache, texts: dict[bytes, str], encoder: _Encoder, progress: Progress
) -> None:
    keys = sorted(texts, key=lambda key: len(texts[key]))  # like lengths make full batches
    for done, part in enumerate(batched(keys, SAVE_EVERY, strict=False)):
        progress("Embedding texts", done * SAVE_EVERY, len(keys))
        vectors = encoder.encode([texts[key] for key in part])
        cache.add(zip(part, (vector.astype("<f2").tobytes() for vector in vectors), strict=True))
    progress("Embedding texts", len(keys), len(keys))


def _locate(model: str, progress: Progress) -> tuple[Path, Path]:
    """The files of the network and of its tokenizer."""
    folder = Path(model).expanduser()
    if not folder.is_dir() and not folder.is_absolute() and not model.startswith("."):
        return _download(model, _NETWORK, progress), _download(model, _TOKENIZER, progress)
    network = folder / _NETWORK if (folder / _NETWORK).is_file() else folder / "model.onnx"
    if not (network.is_file() and (folder / _TOKENIZER).is_file()):
        raise InputError(
            f"{folder}: a model's folder must hold {_TOKENIZER}, and model.onnx or {_NETWORK}"
        )
    return network, folder / _TOKENIZER


def _download(model: str, name: str, progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        # A copy on disk is used as it is: loads work offline, and the vectors never shift.
        path = try_to_load_from_cache(model, name)
        if not isinstance(path, str):
            progress(f"Downloading {model}")
            path = hf_hub_download(model, name)
    except Exception as error:  # the client's failures have no common base
        cause = str(error).strip().partition("\n")[0]
        raise ServiceError(
            f"cannot get {name} of {model!r} from Hugging Face ({cause}); GRAPHREC_EMBEDDINGS "
            "takes a folder or an ONNX model such as Xenova/all-MiniLM-L6-v2"
        ) from error
    return Path(path)


class _Encoder:
    """The mean of the token vectors, scaled to unit length, as in Sentence-BERT."""

    def __init__(self, network: Path, tokenizer: Path) -> None:
        import onnxruntime
        import tokenizers

        self._network = network
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer)).compile()
            self._session = onnxruntime.InferenceSession(network, None, ["CPUExecutionProvider"])
        except Exception as error:  # neither library has a base for its failures
            raise InputError(f"{tokenizer.parent}: the model cannot be read: {error}") from error
        self._truncation = tokenizers.Truncation(max_length=MAX_TOKENS)

    def encode(self, texts: list[str]) -> list[Vectors]:
        encodings = self._tokenizer.encode_batch(
            [text[:MAX_CHARACTERS] for text in texts], padding=None, truncation=self._truncation
        )
        vectors: dict[int, Vectors] = {}
        order = sorted(range(len(texts)), key=lambda i: len(encodings[i]))
        # A batch holds texts of one length, so nothing is spent on padding.
        for length, group in groupby(order, key=lambda i: len(encodings[i])):
            for batch in batched(group, BATCH_TOKENS // max(length, 1), strict=False):
                ids = np.array([encodings[i].ids for i in batch], np.int64)
                vectors.update(zip(batch, self._run(ids), strict=True))
        return [vectors[i] for i in range(len(texts))]

    def _run(self, ids: NDArray[np.int64]) -> Vectors:
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        wanted = {given.name for given in self._session.get_inputs()}
        if not wanted <= offered.keys():
            raise InputError(f"{self._network}: not a text encoder; it takes {sorted(wanted)}")
        output = self._session.run(None, {name: offered[name] for name in wanted})[0]
        means = output.mean(axis=1) if output.ndim == 3 else output  # some models pool inside
        return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True), np.float32)
