"""Two tabs, bulk marks, refits, deleting, and small screens."""

import re
from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import harness as ui
from tests.stores import read_marks, set_marks
from textad import read_corpus
from textad.anomaly.settings import CorpusSettings
from textad.breach.analysis import BreachSettings, plain_document
from textad.evaluation.truths import DocumentSet
from textad.progress import silent
from textad.store.adopted import adopt_threshold
from textad.store.corpus_review import reviewed
from textad.store.corpus_runs import corpus_request, open_corpus_run
from textad.store.document_runs import documents_request
from textad.store.execution import run_here
from textad.store.workspace import Workspace

# The texts whose contrast with what lies behind them is under 4.5:1.
FAINT = """() => {
    const pen = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
    const paint = (colour, alpha = 1) => { pen.globalAlpha = alpha; pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1); };
    const lightness = () => [...pen.getImageData(0, 0, 1, 1).data].slice(0, 3).map(value => value / 255)
        .map(value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
        .reduce((sum, value, at) => sum + value * [0.2126, 0.7152, 0.0722][at], 0.05);
    const faint = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const text = texts.currentNode.data.trim(), holder = texts.currentNode.parentElement;
        if (!text || !holder.checkVisibility({opacityProperty: true, visibilityProperty: true})) continue;
        if (holder.closest("svg, canvas, :disabled, [data-disabled], [data-testid=stIconMaterial]")) continue;
        const styles = [];
        const thumb = holder.closest("[data-testid=stSliderThumbValue]")?.parentElement;  // not behind its label
        for (let node = holder; node; node = node.parentElement)
            if (node != thumb) styles.unshift(getComputedStyle(node));
        paint("white");
        styles.forEach(style => paint(style.backgroundColor));
        const behind = lightness();
        paint(styles.at(-1).color, styles.reduce((alpha, style) => alpha * style.opacity, 1));
        const ratio = Math.max(behind / lightness(), lightness() / behind);
        if (ratio < 4.5) faint.push(`${ratio.toFixed(1)} ${text.slice(0, 40)}`);
    }
    return faint;
}"""


@pytest.fixture
def make(app, sample):
    def run(name, **settings):
        corpus = replace(sample, name=name, table=sample.table.assign(file=name))  # a data set for each name
        return app.make(corpus_request(corpus, CorpusSettings(encoder="corpus", epochs=2, **settings)))

    return run


@pytest.fixture
def essay(app):
    text = (ui.ROOT / "assets" / "sample_document.txt").read_text(encoding="utf-8")
    return app.make(
        documents_request(DocumentSet([plain_document(text, "essay.txt")], {}, []), BreachSettings())
    )


def test_two_tabs_on_one_run_are_independent_and_a_link_carries_the_view(app, make, page, new_page):
    other, address = new_page(), f"{app.url}/corpus?run={make('tabs.csv').id}"
    page.goto(f"{address}&tab=Texts")
    other.goto(f"{address}&tab=Groups&theme=999&weights=[1]&threshold=high")  # an old link, and a mangled one
    at_first = ui.finish(other)
    expect(other.get_by_role("tab", selected=True)).to_have_text("Overview")
    ui.slide(page, "Threshold", "Home")
    expect(ui.answer(page)).not_to_have_text(at_first)
    lowered = ui.answer(page).inner_text()
    ui.tab(other, "Texts")
    assert ui.finish(other) == at_first
    other.goto(page.url)
    assert ui.finish(other) == lowered
    page.go_back()
    ui.shows(ui.answer(page), at_first)


