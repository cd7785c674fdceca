"""The command that refits `fitted/`, on a little of the benchmark data."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from safetensors import numpy as tensors

from benchmarks.breaches.data import Data
from benchmarks.breaches.features import CachedRows, FeatureCache
from benchmarks.breaches.fit import Fit, save
from benchmarks.breaches.fit_gaps import GapFit
from textad.breach import fitted_parts
from textad.breach.analysis import BreachSettings, analyse, plain_document
from textad.breach.features import FEATURES, space
from textad.breach.features.base import FeatureRows, StyleFeature, Whitening, model_free
from textad.breach.lenses import LENSES

MODEL_FREE = model_free(FEATURES)


def test_the_last_digits_of_the_features_do_not_change_the_trees(data, tmp_path, monkeypatch):
    documents = [it for it in Data(data).pan17 if len(it.text) < 4000][:18]
    features, spaces = FeatureCache(tmp_path, MODEL_FREE), defaultdict(space.fitted_space)
    first = tensors.save(GapFit(documents, features, spaces, MODEL_FREE).part)

    def with_other_last_digits(self, sentences, get=CachedRows.get):
        rows = get(self, sentences)
        return rows * np.random.default_rng(0).normal(1, 1e-8, rows.shape)

    monkeypatch.setattr(CachedRows, "get", with_other_last_digits)
    assert tensors.save(GapFit(documents, features, spaces, MODEL_FREE).part) == first


def marks(sentences, progress):
    return FeatureRows(np.array([[text.count(it) / len(text) for it in " ,.ey"] for text in sentences]))


def test_a_new_feature_needs_only_its_entry_in_the_list_and_a_refit(data, sample, tmp_path, monkeypatch):
    features = (StyleFeature("marks", 1, marks, Whitening(shrinkage=1, directions=2)),)
    save(Fit(Data(data, share=0.06), FeatureCache(tmp_path / "cache", features)).parts(), tmp_path)
    monkeypatch.setattr(fitted_parts, "FOLDER", tmp_path)
    monkeypatch.setattr(space, "FEATURES", features)
    for lens in ("style", "any"):
        monkeypatch.setitem(LENSES, lens, replace(LENSES[lens], features=features))
        analysis = analyse(plain_document(sample), BreachSettings(lens, "corpus"))
        assert analysis.made_with.features == {"marks": 1}
        assert np.nanstd(analysis.scores.statistic) > 0
