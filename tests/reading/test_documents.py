import gzip
import hashlib
import io

import docx as python_docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reading.makers import INPUTS, docx, in_words, pdf, seeded, zipped
from textad.errors import InputError
from textad.reading import Upload, read_document
from textad.reading.document_reader import NoText


def read(name, content):
    return read_document(Upload(name, content.encode() if isinstance(content, str) else content))


def spans(document, kind):
    return [document.text[start:end] for start, end in getattr(document, kind)]


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


@seeded
@given(text=st.text("ab e\u0301漢👍\r\n\t\x85<{"), encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_plain_text_is_exactly_the_file(text, encoding):
    content = text.encode(encoding)
    document = read("a.txt", content)
    assert (document.text, document.sha256) == (text, hashlib.sha256(content).hexdigest())
    assert document.page_at(0) is None


def test_a_document_may_be_packed_or_misnamed():
    content = (INPUTS / "paged.pdf").read_bytes()
    packed = {"a.pdf.gz": gzip.compress(content), "a.zip": zipped({"a.pdf": content}), "a.docx": content}
    assert {read(*item).text for item in packed.items()} == {read("a.pdf", content).text}


def test_a_table_is_not_a_document():
    with pytest.raises(InputError, match="table, not a document"):
        read_document(INPUTS / "markup.csv")


def test_markdown_loses_its_markup_only():
    document = read(
        "a.md",
        "---\ntitle: Hidden\n---\n# The *title*\n\nSee [this](http://x.invalid) ![y](y.png) and `a<b`,\n"
        "wrapped.\n\n> Said **so**.\n\n- one\n- two\n\n| a | b |\n|---|---|\n",
    )
    paragraphs = ["The title", "See this and a<b, wrapped.", "Said so.", "one", "two", "a", "b"]
    assert document.text.split("\n\n") == paragraphs
    assert (spans(document, "headings"), spans(document, "quotations")) == (["The title"], ["Said so."])


def test_html_gives_what_a_reader_sees():
    document = read(
        "a.html",
        "<title>Tab</title><style>p{}</style><nav><a>Home</nav><header>Site</header><main><h1>Title</h1>"
        "<p>One <b>bo</b>ld\n  word &amp; more<br>Next line<p hidden>Secret<p>Shown<script>x</script>"
        "<blockquote><p>Said so.</blockquote><ul><li>a<li>b</ul></main><footer>Legal</footer>",
    )
    assert document.text.split("\n\n") == [
        "Title",
        "One bold word & more\nNext line",
        "Shown",
        "Said so.",
        "a",
        "b",
    ]
    assert (spans(document, "headings"), spans(document, "quotations")) == (["Title"], ["Said so."])


@pytest.mark.parametrize("actual", ["koi8-r", "utf-8"])
def test_html_declares_its_encoding_but_may_have_been_saved_again(actual):
    assert read("a.htm", '<meta charset="koi8-r"><p>Да'.encode(actual)).text == "Да"


def test_html_may_leave_tags_open_but_not_without_end():
    assert read("a.html", "<p><font>One<li><b>two</b>" * 2000).text.split() == ["One", "two"] * 2000
    with pytest.raises(InputError, match="inside each other"):
        read("a.html", "<div>" * 40_000)


def test_docx_as_word_writes_it():
    source = python_docx.Document()
    source.sections[0].header.paragraphs[0].text = "Running header"
    source.add_heading("Methods")
    source.add_paragraph("Said so.", style="Intense Quote")
    for cell, text in zip(source.add_table(1, 2).rows[0].cells, ["Left", "Right"], strict=True):
        cell.text = text
    source.add_page_break()
    source.add_paragraph("One\ttwo\nthree")
    buffer = io.BytesIO()
    source.save(buffer)
    document = read("a.docx", buffer.getvalue())
    assert document.text.split("\n\n") == ["Methods", "Said so.", "Left", "Right", "One\ttwo\nthree"]
    assert (spans(document, "headings"), spans(document, "quotations")) == (["Methods"], ["Said so."])
    assert [document.page_at(document.text.index(word)) for word in ("Right", "One")] == [1, 2]


def test_docx_revisions_fields_boxes_and_footnotes():
    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    switched_off = '<w:vanish w:val="off"/>'
    body = (
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Joined ')}"
        f"<w:moveFrom>{run('moved ')}</w:moveFrom></w:p>"
        f"<w:p><w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r>"
        f"{run('hid', '<w:vanish/>')}{run('all ', switched_off)}"
        f"<w:r><w:instrText>REF x</w:instrText></w:r><w:hyperlink>{run('up.')}</w:hyperlink></w:p>"
    )
    document = read("a.docx", docx(body, footnotes=f"<w:footnote><w:p>{run('A note.')}</w:p></w:footnote>"))
    assert document.text == "Joined all up.\n\nBoxed.\n\nA note."


def test_docx_entities_are_refused():
    xml = '<!DOCTYPE d [<!ENTITY a "aaaa">]><document><p><t>&a;</t></p></document>'
    with pytest.raises(InputError, match="damaged"):
        read("a.docx", zipped({"[Content_Types].xml": "", "word/document.xml": xml}))


def test_pdf_paragraphs_headings_and_hyphens():
    lines = [
        (72, 760, 18, "Findings"),
        (72, 730, 12, "The long-term plan was approved by the com-"),
        (72, 716, 12, "mittee, which wanted a far better long-"),
        (72, 702, 12, "term view of all of the region and of its Anglo-"),
        (72, 688, 12, "Saxon past."),
        (90, 674, 12, "An indent starts this paragraph, which is full."),
        (72, 660, 12, "Its second sentence also fills up the whole line."),
        (72, 630, 12, "A gap starts the last."),
    ]
    document = read("a.pdf", pdf(lines))
    assert document.text.split("\n\n") == [
        "Findings",
        "The long-term plan was approved by the committee, which wanted a far better long-term view of all "
        "of the region and of its Anglo-Saxon past.",
        "An indent starts this paragraph, which is full. Its second sentence also fills up the whole line.",
        "A gap starts the last.",
    ]
    assert spans(document, "headings") == ["Findings"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["the road and a five-", "year plan."], "a five-year plan."),
        (["the com-", "mittee and its mem-", "bers."], "the committee and its members."),
        (["the recom-", "mended sal-", "ary of mem-", "bers."], "the recommended salary of members."),
    ],
)
def test_a_pdf_keeps_its_hyphens_unless_it_splits_words(lines, expected):
    texts = ["and the committee went on talking about"] * 44 + lines
    page = [(72, 760 - 14 * at, 12, text) for at, text in enumerate(texts)]
    assert read("a.pdf", pdf(page)).text.endswith(expected)


