import gzip
import io
import os
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from tests.test_downloads import serving
from textad.encoders.vectors import vector_files
from textad.encoders.vectors.vector_files import (
    NAMED_VECTORS,
    NamedVectors,
    is_word_vectors,
    load_word_vectors,
)
from textad.errors import InputError, ModelUnavailableError

GLOVE = b"cat 1 2 3\ndog 4 5 6\n"


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTAD_HOME", str(tmp_path / "home"))
    return tmp_path / "home" / "models"


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "vectors").write_bytes(content)
        return load_word_vectors(str(tmp_path / "vectors"))

    return load


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def keyed_vectors():
    keyed = KeyedVectors(5)
    keyed.add_vectors(["cat", "café", "1990"], np.random.default_rng(0).normal(size=(3, 5)))
    return keyed


def fasttext(path, **settings):
    sentences = [["the", "cat", "visits", "a", "café", "in", "Paris"]] * 5
    model = FastText(sentences, vector_size=6, min_count=1, bucket=50, workers=1, **settings)
    save_facebook_model(model, str(path))
    return model.wv


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda content: zipped({"v": content})])
@pytest.mark.parametrize("options", [{}, {"write_header": False}, {"binary": True}])
def test_reads_what_gensim_writes(tmp_path, load, options, pack):
    keyed = keyed_vectors()
    keyed.save_word2vec_format(str(tmp_path / "written"), **options)
    vectors = load(pack((tmp_path / "written").read_bytes()))
    found = vectors.lookup([*keyed.index_to_key, "unknown"])
    assert vectors.words == keyed.index_to_key
    assert found.dtype == np.float32
    np.testing.assert_array_equal(found, np.vstack([keyed.vectors, np.zeros(5)]))
    assert vectors.lookup([]).shape == (0, 5)


def test_word2vec_binary_with_a_newline_after_each_vector(load):
    vectors = load(b"2 2\ncat " + np.float32([1, 2]).tobytes() + b"\ndog " + np.float32([3, 4]).tobytes())
    assert vectors.lookup(["dog", "cat"]).tolist() == [[3, 4], [1, 2]]


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda content: zipped({"v": content})])
def test_fasttext_binary_matches_gensim_on_known_and_unknown_words(tmp_path, load, pack):
    expected = fasttext(tmp_path / "model")
    vectors = load(pack((tmp_path / "model").read_bytes()))
    found = vectors.lookup(["cat", "café", "cats", "naïve", "paris"])
    np.testing.assert_allclose(found, expected[["cat", "café", "cats", "naïve", "Paris"]], atol=1e-6)
    assert found.any(axis=1).all()


def test_fasttext_binary_without_subwords(tmp_path, load):
    expected = fasttext(tmp_path / "model", max_n=0)
    found = load((tmp_path / "model").read_bytes()).lookup(["cat", "cats"])
    np.testing.assert_allclose(found, [expected["cat"], np.zeros(6)], atol=1e-6)


def test_copies_of_large_vectors_stay_on_disk(load, monkeypatch):
    content = b"".join(b"word%d 1 2 3\n" % number for number in range(1000))
    in_memory = pickle.dumps(load(content))
    monkeypatch.setattr(vector_files, "LARGE_FILE_BYTES", 1)
    mapped = pickle.dumps(load(content))
    assert len(mapped) < 1000 < len(in_memory)
    for copy in (mapped, in_memory):
        assert pickle.loads(copy).lookup(["word7"]).tolist() == [[1, 2, 3]]


def test_words_may_hold_spaces(load):
    vectors = load("new york 1 2\n. . . 3 4\nnull 5 6\nnan 7 8\n1\u00a02 9 9\n  0 1\n".encode())
    assert vectors.words == ["new york", ". . .", "null", "nan", "1\u00a02", " "]
    assert vectors.lookup([". . .", "nan"]).tolist() == [[3, 4], [7, 8]]


@pytest.mark.parametrize("header", [b"", b"3 2\r\n"])
def test_bom_crlf_trailing_spaces_tabs_blank_lines_and_duplicates(load, header):
    vectors = load(b"\xef\xbb\xbf" + header + b"cat 1 2 \r\n\r\ndog\t3e0\t-.5\r\ncat 9 9")
    assert vectors.words == ["cat", "dog", "cat"]
    assert vectors.lookup(["cat", "dog"]).tolist() == [[1, 2], [3, -0.5]]


