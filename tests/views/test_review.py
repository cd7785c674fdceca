from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from textad.anomaly.review.outlines import inside, outline
from textad.anomaly.review.review import Review
from textad.anomaly.review.tags import FINE, PROBLEM
from textad.anomaly.review.validate_view import settled
from textad.anomaly.review.view import CorpusView
from textad.anomaly.settings import CorpusSettings
from textad.progress import silent
from textad.reading import Upload, read_corpus
from textad.store.corpus_runs import corpus_request, open_corpus_run
from textad.store.execution import run_here
from textad.store.workspace import Workspace
from textad.views.corpus_html import attention_text, marked_text
from textad.views.corpus_map import corpus_map
from textad.views.corpus_report import corpus_report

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
    return Review(result, CorpusView(threshold=2.0))


def under(review, marks=(), **changes):
    return Review(review.result, settled(review.view.changed(**changes), review.result), dict(marks))


def test_highlights_leave_the_text_exactly_as_it_was(review):
    scored = review.result.scored
    for html in (
        marked_text(MARKUP, scored.highlights(310).odd_spans),
        attention_text(MARKUP, scored.highlights(310), 0),
    ):
        assert Parsed(html).text == MARKUP and Parsed(html).tags == {"span", "mark"}
    assert scored.attention[scored.words_of(310)].sum(axis=0) == pytest.approx(1, abs=0.01)


def test_the_report_and_the_map_show_markup_as_text(review):
    report = Parsed(corpus_report(review, "run"))
    assert not report.tags & {"img", "script", "a", "link"} and "<script>.csv" in report.text
    assert "<b>giraffes</b>" in report.text
    assert "<i>fax</i>" not in report.text and "ticket: " not in report.text
    picked = Parsed(corpus_report(under(review, report_columns=(1,)), "run"))
    assert "channel: <i>fax</i>" in picked.text and "ticket: " not in picked.text and "i" not in picked.tags
    figure = corpus_map(under(review, colour=1), np.arange(311))
    assert "&lt;i&gt;fax&lt;/i&gt;" in [trace.name for trace in figure.data]
    assert not any("<" in text for trace in figure.data for text in trace.hovertext)


def test_the_list_has_duplicates_once_and_unscored_rows_last(review):
    order = review.listed
    assert len(order) == 310 and order[-1] == 311 and (np.diff(review.scores[order[:-1]]) <= 0).all()
    assert under(review, normal_first=True).listed[0] == order[-2]


def test_weights_pick_contexts(review):
    distances = review.result.scored.scores.distances
    assert under(review, rank="cvdd").scores[:9] == pytest.approx(distances[:9].mean(axis=1))
    second = tuple(2 * np.eye(distances.shape[1])[1])
    assert under(review, weights=second).scores[:9] == pytest.approx(distances[:9, 1])


def test_search_and_column_filters(review):
    assert under(review, search="üNÏ").listed.tolist() == [310] and not under(review, search=".*").shown.any()
    last_two = {"ranges": ((0, (311.0, 312.0)),)}
    assert under(review, columns=(0,), **last_two).listed.tolist() == [310, 311]
    assert under(review, columns=(0, 1), contains=((1, "FAX"),), **last_two).listed.tolist() == [310]
    assert under(review, **last_two).shown.all()


def test_what_a_run_lacks_is_dropped_from_a_view(review):
    foreign = CorpusView(
        rank="70",
        weights=(1.0,),
        rate=0.05,
        finding="gone",
        theme=999,
        columns=(9,),
        picked=(999,),
        row=-1,
        colour=9,
    )
    assert settled(foreign, review.result) == CorpusView()


def test_every_ranking_flags_some_texts_by_default(review):
    count = len(review.result.model.themes)
    for changes in ({"rank": "cvdd"}, {"rank": "1"}, {"weights": (2.0, *[1.0] * (count - 1))}):
        assert 0 < under(review, **changes).flagged.sum() < 60


def test_the_report_opens_with_a_summary_of_the_themes_and_the_review(review):
    summary, _, detail = corpus_report(replace(review, marks={0: PROBLEM}), "run").partition("</section>")
    text = Parsed(summary.partition("</style>")[2]).text
    assert review.themes.themes[0].name in text and review.findings[0].title in text
    assert "word pieces" not in text and len(text.split()) < 500 < len(Parsed(detail).text.split())


def test_exports(review):
    marked = replace(review, marks={0: PROBLEM, 1: FINE})
    assert marked.table()["anomaly_mark"].tolist()[:3] == [PROBLEM, FINE, ""]
    assert len(marked.table("flagged")) == review.flagged.sum() > 0
    assert marked.cleaning().clean().equals(review.result.corpus.table.iloc[1:].reset_index(drop=True))


def test_a_lasso_and_a_box():
    places = np.array([[0.2, 0.2], [0.9, 0.9], [5, 5], [np.nan, np.nan]])
    assert inside(places, [outline([0, 1, 0], [0, 0, 1])]).tolist() == [True, False, False, False]
    assert inside(places, [outline([1, 0], [0, 1])]).tolist() == [True, True, False, False]
