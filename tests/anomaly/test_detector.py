import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file, save_file
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

import textad
from tests.stores import as_from_a_saved_detector
from textad import CorpusDetector, TextadError
from textad.anomaly.storage import load_model, save_model

STRAYS = ("sneezing", "cup final", "French Revolution", "football", "Volcanoes", "Katze", "asdfgh")
NEW = [
    "My parcel still hasn't been delivered by the courier.",
    "Jupiter has dozens of moons made of ice and rock.",
]


@pytest.fixture(scope="module")
def fitted(sample):
    return CorpusDetector(contexts=4).fit(sample)


def is_stray(texts):
    return np.array([any(word in text for word in STRAYS) for text in texts])


def test_the_public_api():
    names = {
        "CorpusDetector",
        "BreachDetector",
        "TextadError",
        "find_overlaps",
        "read_corpus",
        "read_document",
        "__version__",
    }
    assert set(textad.__all__) == names and all(getattr(textad, name) for name in names)
    assert clone(CorpusDetector(contexts=7)).get_params()["contexts"] == 7


def test_strays_rank_first_and_only_they_are_flagged(fitted, sample):
    strays = is_stray(sample.texts)
    assert roc_auc_score(strays, fitted.scores_) > 0.99
    assert fitted.flags_.any() and strays[fitted.flags_].all()


def test_each_theme_is_found_once(fitted):
    for word in ("parcel", "refund", "password", "pan"):
        assert sum(word in words for words in fitted.top_words_.values()) == 1


def test_every_flag_has_a_reason_in_the_texts_own_spelling(fitted, sample):
    reasons = fitted.results_["anomaly_reason"]
    assert all("Unusual words" in reason and "Nearest normal" in reason for reason in reasons[fitted.flags_])
    assert "moons" in fitted.explain(NEW)["anomaly_reason"][1]
    assert reasons[sample.texts.index("I was charged twice for the same order.")].startswith(
        "One of 3 copies."
    )


@pytest.mark.parametrize("method", ["auto", "cvdd", "neighbours", "ocsvm"])
def test_every_method_scores_higher_what_is_stranger_whatever_the_batch(sample, method, tmp_path):
    detector = CorpusDetector(method=method).fit(sample)
    together = detector.decision_function([*NEW, "word " * 900, *sample.texts[:3]])
    assert together[1] > together[0]
    assert together[0] == pytest.approx(detector.decision_function(NEW[:1])[0], abs=1e-4)
    assert together[3:] == pytest.approx(detector.scores_[:3], abs=1e-4)
    detector.save(tmp_path / "saved.textad")
    loaded = CorpusDetector.load(tmp_path / "saved.textad")
    pd.testing.assert_frame_equal(loaded.explain(sample), as_from_a_saved_detector(detector.results_))


@pytest.mark.parametrize("encoder", [CorpusDetector().encoder, "corpus"])
def test_one_seed_gives_one_result(sample, encoder):
    first, again, other = (
        CorpusDetector(encoder=encoder, method="cvdd", seed=s).fit(sample) for s in (3, 3, 4)
    )
    pd.testing.assert_frame_equal(first.results_, again.results_)
    assert not np.allclose(first.scores_, other.scores_)


def test_a_fitted_text_saved_another_way_is_still_not_its_own_neighbour(fitted, sample):
    resaved = [f" {text.replace(' ', chr(0xA0))} " for text in sample.texts[:20]]
    assert fitted.decision_function(resaved) == pytest.approx(fitted.scores_[:20], abs=1e-3)


def test_rows_odd_in_form_are_labelled(fitted):
    rows = [
        "",
        None,
        "---",
        "ok",
        "qwerty asdfgh zxcvbn",
        "Wo ist mein Paket, ich warte seit drei Tagen darauf",
    ]
    results = fitted.explain(
        [*rows, *(f"Automatic reply {number}: I am out of the office" for number in range(6))]
    )
    assert results["anomaly_score"].isna().tolist() == [True] * 3 + [False] * 9
    starts = ["Not scored: it is empty"] * 2 + ["Not scored: it has no words", "Very short", "Gibberish"]
    for reason, start in zip(
        results["anomaly_reason"], [*starts, "Other language", "Boilerplate. One of 6"], strict=False
    ):
        assert reason.startswith(start)
    assert fitted.explain(["", " "])["anomaly_score"].isna().all()


def test_copies_of_a_stray_cannot_vouch_for_each_other(sample):
    copies = [f"Jupiter has {number} moons made of ice, dust and rock." for number in range(40)]
    assert CorpusDetector().fit(sample.texts + copies).flags_[-40:].all()


def test_a_clean_corpus_may_have_no_flag(sample):
    clean = [text for text, stray in zip(sample.texts, is_stray(sample.texts), strict=True) if not stray]
    assert CorpusDetector().fit(clean).flags_.mean() <= 0.01


