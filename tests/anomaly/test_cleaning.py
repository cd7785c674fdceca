"""Leaks, personal data, padding, tags and the clean file. All texts are model-written or made by the tests."""

import json
import random

import numpy as np
import pandas as pd
import pytest

from tests.anomaly.test_other_columns import USUAL, about, corpus, detector, of_kind
from textad import read_corpus
from textad.anomaly.preparing.labels import Labels
from textad.anomaly.preparing.other_columns import proposed
from textad.anomaly.review.cleaning import Cleaning, labelled_cells, sets_of_copies
from textad.anomaly.review.masking import masked_table, personal_cells
from textad.reading import Upload

MAIL, CARD = "ann.lee@example.org", "4111 1111 1111 1111"
QUESTION = "What would you change about our delivery service?"
LONG = (
    "As a long standing customer I believe that timely communication together with transparent pricing and "
    "a reliable network of couriers would significantly enhance the overall experience for everyone involved today."
)


def split_table():
    rng = random.Random(0)
    texts = [f"{about(rng, USUAL[row % 3])} {about(rng, 'outage')}" for row in range(120)]
    table = pd.DataFrame({"text": texts, "label": USUAL * 40, "Split": ["train"] * 90 + ["test"] * 30})
    table.loc[100:104, "text"] = [
        texts[1],
        texts[2].upper(),
        texts[4].replace("see", "mend", 1),
        texts[7].replace("Please ", "", 1),
        texts[110],  # a copy within one partition is no leak
    ]
    return table


def test_leaks_are_listed_with_their_twins_and_disagreeing_labels_first():
    given = corpus(split_table())
    assert proposed(given).partition == "Split"
    (leak,) = of_kind(detector(partition_column="split", label_column="label").fit(given).findings_, "leak")
    assert dict(zip(leak["rows"], leak["twin"], strict=True)) == {100: 1, 101: 2, 102: 4, 103: 7}
    assert (leak["rows"][0], leak["labels_differ"]) == (102, [True, False, False, False])
    assert not of_kind(detector().fit(given).findings_, "leak")


def test_files_named_train_and_test_are_partitions_whatever_their_shards():
    table = split_table()[["text"]]
    parts = {"test.csv": table[90:], "train-00000.csv": table[:45], "train-00001.csv": table[45:90]}
    given = read_corpus([Upload(name, part.to_csv(index=False).encode()) for name, part in parts.items()])
    (leak,) = of_kind(detector().fit(given).findings_, "leak")
    assert sorted(given.texts[row] for row in leak["rows"]) == sorted(table["text"][100:104])


def test_one_partition_is_said_and_is_no_all_clear():
    fitted = detector(partition_column="Split").fit(corpus(split_table().assign(Split="train")))
    assert any("no partitions to leak between" in note for note in fitted.notes_)


def test_personal_data_is_listed_raises_nothing_and_is_not_quoted(sample):
    texts = [f"Write to {MAIL} about my parcel.", f"My card {CARD} was charged twice.", *sample.texts[:100]]
    fitted = detector().fit([*texts, *[f"Zebras graze, says {MAIL}"] * 6])
    (found,) = of_kind(fitted.findings_, "personal")
    assert found["rows"][:2] == [1, 0] and found["places"][0] == [[8, 27, "card number"]]
    assert "Names and street addresses are not looked for" in found["why"] and found["band"] == "likely"
    told = json.dumps([one["title"] for one in fitted.findings_] + fitted.results_["anomaly_reason"].tolist())
    assert "example" not in told and "4111" not in told
    (usual,) = of_kind(detector().fit([f"{text} {MAIL}" for text in sample.texts[:60]]).findings_, "personal")
    assert usual["band"] == "worth a look"


def test_padded_and_nearly_same_answers_to_the_question_in_the_header(sample):
    odd = [
        "The van was late. Nobody rang the bell. It rained as well. The van was late. Nobody rang the bell.",
        f"{QUESTION} Nothing.",
        LONG,
        LONG.replace("timely", "prompt").replace("reliable", "solid").replace("today", "here"),
    ]
    findings = (
        detector()
        .fit(corpus(pd.DataFrame({QUESTION: [*odd, *sample.texts[:100]], "id": range(104)})))
        .findings_
    )
    likely = {one["key"]: one["rows"] for one in findings if one["band"] == "likely"}
    assert (likely["padded"], likely["question"], likely["long-copies"]) == ([0], [1], [2, 3])


@pytest.mark.parametrize("typed", ["#".join, ", ".join, json.dumps])
def test_several_tags_are_checked_one_by_one(typed):
    rng, subjects = random.Random(0), USUAL * 40
    given = [USUAL[(row + (row in (9, 52, 97))) % 3] for row in range(120)]
    cells = [
        typed(sorted([one, *rng.sample(["email", "phone", "vip", "urgent", "web"], 2)])) for one in given
    ]
    table = corpus(pd.DataFrame({"text": [about(rng, one) for one in subjects], "tags": cells}))
    assert proposed(table).label == "tags"
    (wrong,) = of_kind(detector(label_column="tags").fit(table).findings_, "mismatch")
    assert sorted(wrong["rows"]) == [9, 52, 97]
    for row, likelier in zip(wrong["rows"], wrong["likelier"], strict=True):
        assert subjects[row] in likelier and given[row] not in likelier and len(likelier) > 15


