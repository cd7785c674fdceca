import numpy as np
import pytest

from textad.anomaly.findings.broken import GIBBERISH, VERY_SHORT
from textad.anomaly.findings.evidence import Cause, Evidence
from textad.anomaly.findings.raising import raise_scores


@pytest.mark.parametrize(
    ("defect", "defect_score", "group_score", "label"),
    [
        (VERY_SHORT, None, -np.inf, "very short"),
        (VERY_SHORT, None, 2.0, "very short"),
        (VERY_SHORT, None, 4.0, "group"),
        (GIBBERISH, np.array([3.3]), 4.0, "gibberish"),
    ],
)
def test_a_mild_defect_gives_way_only_to_what_has_a_text_flagged(defect, defect_score, group_score, label):
    applies = np.ones(1)
    evidence = {
        "group": [Evidence(Cause("group"), applies, np.array([group_score]))],
        "broken": [Evidence(defect.cause, applies, defect_score)],
    }
    raised = raise_scores(np.zeros(1, np.float32), evidence)
    assert raised.causes[raised.cause[0]].label == label
    assert raised.scores.tolist() == [max(group_score, 0)]
