import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import ImageColor

from textad.breach.analysis import BreachSettings, analyse, plain_document
from textad.breach.features.states import STATES
from textad.breach.lenses import LENSES
from textad.breach.rates import candidate_text, class_lines, rate_lines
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


def drawing(*arguments, **options):
    return ElementTree.fromstring(breach_figure(*arguments, **options)).find("svg")


def path(svg, name):
    return svg.find(f"path[@aria-label='{name}']").get("d")


def test_the_figure_marks_borders_and_flagged_sentences(analysed, sample, true_borders):
    analysis = analysed(sample)
    verdict = decide(analysis)
    svg = drawing(analysis, verdict, true_borders=true_borders, selected=3)
    assert path(svg, "Flagged").count("M") == verdict.flagged.sum()
    assert path(svg, "Border") == path(svg, "True border")
    strips = {int(it.get("data-sentence")): float(it.get("x")) for it in svg.findall("rect")}
    border, selected = (float(path(svg, name)[1:].split()[0]) for name in ("Border", "Selected sentence"))
    assert border == pytest.approx(strips[verdict.border_sentences[0]], abs=0.1)
    assert strips[3] < selected < strips[4]


def test_the_legend_names_the_distance_and_the_lines_that_are_drawn(analysed, sample):
    analysis = analysed(sample)
    marked, clean = (Page(breach_figure(analysis, decide(analysis, it))).text for it in (None, 1000))
    assert all(
        it in marked for it in (analysis.lens.distance, "Alike (", "Different (", "Border", "Left out")
    )
    assert "Strongest candidate" in clean and "Border" not in clean and "Strongest candidate" not in marked


def test_a_negative_report_says_how_often_the_check_misses(analysed, host):
    analysis = analysed(host)
    verdict = decide(analysis)
    text = Page(document_report(analysis, verdict)).text
    assert (
        f"the check missed about {100 * (1 - verdict.found_rate):.0f} in 100 passages by another person"
        in text
    )
    assert all(line in text for line in (*rate_lines(verdict), candidate_text(analysis, verdict)))
    assert not re.search(r"\bAI\b|%", text.replace(host, ""))


def test_pooled_cells_are_mean_distances(analysed, sample):
    analysis = analysed(sample, "outliers")
    full, pooled = (pooled_distances(analysis, range(10, 22), cells).distances for cells in (12, 3))
    np.testing.assert_allclose(pooled, full.reshape(3, 4, 3, 4).mean(axis=(1, 3)), atol=1e-3)


def test_a_long_document_is_pooled_and_zooms_to_sentences(analysed, sample):
    analysis = analysed(sample * 12, "outliers", encoder="corpus")
    verdict = decide(analysis)
    assert len(drawing(analysis, verdict).findall("rect")) <= MOST_CELLS < len(analysis.sentences)
    zoomed = drawing(analysis, verdict, window=(500, 540))
    assert zoomed.find("svg/image").get("width") == "40"
    assert [int(it.get("data-sentence")) for it in zoomed.findall("rect")] == list(range(500, 540))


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
    for view in (document_html, document_report, breach_figure):
        html = view(analysis, verdict)
        assert MARKUP in Page(html).text
        assert not Page(html).tags & {"script", "img"}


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


def test_the_report_quotes_the_start_of_a_passage(analysed, sample):
    analysis = analysed(sample)
    verdict = decide(analysis)
    (opening,) = re.findall("It begins: “(.*?)”", Page(document_report(analysis, verdict)).text)
    assert sample[verdict.borders[0] :].startswith(opening.rstrip("…"))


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
    svg = drawing(analysis, verdict, true_borders=true_borders)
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


def test_the_text_and_the_figure_keep_the_pages_own_colour(analysed, sample):
    analysis = analysed(sample)
    for view in (document_html, breach_figure):
        assert not re.search('opacity|[;"]color:|<text[^>]*fill=', view(analysis, decide(analysis)))


@pytest.mark.parametrize("lens", LENSES)
@pytest.mark.parametrize("text", ["", "One sentence.", "The same again. " * 150])
def test_views_of_documents_with_nothing_to_compare(analysed, lens, text):
    analysis = analysed(text, lens)
    verdict = decide(analysis)
    assert verdict.candidate is None
    assert verdict.answer in document_report(analysis, verdict)


@pytest.mark.parametrize(
    ("lens", "count", "said"),
    [
        ("style", 8, r"one would still be marked in about \d\d in 100 classes of this size"),
        ("style", 100, r"about \d would be marked by chance"),
        ("outliers", 8, "marks about 47 in 100 documents by a single writer too, so a mark is no ground"),
    ],
)
def test_what_chance_does_to_a_class_can_be_said_aloud(analysed, sample, lens, count, said):
    assert re.search(said, class_lines(LENSES[lens], [decide(analysed(sample, lens))] * count)[0])
