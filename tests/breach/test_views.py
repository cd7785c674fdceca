import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import ImageColor
from textad.views.document_svg import breach_svg

from textad.breach.analysis import BreachSettings, analyse, plain_document
from textad.breach.features.states import STATES
from textad.breach.lenses import LENSES
from textad.breach.verdict import CAVEATS, decide
from textad.encoders.base import DEFAULT_ENCODER
from textad.evaluation.windows import window_scores
from textad.views.document_figure import breach_figure, numbered_borders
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


@pytest.mark.parametrize(
    ("cached", "expected"),
    [
        ({STATES.model}, f"Style model{STATES.model}Encoder of subjectsnone: shared words"),
        ({DEFAULT_ENCODER}, f"Style modelnoneEncoder of subjects{DEFAULT_ENCODER}"),
    ],
)
def test_the_report_names_the_models_that_were_used(no_network, host, cached, expected):
    no_network.cached |= cached
    analysis = analyse(plain_document(host[:2500]), BreachSettings())
    assert expected in Page(document_report(analysis, decide(analysis))).text


def test_the_report_quotes_each_side_of_a_border(analysed, sample):
    analysis = analysed(sample)
    verdict = decide(analysis)
    before, after = re.search(
        "Before: “(.*?)”After: “(.*?)”", Page(document_report(analysis, verdict)).text
    ).groups()
    assert sample[: verdict.borders[0]].rstrip().endswith(before.lstrip("…"))
    assert sample[verdict.borders[0] :].startswith(after.rstrip("…"))


@pytest.mark.parametrize("truth", [[], [900]])
def test_the_report_scores_against_a_truth_file(analysed, sample, truth):
    analysis = analysed(sample)
    verdict = decide(analysis)
    report = document_report(analysis, verdict, truth)
    scores = window_scores(sample, truth, verdict.borders)
    assert "WinF" + "".join(f"{score:.2f}" for score in vars(scores).values()) in Page(report).text
    assert (">True border<" in report, 'stroke="#009E73"' in report) == (bool(truth),) * 2
    assert "WinF" not in document_report(analysis, verdict)


def test_no_negative_zero(analysed, sample):
    analysis = analysed(sample)
    assert not re.search(r"[> ]-0[< ]", document_report(analysis, decide(analysis, -0.0)))


def test_crowded_border_numbers_are_thinned(analysed, sample):
    analysis = analysed(sample * 12, "outliers", encoder="corpus")
    verdict, count = decide(analysis, 0), len(analysis.sentences)
    numbers, sentences = np.array(numbered_borders(verdict, range(count))).T
    assert [verdict.border_sentences[number - 1] for number in numbers] == sentences.tolist()
    assert np.diff(sentences).min() >= count / 50 and len(numbers) > 10


def test_labels_lie_outside_the_area_in_which_lines_are_drawn(analysed, sample, true_borders):
    analysis = analysed(sample)
    verdict = decide(analysis)
    figure = breach_figure(analysis, verdict, true_borders=true_borders)
    assert {(it.y, it.yref, it.yanchor) for it in figure.layout.annotations} == {(1, "paper", "bottom")}
    assert not any("text" in line.mode for line in figure.select_traces({"type": "scatter"}))

    svg = ElementTree.fromstring(breach_svg(analysis, verdict, true_borders))
    left, top = (float(svg.find("svg").get(side)) for side in "xy")
    bottom = max(float(point.split(",")[1]) for point in svg.find("polyline").get("points").split())
    assert len(svg.findall("text")) > 10
    for label in svg.findall("text"):
        x, y = float(label.get("x")), float(label.get("y"))
        beside = x < left and (label.get("text-anchor") == "end" or label.get("transform"))
        assert beside or y < top or y - float(svg.get("font-size")) > bottom, label.text


def luminance(colour):
    channels = np.array(ImageColor.getrgb(colour)) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def contrast(ink, paper):
    darker, lighter = sorted([luminance(ink), luminance(paper)])
    return (lighter + 0.05) / (darker + 0.05)


def test_the_reports_text_has_enough_contrast(analysed, sample):
    analysis = analysed(sample)
    report = document_report(analysis, decide(analysis))
    inks = re.findall(r'(?:[ ;"]color: ?|<text[^>]*fill=")(#\w+)', report)
    assert min(contrast(ink, "#fff") for ink in inks) >= 4.5


@pytest.mark.parametrize(("dark", "paper"), [(False, "#ffffff"), (True, "#0e1117")])
def test_text_has_enough_contrast(analysed, sample, dark, paper):
    analysis = analysed(sample)
    verdict = decide(analysis)
    figure = breach_figure(analysis, verdict, dark=dark)
    layout = figure.layout
    axes = [layout.xaxis, layout.yaxis, layout.yaxis2, figure.data[0].colorbar]
    fonts = [it.font for it in (layout, layout.legend, *layout.annotations, *(axis.title for axis in axes))]
    assert min(contrast(font.color, paper) for font in (*fonts, *(axis.tickfont for axis in axes))) >= 4.5
    # The text keeps the page's own colour, at full strength.
    assert not re.search('opacity|[;"]color:', document_html(analysis, verdict))


@pytest.mark.parametrize("lens", LENSES)
@pytest.mark.parametrize("text", ["", "One sentence.", "The same again. " * 150])
def test_views_of_documents_with_nothing_to_compare(analysed, lens, text):
    analysis = analysed(text, lens)
    verdict = decide(analysis)
    assert len(trace(breach_figure(analysis, verdict, dark=True), "Flagged").x) == 0
    assert verdict.answer in document_report(analysis, verdict)
