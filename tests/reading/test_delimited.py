import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reading.makers import TEXTS, read, seeded
from textad.errors import InputError
from textad.reading import NoTextColumnError


def table(rows, separator=",", end="\n", **options):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, lineterminator=end, **options).writerows(rows)
    return buffer.getvalue()


BODY = [[f"00{number}", text, "1,50"] for number, text in enumerate(TEXTS)]
ROWS = [["id", "text", "price"], *BODY]
UNUSUAL = [["Lfd", "Freitext", "Betrag"], *BODY]
FORMS = {
    "sep line": lambda rows: "sep=~\n" + table(rows, "~"),
    "CR only": lambda rows: table(rows, end="\r"),
    "doubled CR": lambda rows: table(rows, end="\r\r\n"),
    "mixed line ends": lambda rows: table(rows[:2], end="\r\n") + table(rows[2:]),
    "pipes": lambda rows: table(rows, "|"),
    "all quoted": lambda rows: table(rows, ";", quoting=csv.QUOTE_ALL),
    "padded titles": lambda rows: table([["Survey 2024", "", ""], ["", "", ""], *rows], ";"),
    "settings above": lambda rows: table([["Report", "Customer survey"], ["Date", "2024-03-01"], [], *rows]),
    "title with no gap": lambda rows: "Export, March\n" + table(rows),
    "comments above": lambda rows: "# made by hand\n# version 2\n" + table(rows, "\t"),
    "blank rows": lambda rows: table([[], rows[0], [], rows[1], ["", "", ""], *rows[2:], []]),
    "separator at each end": lambda rows: table([[*row, ""] for row in rows]),
    "repeated header": lambda rows: table(rows[:2]) + "\ufeff" + table(rows[:1] + rows[2:]),
    "code fence": lambda rows: f"```csv\n{table(rows)}```\n",
    "space after commas": lambda rows: "".join(f'{a}, "{b}", "{c}"\n' for a, b, c in rows),
    "end-of-file mark": lambda rows: table(rows) + "\x1a",
}


@pytest.mark.parametrize("rows", [ROWS, UNUSUAL], ids=["usual names", "unusual names"])
@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_reads_like_the_clean_file(form, rows):
    corpus = read("a.csv", FORMS[form](rows))
    assert [list(corpus.table.columns), *corpus.table.to_numpy().tolist()] == rows
    assert corpus.texts == TEXTS


@pytest.mark.parametrize(
    "content",
    [
        table(BODY),
        table(zip(["ham", "spam", "ham"], TEXTS, strict=True), "\t"),
        table(zip(["question", "review", "question"], TEXTS, strict=True)),
        table(zip(TEXTS, ["Anna", "Bo", "Cy"], strict=True), ";"),
        "\n".join(TEXTS),
        table([text] for text in TEXTS),
    ],
)
def test_with_no_header_the_first_row_is_a_text(content):
    corpus = read("a.csv", content)
    assert (corpus.texts, corpus.detected.header) == (TEXTS, 0)


@pytest.mark.parametrize("name", ["review\n", "Meinung\n", "What did you think of it?\n", "review,\n", ""])
def test_commas_in_sentences_are_not_separators(name):
    texts = ["Good value, fast delivery", "Too small, far too thin", "Late, but it works"]
    assert read("a.csv", name + "\n".join(texts)).texts == texts


def test_a_survey_question_above_categories_is_a_header():
    rows = zip(["Sales", "IT"] * 3, TEXTS * 2, strict=True)
    corpus = read("a.csv", table([["Team", "Please tell us anything else that we should know."], *rows]))
    assert corpus.texts == TEXTS * 2


@pytest.mark.parametrize(
    "header",
    [
        ["Name", "Please tell us in your own words what we could do better."],
        ["Who you are", "Q7. Please describe how your last visit to us went."],
        ["Who you are", "Anything else that you would like us to know (optional)"],
    ],
)
def test_a_form_field_makes_a_header_unless_the_rows_below_look_the_same(header):
    names = ["Anna Lee", "Bo Ray", "Cy Fox", "Di Poe", "Ed Roe", "Flo Orr"]
    rows = list(zip(names, TEXTS * 2, strict=True))
    assert read("a.csv", table([header, *rows])).texts == TEXTS * 2
    numbered = [f"Q{number}. {text}" for number, text in enumerate(TEXTS * 2, 1)]
    assert read("a.csv", table(zip(names, numbered, strict=True))).texts == numbered


