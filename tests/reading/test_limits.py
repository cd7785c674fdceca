import gzip
import io
import json
import os
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pytest
import xlsxwriter

from tests.reading.makers import docx, ods, odt, parquet, pdf, read, zipped
from textad.errors import LimitError
from textad.reading import Upload, iter_corpus, read_document

MEGABYTE = 1024 * 1024
# Runs after the imports, and leaves 200 MB for the rest: far less than any of these files unpacks to.
CAPPED = """
import json, resource, sys, time
import pandas, psutil, pyarrow.compute, pyarrow.parquet, python_calamine
from textad.errors import InputError
from textad.reading import iter_corpus, read_corpus
from textad.export import write_table
cap = psutil.Process().memory_info().data + 200 * 2**20
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
"""
REFUSE = """
results = {}
for path in sys.argv[1:]:
    start = time.process_time()
    try:
        read_corpus(path)
    except InputError as error:
        results[path] = [str(error), time.process_time() - start]
print(json.dumps(results))
"""
STREAM = """
write_table((chunk.table for chunk in iter_corpus(sys.argv[1], rows=500)), sys.argv[2])
print(pyarrow.parquet.read_metadata(sys.argv[2]).num_rows)
"""
REPEATED_ODS_ROW = (
    '<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="string" '
    'table:number-columns-repeated="90"><text:p>a b</text:p></table:table-cell></table:table-row>'
)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")


