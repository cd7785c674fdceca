import textwrap

import docx
import pytest

from benchmarks.breaches.quotation_marks import lost_paragraphs
from textad.breach.skipping import skip_reasons
from textad.reading import Document, read_document
from textad.text.sentences import sentence_spans


def reasons(text, **marked):
    return list(skip_reasons(Document("essay", text, **marked), sentence_spans(text)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2. Methods\n\nWe counted them.", ["heading", ""]),
        ('She wrote back. "It is late. Go home now."', ["", "quotation", "quotation"]),
        ("‘It isn’t late, and we aren’t going home,’ he said.", ["quotation"]),
        ('The so-called "plan" was never written down by anyone.', [""]),
        ("The boys' bikes and the girls' bikes aren't here.", [""]),
        ("> Quoted from a letter.\n\nOur reply.", ["quotation", ""]),
        ("The end.\n\nReferences\n\nLee, Lakes, 2019. Leeds.", ["", *["reference"] * 3]),
        ("Sources\n\nThe river has three.", ["heading", ""]),
    ],
)
def test_what_is_left_out(text, expected):
    assert reasons(text) == expected


def test_prose_after_the_reference_list_is_compared():
    found = reasons("Bibliography\n\nLee, Lakes, 2019.\n\nAppendix\n\n" + "We counted the fish twice. " * 20)
    assert found == ["reference", "reference", "heading", *[""] * 20]


def test_the_file_formats_own_marks_count():
    assert reasons("Why trees?\n\nThey cool us.", headings=((0, 10),), quotations=((12, 25),)) == [
        "heading",
        "quotation",
    ]


OWN = "We walked to the school. The road has no pavement at all. Parents drive instead"


@pytest.mark.parametrize(
    "text",
    [
        f'“Stay safe" is good advice for all of us. {OWN}.',
        'Keep the "Electoral College", not a "popular vote".',
        f'"Stay safe is good advice for all of us. {OWN}.',
        f'"Stay safe is good advice. {OWN}, and say "be careful" at the gate to each child.',
        f"I stayed 'cause it rained. {OWN} of minding the students' wishes.",
        f"'Cause it rained, we stayed. {OWN}, and the fault is the students'.",
        "I stayed 'cause the rain had soaked through all of the other students' coats.",
        f'He said "no. {OWN} and carry a 6" nail.',
        f"It says ''stop'', which is odd. {OWN} and say,''go on'' to us in the mornings.",
        f'" We like it here. {OWN}. The text says, " cars are bad.',
        f'"Stay safe is good advice. {OWN}.\n\n"Slow down" is what the sign says. {OWN}.',
    ],
)
def test_marks_that_do_not_plausibly_pair_take_nothing(text):
    assert not any(reasons(text))


@pytest.mark.parametrize(
    "marks", ['“"', '"”', "„“", "””", "«»", "»«", "‘’", "''", ("''", "''"), ("« ", " »")]
)
def test_marks_of_any_shape_pair(marks):
    found = reasons(f"She wrote this. {marks[0]}{OWN}, and always have.{marks[1]}\n\nI doubt it.")
    assert found == ["", *["quotation"] * 3, ""]


def test_a_quotation_of_several_paragraphs_opens_each_and_closes_the_last():
    assert reasons(f"She wrote this.\n\n“{OWN}.\n\n“{OWN}.”\n\nI doubt it.") == ["", *["quotation"] * 6, ""]


def test_a_quotation_may_hold_another_and_start_in_the_middle_of_a_sentence():
    assert (
        reasons('It says "the so-called "safe road to school" has no pavement. Parents drive."')
        == ["quotation"] * 2
    )


def test_marks_in_a_script_without_spaces():
    assert reasons("他写道：“我们走路上学。路上没有人行道。家长只好开车。”我不信。") == [
        *["quotation"] * 3,
        "",
    ]


LEAD_IN, AFTER = "The report is blunt about the road, and its author has this to say:", f"{OWN}, I am told."
QUOTED = " ".join(["The carriageway affords no refuge whatever to those who travel upon it on foot."] * 4)


@pytest.mark.parametrize("indent", ["    ", "\t", "\xa0\xa0\xa0"])
@pytest.mark.parametrize("width", [60, 9999])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_indented_quotation_in_plain_text_even_if_it_is_most_of_it(indent, width, line_end):
    block = textwrap.indent(textwrap.fill(QUOTED, width), indent)
    text = "\n\n".join([textwrap.fill(LEAD_IN, width), block, textwrap.fill(AFTER, width)])
    assert reasons(text.replace("\n", line_end)) == ["", *["quotation"] * 4, "", "", ""]


