"""What a model's folder must hold, what its settings do, and what its digest depends on."""

import json
import os
import shutil

import numpy as np
import pytest
import torch
import transformers

from textad.encoders import identity
from textad.encoders.base import DEFAULT_ENCODER, unit
from textad.encoders.identity import digest_of
from textad.encoders.loading import load_encoder
from textad.encoders.transformer.hub import PINNED, model_folder
from textad.errors import InputError
from textad.text.content_words import WordFilter

TEXT = "Parcels arrive late when the weather turns cold and wet"
POOLING, LENGTH, GENERAL = (
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
)
PROMPT = {"prompts": {"query": "query: ", "document": ""}, "default_prompt_name": "query"}


@pytest.fixture(autouse=True)
def exact(monkeypatch):
    monkeypatch.setenv("TEXTAD_PRECISION", "float32")


def modules(*more, package="sentence_transformers.models"):
    kinds = ["Transformer", "Pooling", *more]
    return [
        {"type": f"{package}.{kind}", "path": f"{at}_{kind}" if at else ""} for at, kind in enumerate(kinds)
    ]


def described(folder, files):
    (folder / "1_Pooling").mkdir(exist_ok=True)
    for name, content in ({"modules.json": modules(), POOLING: {}} | files).items():
        (folder / name).write_text(json.dumps(content))
    return str(folder)


def states(folder, text, **cutting):
    tokens = transformers.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt", **cutting)
    with torch.no_grad():
        return transformers.AutoModel.from_pretrained(folder)(**tokens).last_hidden_state[0].numpy()


def encoded(name, **options):
    return load_encoder(name, WordFilter(), **options).encode([TEXT])


@pytest.mark.parametrize(
    ("settings", "pool"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda rows: rows[0]),
        ({"pooling_mode_max_tokens": True}, lambda rows: rows.max(0)),
        ({"pooling_mode": "cls"}, lambda rows: rows[0]),
        ({"pooling_mode": "lasttoken"}, lambda rows: rows[-1]),
        ({"pooling_mode": ["weightedmean"]}, lambda rows: np.average(rows, 0, range(1, len(rows) + 1))),
    ],
)
def test_pooling_is_honoured_in_the_old_format_and_the_new(model_copy, settings, pool):
    found = encoded(described(model_copy, {POOLING: settings})).vectors[0]
    np.testing.assert_allclose(found, unit(pool(states(model_copy, TEXT))), atol=1e-5)


@pytest.mark.parametrize(
    "files", [{LENGTH: {"max_seq_length": 6}}, {"tokenizer_config.json": {"model_max_length": 6}}]
)
def test_length_is_honoured(model_copy, files):
    found = encoded(described(model_copy, files))
    expected = states(model_copy, TEXT, truncation=True, max_length=6).mean(0)
    np.testing.assert_allclose(found.vectors[0], unit(expected), atol=1e-5)
    assert found.cut[0]


def test_the_default_prompt_is_read_but_is_none_of_the_texts_words(model_copy):
    plain = encoded(str(model_copy))
    found = encoded(described(model_copy, {GENERAL: PROMPT}))
    expected = states(model_copy, f"query: {TEXT}")
    np.testing.assert_allclose(found.vectors[0], unit(expected.mean(0)), atol=1e-5)
    np.testing.assert_allclose(found.table[-1], expected[-2], atol=0.02)
    assert found.words([TEXT]) == plain.words([TEXT]) and not found.cut[0]


def test_lower_casing_is_honoured(model_copy):
    name = described(model_copy, {"tokenizer_config.json": {"do_lower_case": False}})
    expected = unit(states(model_copy, TEXT.lower()).mean(0))
    assert not np.allclose(encoded(name).vectors[0], expected, atol=1e-5)
    (model_copy / LENGTH).write_text(json.dumps({"do_lower_case": True}))
    np.testing.assert_allclose(encoded(name).vectors[0], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"modules.json": modules("Dense")}, "a Dense layer"),
        ({"modules.json": modules("Dense", package="sentence_transformers.base.modules.x")}, "a Dense layer"),
        ({POOLING: {"pooling_mode": ["mean", "max"]}}, "mean and max"),
        ({POOLING: {"include_prompt": False}, GENERAL: PROMPT}, "its prompt"),
        ({GENERAL: {"truncate_dim": 8}}, "shortens"),
    ],
)
def test_what_is_not_honoured_is_refused_by_name(model_copy, files, cause):
    with pytest.raises(InputError, match=cause) as raised:
        encoded(described(model_copy, files))
    assert str(model_copy) in str(raised.value)


@pytest.mark.parametrize(
    ("file", "part"),
    [("tokenizer.json", "tokenizer"), ("model.safetensors", "weights"), (POOLING, "pooling")],
)
def test_a_folder_that_lacks_a_part_is_refused(model_copy, file, part):
    name = described(model_copy, {"tokenizer_config.json": {}})
    (model_copy / file).unlink()
    with pytest.raises(InputError, match=part):
        encoded(name)


def test_a_model_has_one_digest_wherever_it_lies(tmp_path):
    cached = model_folder(DEFAULT_ENCODER)
    assert cached.name == PINNED[DEFAULT_ENCODER]
    moved = shutil.copytree(cached, tmp_path / "moved")
    (moved / "README.md").write_text("Copied.")
    # Saved detectors hold this value.
    stored = "071101a9a4939a4b1a72e93073bd86ef788f0c33a8679a10a9b94693e6cb0dc0"
    assert digest_of(str(moved)) == digest_of(DEFAULT_ENCODER) == stored


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json", POOLING, LENGTH, GENERAL])
def test_the_digest_changes_with_what_decides_the_vectors(model_copy, file):
    name = described(model_copy, {LENGTH: {}, GENERAL: {}})
    before = digest_of(name)
    with (model_copy / file).open("ab") as changed:
        changed.write(b" ")
    assert digest_of(name) != before


def test_a_large_file_is_read_again_only_when_it_changes(tmp_path, monkeypatch):
    read, original, path = [], identity._read_digest, tmp_path / "vectors.txt"
    monkeypatch.setattr(identity, "REMEMBERED_BYTES", 1)
    monkeypatch.setattr(identity, "_read_digest", lambda file: read.append(file) or original(file))
    path.write_text("cat 1 2")
    first = digest_of(str(path))
    assert digest_of(str(path)) == first and len(read) == 1
    path.write_text("cat 1 3")
    os.utime(path, (1, 1))
    assert digest_of(str(path)) != first
