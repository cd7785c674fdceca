"""New subjects, wrong labels and broken fields. All texts here are model-written or made by the tests."""

import json
import random
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from textad import CorpusDetector, TextadError, read_corpus
from textad.anomaly.findings.bursts import BurstSearch
from textad.anomaly.preparing.fields import fields_of, instruction_fields
from textad.anomaly.preparing.labels import Labels
from textad.anomaly.preparing.other_columns import ColumnChoice, proposed
from textad.anomaly.preparing.terms import term_counts
from textad.reading import Upload

WORDS = {
    "billing": "invoice refund charge payment receipt fee card bank price discount",
    "delivery": "parcel courier tracking address depot van doorstep package driver route",
    "account": "password login profile username email security settings reset code access",
    "outage": "blackout generator storm flood pylon voltage repair crew cable substation",
    "praise": "wonderful excellent lovely perfect superb delightful brilliant great happy pleased",
    "scorn": "awful broken useless terrible dreadful rubbish poor angry faulty worst",
}
USUAL = ["billing", "delivery", "account"]


def about(rng, *subjects):
    words = [word for subject in subjects for word in rng.sample(WORDS[subject].split(), 6 // len(subjects))]
    return f"Please see the {' '.join(words)}."


def corpus(table, **options):
    return read_corpus(Upload("table.csv", table.to_csv(index=False).encode()), **options)


def of_kind(findings, kind):
    return [finding for finding in findings if finding["kind"] == kind]


def detector(**options):
    return CorpusDetector(encoder="corpus", epochs=1, **options)


def tickets(seed=0):
    """Four weeks, in whose last three days rows 300 on are about an outage. Rows 0 to 4 have a wrong category."""
    rng = random.Random(seed)
    subjects = [USUAL[row % 3] for row in range(300)] + ["outage"] * 20
    days = [date(2024, 5, 1) + timedelta(rng.randrange(25 if one == "outage" else 0, 28)) for one in subjects]
    table = pd.DataFrame(
        {"text": [about(rng, one) for one in subjects], "Created": days, "category": subjects}
    )
    table.loc[:4, "category"] = [USUAL[(row + 1) % 3] for row in range(5)]
    return table


@pytest.fixture(scope="module")
def fitted():
    table = tickets()
    table.loc[7, "Created"] = "soon"
    return detector(time_column="created", label_column="category").fit(corpus(table))


def test_a_late_subject_is_one_finding_with_its_start(fitted):
    (finding,) = of_kind(fitted.findings_, "new")
    assert sorted(finding["rows"]) == list(range(300, 320))
    assert finding["since"].startswith("2024-05-26") and "new since 26 May 2024" in finding["title"]
    assert any("No date could be read in “Created” for 1 row" in note for note in fitted.notes_)
    assert len(fitted.scores_) == 320


def test_wrong_labels_come_with_the_likelier_one(fitted):
    (finding,) = of_kind(fitted.findings_, "mismatch")
    assert dict(zip(finding["rows"], finding["likelier"], strict=True)) == {
        row: USUAL[row % 3] for row in range(5)
    }
    assert sorted(finding["confused"]) == [
        ["account", "delivery", 2],
        ["billing", "account", 1],
        ["delivery", "billing", 2],
    ]


def test_columns_are_used_only_when_named_and_change_no_score(fitted):
    plain = detector().fit(corpus(tickets()))
    assert not of_kind(plain.findings_, "new") + of_kind(plain.findings_, "mismatch")
    np.testing.assert_array_equal(plain.scores_, fitted.scores_)
    with pytest.raises(TextadError, match="whole table"):
        detector(time_column="Created").fit(tickets()["text"])


@pytest.mark.parametrize("seed", range(10))
def test_steady_texts_give_no_burst_even_in_the_order_of_time(seed):
    rng, texts = np.random.default_rng(seed), tickets(seed)["text"].sample(frac=1, random_state=seed).tolist()
    vectors = np.eye(8)[rng.integers(0, 8, len(texts))]  # many exact ties
    assert list(BurstSearch(vectors, term_counts(texts), np.arange(len(texts)), seed).bursts()) == []


@pytest.mark.parametrize("encoder", ["corpus", "sentence-transformers/all-MiniLM-L6-v2"])
def test_a_batch_has_what_its_reference_lacks(encoder):
    known = CorpusDetector(encoder=encoder, epochs=1, known_normal=True).fit(tickets(1)["text"][:300])
    batch = tickets(2)["text"]
    (finding,) = of_kind(known.find(batch[200:]), "new")
    assert sorted(finding["rows"][:20]) == list(range(100, 120)) and len(finding["rows"]) <= 22
    assert of_kind(known.find(batch[:120]), "new") == []


def test_a_column_that_the_text_does_not_predict_lists_nothing():
    table = tickets().assign(category=np.random.default_rng(0).choice(["north", "south"], 320))
    found = detector(label_column="category").fit(corpus(table))
    assert not of_kind(found.findings_, "mismatch") and any("don't predict" in note for note in found.notes_)


def test_only_the_other_end_contradicts_a_rating_but_numbered_categories_are_no_scale():
    rng, stars = random.Random(0), [1 + row % 5 for row in range(300)]
    moods = {1: ["scorn"], 2: ["scorn"] * 2, 3: ["scorn", "praise"], 4: ["praise"] * 2, 5: ["praise"]}
    table = pd.DataFrame({"text": [about(rng, *moods[one]) for one in stars], "stars": stars})
    table.loc[:4, "stars"] = [5, 3, 4, 5, 1]
    (finding,) = of_kind(detector(label_column="stars").fit(corpus(table)).findings_, "mismatch")
    assert sorted(finding["rows"]) == [0, 4]
    numbered = tickets().replace({"category": {name: str(at) for at, name in enumerate(WORDS)}})
    (finding,) = of_kind(detector(label_column="category").fit(corpus(numbered)).findings_, "mismatch")
    assert sorted(finding["rows"]) == list(range(5))


def test_labels_are_the_same_however_they_are_typed():
    labels = Labels.of("", ["Billing", "billing ", "Billing", "", "4", "4,0", "4 stars", "★★★★☆"])
    assert (labels.codes.tolist(), labels.values) == ([1, 1, 1, -1, 0, 0, 0, 0], ["4", "Billing"])


def exchanges():
    rng, subjects = random.Random(0), list(WORDS) * 20
    table = pd.DataFrame({name: [about(rng, one) for one in subjects] for name in ("question", "answer")})
    table.loc[:3, "answer"] = [
        "",
        "I'm sorry, but I can't help with that.",
        " ".join(about(rng, "account") for _ in range(4))[:-3],
        table["answer"][10],
    ]
    return table


@pytest.mark.parametrize("as_chat", [False, True])
def test_the_broken_field_is_named_and_a_stray_answer_found(as_chat):
    table, field = exchanges(), "assistant" if as_chat else "answer"
    given = corpus(table, text_column=["answer", "question"])
    if as_chat:
        chats = (
            [{"from": "human", "value": asked}, {"from": "gpt", "value": said}]
            for asked, said in table.to_numpy()
        )
        given = read_corpus(
            Upload("chat.jsonl", "\n".join(json.dumps({"conversations": one}) for one in chats).encode())
        )
    findings = [one for one in CorpusDetector(epochs=1).fit(given).findings_ if "field" in one]
    assert {one["field"] for one in findings} == {field} and all(
        f"“{field}”" in one["title"] for one in findings
    )
    assert sorted((one["rows"], one["kind"]) for one in findings) == [
        ([0], "broken"),
        ([1], "broken"),
        ([2], "broken"),
        ([3], "mismatch"),
    ]


def test_one_text_column_has_no_fields_and_the_form_proposes_columns():
    given = corpus(tickets().assign(ticket=range(45_000, 45_320), code="T-2001").iloc[:, ::-1])
    assert fields_of(given) == {} and proposed(given) == ColumnChoice("Created", "category")


def test_the_command_asks_for_the_order_and_then_finds_the_same(textad, tmp_path):
    table = tickets()
    table["Created"] = [f"{(day.day + 2) // 3:02}/05/2024" for day in table["Created"]]
    table.to_csv(tmp_path / "in.csv", index=False)
    options = [
        "score",
        tmp_path / "in.csv",
        "--out",
        tmp_path / "out.csv",
        "--findings",
        tmp_path / "found.json",
    ]
    options += ["--encoder", "corpus", "--epochs", 1, "--time-column", "Created", "--label-column"]
    code, said = textad(*options, "category")
    assert code == 2 and "--date-order" in said
    code, said = textad(*options, "kind", "--date-order", "day")
    assert code == 2 and 'no column "kind"' in said
    assert textad(*options, "category", "--date-order", "day")[0] == 0
    expected = detector(time_column="Created", label_column="category", date_order="day").fit(corpus(table))
    assert json.loads((tmp_path / "found.json").read_text()) == expected.findings_
    assert of_kind(expected.findings_, "new") and pd.read_csv(tmp_path / "out.csv").shape == (320, 3 + 4)


def test_a_rare_label_that_the_texts_do_not_show_is_not_a_wrong_one():
    table = tickets()
    table.loc[100:116, "category"] = "other"
    findings = of_kind(detector(label_column="category").fit(corpus(table)).findings_, "mismatch")
    assert sorted(row for one in findings for row in one["rows"]) == list(range(5))


def test_the_answer_goes_by_name_whatever_the_order_and_can_be_chosen():
    given = corpus(exchanges()[["answer", "question"]], text_column=["answer", "question"])
    for wanted, field in ((None, "answer"), ("Question", "question")):
        (stray,) = of_kind(CorpusDetector(epochs=1, answer_column=wanted).fit(given).findings_, "mismatch")
        assert stray["field"] == field
    with pytest.raises(TextadError, match="The answer can't be"):
        detector(answer_column="reply").fit(given)


def test_an_instruction_sets_fields_are_proposed_together():
    table = exchanges().rename(columns={"question": "instruction", "answer": "output"})
    assert instruction_fields(corpus(table.assign(input="see the list", id=1))) == [
        "instruction",
        "output",
        "input",
    ]
    assert instruction_fields(corpus(tickets())) == []
