import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from graphrec.errors import GraphrecError, InputError, ServiceError, StoreError
from graphrec.index import embeddings
from graphrec.index.embeddings import embed
from tests.support import NO_ONNX

MODEL = "Xenova/all-MiniLM-L6-v2"
TITLES = ["Heart attacks in the elderly", "Myocardial infarction among old people", "Tax law"]


@pytest.fixture(scope="module")
def folder():
    """The real model's folder, downloaded by name if need be."""
    pytest.importorskip("onnxruntime", reason=NO_ONNX)
    try:
        _, tokenizer = embeddings._locate(MODEL, lambda *_: None)
    except ServiceError as error:
        pytest.skip(str(error))
    return tokenizer.parent


@pytest.fixture
def encoded(monkeypatch):
    """The texts that reach the model."""
    texts, encode = [], embeddings._Encoder.encode
    monkeypatch.setattr(
        embeddings._Encoder, "encode", lambda self, new: texts.extend(new) or encode(self, new)
    )
    return texts


def test_titles_that_share_a_meaning_and_no_word_are_close(folder, tmp_path):
    vectors = embed([*TITLES, "", "word " * 50_000], MODEL, tmp_path)
    assert (vectors.shape, vectors.dtype) == ((5, 384), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-3)
    assert vectors[0] @ vectors[1] > 0.6 > 0.2 > vectors[0] @ vectors[2]


def test_only_new_texts_are_encoded_by_name_or_folder(folder, tmp_path, encoded):
    first = embed(TITLES[:2], MODEL, tmp_path)
    second = embed([TITLES[2], *TITLES], str(folder), tmp_path)
    assert sorted(encoded) == sorted(TITLES)
    assert (second[1:3] == first).all()
    assert (second[0] == second[3]).all()


def test_an_interrupted_run_keeps_its_work(folder, tmp_path, encoded, monkeypatch):
    def interrupt(stage, done=0, total=None):
        if done == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(embeddings, "SAVE_EVERY", 1)
    with pytest.raises(KeyboardInterrupt):
        embed(TITLES, MODEL, tmp_path, interrupt)
    assert len(embed(TITLES, MODEL, tmp_path)) == len(encoded) == 3
    with closing(sqlite3.connect(*tmp_path.iterdir())) as db:
        assert db.execute("SELECT count(*) FROM vectors").fetchone() == (3,)


def test_a_damaged_cache_is_named(folder, tmp_path):
    assert len(embed([], MODEL, tmp_path)) == 0
    (cache,) = tmp_path.iterdir()
    cache.write_text("not a database" * 100)
    with pytest.raises(StoreError, match=f"{cache.name}.*safe to delete"):
        embed(TITLES, MODEL, tmp_path)


def test_a_wrong_model_is_named(folder, tmp_path):
    with pytest.raises(InputError, match=r"must hold tokenizer\.json"):
        embed(TITLES, str(tmp_path / "nothing"), tmp_path)
    with pytest.raises(ServiceError, match="'not a name'"):
        embed(TITLES, "not a name", tmp_path)
    shutil.copy(folder / "tokenizer.json", tmp_path)
    Path(tmp_path, "model.onnx").write_text("half a download")
    with pytest.raises(InputError, match="cannot be read"):
        embed(TITLES, str(tmp_path), tmp_path / "cache")


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(embeddings, "find_spec", lambda module: None)
    with pytest.raises(GraphrecError, match=r"pip install '\.\[embeddings\]'.*Python 3\.14"):
        embed(TITLES, MODEL, tmp_path)
