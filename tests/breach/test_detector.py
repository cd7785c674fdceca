import copy
import pickle
import re

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from textad.breach.detector import BreachDetector
from textad.errors import InputError
from textad.reading import Document


def test_fit_then_try_thresholds(sample, true_borders):
    detector = BreachDetector(encoder="corpus").fit(sample)
    assert detector.borders_ == detector.predict() == list(true_borders)
    assert detector.answer_ == "1 passage reads differently"
    assert len(detector.scores_) == len(detector.sentences_)
    assert detector.predict(threshold=1000) == []
    assert detector.borders_ == list(true_borders)


def test_clone_keeps_the_settings(sample):
    detector = clone(BreachDetector("any", encoder="corpus", threshold=1.0))
    assert detector.fit_predict(Document("essay", sample)) == []


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_fitted_detector_can_be_copied(sample, true_borders, copied):
    assert copied(BreachDetector(encoder="corpus").fit(sample)).predict() == list(true_borders)


class SharedWords:
    def encode(self, texts):
        return np.array([[word in text for word in ("sweet", "fruit", "oil")] for text in texts], float)


def test_an_encoder_object():
    fruit = "".join(f"{name} are a sweet fruit. " for name in ("Apples", "Pears", "Plums", "Figs", "Dates"))
    detector = clone(BreachDetector("outliers", encoder=SharedWords())).fit(fruit + "The gearbox needs oil.")
    np.testing.assert_allclose(detector.scores_, [1 / 6] * 5 + [5 / 6], atol=1e-6)
    assert copy.deepcopy(detector).predict() == [len(fruit)]


@pytest.mark.parametrize("encoder", [None, 3])
def test_what_is_no_encoder(sample, encoder):
    with pytest.raises(InputError, match="The encoder is"):
        BreachDetector(encoder=encoder).fit(sample)


def test_notes_are_strings_and_the_docstring_names_everything():
    detector = BreachDetector("any").fit("One sentence.")
    assert detector.notes_ == ["This lens needs at least 6 sentences."]
    documented = set(re.findall(r"^ *(\w+) : ", BreachDetector.__doc__, re.MULTILINE))
    assert documented == {name for name in vars(detector) if not name.startswith("_")}


def test_predict_before_fit():
    with pytest.raises(NotFittedError):
        BreachDetector().predict()


def test_a_list_is_not_a_document():
    with pytest.raises(InputError, match="one text"):
        BreachDetector().fit(["One.", "Two."])
