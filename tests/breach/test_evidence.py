from dataclasses import replace

import numpy as np
import pytest
from textad.breach.evidence.spelling import spelling_counts

from textad.breach.evidence import border_evidence
from textad.breach.evidence.subject import subject_changed
from textad.breach.verdict import decide
from textad.errors import InputError


def test_evidence_names_the_habits_that_change(analysed, sample):
    analysis = analysed(sample)
    evidence = border_evidence(analysis, decide(analysis), 0)
    rows = {row.measure: row for row in evidence.rows}
    assert rows["Words per sentence"].after > 2 * rows["Words per sentence"].before
    assert rows["Contractions per 100 words"].after == 0 < rows["Contractions per 100 words"].before
    assert {"Function words per 100 words", "Commas per 100 words", "Letters per word"} <= rows.keys()
    assert "words are longer" in evidence.summary
    assert "subject stays" in evidence.summary


def test_one_word_is_singular(analysed):
    opening = "".join(f"The walk to the old mill took us {hours} long hours. " for hours in range(2, 9))
    analysis = analysed(opening + "Yes. No. Stop. Go. Wait. Run.", "any", encoder="corpus")
    strength = np.where(np.arange(13) == 7, 1.0, 0.0)
    analysis = replace(analysis, scores=replace(analysis.scores, border_strength=strength))
    assert "(1 word against" in border_evidence(analysis, decide(analysis), 0).summary


def test_a_change_of_subject(analysed):
    baking = "Knead the dough well. Let the dough rise. Bake the loaf until brown. Cool the bread on a rack. "
    football = (
        "The striker scored twice. The keeper saved a penalty. The referee ended the match. We won the cup."
    )
    vectors = analysed(baking + football, "outliers").subject_vectors
    assert subject_changed(vectors[:4], vectors[4:]) is True
    assert subject_changed(vectors[::2], vectors[1::2]) is False
    assert subject_changed(vectors[:1], vectors[1:]) is None


def test_spelling():
    counts = spelling_counts(["colour", "realised", "center", "hour", "size", "don't", "john's"])
    assert counts == {"British spellings": 2, "American spellings": 1, "contractions": 1}


@pytest.mark.parametrize("index", [-1, 2])
def test_no_such_border(analysed, sample, index):
    with pytest.raises(InputError, match="no border"):
        border_evidence(analysed(sample), decide(analysed(sample)), index)
