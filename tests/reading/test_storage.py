import datetime as dt
import json
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reading.makers import INPUTS, TEXTS, parquet, read, seeded
from textad.errors import StorageError
from textad.notes import Verbatim
from textad.reading import (
    Corpus,
    Detected,
    Document,
    cell_text,
    load_corpus,
    read_corpus,
    read_document,
    save_corpus,
    storage,
)
from textad.reading.sources.decoding import GuessedEncoding
from textad.reading.tables.frames import frame_of

JSON_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(10**30), 10**30)
    | st.floats()
    | st.text("aé\ud800\n", max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "$type"]), inner),
    max_leaves=5,
)
EVERY_KIND = [
    dt.datetime(2024, 3, 1, 9, 30, tzinfo=dt.UTC),
    pd.Timestamp("2024-03-01 09:30:00.123456789"),
    dt.date(2024, 3, 1),
    dt.time(9, 30),
    dt.timedelta(days=1, microseconds=2),
    Decimal("1.10"),
    b"\x00\xff",
    [("key", {1: 2**70})],
    "1",
    1,
    None,
]


def mixed_corpus():
    table = frame_of({"mixed": EVERY_KIND, "texts": ["One", None] + [""] * 9})
    table["typed"] = pd.Series([1] * 10 + [None], dtype=pd.ArrowDtype(pa.int32()))
    table["float"] = 0.5
    return Corpus(
        "mixed",
        table,
        ("texts",),
        ["One"] + [""] * 10,
        Detected("xlsx", sheets=("a",)),
        (Verbatim("A note."),),
    )


def saved_and_loaded(corpus, folder):
    save_corpus(corpus, folder / "corpus.parquet")
    return load_corpus(folder / "corpus.parquet")


@seeded
@given(values=st.lists(JSON_VALUES, min_size=1, max_size=4))
def test_json_values_round_trip(tmp_path_factory, values):
    corpus = read(
        "a.jsonl", "\n".join(json.dumps({"text": "Some words", "value": value}) for value in values)
    )
    loaded = saved_and_loaded(corpus, tmp_path_factory.getbasetemp())
    assert repr(loaded.table["value"].tolist()) == repr(values)


def test_typed_columns_round_trip(tmp_path):
    times = pa.array([1, None, 3], pa.timestamp("ns", "UTC"))
    corpus = read("a.parquet", parquet(text=TEXTS, time=times, nested=[[{"a": 1}], [], None]))
    assert saved_and_loaded(corpus, tmp_path) == corpus
    loaded = saved_and_loaded(mixed_corpus(), tmp_path).table
    assert loaded.drop(columns="mixed").equals(mixed_corpus().table.drop(columns="mixed"))
    assert loaded["mixed"].tolist() == [
        *map(cell_text, EVERY_KIND[:7]),
        [["key", {"1": 2**70}]],
        "1",
        1,
        None,
    ]


@pytest.mark.parametrize(
    "value", [*EVERY_KIND[:1], *EVERY_KIND[2:7], 1, 2**70, 0.5, True, "a\ud800"], ids=ascii
)
def test_a_column_of_one_type_keeps_it(value):
    (loaded,) = storage.unpack(*storage.pack(frame_of({"a": [value, None]}))).to_numpy().T.tolist()
    assert (loaded, type(loaded[0])) == ([value, None], type(value))


def test_a_workbooks_midnights_stay_times():
    frame = frame_of({"a": [dt.date(2024, 3, 1), dt.datetime(2024, 3, 1, 9)]})
    assert storage.unpack(*storage.pack(frame))["a"].tolist() == [
        dt.datetime(2024, 3, 1, hour) for hour in (0, 9)
    ]


def test_notes_keep_their_types(tmp_path):
    corpus = read("a.csv", "id,text,text\n1,Le café était froid,a\n\n2,Très bon\n".encode("cp1252"))
    kinds = [note.kind for note in corpus.notes]
    assert kinds == ["guessed_encoding", "repeated_column_names", "odd_places", "odd_places"]
    assert saved_and_loaded(corpus, tmp_path).notes == corpus.notes


def test_a_document_is_restored_with_or_without_typed_notes():
    document = read_document(INPUTS / "tracked_changes.docx")
    record = json.loads(json.dumps(document.stored()))
    restored = Document.restored(record)
    assert (restored, [note.kind for note in restored.notes]) == (document, ["tracked_changes_accepted"])
    record["notes"] = list(map(str, document.notes))
    assert Document.restored(record).notes == (Verbatim("Tracked changes were read as accepted."),)


def test_version_1_still_opens():
    loaded = load_corpus(INPUTS / "saved_corpus_1.parquet")
    assert loaded == mixed_corpus()
    assert list(map(type, loaded.table["mixed"])) == list(map(type, EVERY_KIND))


def test_version_2_still_opens():
    loaded = load_corpus(INPUTS / "saved_corpus_2.parquet")
    assert loaded.table["when"].tolist() == [dt.datetime(2024, 3, 1, 9, 30), "soon", "2024"]
    assert loaded.notes == (GuessedEncoding("cp1252", ("café était froid",), file="b.csv"),)


def test_a_format_2_document_keeps_its_note_on_the_encoding():
    remark = {"kind": "guessed_encoding", "values": {"file": "", "encoding": "cp1252", "example": "café"}}
    record = {"name": "a.txt", "text": "Le café", "notes": ["In words."], "remarks": [remark]}
    assert Document.restored(record).notes == (GuessedEncoding("cp1252", ("café",)),)


@pytest.mark.parametrize(
    "content", [(INPUTS / "chat.jsonl").read_bytes(), parquet(text=TEXTS * 900)], ids=["json", "parquet"]
)
def test_the_same_corpus_gives_the_same_bytes(tmp_path, content):
    save_corpus(saved_and_loaded(read("a", content), tmp_path), tmp_path / "again.parquet")
    assert (tmp_path / "again.parquet").read_bytes() == (tmp_path / "corpus.parquet").read_bytes()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-30],
        lambda data: data.replace(b"cracked", b"crooked"),
        lambda data: parquet(text=TEXTS),
    ],
    ids=["cut", "altered", "foreign"],
)
def test_damage_is_a_storage_error(tmp_path, damage):
    path = tmp_path / "corpus.parquet"
    save_corpus(read_corpus(INPUTS / "multiline.csv"), path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(StorageError, match="damaged"):
        load_corpus(path)


def test_a_newer_version_says_so(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "VERSION", storage.VERSION + 1)
        save_corpus(mixed_corpus(), tmp_path / "corpus.parquet")
    with pytest.raises(StorageError, match="newer version"):
        load_corpus(tmp_path / "corpus.parquet")
