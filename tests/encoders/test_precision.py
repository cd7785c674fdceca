"""Documents get the same verdicts whatever TEXTAD_PRECISION says."""

import json
import os
import subprocess
import sys

import numpy as np

from textad import BreachDetector
from textad.app_files import ASSETS
from textad.encoders.base import DEFAULT_ENCODER
from textad.encoders.loading import load_sentence_encoder
from textad.encoders.transformer.backends import PRECISIONS, load_backend
from textad.encoders.transformer.hub import model_folder

ESSAY = ASSETS / "sample_document.txt"
SCRIPT = """
import json, sys
from textad import BreachDetector
fitted = BreachDetector().fit(open(sys.argv[1], encoding="utf-8").read())
print(json.dumps([fitted.borders_, fitted.scores_.tolist()]))
"""


def test_the_lenses_read_the_same_states_under_every_setting(monkeypatch):
    found = []
    for precision in PRECISIONS:
        monkeypatch.setenv("TEXTAD_PRECISION", precision)
        (inner,) = load_backend(model_folder(DEFAULT_ENCODER), layer=1).states([[101, 2054, 102]])
        found.append(np.append(inner, load_sentence_encoder(DEFAULT_ENCODER).embed(["Well, then."])))
    np.testing.assert_array_equal(found[1:], found[:-1])


def test_float32_finds_the_same_borders():
    """In a process of its own, since loaded models are kept."""
    expected = BreachDetector().fit(ESSAY.read_text(encoding="utf-8"))
    environment = os.environ | {"TEXTAD_PRECISION": "float32"}
    borders, scores = json.loads(
        subprocess.check_output([sys.executable, "-c", SCRIPT, ESSAY], env=environment)
    )
    assert borders and borders == expected.borders_
    np.testing.assert_allclose(scores, expected.scores_, atol=1e-3)
