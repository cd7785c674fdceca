import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import load_file

from textad.breach.analysis import BreachSettings, analyse
from textad.breach.features import sentence_vectors
from textad.breach.lenses import LENSES
from textad.breach.measuring import MadeWith
from textad.breach.notes import DocumentTooShort, EncoderNotDownloaded, StyleModelNotDownloaded
from textad.breach.storage import load_analysis, save_analysis
from textad.breach.verdict import decide
from textad.encoders.base import DEFAULT_ENCODER
from textad.encoders.devices import GpuUnusable
from textad.errors import StorageError
from textad.notes import Verbatim
from textad.reading import Document

# Saved by version 0.1.0. Never regenerate it: it stands for the analyses on users' disks.
FORMAT_1 = Path(__file__).parent / "format_1"


@pytest.mark.parametrize("lens", LENSES)
def test_round_trip(analysed, sample, lens, tmp_path):
    analysis = analysed(sample, lens)
    save_analysis(analysis, tmp_path / "run")
    loaded = load_analysis(tmp_path / "run")
    assert (loaded.settings, loaded.sentences, loaded.skipped) == (
        analysis.settings,
        analysis.sentences,
        analysis.skipped,
    )
    assert (loaded.made_with, loaded.threshold_range) == (analysis.made_with, analysis.threshold_range)
    before, after = decide(analysis), decide(loaded)
    assert (after.passages, after.false_alarm_rate) == (before.passages, before.false_alarm_rate)
    assert (after.found_rate, after.chatbot_found_rate) == (before.found_rate, before.chatbot_found_rate)
    np.testing.assert_array_equal(after.statistic, before.statistic)


@pytest.mark.parametrize(
    "document",
    [
        Document("empty", ""),
        Document("é.pdf", "A\r\nb 👍", "ab", "pdf", None, (0, 3), ((0, 1),), (), (Verbatim("Note"),)),
    ],
)
def test_the_document_is_kept_whole(document, tmp_path):
    save_analysis(analyse(document, BreachSettings()), tmp_path)
    assert load_analysis(tmp_path).document == document


def test_the_first_format_gives_the_same_borders():
    analysis = load_analysis(FORMAT_1)
    verdict = decide(analysis)
    assert verdict.borders == (analysis.document.text.index("The efficacy"),)
    assert verdict.answer == "1 passage reads differently"
    stored = load_file(FORMAT_1 / "analysis.safetensors")["false_alarms"]
    assert (verdict.false_alarm_rate, verdict.found_rate) == (np.interp(4, *stored), None)


ROBERTA = {"features": {"surface": 1, "states": 1}, "style_models": ["FacebookAI/roberta-base"]}


@pytest.mark.parametrize(
    ("folder", "made_with", "notes"),
    [
        ("format_1", MadeWith(1, DEFAULT_ENCODER, **ROBERTA), ()),
        ("format_1_no_encoder", MadeWith(1, "corpus", **ROBERTA), (EncoderNotDownloaded(),)),
        (
            "format_1_no_style_model",
            MadeWith(1, DEFAULT_ENCODER, {"surface": 1}),
            (StyleModelNotDownloaded(),),
        ),
        ("format_1_too_short", MadeWith(1), (DocumentTooShort(6, 0),)),
    ],
)
def test_the_first_format_tells_what_was_used(folder, made_with, notes):
    analysis = load_analysis(FORMAT_1.with_name(folder))
    assert (analysis.made_with, analysis.notes) == (made_with, notes)
    stored = json.loads((FORMAT_1.with_name(folder) / "analysis.json").read_bytes())
    assert (list(map(str, analysis.notes)), analysis.offline) == (stored["notes"], stored["offline"])


def test_an_encoders_notes_are_passed_on_and_stored(monkeypatch, tmp_path):
    note = GpuUnusable.from_error(RuntimeError("out of memory"))
    encoder = SimpleNamespace(embed=lambda texts, progress: np.eye(len(texts)), notes=(note,))
    monkeypatch.setattr(sentence_vectors, "_encoder", lambda name, progress: encoder)
    document = Document("essay", "It is one. It is two. It is three.")
    save_analysis(analyse(document, BreachSettings("outliers")), tmp_path)
    assert load_analysis(tmp_path).notes == (note,)


def test_loading_and_deciding_import_nothing_heavy():
    script = (
        "import sys; from textad.breach.storage import load_analysis; from textad.breach.verdict import decide;"
        "decide(load_analysis(sys.argv[1])); print(*{'torch', 'nltk', 'sklearn', 'onnxruntime'} & set(sys.modules))"
    )
    result = subprocess.run(
        [sys.executable, "-c", script, FORMAT_1], capture_output=True, text=True, check=True
    )
    assert result.stdout.strip() == ""


@pytest.mark.parametrize("name", ["analysis.json", "analysis.safetensors"])
def test_a_damaged_file(analysed, tmp_path, name):
    save_analysis(analysed("Short."), tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:40])
    with pytest.raises(StorageError, match="damaged"):
        load_analysis(tmp_path)


def test_a_newer_format(tmp_path):
    (tmp_path / "analysis.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(StorageError, match="newer"):
        load_analysis(tmp_path)
