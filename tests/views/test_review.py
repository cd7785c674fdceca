from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from textad.anomaly.flag_groups import group_flagged
from textad.anomaly.review.feedback import FINE, PROBLEM
from textad.anomaly.settings import CorpusSettings
from textad.progress import silent
from textad.reading import Upload, read_corpus
from textad.runs.corpus_runs import corpus_request, open_corpus_run
from textad.runs.execution import run_here
from textad.runs.store import Workspace
from textad.views.corpus_html import attention_text, marked_text
from textad.views.corpus_map import corpus_map, inside
from textad.views.corpus_report import corpus_report
from textad.views.review import CLEANED_ROWS, FLAGGED_ROWS, Lookup, Review

MARKUP = "<img src=x> Ünïcode 👍 zebras\r\n& <b>giraffes</b> roam"


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def review(sample_path, tmp_path_factory):
    data = sample_path.read_bytes() + f'0311,<i>fax</i>,"{MARKUP}"\n0312,chat,\n'.encode()
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEXTAD_HOME", str(workspace.root))
        request = corpus_request(read_corpus(Upload("<script>.csv", data)), CorpusSettings())
        result = open_corpus_run(workspace.run(run_here(workspace, request, silent)))
    return Review(result, "auto", 2.0)


def test_highlights_leave_the_text_exactly_as_it_was(review):
    scored = review.result.scored
    for html in (marked_text(scored, 310, MARKUP), attention_text(scored, 310, MARKUP, 0)):
        assert Parsed(html).text == MARKUP and Parsed(html).tags == {"span", "mark"}
    assert scored.attention[scored.words_of(310)].sum(axis=0) == pytest.approx(1, abs=0.01)


def test_the_report_and_the_map_show_markup_as_text(review):
    report = Parsed(corpus_report(review))
    assert not report.tags & {"img", "b", "script", "a", "link"} and "<script>.csv" in report.text
    column = Lookup(review.result).column("channel")
    figure = corpus_map(review, np.arange(311), column.codes, column.values)
    assert "&lt;i&gt;fax&lt;/i&gt;" in [trace.name for trace in figure.data]
    assert not any("<" in text for trace in figure.data for text in trace.hovertext)


def test_order_lists_duplicates_once_and_unscored_rows_last(review):
    everything = np.ones(312, bool)
    order = review.order(everything)
    assert len(order) == 310 and order[-1] == 311 and (np.diff(review.scores[order[:-1]]) <= 0).all()
    assert review.order(everything, normal_first=True)[0] == order[-2]
    assert replace(review, marks={int(order[0]): FINE}).order(everything, learn=True)[-1] == order[0]


def test_weights_pick_contexts(review):
    distances = review.result.scored.scores.distances
    assert replace(review, method="cvdd").scores[:9] == pytest.approx(distances[:9].mean(axis=1))
    assert replace(review, method="cvdd", weights=[0, 2, 0, 0, 0]).scores[:9] == pytest.approx(
        distances[:9, 1]
    )


def test_search_and_columns(review):
    lookup = Lookup(review.result)
    assert np.flatnonzero(lookup.containing("üNÏ")).tolist() == [310] and not lookup.containing(".*").any()
    assert lookup.column("ticket").numbers[311] == 312 and lookup.column("channel").numbers is None


def test_like_flags_are_grouped_and_named(review):
    result = review.result
    groups = group_flagged(
        result.model, result.scored, result.corpus.texts, review.order(review.scores > 1.5)
    )
    assert any("football" in group.name and 2 <= group.size <= 3 for group in groups)


def test_exports(review):
    marked = replace(review, marks={0: PROBLEM, 1: FINE})
    assert marked.table()["anomaly_mark"].tolist()[:3] == [PROBLEM, FINE, ""]
    assert len(marked.table(FLAGGED_ROWS)) == review.flagged.sum() > 0
    assert marked.table(CLEANED_ROWS).equals(review.result.corpus.table.iloc[1:].reset_index(drop=True))


def test_a_lasso_and_a_box():
    places = np.array([[0.2, 0.2], [0.9, 0.9], [5, 5], [np.nan, np.nan]])
    assert inside(places, [{"x": [0, 1, 0], "y": [0, 0, 1]}]).tolist() == [True, False, False, False]
    assert inside(places, [{"x": [1, 0], "y": [0, 1]}]).tolist() == [True, True, False, False]
