from html.parser import HTMLParser

import numpy as np
import pytest

from textad.breach.analysis import LENSES, BreachSettings, analyse, plain_document
from textad.breach.verdict import CAVEATS, decide
from textad.views.document_figure import breach_figure
from textad.views.document_heatmap import MOST_CELLS, pooled_distances
from textad.views.document_html import document_html
from textad.views.document_report import document_report

MARKUP = "<script>x</script><img src=missing.png>"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def trace(figure, name):
    return next(figure.select_traces({"name": name}))


def test_the_figure_marks_borders_and_flagged_sentences(analysed, sample, true_borders):
    analysis = analysed(sample)
    verdict = decide(analysis)
    figure = breach_figure(analysis, verdict, true_borders=true_borders)
    assert [point[0] for point in trace(figure, "Flagged").customdata] == np.flatnonzero(
        verdict.flagged
    ).tolist()
    assert (
        trace(figure, "Border").x[0] == trace(figure, "True border").x[0] == verdict.border_sentences[0] + 0.5
    )
    assert trace(figure, "Threshold").y == (verdict.threshold,) * 2


def test_pooled_cells_are_mean_distances(analysed, sample):
    analysis = analysed(sample, "outliers")
    full, pooled = (pooled_distances(analysis, range(10, 22), cells).distances for cells in (12, 3))
    np.testing.assert_allclose(pooled, full.reshape(3, 4, 3, 4).mean(axis=(1, 3)), atol=1e-3)


def test_a_long_document_is_pooled_and_zooms_to_sentences(analysed, sample):
    analysis = analysed(sample * 12, "outliers", encoder="corpus")
    verdict = decide(analysis)
    assert len(breach_figure(analysis, verdict).data[0].z) <= MOST_CELLS < len(analysis.sentences)
    zoomed = breach_figure(analysis, verdict, window=(500, 540))
    assert zoomed.data[0].z.shape == (40, 40)
    assert zoomed.layout.xaxis.range == (500.5, 540.5)


def test_the_text_is_whole_and_labelled(analysed, sample):
    analysis = analysed(sample)
    text = Page(document_html(analysis, decide(analysis), true_borders=[sample.index("Then I")])).text
    assert all(analysis.sentence(index) in text for index in range(len(analysis.sentences)))
    for label in (
        "Border 2",
        "Reads differently",
        "True border Then I",
        "quotation, left out",
        "reference, left out",
    ):
        assert label in text


def test_a_window_shows_only_its_sentences(analysed, sample):
    analysis = analysed(sample)
    html = document_html(analysis, decide(analysis), window=(2, 4), selected=3)
    assert [analysis.sentence(index) in Page(html).text for index in range(1, 5)] == [
        False,
        True,
        True,
        False,
    ]
    assert html.count("outline:") == 1


def test_markup_is_shown_as_typed(sample):
    document = plain_document(sample.replace("The efficacy", f"{MARKUP} The efficacy"), name=MARKUP)
    analysis = analyse(document, BreachSettings(encoder="corpus"))
    verdict = decide(analysis)
    for html in (document_html(analysis, verdict), document_report(analysis, verdict)):
        assert MARKUP in Page(html).text
        assert not Page(html).tags & {"script", "img"}
    assert trace(breach_figure(analysis, verdict), "Flagged").text[0].startswith("&lt;script&gt;")


def test_the_report_stands_alone(analysed, sample):
    analysis = analysed(sample)
    page = Page(document_report(analysis, decide(analysis)))
    for expected in (
        "1 passage reads differently",
        *CAVEATS,
        analysis.document.sha256,
        analysis.version,
        "Letters per word",
    ):
        assert expected in page.text
    assert [address[:15] for address in page.addresses] == ["data:image/png;"]


@pytest.mark.parametrize("lens", LENSES)
@pytest.mark.parametrize("text", ["", "One sentence.", "The same again. " * 150])
def test_views_of_documents_with_nothing_to_compare(analysed, lens, text):
    analysis = analysed(text, lens)
    verdict = decide(analysis)
    assert len(trace(breach_figure(analysis, verdict, dark=True), "Flagged").x) == 0
    assert verdict.answer in document_report(analysis, verdict)
