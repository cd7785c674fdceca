"""A co-writer in a long document. Only the little words differ."""

import codecs
import random
import re
from functools import partial

import numpy as np
import pytest

from textad import BreachDetector
from textad.breach.evidence import comparisons, evidence_for
from textad.breach.features.word_counts import count_words, g_statistics
from textad.breach.lenses import word_scan
from textad.breach.rates import rate_lines
from textad.breach.verdict import decide
from textad.text.sentences import sentence_spans

SYNONYMS = {
    "on": "upon",
    "but": "yet",
    "because": "since",
    "about": "around",
    "that": "which",
    "a": "one",
    "with": "among",
}
LANGUAGES = {"English": str, "another": partial(codecs.encode, encoding="rot13")}


@pytest.fixture(scope="module")
def chapters(host):
    """Four of about 2,200 words, each of the sample's sentences drawn by chance."""
    chance, prose = random.Random(0), host[host.index("\n") : host.index("References")]
    sentences = [it for span in sentence_spans(prose) if re.fullmatch(r'[^"]*\.', it := prose[slice(*span)])]
    return ["\n\n".join(" ".join(chance.sample(sentences, 6)) for _ in range(24)) for _ in range(4)]


@pytest.fixture(scope="module")
def co_written(chapters):
    third = re.sub(r"\w+", lambda word: SYNONYMS.get(word[0], word[0]), chapters[2])
    return [*chapters[:2], third, chapters[3]]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_co_writers_chapter_is_marked_and_its_words_are_named(analysed, co_written, language):
    spelled = LANGUAGES[language]
    analysis = analysed(spelled("\n\n".join(co_written)), encoder="corpus")
    verdict = decide(analysis)
    assert verdict.borders == pytest.approx(np.cumsum(list(map(len, co_written)))[1:3], abs=2000)
    first = evidence_for(analysis, *comparisons(analysis, verdict)).statements[0]
    assert any(f"“{spelled(word)}”" in first for pair in SYNONYMS.items() for word in pair)
    assert ("has not been measured" in rate_lines(verdict)[0]) == (language != "English")


def test_it_is_the_scan_that_finds_it(co_written, monkeypatch):
    monkeypatch.setattr(word_scan, "strongest_runs", lambda *_: ())
    assert BreachDetector(encoder="corpus").fit("\n\n".join(co_written)).borders_ == []


@pytest.mark.parametrize("spelled", LANGUAGES.values(), ids=LANGUAGES)
def test_one_writers_chapters_are_not_marked(analysed, chapters, spelled):
    assert not decide(analysed(spelled("\n\n".join(chapters)), encoder="corpus")).borders


def test_pronouns_are_not_counted_and_openings_are():
    counted = count_words(["But she came upon it, and left."] * 4, [0, 2], english=True)
    assert {term for term, own in zip(counted.terms, counted.of_style, strict=True) if own} == {
        *("but", "upon", "and", ",", "^ but", ", and", "<sentence>")
    }


def test_the_g_statistic():
    # 15 of 20 uses in a quarter of the text, where 5 are expected.
    (statistics,) = g_statistics(np.array([[15, 5]]), np.array([20, 20]), np.array([0.25]))
    assert statistics == pytest.approx([2 * (15 * np.log(3) + 5 * np.log(1 / 3)), 0], abs=1e-4)
