import re

import numpy as np
import pytest

from textad.anomaly.themes.theme import Theme
from textad.views.corpus_bars import distance_bars, score_histogram
from textad.views.palette import FLAGGED


def counted(html):
    bins = re.findall(r'title="([\d,]+) near[^>]*background:(#\w+)', html)
    return [(int(count.replace(",", "")), colour) for count, colour in bins]


@pytest.mark.parametrize("threshold", [-9.0, 0.3, 2.0, 9.0])
def test_the_histogram_holds_every_score_and_colours_the_flagged(threshold):
    scores = np.r_[np.random.default_rng(0).normal(size=5000), np.nan]
    html = score_histogram(scores, threshold)
    assert sum(count for count, _ in counted(html)) == 5000
    assert sum(count for count, colour in counted(html) if colour == FLAGGED) == (scores > threshold).sum()
    assert f">{(scores > threshold).sum():,} flagged" in html


@pytest.mark.parametrize(("scores", "total"), [([np.nan], 0), ([1.0, 1.0], 2)])
def test_the_histogram_takes_no_scores_or_equal_ones(scores, total):
    assert sum(count for count, _ in counted(score_histogram(np.array(scores), 1.0))) == total


def test_distance_bars_are_in_proportion_and_keep_names_as_text():
    themes = [Theme(name, (), (), 0.5, 0.1, 0.1) for name in ("<img src=x>", "b")]
    html = distance_bars(np.array([0.2, 0.4]), themes, [theme.name for theme in themes])
    short, long = map(float, re.findall(r"width:([\d.]+)%", html))
    assert long == pytest.approx(2 * short, abs=0.2) and long <= 100
    assert "&lt;img src=x&gt;" in html and "<img" not in html
