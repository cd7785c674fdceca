import gzip
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reading.makers import (
    EXPORTS,
    INPUTS,
    TEXTS,
    docx,
    in_words,
    parquet,
    read,
    seeded,
    workbook,
    zipped,
)
from textad.errors import InputError
from textad.evaluation.truths import read_with_truths
from textad.reading import Upload, iter_corpus, list_shards, read_corpus, read_document, read_documents
from textad.reading.selection import PassedOver

DOCUMENTS = {
    "b.TXT": b"Second\ndocument",
    "a.md": b"*First* document",
    "sub/c.html.gz": gzip.compress(b"<p>Third document"),
    "broken.pdf": b"%PDF-1.4 and no more",
    "b.truth": b'{"borders": []}',
    "labels.csv": b"file,label\na.md,1\n",
    ".DS_Store": b"\x00\x01",
    "__MACOSX/._a.md": b"\x00\x05",
    "~$draft.docx": b"\x00",
}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture(params=["folder", "zip", "uploads"])
def documents(request, tmp_path):
    if request.param == "uploads":
        return [Upload(name, content) for name, content in sorted(DOCUMENTS.items())]
    return write(tmp_path, DOCUMENTS) if request.param == "folder" else Upload("a.zip", zipped(DOCUMENTS))


def test_each_document_is_a_row_and_a_bad_one_is_reported(documents):
    corpus = read_corpus(documents)
    assert corpus.table["file"].tolist() == ["a.md", "b.TXT", "sub/c.html.gz"]
    assert corpus.texts == ["First document", "Second\ndocument", "Third document"]
    assert in_words(corpus)[0] == 'Passed over 1 other file: "labels.csv".'
    assert in_words(corpus)[1].startswith("Not read: broken.pdf is damaged")
    assert list(iter_corpus(documents)) == [corpus]


def test_documents_can_be_split(documents):
    assert read_corpus(documents, split="line").texts == [
        "First document",
        "Second",
        "document",
        "Third document",
    ]


def test_read_documents_passes_over_other_files(documents):
    found, problems = read_documents(documents)
    assert [document.name for document in found] == ["a.md", "b.TXT", "sub/c.html.gz"]
    assert (
        list(problems)
        == [problem.split()[0] for problem in problems.values()]
        == ["broken.pdf", "labels.csv"]
    )
    with pytest.raises(InputError, match="holds 4 documents"):
        read_document(documents)


def test_reports_beside_their_documents_are_not_read(tmp_path):
    files = {"a.txt": b"One", "a.report.html": b"<p>Ours", "a.truth": b"{}", "lab.report.html": b"<p>Theirs"}
    found, problems = read_documents(write(tmp_path, files))
    assert ([document.text for document in found], problems) == (["One", "Theirs"], {})
    corpus = read_corpus(tmp_path)
    assert (corpus.texts, in_words(corpus)) == (["One", "Theirs"], ())
    assert [path.name for path in list_shards(tmp_path)] == ["a.txt", "lab.report.html"]
    assert read_document(tmp_path / "a.report.html").text == "Ours"


def test_uploads_of_one_name_are_told_apart():
    names = ["essay.txt", "essay.txt", "essay (2).txt", "b.txt.gz", "b.txt.gz"]
    found, _ = read_documents([Upload(name, b"Text %d" % number) for number, name in enumerate(names)])
    assert [(document.name, document.text) for document in found] == [
        ("essay.txt", "Text 0"),
        ("essay (3).txt", "Text 1"),
        ("essay (2).txt", "Text 2"),
        ("b.txt.gz", "Text 3"),
        ("b (2).txt.gz", "Text 4"),
    ]


def essay_with_truth(border):
    return {"essay.txt": b"A few words here", "essay.truth": b'{"borders": [%d]}' % border}


