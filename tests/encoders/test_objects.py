"""Encoders that are handed in as objects."""

import copy
import pickle
from types import SimpleNamespace

import numpy as np
import pytest

from textad.encoders.base import unit
from textad.encoders.cache import EncodingCache
from textad.encoders.loading import load_encoder, load_sentence_encoder
from textad.errors import InputError
from textad.text.content_words import WordFilter

TEXTS = ["the apple and a pear", "pear", "!"]


class Letters:
    def __init__(self):
        self.asked = []

    def encode(self, texts):
        self.asked += texts
        return [[text.count("a"), text.count("p"), 1] for text in texts]


def test_any_model_with_encode_gives_text_and_word_vectors():
    model = Letters()
    encoder = load_encoder(model, WordFilter())
    encoded = encoder.encode(TEXTS)
    assert encoded.words(TEXTS) == ["apple", "pear", "pear"] and encoder.notes == ()
    np.testing.assert_allclose(encoded.vectors, unit(np.array([[4, 3, 1], [1, 1, 1], [0, 0, 1]])), atol=1e-6)
    np.testing.assert_allclose(encoded.table[encoded.rows[0]], unit(np.array([1, 2, 1])), atol=1e-6)
    np.testing.assert_array_equal(load_sentence_encoder(model).embed(TEXTS), encoded.vectors)
    encoder.encode(["an apple"])
    assert model.asked.count("apple") == 1
    assert encoder.encode(["!"]).table.shape == (0, 3)


def test_a_model_that_also_has_embed_is_not_taken_for_textads_own():
    model = SimpleNamespace(encode=Letters().encode, embed=lambda tokens: None)
    assert load_encoder(model, WordFilter()).encode(TEXTS).vectors.shape == (3, 3)


def test_textads_own_encoders_are_used_as_they_are(tiny_model):
    encoder = load_encoder(tiny_model, WordFilter())
    assert load_encoder(encoder, WordFilter()) is load_sentence_encoder(encoder) is encoder


@pytest.mark.parametrize(
    ("answer", "message"), [([1.0], "shape"), ([[np.nan]], "NaN"), ({"dense": 1}, "gave a dict")]
)
def test_a_wrong_answer_is_explained(answer, message):
    with pytest.raises(InputError, match=message):
        load_sentence_encoder(SimpleNamespace(encode=lambda texts: answer)).embed(["text"])


def test_something_that_is_no_encoder_is_explained():
    with pytest.raises(InputError, match=r"object with encode\(texts\)"):
        load_encoder(3, WordFilter())


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_a_used_encoder_can_be_copied_and_pickled(tiny_model, tmp_path, monkeypatch, precision):
    monkeypatch.setenv("TEXTAD_PRECISION", precision)
    encoder = load_encoder(tiny_model, WordFilter(), cache=EncodingCache(tmp_path / "encodings.sqlite"))
    encoder.encode(TEXTS)
    pickled = pickle.dumps(encoder)
    assert len(pickled) < 10_000
    for again in (copy.deepcopy(encoder), pickle.loads(pickled)):
        np.testing.assert_array_equal(again.embed(TEXTS), encoder.embed(TEXTS))
