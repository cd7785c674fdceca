import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest
import torch
import transformers
from safetensors.numpy import load_file, save_file

from textad.encoders.base import DEFAULT_ENCODER, unit
from textad.encoders.cache import EncodingCache
from textad.encoders.transformer.backends import load_backend
from textad.encoders.transformer.encoder import TransformerEncoder
from textad.encoders.transformer.hub import model_folder
from textad.errors import InputError

TEXTS = ["The Unbelievable café 👍 overcharged me, TWICE!", "Where is my parcel?", "pan " * 300]


@pytest.fixture(scope="module")
def encoder():
    return TransformerEncoder(DEFAULT_ENCODER)


@pytest.mark.parametrize(("precision", "least"), [("int8", 0.97), ("float32", 0.99999), ("bfloat16", 0.99)])
def test_every_numeric_path_agrees_with_transformers(monkeypatch, precision, least):
    folder = model_folder(DEFAULT_ENCODER)
    tokenizer, model = (
        transformers.AutoTokenizer.from_pretrained(folder),
        transformers.AutoModel.from_pretrained(folder),
    )
    with torch.no_grad():
        expected = [
            model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0) for text in TEXTS[:2]
        ]
    monkeypatch.setenv("TEXTAD_PRECISION", precision)
    vectors = TransformerEncoder(DEFAULT_ENCODER).encode(TEXTS).vectors[:2]
    assert ((vectors * unit(np.stack(expected))).sum(axis=1) > least).all()


def test_texts_of_one_length_run_together_without_affecting_each_other():
    texts = ["Where is my parcel?", "Why was I charged?", "WOW!!!!", "Jupiter has many moons.", *TEXTS]
    batched = TransformerEncoder(DEFAULT_ENCODER, precision="int8", batched=True)
    together = batched.embed(texts)
    np.testing.assert_array_equal(together, [batched.embed([text])[0] for text in texts])
    exact = TransformerEncoder(DEFAULT_ENCODER, precision="float32").embed(texts)
    assert (together * exact).sum(axis=1).min() > 0.97


def test_words_are_whole_and_cuts_are_reported(encoder):
    encoded = encoder.encode(TEXTS)
    spelled = [TEXTS[0][start:end] for start, end in encoded.spans[: encoded.starts[1]]]
    assert spelled == ["Unbelievable", "café", "👍", "overcharged", "TWICE"]
    assert encoded.cut.tolist() == [False, False, True]
    assert np.array_equal(encoder.encode(TEXTS[1:2]).vectors[0], encoded.vectors[1])


def test_the_cache_encodes_each_text_once_and_survives_damage(encoder, tmp_path):
    asked, path = [], tmp_path / "encodings.sqlite"

    def encode(texts):
        asked.extend(texts)
        return encoder._records(texts)

    first = EncodingCache(path).fetch("one", TEXTS[:2], encode)
    again = EncodingCache(path).fetch("one", TEXTS, encode)
    assert asked == TEXTS and first[0].to_bytes() == again[0].to_bytes()
    EncodingCache(path).fetch("another encoder", TEXTS[:1], encode)
    path.write_bytes(b"rubbish" * 1000)
    assert np.array_equal(EncodingCache(path).fetch("one", TEXTS[:1], encode)[0].vector, first[0].vector)
    assert len(asked) == 5


@pytest.mark.parametrize("damage", ["record", "swap", "text"])
def test_a_damaged_record_is_encoded_again(encoder, tmp_path, damage):
    path = tmp_path / "encodings.sqlite"
    first = EncodingCache(path).fetch("one", TEXTS[:2], encoder._records)
    with closing(sqlite3.connect(path)) as database, database:
        (whole,), (other,) = database.execute("SELECT record FROM encodings ORDER BY rowid")
        damaged = {"record": whole[:100] + bytes(8) + whole[108:], "swap": other, "text": "words"}[damage]
        database.execute("UPDATE encodings SET record = ? WHERE record = ?", (damaged, whole))
    asked = []
    for _ in range(2):
        again = EncodingCache(path).fetch("one", TEXTS[:2], lambda texts: asked.extend(texts) or first[:1])
        assert again[0].to_bytes() == first[0].to_bytes()
    assert asked == TEXTS[:1]


def test_the_cache_keeps_to_its_limit(encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTAD_CACHE_MB", "8")
    record, path = encoder._records(TEXTS[2:])[0], tmp_path / "encodings.sqlite"
    EncodingCache(path).fetch("one", [str(n) for n in range(300)], lambda texts: [record] * len(texts))
    assert 2**19 < path.stat().st_size <= 4 * 2**20


def test_another_architecture_works_from_a_folder(tmp_path):
    config = transformers.DistilBertConfig(dim=16, hidden_dim=16, n_layers=1, n_heads=2)
    transformers.DistilBertModel(config).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(model_folder(DEFAULT_ENCODER)).save_pretrained(tmp_path)
    other = TransformerEncoder(str(tmp_path))
    np.testing.assert_allclose(other.encode(TEXTS).vectors[1], other.embed(TEXTS[1:2])[0], atol=2e-2)


def test_a_models_own_code_is_not_run(model_copy, tmp_path):
    folder = model_copy
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (folder / "config.json").write_text(json.dumps(own))
    with pytest.raises(InputError, match="own code"):
        TransformerEncoder(str(folder))
    assert not (tmp_path / "ran").exists()


def without_setting(path, key):
    path.write_text(json.dumps({k: v for k, v in json.loads(path.read_text()).items() if k != key}))


def without_weight(path, key):
    save_file({k: v for k, v in load_file(path).items() if k != key}, path)


def cut_short(path, _):
    path.write_bytes(path.read_bytes()[:5000])


@pytest.mark.parametrize(
    ("precision", "file", "damage", "cause"),
    [
        ("int8", "model.safetensors", cut_short, "can't be loaded"),
        ("float32", "model.safetensors", cut_short, "can't be loaded"),
        ("int8", "tokenizer.json", cut_short, "can't be loaded"),
        ("float32", "tokenizer.json", cut_short, "can't be loaded"),
        ("int8", "config.json", without_setting, "num_attention_heads"),
        ("int8", "model.safetensors", without_weight, "encoder.layer.0.output.dense.bias"),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause(model_copy, precision, file, damage, cause):
    damage(model_copy / file, cause)
    with pytest.raises(InputError, match=cause) as refusal:
        load_backend(model_copy, precision=precision)
    assert str(model_copy) in str(refusal.value)


@pytest.mark.parametrize("other", [{"hidden_size": 32}, {"num_attention_heads": 3}])
def test_another_models_settings_are_refused(model_copy, other):
    path = model_copy / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | other))
    with pytest.raises(InputError, match="doesn't fit the weights"):
        load_backend(model_copy, precision="int8")


@pytest.mark.parametrize(
    ("precision", "ours"), [("int8", "bert_graph.build"), ("float32", "backends.gpu_notes")]
)
def test_a_fault_of_ours_is_not_blamed_on_the_model(model_copy, monkeypatch, precision, ours):
    monkeypatch.setattr(f"textad.encoders.transformer.{ours}", lambda *given: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        load_backend(model_copy, precision=precision)
