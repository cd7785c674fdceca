"""Small random files in the published layout, checked against a recurrence written in NumPy."""

import io
import pickle
import struct

import numpy as np
import pytest

from textad.encoders.skip_thoughts import import_published, load_skip_thoughts
from textad.errors import InputError

WORDS = ["<eos>", "UNK", "The", "the", "cat", "does", "n't", "café", "odd\x85word", ",", "."]
WORD_WIDTH = 5


class Python2Pickler(pickle._Pickler):
    """Python 2 had one opcode for text and bytes alike."""

    def save(self, value, save_persistent_id=True):
        if not isinstance(value, str | bytes):
            return super().save(value, save_persistent_id)
        data = value.encode() if isinstance(value, str) else value
        return self.write(pickle.BINSTRING + struct.pack("<i", len(data)) + data)


def save_as_python_2(path, value):
    pickled = io.BytesIO()
    Python2Pickler(pickled, protocol=2).dump(value)
    with path.open("wb") as file:
        header = {"descr": "|O", "fortran_order": False, "shape": (len(WORDS),)}
        np.lib.format.write_array_header_1_0(file, header)
        file.write(pickled.getvalue().replace(b"numpy._core", b"numpy.core"))


def as_objects(table):
    rows = np.empty(len(table), object)
    for at, row in enumerate(table):
        rows[at] = row[None] if at % 2 else row.astype(np.float64)
    return rows


@pytest.fixture
def published(tmp_path):
    random = np.random.default_rng(0)

    def values(*shape):
        return random.normal(size=shape).astype(np.float32)

    def gru(prefix, width):
        shapes = {"W": (WORD_WIDTH, 2 * width), "U": (width, 2 * width), "b": (2 * width,)}
        shapes |= {"Wx": (WORD_WIDTH, width), "Ux": (width, width), "bx": (width,)}
        return {f"{prefix}_{name}": values(*shape) for name, shape in shapes.items()}

    uni = gru("encoder", 6) | {"table": values(len(WORDS), WORD_WIDTH)}
    bi = gru("encoder", 3) | gru("encoder_r", 3) | {"table": values(len(WORDS), WORD_WIDTH)}
    (tmp_path / "dictionary.txt").write_bytes("".join(f"{word}\n" for word in WORDS).encode())
    for name, arrays in (("uni", uni), ("bi", bi)):
        np.savez(tmp_path / f"{name}_skip.npz", **arrays)
        save_as_python_2(tmp_path / f"{name[0]}table.npy", as_objects(arrays["table"]))
    return uni, bi


def last_state(arrays, prefix, tokens):
    W, U, b, Wx, Ux, bx = (arrays[f"{prefix}_{name}"] for name in ("W", "U", "b", "Wx", "Ux", "bx"))
    state = np.zeros(len(bx))
    for token in tokens:
        word = arrays["table"][WORDS.index(token)]
        reset, update = np.split(1 / (1 + np.exp(-(word @ W + state @ U + b))), 2)
        state = update * state + (1 - update) * np.tanh(word @ Wx + bx + reset * (state @ Ux))
    return state


def expected_vectors(uni, bi, tokens):
    one_way = last_state(uni, "encoder", tokens)
    both_ways = np.r_[last_state(bi, "encoder", tokens), last_state(bi, "encoder_r", tokens[::-1])]
    one_way, both_ways = one_way / np.linalg.norm(one_way), both_ways / np.linalg.norm(both_ways)
    return {"uni": one_way, "bi": both_ways, "combined": np.r_[one_way, both_ways] / np.sqrt(2)}


@pytest.mark.parametrize("second_table", ["python 2", "python 3", "plain"])
def test_matches_the_recurrence(tmp_path, published, second_table):
    uni, bi = published
    if second_table != "python 2":
        np.save(tmp_path / "btable.npy", bi["table"] if second_table == "plain" else as_objects(bi["table"]))
    import_published(tmp_path, tmp_path / "m.skipthoughts")
    sentences = {
        "The cat doesn’t purr, the café does.": "The cat does n't UNK , the café does .",
        "cat": "cat",
        "The Cat.": "The UNK .",
    }
    for variant in ("uni", "bi", "combined"):
        expected = [expected_vectors(uni, bi, tokens.split())[variant] for tokens in sentences.values()]
        encoder = load_skip_thoughts(f"{tmp_path / 'm.skipthoughts'}:{variant}")
        np.testing.assert_allclose(encoder.embed(list(sentences)), expected, atol=1e-5)


def test_a_table_that_names_a_function_is_refused_unrun(tmp_path, published, capsys):
    class Printer:
        def __reduce__(self):
            return print, ("ran",)

    save_as_python_2(tmp_path / "utable.npy", Printer())
    with pytest.raises(InputError, match=r"utable\.npy.*print, which is not part of an array"):
        import_published(tmp_path, tmp_path / "m.skipthoughts")
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("btable.npy", lambda path: path.unlink(), "lacks btable.npy"),
        ("btable.npy", lambda path: path.write_bytes(path.read_bytes()[:300]), "btable.npy is not"),
        ("utable.npy", lambda path: np.save(path, np.ones((3, 5))), "3 rows for the 11 words"),
        ("utable.npy", lambda path: np.save(path, np.ones((11, 4))), "encoder_W doesn't fit"),
        ("bi_skip.npz", lambda path: np.savez(path, other=np.ones(1)), "bi_skip.npz is not"),
        ("dictionary.txt", lambda path: path.write_text("cat\n"), "no entry UNK"),
    ],
)
def test_faulty_files_are_named(tmp_path, published, name, spoil, message):
    spoil(tmp_path / name)
    with pytest.raises(InputError, match=message):
        import_published(tmp_path, tmp_path / "out" / "m.skipthoughts")
    assert list(tmp_path.glob("out/*")) == []
