import copy
import json
import subprocess
import sys
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from textad.encoders.skip_thoughts import (
    SkipThoughtSettings,
    is_skip_thoughts,
    load_skip_thoughts,
    train_skip_thoughts,
)
from textad.encoders.skip_thoughts.tokens import folded_tokens
from textad.encoders.skip_thoughts.triples import make_triples
from textad.errors import InputError, StorageError
from textad.progress import silent

SMALL = SkipThoughtSettings(word_width=12, sentence_width=16, decoder_width=16, batch_size=16, epochs=20)
FRUIT = ["apple", "pear", "plum", "cherry", "peach", "grape"]
CARS = ["wheel", "brake", "engine", "clutch", "piston", "tyre"]


def sentences_about(words, count, seed=0):
    random = np.random.default_rng(seed)
    return [
        f"The {' and '.join(random.choice(words, random.integers(2, 4)))} are here." for _ in range(count)
    ]


DOCUMENTS = [" ".join(sentences_about(words, 80)) for words in (FRUIT, CARS)]


@pytest.fixture(scope="module")
def losses():
    return []


@pytest.fixture(scope="module")
def model(tmp_path_factory, losses):
    path = tmp_path_factory.mktemp("model") / "small.skipthoughts"
    train_skip_thoughts(DOCUMENTS, path, SMALL, lambda stage, done, total, loss=None: losses.append(loss))
    return path


def test_the_loss_falls_and_one_file_is_written(model, losses):
    reported = [loss for loss in losses if loss is not None]
    assert reported[-1] < 0.7 * reported[0]
    assert list(model.parent.iterdir()) == [model]


@pytest.mark.parametrize(("variant", "width"), [(":uni", 16), (":bi", 16), (":combined", 32), ("", 32)])
def test_sentences_with_like_neighbours_get_like_unit_vectors(model, variant, width):
    texts = sentences_about(FRUIT, 10, seed=1) + sentences_about(CARS, 10, seed=1)
    vectors = load_skip_thoughts(f"{model}{variant}").embed(texts)
    assert vectors.shape == (20, width) and vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    alike = vectors @ vectors.T
    assert min(alike[:10, :10].mean(), alike[10:, 10:].mean()) > alike[:10, 10:].mean() + 0.1


def test_a_vector_does_not_depend_on_its_batch(model):
    encoder = load_skip_thoughts(str(model))
    texts = ["Plum.", "The brake and the unheard-of wheel are here.", "", "apple and " * 400, *FRUIT * 2]
    alone = np.vstack([encoder.embed([text]) for text in texts])
    np.testing.assert_allclose(encoder.embed(texts), alone, atol=1e-5)


def test_a_model_of_format_1_gives_the_vectors_it_gave_then_and_so_does_a_copy():
    folder = Path(__file__).parent / "format_1"
    recorded = json.loads((folder / "recorded.json").read_text())
    for variant in ("uni", "bi", "combined"):
        encoder = load_skip_thoughts(f"{folder / 'small.skipthoughts'}:{variant}")
        for one in (encoder, copy.deepcopy(encoder)):
            np.testing.assert_allclose(one.embed(recorded["texts"]), recorded["vectors"][variant], atol=1e-5)


def test_no_known_word_gives_zeros(model):
    encoder = load_skip_thoughts(str(model))
    assert encoder.embed(["", "Zebra.", "订单", "PLUM"]).any(axis=1).tolist() == [False, False, False, True]
    assert encoder.embed([]).shape == (0, 32)


def test_the_seed_decides_the_model(tmp_path):
    def vector(seed):
        path = tmp_path / "m.skipthoughts"
        train_skip_thoughts(DOCUMENTS, path, replace(SMALL, epochs=None, max_steps=3, seed=seed))
        return load_skip_thoughts(str(path)).embed(["The plum."])

    first = vector(1)
    np.testing.assert_allclose(vector(1), first, atol=1e-5)
    assert not np.allclose(vector(2), first, atol=1e-2)


def test_triples_stay_within_documents_and_an_epoch_has_each_once():
    triples = make_triples([DOCUMENTS[0], "One here. Two here.", "", DOCUMENTS[1]], 100, silent)
    assert triples.middles.tolist() == [*range(1, 79), *range(83, 161)]
    epoch = np.concatenate(list(islice(triples.batches(16, np.random.default_rng(0)), 10)))
    assert sorted(epoch) == triples.middles.tolist()


def test_punctuation_makes_tokens():
    assert folded_tokens("“Don’t,” he said.") == ['"', "don't", ",", '"', "he", "said", "."]


@pytest.mark.parametrize(
    ("documents", "message"),
    [([], "too little"), (["The plum. The pear."] * 99, "too little"), (["Yes indeed. " * 99], "Too few")],
)
def test_too_little_text(tmp_path, documents, message):
    with pytest.raises(InputError, match=message):
        train_skip_thoughts(documents, tmp_path / "m.skipthoughts")
    assert list(tmp_path.iterdir()) == []


def test_an_interrupted_training_keeps_the_earlier_file(tmp_path):
    path = tmp_path / "m.skipthoughts"
    path.write_bytes(b"earlier")

    def interrupt(stage, done, total, loss=None):
        if loss is not None:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_skip_thoughts(DOCUMENTS, path, SMALL, interrupt)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


def test_an_unwritable_place_fails_before_the_training(tmp_path):
    (tmp_path / "file").touch()
    stages = set()
    with pytest.raises(StorageError, match="Can't write"):
        train_skip_thoughts(DOCUMENTS, tmp_path / "file/m.skipthoughts", SMALL, lambda *at: stages.add(at[0]))
    assert stages == {"Splitting the documents into sentences"}


def test_settings():
    assert SkipThoughtSettings(**json.loads(json.dumps(asdict(SMALL)))) == SMALL
    automatic = SkipThoughtSettings(max_steps=100)
    assert (automatic.steps(3), automatic.steps(50), replace(automatic, epochs=4).steps(50)) == (30, 100, 200)
    with pytest.raises(InputError, match="epochs is 0"):
        SkipThoughtSettings(epochs=0)


def test_names(tmp_path, model):
    assert all(map(is_skip_thoughts, ["a.skipthoughts", "a.skipthoughts:bi", r"C:\a.skipthoughts:uni"]))
    assert not any(map(is_skip_thoughts, ["corpus", "glove.6B", "a.skipthoughts.txt"]))
    with pytest.raises(InputError, match=":uni, :bi or :combined"):
        load_skip_thoughts(f"{model}:tri")
    with pytest.raises(InputError, match="no file"):
        load_skip_thoughts(str(tmp_path / "missing.skipthoughts"))
    with pytest.raises(InputError, match=r"ends in \.skipthoughts"):
        train_skip_thoughts(DOCUMENTS, tmp_path / "model.pt")


def test_newer_and_damaged_files_are_refused(tmp_path, model):
    path = tmp_path / "other.skipthoughts"
    tensors, metadata = load_file(model), safe_open(model, "numpy").metadata()
    save_file(tensors, path, metadata | {"version": "2"})
    with pytest.raises(StorageError, match="newer version"):
        load_skip_thoughts(str(path))
    save_file({"words": tensors["words"]}, path, metadata)
    with pytest.raises(StorageError, match="damaged"):
        load_skip_thoughts(str(path))
    path.write_bytes(model.read_bytes()[:-9])
    with pytest.raises(StorageError, match="damaged"):
        load_skip_thoughts(str(path))


def test_importing_is_light():
    code = "import sys, textad.encoders.skip_thoughts; print({'torch', 'gensim', 'nltk'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
