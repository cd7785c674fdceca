"""Two tabs, bulk marks, refits, deleting, and small screens."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser import harness as ui
from textad.anomaly.settings import CorpusSettings
from textad.breach.analysis import BreachSettings, plain_document
from textad.evaluation.truths import DocumentSet
from textad.runs.adopted import adopt_threshold
from textad.runs.corpus_runs import corpus_request
from textad.runs.document_runs import documents_request
from textad.runs.marks import read_marks, set_marks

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
    def run(name):
        return app.make(
            corpus_request(replace(sample, name=name), CorpusSettings(encoder="corpus", epochs=2))
        )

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
    other.goto(f"{address}&tab=Groups&theme=99&weights=[1]&threshold=high")  # an old link, and a mangled one
    at_first = ui.finish(other)
    expect(other.get_by_role("tab", selected=True)).to_have_text("Findings")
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
    ui.click(page, "Undo")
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
    expect(page.get_by_role("tab", selected=True)).to_have_text("Findings")
    assert read_marks(app.workspace.run(re.search(r"run=(\w+)", page.url)[1])) == marks


def test_deleting_is_bound_to_the_run_and_names_outlast_another_tab(app, make, page, new_page):
    older, other = make("older.csv"), new_page()
    set_marks(older, [1], "fine")
    for tab in (page, other):
        tab.goto(f"{app.url}/runs")
        ui.settle(tab)
    row = f".st-key-run-{older.id}"
    page.locator(row).get_by_role("button", name="Name").click()
    ui.enter(page, page.get_by_role("textbox", name="kept for good"), "Week one")
    expect(page.locator(row)).to_contain_text("Week one")

    newer = make("newer.csv")  # every row moves down at the other tab's next click
    other.locator(row).get_by_role("button", name="Delete").click()
    expect(other.get_by_role("dialog")).to_contain_text("Week one")
    ui.click(other, "Delete it")
    expect(other.locator(row)).to_have_count(0)
    assert newer.exists and not older.exists
    ui.click(other, "Undo")
    expect(other.locator(row)).to_contain_text("Week one")
    assert read_marks(older) == {1: "fine"}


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
