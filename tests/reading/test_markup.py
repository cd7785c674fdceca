"""Transcripts and LaTeX are read for their words. Other markup, and code, is refused."""

import pytest

from tests.reading.makers import in_words, read, zipped
from tests.reading.test_documents import read as read_one
from tests.reading.test_documents import spans
from textad.errors import InputError


def srt(*texts):
    return "".join(
        f"{n}\r\n00:00:{n:02},000 --> 00:00:{n:02},900\r\n{text}\r\n\r\n" for n, text in enumerate(texts, 1)
    )


def vtt(*texts):
    cues = (f"00:{n:02}.000 --> 00:{n:02}.900 align:start\n{text}\n\n" for n, text in enumerate(texts, 1))
    return "WEBVTT\nKind: captions\n\nNOTE by a program\n\nSTYLE\n::cue { color: red }\n\n" + "".join(cues)


def spoken(name, content):
    return read(name, content).table[["speaker", "text"]].to_numpy().tolist()


@pytest.mark.parametrize("name", ["a.srt", "a.VTT", "a.txt"])
@pytest.mark.parametrize("write", [srt, vtt])
def test_a_cue_is_a_row(name, write):
    content = "\ufeff\n" + write("{\\an8}<i>Fish &amp; chips</i>\nfor 2 < 3", "Note: none", "1984")
    assert read(name, content).table.to_numpy().tolist() == [
        ["00:00:01.000", "", "Fish & chips for 2 < 3"],
        ["00:00:02.000", "", "Note: none"],
        ["00:00:03.000", "", "1984"],
    ]


@pytest.mark.parametrize(
    "content",
    [
        vtt("<v.loud Ann Lee>One</v>\n<v Dr. Bo>Two", "<v Dr. Bo>Three"),
        vtt("Ann Lee: One", "Dr. Bo: Two", "Three"),
        srt("[Ann Lee]: One", "[Dr. Bo]: Two", "[Dr. Bo]: Three"),
    ],
    ids=["voices", "Zoom", "Whisper"],
)
def test_speakers(content):
    assert spoken("a.vtt", content) == [["Ann Lee", "One"], ["Dr. Bo", "Two"], ["Dr. Bo", "Three"]]
    assert read_one("a.vtt", content.encode()).text == "One\n\nTwo Three"


@pytest.mark.parametrize(
    "name", ["John Q. Public", "ann.lee@example.org", "Prof. Bo (she/her)", "Bo Lee Jr."]
)
def test_a_typed_name_may_have_dots(name):
    assert spoken("a.vtt", vtt("Ann: One", f"{name}: Two", "So it is. See: three")) == [
        ["Ann", "One"],
        [name, "Two"],
        [name, "So it is. See: three"],
    ]


def test_a_reading_aid_is_no_text():
    assert read("a.vtt", vtt("<ruby>東京<rt>とうきょう</rt></ruby>へ")).texts == ["東京へ"]


def test_rolling_captions_give_each_line_once():
    content = vtt(
        " \nshall<00:01.200><c> we</c>",
        "shall we\n ",
        "shall we\nstart<00:03.200><c> now</c>",
        "start now\n ",
    )
    assert read("a.vtt", content).texts == ["shall we", "start now"]
    assert read("a.vtt", vtt("No.", "No.")).texts == ["No."] * 2


def test_a_cue_that_cannot_be_read_is_named():
    corpus = read("a.srt", srt("One", "Two").replace("00:00:02,900", "soon"))
    assert (corpus.texts, in_words(corpus)) == (
        ["One"],
        ("Left out, since its number or time can't be read: line 6.",),
    )


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"Caf\'e ``so''---5\% % why" "\nmore", "Café “so”—5% more"),
        (
            r"As shown~\parencite[p.~3]{a} and \citep{b,c}. \textcite{d} agrees (\ref{e}).",
            "As shown and. agrees.",
        ),
        (r"\texttt{One} \mbox{two} \textcolor{red}{three} \mine{four} {\em five}", "One two three four five"),
        (r"See \href{http://a.invalid/%20}{this} or \url{a.invalid/~b%20}.", "See this or a.invalid/~b%20."),
        (r"One\footnote{A \emph{note}.} two.", "One two.\n\nA note."),
        (r"Let $\alpha$ be \[x^2\] so \begin{align*}a&=b\end{align*}.", "Let α be so."),
        (
            "A\n\n\\begin{figure}[h]\\caption{B}\\end{figure}\\begin{lstlisting}\n$ {%\n\\end{lstlisting}\nC",
            "A\n\nC",
        ),
        (r"\begin{itemize}[nosep]\item One \item[b)] two\end{itemize}", "One\n\nb) two"),
        (r"\town is old, \iffalse not \fi and \town{}'s mill too.", "Ely is old, and Ely's mill too."),
        (r"\def\river{Ouse}The \river{} floods.", "The Ouse floods."),
        ("One\n% \\begin{comment}\ntwo\n% why\n\nThree", "One two\n\nThree"),
    ],
)
def test_latex_gives_its_prose(source, text):
    preamble = "% draft\n\\documentclass{article}\\newcommand{\\town}{Ely}\\unknown{a b}\\title{T}\n"
    content = f"{preamble}\\begin{{document}}\\maketitle\n{source}\n\\end{{document}}\nScraps"
    assert read_one("a.txt", content.encode()).text == text


def test_a_latex_chapter_has_headings_and_quotations():
    source = "\\section*[A]{The mill}\nOne.\n\\begin{quote}\nTwo.\n\nThree.\n\\end{quote}\nFour.\\input{end}"
    document = read_one("a.tex", source.replace("\n", "\r\n").encode())
    assert document.text == "The mill\n\nOne.\n\nTwo.\n\nThree.\n\nFour."
    assert (spans(document, "headings"), spans(document, "quotations")) == (["The mill"], ["Two.", "Three."])
    assert '"end"' in in_words(document)[0]


@pytest.mark.parametrize(
    ("name", "content", "language"),
    [
        ("a.PY", "import os\nprint(os.name)", "Python"),
        ("a.js.gz", "let one = 1;\nshow(one);", "JavaScript"),
        ("a.rst", "Title\n=====", "reStructuredText"),
        ("a.bib", "@book{a,\ntitle={B}}", "BibTeX"),
        ("a.ics", "BEGIN:VCALENDAR\nEND:VCALENDAR", "iCalendar"),
        ("a.dat", "<rows>\n<row>One</row></rows>", "XML"),
        ("a.csv", '<?xml version="1.0"?>\n<rows/>', "XML"),
        ("start", "#!/bin/sh\necho one", "a script"),
    ],
)
def test_code_is_refused_by_name_unless_it_is_split(name, content, language):
    for reader in (read, read_one):
        with pytest.raises(InputError, match=f"{name} is {language}.*split it by line"):
            reader(name, content.encode())
    assert read(name, content, split="line").texts == content.split("\n")
    assert read(name, content, split="file").texts == [content]


@pytest.mark.parametrize("name", ["a", "a.1", "a.dat", "a.en", "a.out", "a.data", "a.log", "a.utf8"])
def test_other_names_are_plain_text(name):
    assert read(name, "One thing\nAnother thing").texts == ["One thing", "Another thing"]


def test_in_a_folder_each_is_a_document():
    files = {"a.tex": "\\emph{One} thing", "b.srt": srt("Two", "things"), "c.py": "import os"}
    assert read("a.zip", zipped(files)).texts == ["One thing", "Two things"]
