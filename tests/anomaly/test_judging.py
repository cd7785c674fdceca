import numpy as np
import pytest

from textad.anomaly.findings.broken import BROKEN, GIBBERISH, VERY_SHORT
from textad.anomaly.findings.evidence import Cause, Evidence
from textad.anomaly.findings.group import GROUP
from textad.anomaly.findings.judging import Judging, causes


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
        GROUP: [Evidence(Cause("group"), applies, np.array([group_score]))],
        BROKEN: [Evidence(defect.cause, applies, defect_score)],
    }
    scores, (cause,) = Judging({}, centre=1.0, spread=2.0).raised(np.ones(1, np.float32), evidence)
    assert causes(evidence)[cause].label == label
    assert scores.tolist() == [1 + 2 * max(group_score, 0)]