def test_one_column_below_a_title_or_saved_as_text():
    assert read("a.csv", "Shop export 2024\n\nMeinung\n" + "\n".join(TEXTS)).texts == TEXTS
    assert read("a.txt", table([text] for text in ["Comment", *TEXTS])).texts == TEXTS


def test_too_many_cells_name_the_line():
    with pytest.raises(InputError, match="line 3, has over 16,384 cells"):
        read("a.csv", "id,text\n1,One thing\n2" + ",x" * 20_000)


def test_an_empty_cell_in_one_column_stays_a_row():
    assert read("a.csv", 'text\nOne thing\n""\n\nAnother thing\n').texts == ["One thing", "", "Another thing"]


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (",text\n0,One thing\n1,Two things\n", ["column_1", "text"]),
        (",0\n0,One thing\n1,Two things\n", ["column_1", "0"]),
        ('"text"\n"1","One thing"\n"2","Two things"\n', ["column_1", "text"]),
        ("text,text,,text_2\nOne thing,a,1,b\nTwo things,a,2,b\n", ["text", "text_3", "column_3", "text_2"]),
        ("text,2019,2020\nOne thing,1,2\nTwo things,3,4\n", ["text", "2019", "2020"]),
    ],
)
def test_column_names_are_filled_in_and_distinct(content, columns):
    corpus = read("a.csv", content)
    assert (list(corpus.table.columns), corpus.texts) == (columns, ["One thing", "Two things"])


def test_ragged_rows_lose_nothing_and_are_reported():
    corpus = read(
        "a.csv", "id,text,stars\n1,It broke,1\n2,Late again\n3,Good, cheap,5\n4,Fine by me,4,extra\n"
    )
    assert corpus.texts == ["It broke", "Late again", "Good, cheap", "Fine by me"]
    assert corpus.table.iloc[3].tolist() == ["4", "Fine by me", "4", "extra"]
    assert [(note.oddity, note.first) for note in corpus.notes] == [
        ("short", (3,)),
        ("rejoined", (4,)),
        ("long", (5,)),
    ]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('id,text\n1,"Waterproof" is a stretch\n2,A 12" pan\n', ['"Waterproof" is a stretch', 'A 12" pan']),
        ('id,text\n1,"He said "no" to me, twice"\n2,Fine\n', ['He said "no" to me, twice', "Fine"]),
        ('id,text\n1,"He said \\"no\\", twice"\n2,"C:\\\\"\n', ['He said "no", twice', "C:\\"]),
        ('id\ttext\n1\t"Never closed\n2\tFine by me\n', ['"Never closed', "Fine by me"]),
        ('id\ttext\n1\t"Opens here\n2\tends here"\n', ['"Opens here', 'ends here"']),
    ],
)
def test_stray_quotation_marks_stay_in_the_text(content, texts):
    assert read("a.csv", content).texts == texts


@pytest.mark.parametrize("rest", ["", '3,Third one\n4,"Fourth, one"\n'])
def test_an_unclosed_quotation_names_its_line(rest):
    with pytest.raises(InputError, match=r"a\.csv, line 3: .*quotation mark"):
        read("a.csv", f'id,text\n1,First one\n2,"Cut short\n{rest}')


@pytest.mark.parametrize(
    ("name", "separator", "escaping"),
    [("a.csv", ",", {}), ("a.txt", "\t", {}), ("a.csv", ";", {"doublequote": False, "escapechar": "\\"})],
)
@pytest.mark.parametrize("lines", [30, 120, 600])
def test_a_table_of_texts_with_many_lines_each(name, separator, escaping, lines):
    texts = [f'Post {post} is "long"\n' + "and so, it goes on\n" * lines + "to its end" for post in range(20)]
    content = table([("id", "text"), *enumerate(texts)], separator, **escaping)
    assert read(name, content).texts == texts


@pytest.mark.parametrize(
    "text",
    [
        '"Waterproof" is a stretch, said the shop, and "no refunds"',
        'Send a name, address, email, and she wrote,"more"',
        "Quality, price, speed",
    ],
)
def test_one_unquoted_column_stays_as_typed(text):
    texts = [TEXTS[1], text, "Too small, far too thin", "Late, but it works"]
    corpus = read("a.csv", "\n".join(["text", *texts]))
    assert (corpus.texts, corpus.detected.separator) == (texts, None)


