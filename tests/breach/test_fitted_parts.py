from dataclasses import replace

import pytest

from textad.breach.analysis import BreachSettings, analyse, plain_document
from textad.breach.features import space
from textad.breach.features.states import STATES
from textad.breach.features.surface import SURFACE
from textad.breach.lenses import LENSES, any_change, gap_measures, style
from textad.encoders.base import DEFAULT_ENCODER
from textad.encoders.transformer.hub import PINNED
from textad.errors import StorageError


@pytest.fixture
def refusal(host):
    def run(lens, encoder="corpus"):
        with pytest.raises(StorageError, match="was fitted with") as raised:
            analyse(plain_document(host[:2500]), BreachSettings(lens, encoder))
        return str(raised.value)

    return run


@pytest.mark.parametrize("lens", ["style", "any"])
def test_another_version_of_a_feature(monkeypatch, refusal, lens):
    monkeypatch.setitem(LENSES, lens, replace(LENSES[lens], features=(replace(SURFACE, version=2),)))
    assert f"{lens}_model_free.safetensors was fitted with features" in refusal(lens)


def test_a_feature_that_the_space_lacks(monkeypatch, refusal):
    monkeypatch.setattr(space, "FEATURES", (*space.FEATURES, replace(SURFACE, name="slips")))
    assert "slips" in refusal("style")


@pytest.mark.parametrize(("lens", "model"), [("style", STATES.model), ("outliers", DEFAULT_ENCODER)])
def test_another_commit_of_a_model(monkeypatch, analysed, host, refusal, lens, model):
    encoder = DEFAULT_ENCODER if lens == "outliers" else "corpus"
    analysed(host[:2500], lens, encoder=encoder)  # loads the encoder while its commit is the true one
    monkeypatch.setitem(PINNED, model, "0" * 40)
    assert f"{model}@000" in refusal(lens, encoder)


def test_another_version_of_a_lens(monkeypatch, refusal):
    monkeypatch.setattr(style, "STYLE", replace(style.STYLE, version=99))
    assert "but this textad has 99" in refusal("style")


def test_trees_of_another_space(monkeypatch, refusal):
    refitted = space.fitted_space() | {"surface.mean": space.fitted_space()["surface.mean"] + 1}
    monkeypatch.setattr(any_change, "fitted_space", lambda: refitted)
    assert "with space" in refusal("any")


def test_trees_of_other_measures(monkeypatch, refusal):
    monkeypatch.setattr(gap_measures, "_WINDOWS", (2, 4, 8, 32))
    assert "with measures" in refusal("any")
