"""Tables whose header, text column or cells are not what they first seem."""

import csv
import io
import json

import openpyxl
import pytest

from tests.reading.makers import EXPORTS, TEXTS, in_words, ods, read, workbook
from textad.errors import InputError
from textad.reading import Upload, iter_corpus, read_corpus

ANSWERS = [f"{text} on day {day}" for day in range(3) for text in TEXTS]
HEADERS = {
    "wording": [["ResponseID", "StartDate", "Q1", "Q2"], ["Response ID", "Start Date", "Go?", "Why so?"]],
    "translated": [
        ["StartDate", "EndDate", "Q1", "Q2"],
        ["Startdatum", "Enddatum", "Wohin?", "Warum nicht?"],
    ],
    "codes below": [["Respondent", "Start date", "Did you go?", "Why so?"], ["id", "date", "q1", "q2"]],
    "choices": [["ID de l'interrogé", "Date", "Où ?", ""], ["", "", "Réponse", "Autre (précisez)"]],
    "open ended": [
        ["Respondent ID", "Start Date", "Go?", "Why?"],
        ["", "", "Response", "Open-Ended Response"],
    ],
    "ids": [["V1", "V2", "Q1", "Q2"], ["Who", "When", "Go?", "Why?"], ['{"ImportId":"a"}'] * 4],
    "units": [["id", "date", "went", "text"], ["number", "yyyy-mm-dd", "yes/no", "free text"]],
}


def saved(rows):
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue()


def answers():
    return [[str(100 + n), f"2025-03-1{n}", ("Yes", "No")[n % 2], text] for n, text in enumerate(ANSWERS)]


@pytest.mark.parametrize("kind", HEADERS)
def test_further_header_rows_are_not_answers(kind):
    rows = HEADERS[kind] + answers()
    for corpus in (read("a.csv", saved(rows)), read("a.xlsx", workbook(Data=rows))):
        assert corpus.texts == ANSWERS
        assert in_words(corpus)[0].startswith("Read as part of the header")


@pytest.mark.parametrize(
    "first", [["", "", "Yes", "Why not?"], ["n/a", "unknown", "No", "Fine"], ["abc", "", "", "Ok"]]
)
def test_an_answer_with_gaps_is_an_answer(first):
    assert read("a.csv", saved([["id", "date", "went", "text"], first, *answers()])).texts == [
        first[3],
        *ANSWERS,
    ]


def test_a_choice_names_its_column():
    assert "Which services did you use? - Weekend" in read_corpus(EXPORTS / "surveymonkey.csv").table


@pytest.mark.parametrize(
    ("first", "is_text", "notes"),
    [
        ("Too slow", True, 1),
        ("Thanks", True, 1),
        ("Customer feedback", False, 0),
        ("Anmerkungen", False, 1),
        ("text", False, 0),
    ],
)
def test_a_short_first_row(first, is_text, notes):
    corpus = read("a.csv", saved([text] for text in [first, *ANSWERS]))
    assert (corpus.texts, len(in_words(corpus))) == ([first] * is_text + ANSWERS, notes)


def test_a_text_column_that_is_filled_late():
    rows = [
        [n, f"Person {n % 900} Smith", "" if n < 4500 else f"{TEXTS[n % 3]} on day {n}"] for n in range(6000)
    ]
    content = saved([["id", "who", "said"], *rows])
    assert read("a.csv", content).text_columns == ("said",)
    assert next(iter_corpus(Upload("a.csv", content.encode()))).text_columns == ("said",)
    lines = (json.dumps({"id": n, "said": said} if said else {"id": n}) for n, _, said in rows)
    assert read("a.jsonl", "\n".join(lines)).texts == [row[2] for row in rows]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<div dir="ltr">One&nbsp;<b>two</b><br></div>', "One\xa0two"),
        ("Hello<div>one</div><div>two</div>", "Hello\n\none\n\ntwo"),
        ("<html><head><style>p{}</style></head><body>One</body></html>", "One"),
        ("Why does <p>this</p> break?", None),
        ("<p> is closed by </p>, they say", None),
        ("<div><img src=a.png></div>", None),
    ],
)
def test_a_cell_of_html_is_scored_by_its_words(cell, text):
    corpus = read("a.csv", saved([["id", "text"], [1, cell]]))
    assert (corpus.texts, corpus.table["text"][0]) == ([text or cell], cell)


@pytest.mark.parametrize("place", ["Z1000000", "XFD1048576"])
def test_a_stray_cell_is_brought_near(place):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in [["id", "text"], *enumerate(ANSWERS)]:
        book.active.append(row)
    book.active["A3"].number_format = "000"
    book.active[place] = "stray"
    book.save(buffer)
    corpus = read("a.xlsx", buffer.getvalue())
    assert (corpus.texts, corpus.table["id"][1], corpus.table.iloc[-1, -1]) == (
        [*ANSWERS, ""],
        "001",
        "stray",
    )
    with pytest.raises(InputError, match="a header but no rows"):
        read("a.xlsx", buffer.getvalue(), header=book.active.max_row)


def test_a_stray_cell_in_ods():
    def row(text, before=""):
        cell = f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        return f"<table:table-row>{before}{cell}</table:table-row>"

    across = '<table:table-cell table:number-columns-repeated="1000"/>'
    down = f'<table:table-row table:number-rows-repeated="1000000">{across}</table:table-row>'
    content = ods("".join(map(row, ["text", *ANSWERS])) + down + row("stray", across))
    assert read("a.ods", content).texts == [*ANSWERS, ""]


@pytest.mark.parametrize(
    "rows", [[["0", "1"], *enumerate(ANSWERS)], [["user", "text"], ["ann", "Fine"], ["bo2", "5"]]]
)
def test_a_first_row_that_only_resembles_a_header_stays(rows):
    assert read("a.csv", saved(rows), header=1).table.iloc[:, 1].tolist() == [row[1] for row in rows[1:]]
