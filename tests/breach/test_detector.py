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


def test_predict_before_fit():
    with pytest.raises(NotFittedError):
        BreachDetector().predict()


def test_a_list_is_not_a_document():
    with pytest.raises(InputError, match="one text"):
        BreachDetector().fit(["One.", "Two."])
