import json
from dataclasses import asdict

import pytest

from textad.errors import InputError
from textad.evaluation.windows import WindowScores, evenly_spaced, read_truth, window_scores


def test_matches_pans_scorer(data):
    cases = [json.loads(line) for line in (data / "pan17_expected_scores.jsonl").read_text().splitlines()]
    assert len(cases) == 24
    for case in cases:
        path = data / "pan17_train" / f"problem-{case.pop('problem')}.txt"
        text = path.read_bytes().decode()
        truth = read_truth(path.with_suffix(".truth").read_bytes(), len(text))
        assert asdict(window_scores(text, truth, case.pop("predicted"))) == pytest.approx(case, abs=1e-6)


def test_a_missed_border():
    # Eight words, windows of two: of the seven windows, two hold the border and one the last word.
    scores = window_scores("aa bb cc dd ee ff gg hh", [12], [])
    assert asdict(scores) == pytest.approx({"window_diff": 2 / 7, "win_p": 1, "win_r": 1 / 3, "win_f": 0.5})


@pytest.mark.parametrize("text", ["", "a", "a b", "订单"])
def test_tiny_texts(text):
    assert window_scores(text, [], []) == WindowScores(0, 1, 1, 1)


def test_truth_is_sorted_and_may_have_a_byte_order_mark():
    assert read_truth('{"borders": [9, 3, 3]}'.encode("utf-8-sig"), 10) == [3, 9]


@pytest.mark.parametrize(
    "content", [b"", b"\xff", b"[1]", b'{"borders": [1.5]}', b'{"borders": [true]}', b'{"borders": [11]}']
)
def test_bad_truth(content):
    with pytest.raises(InputError, match="truth file"):
        read_truth(content, 10)


def test_evenly_spaced():
    assert evenly_spaced("x" * 60) == [10, 20, 30, 40, 50]
    assert evenly_spaced("") == []