def test_marking_in_bulk_asks_first_and_can_be_undone_and_marks_follow_a_refit(app, make, page, sample):
    run = make("marks.csv")
    own, *others = [row for row, text in enumerate(sample.texts) if "refund" in text.lower()]
    set_marks(run, [own], "fine")
    page.goto(f"{app.url}/corpus?run={run.id}&tab=Texts")
    ui.enter(page, page.get_by_placeholder("Search the texts"), "refund")
    ui.click(page, "All shown: real problem")
    expect(page.get_by_text("would change 1 mark that you made")).to_be_in_viewport()
    assert read_marks(run) == {own: "fine"}
    ui.click(page, "Change them too")
    expect(page.get_by_text(f"Marked {len(others) + 1} texts as real problem")).to_be_visible()
    page.reload()
    ui.click(page, "Undo")
    ui.enter(page, page.get_by_placeholder("Search the texts"), "refund")
    expect(page.get_by_text("· 1 marked")).to_be_visible()
    ui.click(page, "All shown: real problem")
    ui.click(page, "Keep my marks")
    expect(page.get_by_text(f"Marked {len(others)} texts")).to_be_visible()
    marks = {own: "fine"} | dict.fromkeys(others, "real problem")
    assert read_marks(run) == marks

    ui.tab(page, "Settings")
    ui.enter(page, page.get_by_role("spinbutton", name="Number of themes"), "3")
    ui.click(page, "Run with these settings")
    expect(page).not_to_have_url(re.compile(run.id))
    ui.finish(page)
    expect(page.get_by_role("tab", selected=True)).to_have_text("Overview")
    assert read_marks(app.workspace.run(re.search(r"run=(\w+)", page.url)[1])) == marks


def test_deleting_is_bound_to_the_run_and_names_outlast_another_tab(app, make, page, new_page):
    older, other = make("older.csv"), new_page()
    set_marks(older, [1], "fine")
    for tab in (page, other):
        tab.goto(f"{app.url}/runs")
        ui.settle(tab)
    row = f".st-key-data-{older.data_set.id}"
    page.locator(row).get_by_role("button", name="Name").click()
    ui.enter(page, page.get_by_role("textbox", name="kept for good"), "Week one")
    expect(page.locator(row)).to_contain_text("Week one")

    newer = make("newer.csv")  # every row moves down at the other tab's next click
    other.locator(row).get_by_role("button", name="Delete").click()
    expect(other.get_by_role("dialog")).to_contain_text("Week one")
    ui.click(other, "Delete it")
    expect(other.locator(row)).to_have_count(0)
    assert newer.exists and not older.exists
    other.reload()
    ui.click(other, "Undo")
    expect(other.locator(row)).to_contain_text("Week one")
    assert read_marks(older) == {1: "fine"}


def test_setting_aside_keeps_every_row_and_a_download_has_the_other_tabs_marks(
    app, make, page, new_page, tmp_path
):
    run, other = make("aside.csv"), new_page()
    (first, *_) = reviewed(open_corpus_run(run)).findings
    page.goto(f"{app.url}/corpus?run={run.id}")
    ui.click(page, "Read them")
    ui.click(page, "All: fine")
    ui.click(page, "Set aside")
    ui.shows(page.get_by_text("Set aside, but"), first.title, timeout=ui.SLOW)
    other.goto(f"{page.url}&tab=Export")
    ui.finish(other, "text")
    ui.tab(page, "Texts")
    row = int(page.locator(".ta-card .ta-chip").first.inner_text().split()[1]) - 1
    ui.click(page, "Real problem")

    marks = dict.fromkeys(first.rows.tolist(), "fine") | {row: "real problem"}
    table = pd.read_csv(ui.download(other, "Download the table", tmp_path))
    assert len(table) == 310 and table["anomaly_mark"].dropna().to_dict() == marks
    assert table["anomaly_reason"][first.rows].str.contains("Set aside").all()
    assert len(pd.read_csv(ui.download(other, "Download the clean file", tmp_path))) == 309
    ui.click(page, "Bring back")
    expect(page).to_have_url(re.compile(run.id))
    assert read_marks(run) == marks
    ui.go(page, "Runs")
    expect(page.get_by_text(f"set aside: {first.title}")).to_contain_text("encoder: corpus")


