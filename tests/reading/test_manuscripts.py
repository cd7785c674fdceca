"""What word processors and typesetters put into a document besides its prose."""

import textwrap

import pytest

from tests.reading.makers import EXPORTS, docx, in_words, odt, pdf, zipped
from tests.reading.test_documents import read, run, spans
from tests.reading.test_exports import EXPECTED
from textad.errors import InputError
from textad.reading import Upload, read_document, read_documents
from textad.text.sentences import sentence_spans

SENTENCES = EXPECTED["essay_a.odt"]["sentences"]
ESSAY, INTRO, QUOTED, AFTER = (" ".join(SENTENCES[a:b]) for a, b in ((0, 12), (0, 3), (3, 5), (5, 9)))


def column(text, left, width, top=760, size=10, step=12):
    return [(left, top - step * n, size, line) for n, line in enumerate(textwrap.wrap(text, width))]


def flat(document):
    return " ".join(document.text.split())


@pytest.mark.parametrize(("columns", "width", "offset"), [(2, 45, 0), (2, 45, 5), (3, 30, 0)])
def test_pdf_columns_stored_by_row(columns, width, offset):
    lines = textwrap.wrap(ESSAY, width)
    rows = -(-len(lines) // columns)
    placed = [
        (50 + n // rows * 500 / columns, 740 - n % rows * 12 - n // rows * offset, 10, line)
        for n, line in enumerate(lines)
    ]
    title = (50, 780, 16, "A title that runs across all of the page and its columns")
    assert (
        flat(read("a.pdf", pdf([title, *sorted(placed, key=lambda line: -line[1])]))) == f"{title[3]} {ESSAY}"
    )


def test_pdf_tables_keep_their_rows_and_numbers():
    rows = [(str(n), f"Wall number {n} of stone", "Lost in a flood") for n in range(1, 9)]
    page = [
        (50 + 150 * at, 760 - 14 * n, 10, cell) for n, row in enumerate(rows) for at, cell in enumerate(row)
    ]
    assert flat(read("a.pdf", pdf(page))) == " ".join(cell for row in rows for cell in row)


@pytest.mark.parametrize("left", [40, 520])
@pytest.mark.parametrize(("every", "inline"), [(1, True), (1, False), (5, True)])
def test_pdf_line_numbers(left, every, inline):
    lines, pages = column(ESSAY, 90, 60, step=24), []
    for start in (0, 10):
        page = lines[start : start + 10]
        numbers = [(left, line[1], 7, n) for n, line in enumerate(page, start + 1) if n % every == 0]
        pages.append(
            sorted(page + numbers, key=lambda line: (-line[1], line[0])) if inline else numbers + page
        )
    document = read("a.pdf", pdf(*pages))
    assert (document.text, in_words(document)) == (ESSAY, ("The line numbers in the margin were left out.",))


@pytest.mark.parametrize(
    ("matrix", "turn"),
    [
        ("0 1 -1 0 842 0", 90),
        ("-1 0 0 -1 595 842", 180),
        ("0 -1 1 0 -250 842", 270),
        ("1 0 0 1 0 0", 90),
        ("0 1 -1 0 842 0", 0),
    ],
)
def test_pdf_pages_turned_any_way(matrix, turn):
    page = column(INTRO, 72, 70) + column(AFTER, 72, 70, top=680)
    assert read("a.pdf", pdf(page, matrix=matrix, turn=turn)).text == f"{INTRO}\n\n{AFTER}"


def test_pdf_footnotes_wait_for_the_end_of_the_paragraph():
    lines = column(INTRO, 72, 70)
    notes = [
        (72, 90, 8, "1 Minutes of the board, second"),
        (72, 80, 8, "volume."),
        (72, 70, 8, "2 The same."),
    ]
    document = read("a.pdf", pdf(lines[:2] + notes, lines[2:] + column(AFTER, 72, 70, top=680)))
    assert document.text.split("\n\n") == [
        INTRO,
        "1 Minutes of the board, second volume.",
        "2 The same.",
        AFTER,
    ]


def test_pdf_in_hebrew_and_arabic():
    """Printed by Chromium."""
    assert read_document(EXPORTS / "right_to_left.pdf").text.split("\n\n") == [
        "חומת הנמל נבנתה מחדש שלוש פעמים לפני שמישהו חשב למדוד את הגאות. "
        "בשנת 1905 כתב הנווט (John Smith) ביומן שלו, כי המים עולים.",
        "أعيد بناء جدار الميناء ثلاث مرات قبل أن يفكر أحد في قياس المد، ولا أحد قرأ 25 دفترا. هذا كل شيء.",
        "He wrote שלום עולם on the wall.1 Then he left, and nobody ever saw him again.",
    ]


def indented(format, hanging):
    if format == "pdf":
        block = column(QUOTED, 108, 60, top=700)
        block[0] = (108 - 18 * hanging, *block[0][1:])
        return pdf(column(INTRO, 72, 70) + block + column(AFTER, 72, 70, top=640))
    if format == "docx":
        margin = f'<w:pPr><w:ind w:left="720" w:hanging="{360 * hanging}"/></w:pPr>'
        style = f'<w:style w:styleId="S">{margin}</w:style>'
        block = f'<w:p><w:pPr><w:pStyle w:val="S"/></w:pPr>{run(QUOTED)}</w:p>'
        return docx(f"<w:p>{run(INTRO)}</w:p>{block}<w:p>{run(AFTER)}</w:p>", styles=style)
    if format == "odt":
        margin = f'<style:paragraph-properties fo:margin-left="1.27cm" fo:text-indent="{-hanging}cm"/>'
        body = (
            f'<text:p>{INTRO}</text:p><text:p text:style-name="P1">{QUOTED}</text:p><text:p>{AFTER}</text:p>'
        )
        return odt(body, f'<style:style style:name="P1">{margin}</style:style>')
    return rf"{{\rtf1 {INTRO}\par\pard\li720\fi{-360 * hanging} {QUOTED}\par\pard {AFTER}}}"


@pytest.mark.parametrize("format", ["pdf", "docx", "odt", "rtf"])
@pytest.mark.parametrize("hanging", [0, 1])
def test_an_indented_block_is_a_quotation_unless_it_hangs(format, hanging):
    document = read(f"a.{format}", indented(format, hanging))
    assert (flat(document), spans(document, "quotations")) == (
        f"{INTRO} {QUOTED} {AFTER}",
        [QUOTED] * (1 - hanging),
    )


def test_odt_notes_comments_changes_and_hidden_text():
    note = "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>A note.</text:p>"
    body = (
        "<text:tracked-changes><text:changed-region><text:p>Deleted</text:p></text:changed-region>"
        "</text:tracked-changes><text:h>Title</text:h>"
        f"<text:p>One.{note}</text:note-body></text:note><text:s/>Two<text:line-break/>"
        '<office:annotation><text:p>Source?</text:p></office:annotation>th<text:span text:style-name="T1">hid'
        "</text:span><text:span>r</text:span>ee</text:p>"
    )
    hidden = '<style:style style:name="T1"><style:text-properties text:display="none"/></style:style>'
    document = read("a.odt", odt(body, hidden))
    assert (document.text, spans(document, "headings")) == ("Title\n\nOne. Two\nthree\n\nA note.", ["Title"])


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"\ansicpg1251 \'c4\'e0\par Two", "Да\n\nTwo"),
        ("\\ansicpg1252 caf\xe9 \\'93x\\'94\\\nTwo\\line three", "café “x”\n\nTwo\nthree"),
        (r" Great \u-10179?\u-8694? C:\\v d", r"Great 😊 C:\v d"),
        (r" a{\v hid}{\deleted\revauthdel1 gone}b\v hid\v0 c{\*\annotation Source?}{\header Top}", "abc"),
        (r' {\field{\*\fldinst{HYPERLINK "http://a.invalid"}}{\fldrslt one}} and' * 2, "one and one and"),
        (r" a{\v b{\i c}d\par}e{\v f\plain g}", "aeg"),
        (r"\deff1{\fonttbl{\f0\fcharset0 A;}{\f1\fcharset204 B;}}\'c4\f0\'c4\plain\'c4", "ДÄД"),
        (r"{\fonttbl\f0\fcharset128 A;\f1\fcharset2 Symbol;}\'83e\'83X{\f1 a}", "テスα"),
        (r" One{\pict\bin5 }\{{}} two{\*\objdata\bin1 }} three", "One two three"),
        (r" \u1044?\u1072\'3f \uc0\u1044?\u1072?\uc2\u12486\'83\'65!", "Да Д?а?テ!"),
        (r" {\upr{?}{\*\ud{\u1044?}}}", "Д"),
        (
            r" One {\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Box\par}}"
            r"{\shprslt{\*\do{\dptxbxtext Box\par}}}}two\par{\*\do\dptxbx{\dptxbxtext Old}}",
            "Box\n\nOne two\n\nOld",
        ),
        (r"\trowd\cellx9\intbl Left\cell Right\cell\row", "Left\n\nRight"),
    ],
)
def test_rtf_as_word_wordpad_and_textedit_write_it(body, text):
    assert read("a.doc", ("{\\rtf1\\ansi" + body + "}").encode("latin-1")).text == text