@pytest.mark.parametrize(
    "values",
    [
        ["Food, drink", "Home, garden", "Toys"],
        ["very good", "good", "bad", "very bad"],
        ["1,5", "2,5", "1,2"],
    ],
)
def test_a_label_with_a_separator_in_it_is_one_label(values):
    assert Labels.of("", values).tags is None


def test_masking_covers_every_column_and_keeps_the_shapes():
    chat = [{"role": "user", "content": f"I am {MAIL}"}]
    table = pd.DataFrame(
        {"chat": [chat], "phone": [4155552671], "order": [4155552671], "note": [CARD], "no": [np.nan]}
    )
    masked = masked_table(table).iloc[0].tolist()
    assert masked[:4] == [
        [{"role": "user", "content": "I am [e-mail address]"}],
        "[telephone number]",
        4155552671,
        "[card number]",
    ]
    assert table["note"][0] == CARD and MAIL in chat[0]["content"]


@pytest.mark.parametrize("seed", range(25))
def test_the_clean_file_and_the_changes_add_up_to_the_input(seed):
    rng, rows = random.Random(seed), range(40)
    texts = rng.choices(
        ["Late again", "late  again!", "7", "12", "", f"Mail {MAIL}", *map(str, range(90, 99))], k=40
    )
    table = pd.DataFrame({"id": rows, "text": texts, "stars": rng.choices([1, 5], k=40)})
    before, maybe = table.copy(), lambda value, none: value if rng.random() < 0.7 else none
    cleaning = Cleaning(
        table,
        maybe(rng.sample(rows, 5), ()),
        maybe({row: rng.randrange(20) for row in rng.sample(rows[20:], 5)}, {}),
        copies := maybe(sets_of_copies(texts), None),
        masked := maybe(personal_cells(table), {}),
        maybe(labelled_cells(table, {"stars": dict.fromkeys(rng.sample(rows, 5), "5")}), {}),
    )
    clean, changes = cleaning.clean().set_index("id"), cleaning.changes().set_index("id")
    removed = changes.query("anomaly_change == 'removed'")
    assert sorted([*clean.index, *removed.index]) == list(rows) and table.equals(before)
    differs = (clean != table.set_index("id").loc[clean.index]).any(axis=1)
    assert list(clean.index[differs]) == list(changes.index.difference(removed.index))
    assert all(changes["anomaly_why"]) and list(changes["anomaly_row"]) == [row + 1 for row in changes.index]
    assert set(clean["stars"]) <= {1, 5} and not (masked and MAIL in clean.to_csv() + changes.to_csv())
    if copies is not None:  # one of each stays, unless something else took them all
        others = removed.index[~removed["anomaly_why"].str.startswith("A copy")]
        assert sorted(copies[clean.index]) == sorted(set(np.delete(copies, others)))


def test_the_command_keeps_one_masks_and_lists_what_it_did(textad, sample, tmp_path):
    texts = list(dict.fromkeys(sample.texts))[:80]
    table = pd.DataFrame({"text": [texts[0].upper(), *texts, f"Reach me at {MAIL}", "7", "12"], "from": MAIL})
    source, out, changes, found, summary = (
        tmp_path / name for name in ("a.csv", "b.csv", "c.csv", "d.json", "e.html")
    )
    table.to_csv(source, index=False)
    options = ["--keep-one", "--mask", "--changes", changes, "--findings", found, "--summary", summary]
    fitting = ["--encoder", "corpus", "--epochs", 1, "--save-model", tmp_path / "model"]
    code, said = textad("score", source, "--out", out, *options, *fitting)
    assert code == 0 and "Left out 1 copy" in said and pd.read_csv(source, dtype=str).equals(table)
    clean, (personal,) = pd.read_csv(out), of_kind(json.loads(found.read_text("utf-8")), "personal")
    assert len(clean) == len(table) - 1 and clean["text"][personal["rows"]].tolist() == [
        "Reach me at [e-mail address]"
    ]
    assert pd.read_csv(changes).query("anomaly_change == 'removed'")["anomaly_why"].tolist() == [
        "A copy of row 1."
    ]
    assert (
        textad("score", source, "--out", tmp_path / "f.csv", "--mask", "--model", tmp_path / "model")[0] == 0
    )
    for path in (out, changes, found, summary, tmp_path / "f.csv"):
        assert "ann.lee" not in path.read_text("utf-8") and "example.org" not in path.read_text("utf-8")


def test_the_summary_shows_each_twin_where_the_files_are_the_partitions(textad, tmp_path):
    (folder := tmp_path / "set").mkdir()
    for name, part in split_table().groupby("Split"):
        part[["text"]].to_csv(folder / f"{name}.csv", index=False)
    options = ["--summary", tmp_path / "a.html", "--encoder", "corpus", "--epochs", 1]
    assert textad("score", folder, "--out", tmp_path / "a.csv", *options)[0] == 0
    assert "Twin in train, row" in (tmp_path / "a.html").read_text("utf-8")