def test_a_double_click_marks_only_what_was_shown(app, make, page):
    run = make("double.csv")
    page.goto(f"{app.url}/corpus?run={run.id}&tab=Look+for")
    page.get_by_role("button", name="Yes").hover()
    first = page.locator(".st-key-being-read .ta-chip").first.inner_text()
    for click in (1, 2):  # the slowest double click: the next text is there before the second half
        page.mouse.down(click_count=click)
        page.mouse.up(click_count=click)
        expect(page.locator(".st-key-being-read .ta-chip").first).not_to_have_text(first)
        ui.settle(page)
    assert list(read_marks(run)) == [int(first.split()[1]) - 1]
    ui.click(page, "Undo")
    assert not read_marks(run)


def test_marking_a_log_line_says_how_many_and_offers_it_alone(app, page):
    corpus = read_corpus(ui.ROOT / "tests/fixtures/inputs/exports/templated_logs.csv")
    run = app.make(corpus_request(corpus, CorpusSettings(encoder="corpus", epochs=1)))
    page.goto(f"{app.url}/corpus?run={run.id}&tab=Texts&normal_first=true")
    ui.click(page, re.compile("Fine$"))
    expect(page.get_by_text(f"Marked {len(read_marks(run)):,} lines")).to_be_in_viewport()
    assert len(read_marks(run)) > 100
    ui.click(page, "Only this line")
    (row,) = read_marks(run)
    expect(page.locator(".ta-card .ta-chip").first).to_have_text(f"Row {row + 1:,}")


def test_a_page_reloads_itself_after_the_server_restarts(serve, page, sample, tmp_path):
    request = corpus_request(sample, CorpusSettings(encoder="corpus", epochs=1))
    server, run_id = serve(), run_here(Workspace.of(), request, silent)
    page.goto(f"{server.url}/corpus?run={run_id}&tab=Export")
    ui.finish(page, "text")
    server.kill()
    server.start()
    expect(page.get_by_text("textad was restarted")).to_be_visible()
    ui.finish(page, "text")
    assert len(pd.read_csv(ui.download(page, "Download the table", tmp_path))) == 310


def test_an_adopted_threshold_is_named_everywhere_and_can_be_dropped(app, essay, page):
    adopt_threshold(app.workspace, BreachSettings(), 500.0)
    page.goto(f"{app.url}/runs")
    row = page.locator(f".st-key-run-{essay.id}")
    expect(row).to_contain_text("No change of style found · Threshold 500, adopted")
    row.get_by_role("button", name="Open").click()
    ui.finish(page, "No change of style found")
    expect(page.get_by_text("Threshold 500, adopted from an evaluation")).to_be_visible()
    ui.click(page, "Go back to the default")
    ui.finish(page, "differently")


def test_a_guessed_text_column_can_be_taken_away(app, page, sample_path):
    page.goto(f"{app.url}/home")
    ui.click(page, "Upload texts")
    ui.upload(page, sample_path)
    page.get_by_role("combobox", name="Text column").press("Backspace")
    expect(page.get_by_text("Choose the column with the texts")).to_be_visible()
    expect(page.get_by_role("button", name="Find unusual texts")).to_be_disabled()
    ui.choose(page, "Text column", "channel")
    expect(page.get_by_text("Texts from “channel”.")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_on_a_phone_text_is_legible_and_a_closer_look_is_on_screen(app, make, essay, new_page, scheme):
    page, run = new_page(color_scheme=scheme), make("phone.csv")
    page.set_viewport_size({"width": 390, "height": 800})
    for address in (
        f"document?run={essay.id}",
        f"corpus?run={run.id}",
        f"corpus?run={run.id}&tab=Look+for",
        f"corpus?run={run.id}&tab=Export",
        f"corpus?run={run.id}&tab=Texts&rank=neighbours",
    ):
        page.goto(f"{app.url}/{address}")
        ui.finish(page, " ")
        assert page.evaluate(FAINT) == []
    ui.click(page, "Look closer", 2)
    expect(page.locator(".ta-whole")).to_be_in_viewport(ratio=1)
    ui.click(page, re.compile(r"\bClose$"))
    expect(page.locator(".ta-whole")).to_be_hidden()
    expect(page.get_by_role("button", name="Look closer").nth(2)).to_be_in_viewport()