def test_a_batch_names_old_and_damaged_files_and_goes_on():
    whole = (EXPORTS / "essay_a.rtf").read_bytes()
    files = {"a.rtf": whole, "b.rtf": whole[:500], "c.odt": odt("<text:p>"), "d.doc": b"\xd0\xcf\x11\xe0"}
    documents, problems = read_documents(Upload("a.zip", zipped(files)))
    assert [document.name for document in documents] == ["a.rtf"]
    assert [problem[:16] for problem in problems.values()] == [
        "b.rtf is damaged",
        "c.odt is damaged",
        "d.doc is in Word",
    ]


def test_docx_symbols_and_text_hidden_by_a_style():
    styles = (
        '<w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>'
    )
    by_style, off, symbol = '<w:rStyle w:val="B"/>', '<w:vanish w:val="0"/>', '<w:rFonts w:ascii="Symbol"/>'
    body = (
        f'<w:p><w:pPr><w:pStyle w:val="B"/></w:pPr>{run("hid")}{run("Shown", off)}</w:p>'
        f'<w:p>{run("hid", by_style)}{run("a", symbol)}<w:r><w:sym w:font="Symbol" w:char="F06D"/>'
        '<w:sym w:font="Wingdings" w:char="F04A"/></w:r></w:p>'
    )
    assert read("a.docx", docx(body, styles=styles)).text == "Shown\n\nαμ☺"


