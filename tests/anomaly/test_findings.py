"""The finders, through the public API. All texts are model-written, apart from the benchmark data's."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from benchmarks.corpora import many_subjects
from tests.stores import as_from_a_saved_detector
from textad import CorpusDetector, TextadError, read_corpus
from textad.anomaly.findings.merging import merge
from textad.anomaly.fitting import Fitting
from textad.anomaly.pipeline import analyse
from textad.anomaly.settings import CorpusSettings
from textad.anomaly.storage import load_model, load_scored, save_model, save_scored
from textad.encoders.base import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from textad.store.corpus_runs import open_corpus_run
from textad.store.startup import open_store
from textad.store.workspace import Workspace

FIXTURES = Path(__file__).parents[1] / "fixtures"
EXPORTS = FIXTURES / "inputs" / "exports"
BROKEN = {
    "misdecoded": "My parcel hasnâ€™t come â€” where is it? The cafÃ© needs it today.",
    "looping": "Please refund the order, " + "and send the money back to my card " * 6,
    "refusal": "I'm sorry, but I can't help with that request.",
    "other-language": "Meine Bestellung ist immer noch nicht angekommen und ich warte seit einer Woche.",
    "cut-off": "The courier left a card on Monday, so I went to the depot, and the man there told me that the",
    "empty": " ",
}


def adverts(count, seed):
    random = np.random.default_rng(seed)
    parts = (
        ["WINNER!!", "URGENT:", "HOT singles!", "FREE entry!", "Congrats!", "LAST chance:", "XMAS offer!"],
        ["a cruise to Malta", "£900 cash", "ringtones weekly", "Vegas casino chips", "your horoscope",
         "2 cinema tickets", "a sports car", "poker bonus", "gold coins", "a secret admirer", "lottery numbers"],
        ["Txt YES to", "Dial", "Ring NOW", "SMS GO to", "Claim on"],
        ["18+ only", "150p/min", "T&Cs apply", "Ends 2nite", "PO Box 84"],
    )  # fmt: skip
    return [
        "{} {} awaits. {} 0{} {}".format(*chosen[:3], random.integers(10**9, 10**10), chosen[3])
        for chosen in ([random.choice(part) for part in parts] for _ in range(count))
    ]


def fit(texts, **settings):
    return CorpusDetector(epochs=1, **settings).fit(texts)


def rows_by_key(detector):
    return {finding["key"]: finding["rows"] for finding in detector.findings_}


@pytest.fixture(scope="module")
def with_adverts(sample):
    return [*sample.texts, *adverts(25, 0)]


@pytest.mark.parametrize("encoder", ["auto", "corpus"])
def test_a_group_comes_first_is_flagged_and_is_known_again(with_adverts, sample, encoder, tmp_path):
    detector, planted = fit(with_adverts, encoder=encoder), set(range(len(sample.texts), len(with_adverts)))
    first = detector.findings_[0]
    assert (first["kind"], first["band"]) == ("group", "likely") and len(planted ^ set(first["rows"])) <= 3
    assert (
        first["title"].startswith(f"{len(first['rows'])} texts ")
        and detector.flags_[first["rows"]].mean() > 0.9
    )
    detector.save(tmp_path / "saved")
    loaded, new = CorpusDetector.load(tmp_path / "saved"), [*adverts(10, 1), "Where is my parcel today?"]
    results = loaded.explain(new)
    assert (
        results["anomaly_flag"][:10].sum() >= (10 if encoder == "auto" else 7)
        and not results["anomaly_flag"][10]
    )
    assert results["anomaly_reason"].str.startswith("Group: ").any()
    assert loaded.decision_function(new[:1])[0] == pytest.approx(results["anomaly_score"][0], abs=1e-4)


@pytest.mark.parametrize(("source", "draw"), [("assistant_requests", 2), ("search_snippets", 2)])
def test_a_corpus_of_many_subjects_has_no_likely_group_and_none_raised(shared_data, source, draw):
    (mixture,) = (one for one in many_subjects(shared_data) if one.name == f"{source} {draw}")
    analysis = analyse(mixture.texts, Fitting(CorpusSettings(epochs=1)))
    assert ("group", "likely") not in [(finding.kind, finding.band) for finding in analysis.findings()]
    assert not analysis.columns()["anomaly_reason"].str.startswith("Group").any()
    assert (analysis.scored.scores.auto == analysis.scored.subject).mean() > 0.99


def test_a_group_that_only_a_new_batch_has_is_listed(with_adverts, sample):
    fitting = Fitting(CorpusSettings(epochs=1), reference=sample.texts[::2])
    batch = [*sample.texts[1::2], *adverts(20, 0)]
    (group, *_) = (one for one in analyse(batch, fitting).scored.found.findings if one.key == "group1")
    assert len(set(group.rows.tolist()) ^ set(range(len(batch) - 20, len(batch)))) <= 3


@pytest.mark.parametrize(
    ("name", "least_f1"), [("sms_spam", 0.8), ("chatbot_essays", 0.8), ("log_alerts", 0.6)]
)
def test_real_odd_texts(shared_data, name, least_f1):
    rows = pd.read_parquet(shared_data / "odd_kinds.parquet").query("corpus == @name")
    detector, odd = fit(rows["text"]), rows["odd"].to_numpy()
    f1s = [2 * odd[one["rows"]].sum() / (len(one["rows"]) + odd.sum()) for one in detector.findings_[:5]]
    assert max(f1s) >= least_f1
    assert name == "log_alerts" or roc_auc_score(odd, np.nan_to_num(detector.scores_)) >= 0.9


def test_broken_texts_copies_and_odd_forms(sample):
    shouting, copies = "WHERE IS MY PARCEL, I ORDERED IT LAST WEEK!", ["Thanks, that solved my problem."] * 8
    detector = fit([*BROKEN.values(), shouting, *copies, *sample.texts])
    found, reasons = rows_by_key(detector), detector.results_["anomaly_reason"]
    assert [row for row, key in enumerate(BROKEN) if row in found[key]] == list(range(len(BROKEN)))
    assert [reason.split(".")[0] for reason in reasons[:3]] == ["Misdecoded", "Looping", "Refusal"]
    assert detector.flags_[:4].all() and not {0, 1, 2} & set(found.get("off", ()))
    assert "capitals" not in found and not detector.flags_[6]  # one text with an odd form is no finding
    assert found["copies1"] == list(range(7, 15))
    assert len(found) == len(detector.findings_)


def test_rare_lines_in_a_log_and_in_its_next_batch(tmp_path):
    corpus = read_corpus(EXPORTS / "templated_logs.csv")
    detector = fit(corpus)
    flagged = [" ".join(corpus.texts[row].split()[:2]) for row in np.flatnonzero(detector.flags_)]
    assert flagged == ["FATAL kernel", "ERROR disk", "Buy cheap"]
    assert [one["rows"] for one in detector.findings_ if one["band"] == "likely"] == [[2000], [2001], [2002]]
    assert detector.findings_[0]["title"] == "1 line logged as fatal"
    detector.save(tmp_path / "saved")
    new = ["INFO job 77123 finished in 9 ms", "INFO job 5 aborted in 9 ms"]
    assert CorpusDetector.load(tmp_path / "saved").predict(new).tolist() == [False, True]


@pytest.mark.parametrize("encoder", ["auto", "corpus"])
def test_one_other_word_in_a_log_of_one_template(encoder):
    lines = [f"INFO nightly backup of volume {n} on host db{n % 7} succeeded" for n in range(200)]
    flags = fit([*lines, "INFO nightly backup of volume 9 on host db2 failed"], encoder=encoder).flags_
    assert np.flatnonzero(flags).tolist() == [200]


@pytest.mark.parametrize("name", ["chat_shared_system_prompt.jsonl", "emails_shared_disclaimer.csv"])
def test_a_shared_block_is_reported_once_and_left_out(name):
    texts = read_corpus(EXPORTS / name).texts
    analysis = analyse(texts, Fitting(CorpusSettings(epochs=1)))
    results = analysis.columns()
    assert results["anomaly_score"].argmax() == 12
    assert not results["anomaly_reason"].str.contains("duplicate").any()
    (block,) = (finding for finding in analysis.findings() if finding.kind == "repeated")
    assert block.rows.tolist() == list(range(13))
    marked = analysis.scored.odd_words(12, texts[12])
    assert marked and set(marked) <= {"Knead", "dough", "ten", "minutes", "let", "rise", "overnight"}


def test_ignored_words_change_nothing_else(sample):
    plain = fit(sample.texts[:80], encoder="corpus")
    marked = [f"{text} ACME Corp" if at % 2 else f"Ref {text}" for at, text in enumerate(sample.texts[:80])]
    ignoring = fit(marked, encoder="corpus", ignore=["acme corp", "ref"])
    assert ignoring.scores_ == pytest.approx(plain.scores_) and ignoring.top_words_ == plain.top_words_
    with pytest.raises(TextadError, match="list of words"):
        fit(marked, ignore=[3])


def test_links_and_handles_are_no_theme_words(sample):
    texts = [f"@acmehelp {text} https://short.example/{at}x" for at, text in enumerate(sample.texts[:80])]
    words = {word for theme in fit(texts, encoder="corpus").top_words_.values() for word in theme}
    assert words and not words & {"acmehelp", "https", "short", "example"}


def test_chinese_gets_a_multilingual_encoder_unless_one_is_named(tmp_path):
    dishes, verdicts = (
        ["饺子", "米饭", "面条", "烤鸭", "汉堡包"],
        ["非常好吃", "味道一般", "已经凉了", "分量太少"],
    )
    texts = [f"今天的{dish}{verdict}" for dish in dishes for verdict in verdicts]
    unasked, named = clone(CorpusDetector(epochs=1)).fit(texts), fit(texts, encoder=DEFAULT_ENCODER)
    for detector, encoder in ((unasked, MULTILINGUAL_ENCODER), (named, DEFAULT_ENCODER)):
        detector.save(tmp_path / "saved")
        assert load_model(tmp_path / "saved").settings.encoder == encoder
    assert any("read them" in note for note in unasked.notes_)
    assert "汉堡包" in {word for words in unasked.top_words_.values() for word in words}
    assert not unasked.results_["anomaly_reason"].str.contains("language").any()


def test_the_command_writes_the_same_findings_also_with_a_saved_detector(textad, with_adverts, tmp_path):
    source, out, model = tmp_path / "texts.csv", tmp_path / "out.csv", tmp_path / "model"
    pd.DataFrame({"text": with_adverts}).to_csv(source, index=False)
    expected = fit(with_adverts, encoder="corpus", ignore=["please"]).findings_
    fitting = ["--encoder", "corpus", "--epochs", 1, "--ignore", "Please", "--save-model", model]
    code, output = textad("score", source, "--out", out, "--findings", tmp_path / "a.json", *fitting)
    assert code == 0 and expected[0]["title"] in output
    assert json.loads((tmp_path / "a.json").read_text(encoding="utf-8")) == expected
    fitted = as_from_a_saved_detector(pd.read_csv(out))
    for more in ([], ["--findings", tmp_path / "b.json"]):
        assert textad("score", source, "--out", out, "--model", model, *more)[0] == 0
        pd.testing.assert_frame_equal(as_from_a_saved_detector(pd.read_csv(out)), fitted)
    assert expected[0] in json.loads((tmp_path / "b.json").read_text(encoding="utf-8"))
    assert "another ignore" in textad("score", source, "--out", out, "--model", model, "--ignore", "my")[1]


def test_stored_findings_follow_the_threshold_and_a_damaged_finder_is_refused(with_adverts, tmp_path):
    analysis = analyse(with_adverts, Fitting(CorpusSettings(encoder="corpus", epochs=1)))
    save_scored(analysis.scored, tmp_path / "scored")
    model, scored = analysis.fitted.model, load_scored(tmp_path / "scored")
    again = merge(scored.found, scored.subject, model.threshold())
    assert [one.record() for one in again] == [one.record() for one in analysis.findings()]
    assert {"off_subject", "group", "form", "broken", "repeated"} <= {one.name for one in scored.found.checks}
    lower = merge(scored.found, scored.subject, 1.0)
    assert {row for one in lower for row in one.rows} >= set(np.flatnonzero(scored.subject > 1))
    assert sum(len(one.rows) for one in lower) > sum(len(one.rows) for one in again)

    learnt = model.learnt["group"]
    learnt["weights.spelling"] = learnt["weights.spelling"][:-1]
    save_model(model, tmp_path / "damaged")
    with pytest.raises(TextadError, match="damaged"):
        load_model(tmp_path / "damaged")


def test_a_format_1_run_lists_its_kinds_of_row(home):
    shutil.copytree(FIXTURES / "format_1" / "runs", home / "runs")
    open_store()
    recorded = json.loads((FIXTURES / "format_1" / "recorded.json").read_text(encoding="utf-8"))
    result = open_corpus_run(Workspace.of().run(recorded["corpus_run"]))
    found = {one.key: one.rows.tolist() for one in result.findings("auto", (), 0.0)}
    assert found["empty"] == [len(result.scored) - 1] and found["off"]
    assert [finder.name for finder in result.checks] == ["off_subject"]


def test_different_numbers_are_no_copies_and_near_copies_are_called_that(sample):
    numbers = [*map(str, range(7, 40)), "3 + 4", "12 - 5", "2 * 9"]
    near = [f"Order {number} has still not arrived at my house" for number in range(100, 108)]
    detector = fit([*numbers, *near, *sample.texts[:100]], encoder="corpus")
    (repeated,) = (one for one in detector.findings_ if one["kind"] == "repeated")
    assert repeated["rows"] == list(range(36, 44)) and repeated["title"].startswith("8 near copies of")
    assert not detector.results_["anomaly_reason"][:36].str.contains("copies").any()


def test_every_listed_row_has_its_finding_in_its_reason(with_adverts):
    detector = fit([*BROKEN.values(), *with_adverts], encoder="corpus")
    reasons = detector.results_["anomaly_reason"]
    assert len(detector.findings_) > 5
    assert all(one["title"] in reasons[row] for one in detector.findings_ for row in one["rows"])


@pytest.mark.parametrize("system", ["BGL", "Hadoop", "Zookeeper"])
def test_a_real_log_leads_with_its_fatal_and_error_lines(shared_data, system):
    rows = pd.read_parquet(shared_data / "logs.parquet").query("system == @system").reset_index()
    first = fit(rows["text"]).findings_[0]
    assert rows["text"][first["rows"]].str.contains("FATAL|ERROR").all()
    assert system != "BGL" or set(rows.index[rows["alert"] == 1]) <= set(first["rows"])