def test_the_lower_case_entry_wins_and_else_the_first(load):
    vectors = load(b"Apple 1 0\napple 2 0\nParis 3 0\nPARIS 4 0\n")
    assert vectors.lookup(["apple", "paris"])[:, 0].tolist() == [2, 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GLOVE + b"eel 1 2\n", "line 3, is not a word followed by 3"),
        (GLOVE + b"\neel 1 2 3 4\n", "line 4, is not a word followed by 3"),
        (b"2 4\n" + GLOVE, "line 2, is not a word followed by 4"),
        (GLOVE + b"eel 1 oops 3\n", "line 3"),
        (GLOVE + b"eel 1 nan 3\n", "line 3.*finite"),
        (GLOVE + b"eel 1 1e99 3\n", "line 3.*finite"),
        (b"1 2\ncat " + np.float32([1, np.nan]).tobytes(), "NaN"),
        (b"2 2\ncat " + np.float32([1, 2]).tobytes(), "incomplete"),
        (b"Dear reader,\nthis is a letter.\n", "line 1.*use a GloVe"),
        (b"", "no vectors"),
        (b"0 3\n", "no vectors"),
        (GLOVE.decode().encode("utf-16"), "in UTF-8"),
        (gzip.compress(GLOVE, mtime=0)[:-10], "incomplete"),
        (zipped({"a": GLOVE, "b": GLOVE}), "Unpack it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_explained(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)


def test_a_cut_fasttext_binary(tmp_path, load):
    fasttext(tmp_path / "model")
    with pytest.raises(InputError, match="incomplete"):
        load((tmp_path / "model").read_bytes()[:600])


def test_gensim_pickles_are_refused(tmp_path):
    keyed_vectors().save(str(tmp_path / "model.kv"))
    with pytest.raises(InputError, match=r"pickle.*save_word2vec_format"):
        load_word_vectors(str(tmp_path / "model.kv"))


def test_a_large_file_is_converted_once_and_again_when_changed_or_damaged(tmp_path, models, monkeypatch):
    monkeypatch.setattr(vector_files, "LARGE_FILE_BYTES", 1)
    path = tmp_path / "vectors.txt"

    def cat_and_whether_converted():
        stages = []
        vectors = load_word_vectors(str(path), lambda stage, done, total: stages.append(stage))
        return vectors.lookup(["cat"])[0, 0], bool(stages)

    path.write_bytes(GLOVE)
    assert cat_and_whether_converted() == (1, True)
    assert cat_and_whether_converted() == (1, False)
    path.write_bytes(GLOVE.replace(b"1", b"7"))
    os.utime(path, (1, 1))
    assert cat_and_whether_converted() == (7, True)
    (stored,) = models.rglob("vectors.f32")
    stored.write_bytes(b"half")
    assert cat_and_whether_converted() == (7, True)


def test_a_failed_conversion_leaves_nothing(load, models, monkeypatch):
    monkeypatch.setattr(vector_files, "LARGE_FILE_BYTES", 1)
    with pytest.raises(InputError, match="line 3"):
        load(GLOVE + b"eel\n")
    assert [path for path in (models / "vectors").iterdir() if path.suffix != ".lock"] == []


def name_at(address, monkeypatch):
    monkeypatch.setitem(NAMED_VECTORS, "glove.6B", NamedVectors("", f"{address}/g.zip", "wide.txt"))


def test_named_vectors_are_downloaded_once_and_the_archive_dropped(models, monkeypatch):
    with serving(zipped({"narrow.txt": b"cat 1\n", "wide.txt": GLOVE})) as (address, asked):
        name_at(address, monkeypatch)
        for _ in range(2):
            assert load_word_vectors("glove.6B").lookup(["dog"]).tolist() == [[4, 5, 6]]
    assert asked == ["/g.zip"]
    assert not (models / "g.zip").exists()


@pytest.mark.parametrize("fault", ["broken", None])
def test_after_a_bad_download_the_file_can_be_supplied_by_hand(models, monkeypatch, fault):
    with serving(b"not what was asked for", fault) as (address, asked):
        name_at(address, monkeypatch)
        with pytest.raises(ModelUnavailableError) as raised:
            load_word_vectors("glove.6B")
        assert str(raised.value).endswith(f"save it as {models / 'g.zip'}")
        assert not (models / "g.zip").exists()
        (models / "g.zip").write_bytes(zipped({"wide.txt": GLOVE}))
        assert load_word_vectors("glove.6B").words == ["cat", "dog"]
    assert len(asked) == 1
    assert (models / "g.zip").exists()


def test_which_names_are_word_vectors(tmp_path):
    for name in ("v.txt", "m.skipthoughts"):
        (tmp_path / name).touch()
    assert all(map(is_word_vectors, ["glove.6B", "fasttext.en", str(tmp_path / "v.txt")]))
    assert not any(map(is_word_vectors, [str(tmp_path), str(tmp_path / "m.skipthoughts"), "x" * 999, ""]))
    with pytest.raises(InputError, match="no file"):
        load_word_vectors(str(tmp_path / "missing.txt"))


def test_importing_is_light():
    code = "import sys, textad.encoders.vectors.vector_files; print({'torch', 'gensim', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