def test_a_very_long_cell():
    text = "word, " * 300_000
    assert read("a.csv", table([["id", "text"], [1, text], [2, "Short one"]])).texts == [text, "Short one"]


def test_options_override_detection():
    content = "Made up\nx:y\nOne thing:Two things\n"
    assert read("a.txt", content, separator=":", header=2, text_column=["Y", "x"]).texts == [
        "Two things\nOne thing"
    ]
    assert read("a.csv", table(ROWS), header=0).texts == ["text", *TEXTS]
    assert read("a.csv", "id,text\n1,One thing", separator="none", header=0).texts == [
        "id,text",
        "1,One thing",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"separator": ";;"}, "one character"),
        ({"header": 9}, "nothing at line 9"),
        ({"header": -1}, "Count from 1"),
        ({"encoding": "klingon"}, "not an encoding"),
        ({"encoding": "base64"}, "not an encoding"),
        ({"split": "word"}, "line, paragraph or file"),
        ({"text_column": "body"}, 'no column "body". Choose from "id", "text", "price"'),
    ],
)
def test_a_bad_option_names_the_remedy(options, message):
    with pytest.raises(InputError, match=message):
        read("a.csv", table(ROWS), **options)


@pytest.mark.parametrize(
    ("content", "options", "flag"),
    [
        (b"id,text\n", {}, "--header 0"),
        (b"id,text\n1,One thing", {"header": 9}, "--header"),
        (b"id,price\n1,2.5", {}, "--text-column"),
        (b"text\nCaf\xe9 au lait", {"encoding": "utf-8"}, "--encoding"),
        (bytes(range(256)), {}, "--encoding"),
        (b"text\nOne thing", {"encoding": "klingon"}, "--encoding"),
        (b"text\nOne thing", {"separator": ";;"}, "--separator"),
        (b"text\nOne thing", {"split": "word"}, "--split"),
        (b'{"a": ["One thing"], "b": ["Two things", "More"]}', {"sheet": "c"}, "--sheet"),
    ],
)
def test_a_flag_stands_beside_the_message_and_not_in_it(content, options, flag):
    with pytest.raises(InputError) as caught:
        read("a.csv", content, **options)
    assert caught.value.option == flag
    assert "--" not in str(caught.value)


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.json", "a.jsonl", "a.xlsx", "a.parquet"])
@pytest.mark.parametrize("content", ["", "\ufeff\r\n \n"])
def test_an_empty_file_says_so(name, content):
    with pytest.raises(InputError, match="is empty"):
        read(name, content)


def test_the_text_column_is_not_an_id_date_link_or_category():
    rows = [
        [
            f"3f2a9c{n}e-77b1-4c0d",
            f"March {n + 1}, 2024",
            f"https://example.org/a/{n}",
            "Home and garden tools",
            text,
        ]
        for n, text in enumerate(TEXTS)
    ]
    assert read("a.csv", table([["text_id", "when", "where", "what", "said"], *rows])).text_columns == (
        "said",
    )


def test_a_table_without_text_offers_its_columns():
    content = "id,price,status\n1,2.5,open\n2,3.5,shut\n"
    with pytest.raises(NoTextColumnError) as caught:
        read("a.csv", content)
    assert caught.value.columns == ("id", "price", "status")
    assert read("a.csv", content, text_column="status").with_text_columns(["id", "price"]).texts == [
        "1\n2.5",
        "2\n3.5",
    ]


def test_separate_accents_are_composed_in_the_text_only():
    corpus = read("a.csv", "text\nCafe\u0301 au lait\n")
    assert (corpus.texts[0], corpus.table["text"][0]) == ("Café au lait", "Cafe\u0301 au lait")


@seeded
@given(
    texts=st.lists(st.text('ab é漢👍,;|"\\\n\r\x85\u2028', max_size=12), min_size=1, max_size=6),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_written_rows_read_back(texts, separator, encoding, quoting):
    rows = [[f"{number:03}", text] for number, text in enumerate(texts)]
    content = table([["id", "text"], *rows], separator, "\r\n", quoting=quoting).encode(encoding)
    assert read("a.csv", content, text_column="text").table.to_numpy().tolist() == rows