def test_namesakes_get_their_own_truth_or_none():
    uploads = [Upload(*item) for border in (2, 6) for item in essay_with_truth(border).items()]
    assert read_with_truths(uploads).truths == {"essay.txt": [2], "essay (2).txt": [6]}
    unclear = read_with_truths(uploads[:-1])
    assert (len(unclear.documents), unclear.truths) == (2, {})
    assert "2 documents with 1 truth file, so no truth file was used" in unclear.problems[0]
    archives = read_with_truths([Upload("a.zip", zipped(essay_with_truth(border))) for border in (2, 6)])
    assert (archives.truths, archives.problems) == ({"a.zip/essay.txt": [2], "a (2).zip/essay.txt": [6]}, [])


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("multiline.csv", "tables.grids.find_start"),
        ("tracked_changes.docx", "document.DocumentBuilder.write"),
        ("paged.pdf", "formats.pdf_lines.Line"),
        ("saved_corpus_1.parquet", "formats.parquet.unique_names"),
        ("saved_corpus_1.parquet", "formats.parquet._column"),
        ("multiline.csv", "tables.text_columns.cells"),
    ],
)
def test_a_fault_of_ours_is_not_blamed_on_the_file(monkeypatch, name, function):
    monkeypatch.setattr(f"textad.reading.{function}", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        read_corpus(INPUTS / name)


def test_a_file_that_a_library_lacks_is_not_blamed_on_the_users(monkeypatch, tmp_path):
    monkeypatch.setattr("chardet.detect", lambda *arguments, **options: (tmp_path / "models").read_bytes())
    with pytest.raises(FileNotFoundError):
        read_corpus(INPUTS / "excel_windows.csv")


@pytest.mark.parametrize("way", ["folder", "zip", "uploads"])
def test_unsupported_files_are_named_whatever_stands_beside_them(tmp_path, way):
    def given(**readable):
        files = {"photo.png": b"\x89PNG", "talk.pptx": b"PK", **readable}
        (folder := tmp_path / "".join(readable)).mkdir(exist_ok=True)
        uploads = [Upload(*item) for item in files.items()]
        return {"folder": write(folder, files), "zip": Upload("a.zip", zipped(files)), "uploads": uploads}[
            way
        ]

    note = PassedOver(2, ("photo.png", "talk.pptx"))
    with pytest.raises(InputError, match=r'only "photo\.png", "talk\.pptx"'):
        read_corpus(given())
    assert read_corpus(given(**{"a.csv": b"text\nOne thing"})).notes == (note,)
    assert read_document(given(**{"a.txt": b"One thing"})).notes == (note,)
    _, problems = read_documents(given(**{"a.txt": b"One thing"}))
    assert list(problems) == [problem.split()[0] for problem in problems.values()] == list(note.first)


def test_tables_of_one_name_are_told_apart():
    corpus = read_corpus([Upload("a.csv", f"text\n{text}".encode()) for text in TEXTS[:2]])
    assert corpus.table.to_dict("list") == {"file": ["a.csv", "a (2).csv"], "text": TEXTS[:2]}


def test_shards_of_any_format_are_stacked(tmp_path):
    files = {
        "1.csv": b"id,review\n007,One thing\n",
        "2.jsonl.gz": gzip.compress(b'{"id": 8, "review": "Two things", "file": "own"}'),
        "3.parquet": parquet(id=[9], body=["Three things"]),
        "4.jsonl": b"{broken",
        "README.md": b"About the data",
        "_SUCCESS": b"",
    }
    corpus = read_corpus(write(tmp_path, files))
    assert corpus.texts == ["One thing", "Two things", "Three things"]
    assert corpus.table["id"].tolist() == ["007", 8, 9]
    assert corpus.table["file"].tolist() == ["1.csv", "own", "3.parquet"]
    assert any(note.startswith("Not read: 4.jsonl, line 1") for note in in_words(corpus))
    assert [chunk.texts for chunk in iter_corpus(tmp_path, rows=2)] == [corpus.texts[:2], corpus.texts[2:]]
    assert [path.name for path in list_shards(tmp_path)] == list(files)[:4]
    assert list_shards(tmp_path / "1.csv") == [tmp_path / "1.csv"]


def test_one_table_in_an_archive_reads_like_the_table():
    corpus = read("a.zip", zipped({"data/a.xlsx": workbook(Data=[["text"], *([text] for text in TEXTS)])}))
    assert corpus.table.to_dict("list") == {"text": TEXTS}


def test_texts_named_with_bare_numbers(tmp_path):
    assert read_corpus(write(tmp_path, {"1001": b"One\npost", "1002": b"Another"})).texts == [
        "One\npost",
        "Another",
    ]


def test_names_in_an_archive_cannot_point_outside():
    found, _ = read_documents(
        Upload("a.zip", zipped({"../../a.txt": "One", "/etc/b.txt": "Two", "C:\\c.txt": "3"}))
    )
    assert sorted(document.name for document in found) == ["C_/c.txt", "a.txt", "etc/b.txt"]


def test_an_encrypted_or_oddly_packed_archive_says_so():
    content = bytearray(zipped({"a.txt": "One"}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(InputError, match="password"):
        read("a.zip", bytes(content))
    with pytest.raises(InputError, match="unusual method"):
        read("a.zip", zipped({"a.txt": "One"}, zipfile.ZIP_BZIP2))


def test_nothing_to_read(tmp_path):
    for source, message in [
        (tmp_path, "holds no files"),
        (tmp_path / "gone", "no file or folder"),
        ([], "No file"),
    ]:
        with pytest.raises(InputError, match=message):
            read_corpus(source)
    with pytest.raises(InputError, match=r"None of the files.*a\.csv is empty"):
        read_corpus(write(tmp_path, {"a.csv": b"", "b.csv": b""}))


MAIL = (
    b"From: =?utf-8?b?Wm/Dqw==?= <z@example.org>\nDate: Fri, 14 Mar 2025 09:10:00 +0100\n"
    b'Content-Type: multipart/mixed; boundary="b"\n\n--b\nContent-Type: text/html; charset=utf-8\n'
    b"Content-Transfer-Encoding: base64\n\nPHA+T25lPC9wPg==\n--b--\n"
)
WHOLE = {
    **{
        name: (INPUTS / name).read_bytes()
        for name in ("multiline.csv", "chat.jsonl", "excel_unicode.txt", "paged.pdf")
    },
    "a.parquet": parquet(text=TEXTS),
    "a.docx": docx("<w:p><w:r><w:t>One</w:t></w:r></w:p>"),
    "a.xlsx": workbook(Data=[["text"], *([text] for text in TEXTS)]),
    "a.zip": zipped(DOCUMENTS),
    **{
        name: (EXPORTS / name).read_bytes() for name in ("essay_a.odt", "essay_a.rtf", "whatsapp_android.txt")
    },
    "slack_a.zip": (EXPORTS / "slack_a.zip").read_bytes(),
    **{
        name: (EXPORTS.parent / "reported" / name).read_bytes()
        for name in ("teams_transcript_a.vtt", "essay_a.tex", "font_reset_a.rtf", "chat_day_periods_a.txt")
    },
    "a.srt": b"1\n00:00:01,000 --> 00:00:02,000\nOne\n\n2\n00:00:03,000 --> 00:00:04,000\nTwo\n",
    "a.eml": MAIL,
    "a.mbox": (b"From a Fri Mar 14 09:10:00 2025\n" + MAIL) * 2,
    "a.html": b"<!doctype html><meta charset=cp1251><![if x]><p>One &#1; <b>two",
}


@pytest.mark.parametrize("name", WHOLE)
@seeded
@given(place=st.floats(0, 1), removed=st.integers(0, 30), added=st.binary(max_size=4))
def test_damaged_bytes_give_a_corpus_or_an_input_error(name, place, removed, added):
    start = int(place * len(WHOLE[name]))
    try:
        corpus = read(name, WHOLE[name][:start] + added + WHOLE[name][start + removed :])
    except InputError as error:
        assert name.encode() in str(error).encode()
    else:
        assert len([text.encode() for text in corpus.texts]) == len(corpus.table) > 0