def test_a_mixture_is_named_and_sub_themes_are_not(fitted, shared_data):
    tickets = pd.read_csv(shared_data / "tickets.csv").sample(frac=1, random_state=0)
    normal, foreign = (tickets.loc[tickets["off_topic"] == odd, "text"].tolist() for odd in (0, 1))
    (note,) = CorpusDetector(epochs=1).fit(normal[:140] + foreign[:60]).notes_
    assert "looks like a mixture" in note and "known_normal=True" in note
    assert CorpusDetector(epochs=1).fit(normal[:200]).notes_ == fitted.notes_ == []


def test_the_false_alarm_rate_holds_on_new_normal_texts(shared_data):
    normal = pd.read_csv(shared_data / "tickets.csv").query("off_topic == 0")["text"].tolist()
    detector = CorpusDetector(encoder="corpus", known_normal=True, false_alarm_rate=0.05).fit(normal[:1000])
    assert 0.025 < detector.predict(normal[1000:]).mean() < 0.07


@pytest.mark.parametrize(("encoder", "least"), [(CorpusDetector().encoder, 0.99), ("corpus", 0.85)])
def test_off_topic_tickets(shared_data, encoder, least):
    tickets = pd.read_csv(shared_data / "tickets.csv")
    assert (
        roc_auc_score(tickets["off_topic"], CorpusDetector(encoder=encoder).fit(tickets["text"]).scores_)
        >= least
    )


def test_reading_everything_finds_a_stray_last_paragraph(sample):
    normal = np.array(sample.texts)[~is_stray(sample.texts)]
    random = np.random.default_rng(0)
    texts = ["\n\n".join(" ".join(random.choice(normal, 5)) for _ in range(4)) for _ in range(25)]
    texts[7] += (
        "\n\nGlaciers carve valleys as they creep downhill, dragging boulders across the bedrock. When the ice "
        "melts it leaves moraines and deep lakes, which geologists use to date ancient climates."
    )
    whole = CorpusDetector(read_everything=True).fit(texts)
    assert whole.scores_.argmax() == 7 and whole.flags_[7]
    assert any(
        word in whole.results_["anomaly_reason"][7] for word in ("Glaciers", "ice", "lakes", "geologists")
    )


def test_another_language_gets_a_suggestion_and_its_own_stop_words():
    things = ["die Lieferung", "das Paket", "die Rechnung", "der Kühlschrank", "das Passwort", "die Karte"]
    troubles = [
        "ist noch nicht angekommen",
        "war leider kaputt",
        "funktioniert nicht mehr",
        "ist viel zu teuer",
    ]
    detector = CorpusDetector(contexts=2).fit([f"Ich glaube, {a} {b}." for a in things for b in troubles])
    assert any("multilingual" in note for note in detector.notes_)
    assert not {"die", "das", "ist", "ich", "nicht"} & {
        w for words in detector.top_words_.values() for w in words
    }


def test_a_context_that_collapses_is_reported_with_its_word(sample):
    texts = [f"Acmecorp: {text}" for text in sample.texts]
    assert any("“acmecorp”" in note for note in CorpusDetector(preset="paper", epochs=20).fit(texts).notes_)


@pytest.mark.parametrize(
    ("texts", "settings", "message"),
    [
        (["one cat", "two dogs", "three mice"], {}, "only 3 texts.*at least 5"),
        (["Nothing to add"] * 40, {}, "40 texts are duplicates"),
        (["", "?!"], {}, "right column"),
        ("a string", {}, "list of texts"),
        ([1, 2], {}, "not text"),
        (NEW, {"contexts": 0}, "contexts can't be 0"),
        (NEW, {"method": "magic"}, "Choose from: auto"),
        (list("abcdef"), {"encoder": "/no/such/folder"}, "no file or folder"),
    ],
)
def test_bad_input_says_what_to_do(texts, settings, message):
    with pytest.raises(TextadError, match=message):
        CorpusDetector(**settings).fit(texts)


def test_a_damaged_or_newer_detector_is_refused(fitted, tmp_path):
    path = tmp_path / "saved.textad"
    fitted.save(path)
    whole = path.read_bytes()
    arrays = {name: array.copy() for name, array in load_file(path).items()}
    save_file(arrays, tmp_path / "newer", {"textad": "detector", "format": "99"})
    model = load_model(path)
    model.reference.counts.indices = model.reference.counts.indices + 2**30
    save_model(model, tmp_path / "out of range")  # with a true checksum
    (tmp_path / "cut").write_bytes(whole[:-100])
    for name, message in {
        "newer": "newer textad",
        "out of range": "damaged or is not",
        "cut": "damaged",
        "no": "no file",
    }.items():
        with pytest.raises(TextadError, match=message):
            CorpusDetector.load(tmp_path / name)


def test_texts_without_a_known_word_are_not_trained_on(sample, tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("parcel 1 0 0\nrefund 0 1 0\n")
    CorpusDetector(encoder=str(vectors), contexts=2).fit(sample).save(tmp_path / "saved.textad")
    distances = load_model(tmp_path / "saved.textad").calibration.distances
    assert 5 <= len(distances) < len(sample.texts) / 2
    vectors.write_text("zebra 1 0 0\nvolcanoes 0 1 0\n")
    with pytest.raises(TextadError, match="in only 1 of the texts"):
        CorpusDetector(encoder=str(vectors)).fit(sample)
