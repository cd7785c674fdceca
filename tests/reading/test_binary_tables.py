import datetime as dt
import gzip
import io
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pytest

from tests.reading.makers import TEXTS, ods, parquet, read, workbook
from textad.errors import InputError
from textad.reading.tables.frames import cells

ROWS = [["id", "text"], *enumerate(TEXTS)]


def test_a_workbook_has_days_times_and_durations():
    row = [dt.date(2024, 3, 1), dt.time(9, 30, 5), dt.timedelta(hours=30), "Café, in a text"]
    assert read("a.xlsx", workbook(Data=[[*"abc", "text"], row])).table.to_numpy().tolist() == [row]


def test_workbook_cells_keep_their_types():
    row = ["007", 12, 1.5, True, dt.datetime(2024, 3, 1, 9, 30), None, "NA is a text"]
    corpus = read("a.xlsx", workbook(Data=[["Survey"], [], [*"abcdef", "text"], row, [], row]))
    assert repr(corpus.table.to_numpy().tolist()) == repr([row, row])
    assert (corpus.detected.header, corpus.detected.sheet) == (3, "Data")


@pytest.mark.parametrize(
    ("stored", "number_format", "expected"),
    [
        (2134, "00000", "02134"),
        (21340007, r"00000\-0000", "02134-0007"),
        (123456, "000", "123456"),
        (7, "0.00", 7),
        (7, "0", 7),
        (7.5, "000", 7.5),
        ("n/a", "000", "n/a"),
    ],
)
def test_numbers_shown_with_leading_zeros_keep_them(stored, number_format, expected):
    book = openpyxl.Workbook()
    book.active["C4"], book.active["C4"].number_format = 1, "0000000"
    sheet = book.create_sheet("R&D")
    for row in [[], [], [None, "n", "zip", "text"], *([None, 5, stored, text] for text in TEXTS)]:
        sheet.append(row)
    for (cell,) in sheet["C3:C9"]:
        cell.number_format = number_format
    book.save(saved := io.BytesIO())
    table = read("a.xlsx", saved.getvalue()).table
    assert repr(table[["n", "zip"]].to_numpy().tolist()) == repr([[5, expected]] * len(TEXTS))


def test_the_sheet_with_most_text_is_read_unless_one_is_named():
    content = workbook(Empty=[], About=[["Exported from the shop on Monday by the night shift"]], Data=ROWS)
    corpus = read("a.xlsx", content)
    assert (corpus.texts, corpus.detected.sheets) == (TEXTS, ("Empty", "About", "Data"))
    assert read("a.xlsx", content, sheet="about").detected.sheet == "About"
    assert read("a.xlsx", content, sheet="2").detected.sheet == "About"
    with pytest.raises(InputError, match=r'no sheet "Other"\. Choose from "Empty", "About", "Data"'):
        read("a.xlsx", content, sheet="Other")


def test_open_document_spreadsheet():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(text)}</table:table-row>" for text in ["text", *TEXTS])
    # LibreOffice pads a sheet to its full size.
    padding = (
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
    )
    assert read("a.ods", ods(rows + padding)).texts == TEXTS


def test_parquet_values_are_exact():
    columns = {
        "id": [2**63 - 1, None, 3],
        "price": [Decimal("1.10"), None, Decimal("2.00")],
        "tags": [[{"a": 1}], [], None],
        "text": TEXTS,
    }
    corpus = read("a.parquet", parquet(**columns, kind=pa.array("aab").dictionary_encode()))
    assert {name: cells(corpus.table[name]) for name in columns} == columns
    assert (corpus.texts, cells(corpus.table["kind"])) == (TEXTS, ["a", "a", "b"])


@pytest.mark.parametrize("name", ["a.csv", "a.XLS", "a.txt.gz", "a"])
@pytest.mark.parametrize("content", [workbook(Data=ROWS), parquet(text=TEXTS)], ids=["xlsx", "parquet"])
def test_a_wrong_extension_does_not_matter(name, content):
    assert read(name, gzip.compress(content) if name.endswith("gz") else content).texts == TEXTS


def test_a_text_export_named_xls():
    assert read("a.xls", "id\ttext\n1\tOne thing\n").texts == ["One thing"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.xlsx",
            b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
            "is protected by a password",
        ),
        ("a.doc", b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), "Save it as DOCX"),
        ("a.xls", b"<html><table></table></html>", "web page"),
        ("a.csv", b"\x80\x04\x95\x00", "pickle"),
        ("a.csv", b"\x89PNG\r\n", "image"),
        ("a.csv", bytes(range(256)), "not text"),
        ("a.pdf", b"Access denied", "not really a PDF"),
        ("a.parquet", parquet(text=TEXTS)[:-20], "damaged or incomplete"),
        ("a.xlsx", workbook(Data=ROWS)[:-200], "damaged or incomplete"),
        ("a.csv.gz", gzip.compress(b"text\nOne thing\n")[:-9], "damaged or incomplete"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)