def embedding(name, content):
    links = f'<R><L Id="r1" Type="x/aFChunk" Target="/word/{name}"/></R>'
    body = f'<w:p>{run("Before")}</w:p><w:altChunk w:id="r1"/><w:p>{run("After")}</w:p>'
    return docx(body, {"word/_rels/document.xml.rels": links, f"word/{name}": content})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<html><b>Inside</b></html>"),
        ("a.mht", "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>Inside"),
        ("a.rtf", r"{\rtf1 Inside}"),
        ("a.txt", "Inside"),
        ("a.docx", docx(f"<w:p>{run('Inside')}</w:p>")),
    ],
    ids=lambda value: value[-4:] if value[:2] == "a." else "",
)
def test_docx_embedded_content(name, content):
    assert read("a.docx", embedding(name, content)).text == "Before\n\nInside\n\nAfter"


def test_docx_embedding_has_an_end():
    content = docx("")
    for _ in range(5):
        content = embedding("a.docx", content)
    with pytest.raises(InputError, match="documents inside documents"):
        read("a.docx", content)


@pytest.mark.parametrize("end", [".¹²", ".12", ".”3", ".[4]", ".[1, 2]", ".*", "?2,3", ".3–5"])
def test_a_note_mark_stays_with_its_sentence(end):
    text = f"Nobody measured the tides{end} Each wall fell."
    assert [text[slice(*span)] for span in sentence_spans(text)] == [text[:-16], "Each wall fell."]


@pytest.mark.parametrize(
    "text", ["It was 3.5 Metres high.", "See Fig.3 And No.5 Mill Road.", "See pp.12 Smith."]
)
def test_other_numbers_end_no_sentence(text):
    assert sentence_spans(text) == [(0, len(text))]
