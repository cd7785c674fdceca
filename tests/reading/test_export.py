import datetime as dt
import io
import json
from decimal import Decimal
from functools import partial

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reading.makers import TEXTS, parquet, read, seeded
from textad.errors import InputError, StorageError
from textad.export import FORMATS, format_of, table_bytes, write_table, xlsx_file
from textad.reading.tables.frames import cells, frame_of

FORMULAS = ["=SUM(1;2)", "+A1", "-2+3", "@team", "\t=1", " =1", "＝1", "{=1}", "<r><t>x</t></r>"]
JSON_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**70), 2**70)
    | st.floats(allow_nan=False)
    | st.text("a=é\u2028\n", max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=4,
)


def sheets(frame):
    book = openpyxl.load_workbook(io.BytesIO(table_bytes(frame, "xlsx")))
    assert all(cell.data_type != "f" for sheet in book for row in sheet.rows for cell in row)
    return [[list(row) for row in sheet.values] for sheet in book]


def test_the_format_comes_from_the_name():
    assert format_of("out/A.XLSX") == "xlsx"
    with pytest.raises(InputError, match=r"\.csv, \.xlsx, \.jsonl or \.parquet"):
        format_of("a.txt")


def test_csv_has_no_formulas_and_keeps_numbers():
    kept = ["-5", "+1.5", "-1,50", "-2e-3", "007", "NA", "a\rb", "é = 1"]
    content = table_bytes(frame_of({"=name": FORMULAS[:7] + kept}), "csv")
    found = pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)
    assert content.startswith(b"\xef\xbb\xbf")
    assert found["'=name"].tolist() == [f"'{text}" for text in FORMULAS[:7]] + kept


def test_xlsx_has_no_formulas_and_keeps_numbers():
    texts = [*FORMULAS, "007", "+4917012345678", "12345678901234567890", "12E34", "http://x.invalid"]
    typed = [-5, 1.5, True, dt.datetime(2024, 3, 1, 9, 30)]
    [rows] = sheets(frame_of({"=name": [*texts, "-5", "+1.5", *typed, 2**70, {"a": [1]}]}))
    assert [row[0] for row in rows] == ["=name", *texts, -5, 1.5, *typed, str(2**70), '{"a": [1]}']


def test_xlsx_continues_long_cells_and_long_tables(monkeypatch):
    monkeypatch.setattr(xlsx_file, "SHEET_ROWS", 3)
    long = "👍" * 20_000 + "x" * 30_000
    first, second = sheets(frame_of({"text": [long, "b", "c"], "n": [1, 2, 3]}))
    assert first[0] == second[0] == ["text", "text (part 2)", "text (part 3)", "n"]
    assert "".join(first[1][:3]) == long
    assert max(len(piece.encode("utf-16-le")) for piece in first[1][:3]) <= 2 * 32_767
    assert second[1:] == [["c", None, None, 3]]


@pytest.mark.parametrize("format", FORMATS)
def test_a_missing_score_is_empty(format):
    frame = frame_of({"text": TEXTS[:2]}).assign(
        score=[0.1 + 0.2, float("nan")], flag=[True, False], reason="Odd"
    )
    content = io.BytesIO(table_bytes(frame, format))
    readers = {
        "csv": pd.read_csv,
        "xlsx": partial(pd.read_excel, engine="openpyxl"),
        "parquet": pd.read_parquet,
    }
    found = readers[format](content) if format in readers else pd.DataFrame(map(json.loads, content))
    assert b"NaN" not in content.getvalue() or format in ("xlsx", "parquet")
    pd.testing.assert_frame_equal(found, frame, check_dtype=False)
    assert (found["score"].dtype, found["flag"].dtype) == (float, bool)


def test_parquet_keeps_the_input_types():
    columns = {
        "text": TEXTS,
        "small": pa.array([1, None, 3], pa.int8()),
        "time": pa.array([1, None, 3], pa.timestamp("ns", "UTC")),
        "price": [Decimal("12345678901234567890.10"), None, None],
        "map": pa.array([[("a", 1)], [], None], pa.map_(pa.string(), pa.int64())),
    }
    table = read("a.parquet", parquet(**columns)).table
    assert pq.read_table(io.BytesIO(table_bytes(table, "parquet"))).equals(pa.table(columns))
    assert b'"price": 12345678901234567890.10' in table_bytes(table, "jsonl")


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
@seeded
@given(values=st.lists(JSON_VALUES, min_size=1, max_size=4), size=st.integers(1, 4))
def test_exact_formats_read_back(tmp_path_factory, format, values, size):
    frame = frame_of({"text": ["Some words"] * len(values), "value": values})
    path = tmp_path_factory.getbasetemp() / f"exact.{format}"
    write_table((frame[start : start + size] for start in range(0, len(frame), size)), path)
    assert cells(read(path.name, path.read_bytes()).table["value"]) == values


@pytest.mark.parametrize("format", FORMATS)
def test_later_chunks_may_bring_new_columns_and_types(tmp_path, format):
    chunks = [
        {"id": [1], "text": TEXTS[:1], "score": [None]},
        {"id": ["x"], "text": TEXTS[1:2], "late": ["new"], "score": [2]},
    ]
    path = tmp_path / f"a.{format}"
    write_table(map(frame_of, chunks), path)
    table = read(path.name, path.read_bytes()).table
    found = {name: [str(value or "") for value in cells(table[name])] for name in table}
    assert found == {"id": ["1", "x"], "text": TEXTS[:2], "late": ["", "new"], "score": ["", "2"]}
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("format", FORMATS)
def test_half_a_character_does_not_stop_the_export(format):
    assert read(f"a.{format}", table_bytes(frame_of({"text": ["Half \ud83d"]}), format)).texts == [
        "Half \ufffd"
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_a_failure_leaves_the_old_file(tmp_path, format):
    def chunks():
        yield frame_of({"text": TEXTS})
        raise OSError(28, "No space left on device")

    path = tmp_path / f"a.{format}"
    path.write_text("old")
    with pytest.raises(StorageError, match="disk is full"):
        write_table(chunks(), path)
    assert [found.read_text() for found in tmp_path.iterdir()] == ["old"]
