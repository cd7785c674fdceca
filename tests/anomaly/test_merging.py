from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from textad.anomaly.findings.finding import LIKELY, UNNAMED, WORTH_A_LOOK, Finding, Found
from textad.anomaly.findings.merging import TO_ACT_ON, WEIGHTS, merge
from textad.anomaly.findings.off_subject import OFF_SUBJECT

TOTAL = 400


def finding(kind, rows, band=LIKELY, key=None):
    return Finding(kind, key or kind, f"of the kind {kind}", "Why.", band, np.array(rows))


def merged(*findings, off=()):
    scores = np.zeros(TOTAL)
    scores[list(off)] = 5
    return merge(Found(findings, (OFF_SUBJECT,)), scores, 3.0)


def test_a_group_that_is_off_the_subject_is_told_once_with_both_reasons():
    (one,) = merged(finding("group", range(40)), off=range(3, 40))
    assert one.kind == "group" and "37 texts off the subject" in one.why


def test_an_unnamed_group_takes_the_title_that_says_more_and_a_defect_keeps_its_line():
    group = replace(finding("group", range(40)), about=UNNAMED)
    assert [one.title for one in merged(group, finding("broken", [0, 1]), off=range(40))] == [
        "38 texts off the subject",
        "2 texts of the kind broken",
    ]


def test_findings_that_share_a_few_rows_say_so():
    first, second = merged(finding("group", range(40)), finding("broken", range(37, 50)))
    assert f"3 texts with the finding “{second.title}”" in first.why and first.title in second.why


def test_a_large_group_worth_a_look_comes_before_one_garbled_text_and_weak_findings_last():
    weak = replace(finding("repeated", range(100, 200), WORTH_A_LOOK), chance=0.3)
    listed = merged(
        weak, finding("broken", [300]), replace(finding("group", range(40), WORTH_A_LOOK), chance=0.5)
    )
    assert [one.kind for one in listed] == ["group", "broken", "repeated"]


def test_a_rise_over_time_comes_before_a_script_and_weak_forms_are_one_line():
    weak = [finding("form", rows, WORTH_A_LOOK, key) for key, rows in {"a": [300], "b": [301, 302]}.items()]
    listed = merged(finding("form", range(100, 160), key="script"), finding("new", range(12)), *weak)
    assert [(one.key, len(one.rows)) for one in listed] == [("new", 12), ("script", 60), ("form", 3)]


@pytest.mark.parametrize("seed", range(40))
def test_no_two_findings_share_most_rows_and_no_row_to_act_on_is_lost(seed):
    random = np.random.default_rng(seed)
    given = [
        finding(str(kind), np.arange(random.integers(1, 60)) + random.integers(60), str(band), f"key{at}")
        for at, (kind, band) in enumerate(
            zip(random.choice(list(WEIGHTS), 7), random.choice([LIKELY, WORTH_A_LOOK], 7), strict=True)
        )
    ]
    listed = merged(*given)
    for one, other in combinations(listed, 2):
        assert 2 * len(np.intersect1d(one.rows, other.rows)) <= max(len(one.rows), len(other.rows))
    to_act_on = {row for one in given if one.kind in TO_ACT_ON for row in one.rows}
    assert to_act_on <= {row for one in listed for row in one.rows}