def test_indented_quotations_that_are_most_of_a_word_file(tmp_path):
    file = docx.Document()
    for text in (LEAD_IN, QUOTED, AFTER, QUOTED, AFTER):
        file.add_paragraph(text).paragraph_format.left_indent = docx.shared.Cm(text == QUOTED)
    file.save(tmp_path / "a.docx")
    document = read_document(tmp_path / "a.docx")
    assert [document.text[slice(*span)] for span in document.quotations] == [QUOTED] * 2


@pytest.mark.parametrize(
    "text",
    [
        f"{AFTER}\n\t{QUOTED}\n\t{AFTER}\n\t{AFTER}",
        f"\t{AFTER}\n{QUOTED}\n\t{AFTER}\n\t{AFTER}",
        "\n".join(textwrap.fill(text, 60, initial_indent="    ") for text in (AFTER, QUOTED, AFTER)),
        textwrap.indent("\n\n".join(textwrap.fill(text, 60) for text in (LEAD_IN, QUOTED, AFTER)), "    "),
        f"{LEAD_IN}\n\n    - {QUOTED}\n    - {AFTER}\n\n{AFTER}",
    ],
    ids=["first lines", "most first lines", "wrapped first lines", "everything", "a list"],
)
def test_other_indents_are_the_writers(text):
    assert "quotation" not in reasons(text)


# The works are made up.
LISTS = {
    "APA": "Marlowe, T. A., & Adeyemi, R. (2019). Shade and who gets it in the towns of the north. Urban Woods, "
    "12(3), 45–67.\nQuist, H. (2016). The first three summers of a young tree and how to get it through them. Pelham.",
    "MLA": "Marlowe, Tess. “Shade and Who Gets It.” Urban Woods, vol. 12, no. 3, 2019, pp. 45-67.\n"
    "Quist, Hanna. The First Three Summers. Pelham, 2016.",
    "notes": "1. Tess Marlowe, Shade and Who Gets It (Leeds: Pelham Press, 1998), 14.\n2. Ibid., 17.\n"
    "3. See also Hanna Quist, “The First Three Summers,” Urban Woods 41, no. 2 (2004): 203.\n4. Marlowe, Shade, 92.",
    "Vancouver": "1. Marlowe TA, Adeyemi R. Shade and who gets it in the north. Urban Woods. 2019;12(3):45-67.",
    "IEEE": "[1] T. Marlowe and R. Adeyemi, “Shade and who gets it,” in Proc. Urban Woods, 2019, pp. 45–67.",
    "web": "Borough Parks Office. (n.d.). Trees on our streets. Retrieved May 3, 2021, from https://example.org/trees\n"
    "“Why Trees Matter.” Example News, 4 May 2020, www.example.org/why.",
    "German": "Quellen\nMüller, Anna: Schatten und wer ihn bekommt. München: Beispiel Verlag, 2011, S. 14.",
    "French": "Ouvrages cités\nDUPONT, Jean, L’ombre et ceux qui en profitent, Paris, Exemple, 2011, p. 45.",
    "Russian": "Список литературы\n1. Иванов И. И. Тень в городе. М.: Пример, 2011. С. 45–67.\n"
    "2. Петрова А. А. Первые три лета. СПб.: Образец, 2016. 120 с.",
    "Chinese": "参考文献\n[1] 王明. 城市的树荫[M]. 北京: 示例出版社, 2011.\n"
    "[2] 李华. 最初三年[J]. 林业, 2016, 12(3): 45-67.",
    "Japanese": "参考文献\n山田太郎（2011）『街の木陰』例示出版、45-67。\n"
    "佐藤花子（2016）「最初の三年」『林業』12(3)、1-9。",
    "Arabic": "المراجع\nسالم، ليلى. (2011). ظل المدينة. بيروت: دار المثال.\n"
    "حداد، كريم. (2016). السنوات الأولى. عمان: دار النموذج.",
}


@pytest.mark.parametrize("listed", LISTS.values(), ids=LISTS)
def test_references_are_known_by_their_form(listed):
    found = reasons(f"{AFTER}\n\n{listed}\n\n{AFTER}".replace("\n", "\n\n"))
    assert set(found[3:-3]) == {"reference"} and not any(found[:3] + found[-3:])


def test_prose_that_cites_is_no_reference():
    assert not any(
        reasons(
            "Lee et al. (2019) sampled three lakes, e.g. those in Fig. 2, at 4.5 m. Dr. Okafor did so in 2021.\n\n"
            "However, as Marlowe (1998, p. 14) shows, the tolls were hated long before the riot of 1831.\n\n"
            "Finally, the bridge was sold on May 3, 1840, and nobody paid a toll after 1841."
        )
    )


def test_under_one_school_essay_in_a_hundred_loses_a_paragraph(data):
    essays = list(lost_paragraphs(data))
    assert sum(map(bool, essays)) < len(essays) / 100
