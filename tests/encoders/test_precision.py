"""Each setting of TEXTAD_PRECISION, in a process of its own, since loaded models are kept."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from textad import BreachDetector

ESSAY = Path(__file__).parents[2] / "assets" / "sample_document.txt"
SCRIPT = """
import json, sys
from textad import BreachDetector
fitted = [BreachDetector(lens).fit(open(sys.argv[1], encoding="utf-8").read()) for lens in ("style", "any")]
print(json.dumps([(one.borders_, one.scores_.tolist()) for one in fitted]))
"""


def test_a_document_gets_the_same_verdicts_on_every_numeric_path():
    expected = [BreachDetector(lens).fit(ESSAY.read_text(encoding="utf-8")) for lens in ("style", "any")]
    assert expected[0].borders_
    for precision in ("float32", "bfloat16"):
        environment = os.environ | {"TEXTAD_PRECISION": precision}
        printed = subprocess.check_output([sys.executable, "-c", SCRIPT, ESSAY], env=environment)
        for (borders, scores), fitted in zip(json.loads(printed), expected, strict=True):
            assert borders == fitted.borders_
            np.testing.assert_allclose(scores, fitted.scores_, atol=1e-3)