def test_pdf_sentences_run_across_columns_and_pages():
    first = [
        (72, 700, 12, "It starts on the left"),
        (320, 760, 12, "and goes on to the recom-"),
        (280, 40, 9, "Page 1 of 3"),
    ]
    document = read("a.pdf", pdf(first, [], [(72, 760, 12, "mended end."), (280, 40, 9, "Page 3 of 3")]))
    assert document.text == "It starts on the left and goes on to the recommended end."
    assert [document.page_at(document.text.index(word)) for word in ("recom", "mended")] == [1, 3]
    assert in_words(document)[0].endswith("page 2.")


def test_pdf_headers_that_change_with_the_chapter():
    titles = ["On rivers", "On roads", "On rails"]
    pages = [
        [(72, 800, 10, f"{title} {n}"), (72, 740, 12, f"{title} we agree.")]
        for n, title in enumerate(titles, 7)
    ]
    assert (
        read("a.pdf", pdf(*pages)).text.split() == " ".join(f"{title} we agree." for title in titles).split()
    )


def test_pdf_with_a_password():
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<33><33>]"
    with pytest.raises(InputError, match="password"):
        read("a.pdf", pdf([(72, 700, 12, "Secret")], trailer=lock))


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", b""), ("a.txt", b" \r\n"), ("a.docx", docx("<w:p/>"))], ids=range(3)
)
def test_an_empty_document_says_so(name, content):
    assert read(name, content).notes == (NoText(),)