def run_capped(code, *arguments):
    environment = {**os.environ, "ARROW_DEFAULT_MEMORY_POOL": "system", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-c", CAPPED + code, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=180, env=environment)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def repeated_gzip(megabyte, times):
    return gzip.compress(megabyte) * times


def declaring_2_gigabytes(content):
    patched = bytearray(content)
    record = patched.rindex(b"PK\x01\x02")
    patched[record + 24 : record + 28] = (2000 * MEGABYTE).to_bytes(4, "little")
    return bytes(patched)


def diagonal_workbook():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for place in range(1, 8000):
        book.active.cell(place, place, "text")
    book.save(buffer)
    return buffer.getvalue()


def one_text_workbook():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        book.add_worksheet().write_column(0, 0, ["漢" * 32_000] * 12_000)
    return buffer.getvalue()


@linux_only
def test_refusals_are_quick_and_need_little_memory(tmp_path):
    one_text_many_times = pa.DictionaryArray.from_arrays([0] * 3000, ["word " * 200_000])
    bombs = {
        "a.csv.gz": (repeated_gzip(b"a b\n" * (MEGABYTE // 4), 5000), "UNPACKED_MB"),
        "a.zip": (declaring_2_gigabytes(zipped({"a.txt": "a"})), "UNPACKED_MB"),
        "a.docx": (declaring_2_gigabytes(docx("")), "UNPACKED_MB"),
        "a.xlsx": (diagonal_workbook(), "UNPACKED_MB"),
        "b.xlsx": (one_text_workbook(), "UNPACKED_MB"),
        "a.ods": (ods(REPEATED_ODS_ROW), "UNPACKED_MB"),
        "a.parquet": (parquet(text=one_text_many_times), "UNPACKED_MB"),
        "a.json": (b"[" * 5_000_000, "JSON_DEPTH"),
        "a.txt.gz": (repeated_gzip(b"a" * MEGABYTE, 400), "TEXT_CHARACTERS"),
        "b.docx": (docx(f"<w:p><w:r><w:t>{'word ' * 4_000_000}</w:t></w:r></w:p>"), "TEXT_CHARACTERS"),
        "c.docx": (docx("<w:p/>" * 10_000_000), "UNPACKED_MB"),
        "b.zip": (zipped({"a.txt": "a"}).replace(b"PK\x01\x02", b"PK\x01\x02" * 500_000), "FILES"),
        "huge.csv": (b"text\n", "UPLOAD_MB"),
    }
    for name, (content, _) in bombs.items():
        (tmp_path / name).write_bytes(content)
    os.truncate(tmp_path / "huge.csv", 600 * MEGABYTE)
    results = run_capped(REFUSE, *(tmp_path / name for name in bombs))
    for name, (_, limit) in bombs.items():
        message, seconds = results[str(tmp_path / name)]
        assert f"TEXTAD_MAX_{limit}" in message
        assert seconds < 10, name


@linux_only
def test_streaming_needs_less_memory_than_the_file(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(repeated_gzip((b"word " * 1000 + b"\n") * 200, 250))
    assert run_capped(STREAM, tmp_path / "a.txt.gz", tmp_path / "a.parquet") == 50_000


@pytest.mark.parametrize(
    ("variable", "name", "content"),
    [
        ("FILES", "a.zip", zipped({f"{number}.txt": "One" for number in range(3)})),
        ("JSON_DEPTH", "a.jsonl", b'{"text": "One thing"}\n{"a": [[1]]}'),
        ("TEXT_CHARACTERS", "a.csv", b"id,text\n1,abc"),
        ("TEXT_CHARACTERS", "a.pdf", pdf([(72, 700, 12, "Three")])),
        ("TEXT_CHARACTERS", "a.odt", odt("<text:p>Three</text:p>")),
        ("TEXT_CHARACTERS", "a.rtf", b"{\\rtf1 Three}"),
        ("TEXT_CHARACTERS", "a.tex", b"Three"),
        ("TEXT_CHARACTERS", "a.log", b"One\n  two"),
        ("TEXT_CHARACTERS", "a.eml", b"From: a\n\nThree"),
        ("TEXT_CHARACTERS", "a.txt", b"14/03/2025, 09:10 - Ann: Three"),
        (
            "JSON_DEPTH",
            "a.zip",
            zipped({"users.json": "[]", "a/2025-03-14.json": '[{"text": "One", "a": [1]}]'}),
        ),
        ("UNPACKED_MB", "a.odt", odt("<text:p>One</text:p>" * 10_000)),
        (
            "UNPACKED_MB",
            "a.mbox.gz",
            gzip.compress(b"From a Fri Mar 14 09:10:00 2025\nTo: b\n\n" + b"a b\n" * 600_000),
        ),
        ("UPLOAD_MB", "a.txt", b"One thing\n" * 300_000),
        ("UNPACKED_MB", "a.zip", zipped({f"{n}.txt.gz": gzip.compress(b"a" * MEGABYTE) for n in range(3)})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_limit_can_be_set(monkeypatch, variable, name, content):
    assert read(name, content).texts
    monkeypatch.setenv(f"TEXTAD_MAX_{variable}", "2")
    with pytest.raises(LimitError, match=f"TEXTAD_MAX_{variable}"):
        read(name, content)


def test_a_document_may_be_exactly_as_long_as_the_limit(monkeypatch):
    monkeypatch.setenv("TEXTAD_MAX_TEXT_CHARACTERS", "3")
    assert read_document(Upload("a.txt", "\ufeffabc".encode())).text == "abc"
    with pytest.raises(LimitError):
        read_document(Upload("a.txt", b"abcd"))


def test_size_limits_do_not_apply_to_streaming(monkeypatch):
    monkeypatch.setenv("TEXTAD_MAX_UPLOAD_MB", "1")
    monkeypatch.setenv("TEXTAD_MAX_UNPACKED_MB", "1")
    content = (b"word " * 200 + b"\n") * 3000
    for upload in (Upload("a.txt", content), Upload("a.txt.gz", gzip.compress(content))):
        assert sum(len(chunk.texts) for chunk in iter_corpus(upload)) == 3000
    with pytest.raises(LimitError):
        list(iter_corpus(Upload("a.zip", zipped({"a.txt": content}, zipfile.ZIP_DEFLATED))))


def test_a_workbook_is_stopped_at_the_memory_cap(monkeypatch):
    """Unlike those above, this process has no cap of the system's."""
    monkeypatch.setenv("TEXTAD_MAX_UNPACKED_MB", "20")
    with pytest.raises(LimitError, match=r"a\.ods, up to its farthest.*TEXTAD_MAX_UNPACKED_MB"):
        read("a.ods", ods(REPEATED_ODS_ROW))


def test_an_rtfs_pictures_and_control_words_are_not_text(monkeypatch):
    monkeypatch.setenv("TEXTAD_MAX_TEXT_CHARACTERS", "100")
    pictures = rf"{{\pict {'ff' * 100}}}{{\pict\bin200 {'?' * 200}}}"
    assert read("a.rtf", rf"{{\rtf1 {pictures}" + r"\b\'e9" * 90 + "}").texts == ["é" * 90]
