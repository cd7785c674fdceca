import json
import re
import time
from contextlib import contextmanager

import pandas as pd
from playwright.sync_api import expect

from tests.browser import harness as ui
from tests.browser.harness import file
from tests.stores import worker_of
from textad import CorpusDetector
from textad.store import jobs


@contextmanager
def paused_in_training(job):
    """Holds the worker once its loss curve has grown, so that it can't outrun the browser."""
    worker, seen = worker_of(job), max(len(job.state().losses), 1)
    while len(job.state().losses) <= seen:
        assert job.ticket
        time.sleep(0.02)
    worker.suspend()
    try:
        yield
    finally:
        worker.resume()


def test_a_whole_review(serve, page, sample, sample_path, tmp_path):
    server = serve()
    page.goto(f"{server.url}/corpus")  # a deep link on a cold server
    expect(page.get_by_test_id("stTopNavLink")).to_have_count(5)
    ui.upload(page, sample_path)
    expect(page.get_by_text("Texts from “message”")).to_be_visible()
    ui.expand(page, "Advanced")
    ui.enter(page, page.get_by_role("spinbutton", name="Training length"), "250")
    ui.click(page, "Find unusual texts")

    ui.shows(ui.answer(page), "Working on it")
    (job,) = jobs.queue()
    chart = page.get_by_test_id("stVegaLiteChart")
    curve = chart.locator(".mark-line path")
    with paused_in_training(job):
        page.reload()
        expect(page.get_by_text("Provisional ranking")).to_be_visible()
        expect(page.get_by_text(re.compile("Learning the themes.*left"))).to_be_visible()
        expect(chart).to_contain_text("Loss")
        drawing, shorter = chart.locator("svg.marks").element_handle(), curve.get_attribute("d")
    with paused_in_training(job):
        expect(curve).not_to_have_attribute("d", shorter)
        assert drawing.evaluate("node => node.isConnected"), "the curve blinks if it is rebuilt as it grows"
        ui.go(page, "Home")
        ui.go(page, "Corpus")
        expect(chart).to_be_visible()
    at_first = ui.finish(page)

    expected = CorpusDetector(epochs=250).fit(sample).results_
    ui.tab(page, "Export")
    exported = pd.read_csv(ui.download(page, "Download the table", tmp_path), keep_default_na=False)
    pd.testing.assert_frame_equal(exported[expected.columns], expected, check_dtype=False, atol=1e-5)

    ui.tab(page, "Texts")
    ui.slide(page, "Threshold", "PageDown", 3)
    expect(ui.answer(page)).not_to_have_text(at_first)
    lowered = ui.answer(page).inner_text()
    page.reload()
    assert ui.finish(page) == lowered
    ui.choose(page, "Highlight", "Attention of theme")
    expect(page.locator(".ta-whole mark.ta-attention").first).to_be_visible()

    ui.enter(page, page.get_by_placeholder("Search the texts"), "FOOTBALL")
    expect(page.locator(".ta-card")).to_have_count(2)
    ui.click(page, "All shown: real problem")
    expect(page.get_by_text("· 2 marked")).to_be_visible()

    server.kill()
    server.start()
    page.goto(f"{server.url}/runs")
    expect(page.get_by_text("has marks")).to_be_visible()
    ui.click(page, "Open")
    ui.tab(page, "Texts")
    expect(page.get_by_text("2 marked")).to_be_visible()

    ui.tab(page, "Map")
    area = page.locator(".js-plotly-plot .nsewdrag")
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    page.mouse.move(box["x"] + 3, box["y"] + 3)
    page.mouse.down()
    for right, down in ((0.5, 0.01), (0.5, 0.99), (0.01, 0.99)):
        page.mouse.move(box["x"] + right * box["width"], box["y"] + down * box["height"], steps=5)
    page.mouse.up()
    ui.settle(page)
    assert 20 < int(page.get_by_text(re.compile(r"\d+ selected")).inner_text().split()[0]) < 290
    selected = page.get_by_text(re.compile(r"\d+ selected")).inner_text()
    ui.tab(page, "Themes")
    ui.tab(page, "Map")
    expect(page.locator(".js-plotly-plot .selectionlayer path").first).to_be_attached()
    expect(page.get_by_text(selected)).to_be_visible()

    ui.tab(page, "Export")
    ui.pick(page, "Keep one of each set of copies (2 rows)")
    cleaned = pd.read_csv(ui.download(page, "Download the clean file", tmp_path))
    assert len(cleaned) == len(sample.texts) - 4 and not cleaned["message"].str.contains("football").any()
    changes = pd.read_csv(ui.download(page, "Download the changes", tmp_path))
    assert sorted(changes["anomaly_why"].str[:6]) == ["A copy", "A copy", "Marked", "Marked"]
    assert "marked: real problem" in ui.download(page, "Download the report", tmp_path).read_text()
    assert CorpusDetector.load(ui.download(page, "Download the detector", tmp_path)).epochs == 250

    ui.click(page, "Score a new batch")
    ui.upload(
        page,
        file("week2.txt", "Where is my parcel?\nI need a refund.\nSaturn has wide icy rings and moons.\n"),
    )
    ui.click(page, "Find unusual texts")
    assert ui.finish(page).startswith("1 of 3 texts stands out")
    expect(page.locator(".ta-over")).to_have_text("week2.txt, compared with sample_tickets.csv")
    expect(page.locator(".ta-theme").first).to_contain_text("→")


def test_bad_input_cancel_and_a_killed_server(serve, page):
    server = serve()
    page.goto(f"{server.url}/corpus")
    for name, text, message in [("empty.csv", "", "is empty"), ("numbers.csv", "a,b\n1,2\n3,4\n", "column")]:
        ui.upload(page, file(name, text))
        ui.alerts(page, message)
        page.reload()
    ui.pick(page, re.compile("^Paste$"))
    page.get_by_placeholder("One text per line").fill("A cat sat\nA dog ran\nA mouse hid")
    ui.click(page, "Use this text")
    ui.click(page, "Find unusual texts")
    ui.alerts(page, "at least 5")

    ui.go(page, "Home")
    ui.click(page, "Open the sample corpus")
    cancel = page.get_by_role("button", name="Cancel").bounding_box()
    ui.click(page, "Cancel")
    ui.alerts(page, "cancelled")
    assert page.get_by_role("button", name="Discard").bounding_box()["x"] > cancel["x"] + 3 * cancel["width"]
    ui.click(page, "Discard")
    page.reload()
    ui.click(page, "Undo")
    ui.go(page, "Runs")
    ui.click(page, "Open")
    ui.click(page, "Start again")
    (job,) = jobs.queue()
    server.kill()
    server.start()
    page.reload()
    ui.alerts(page, "interrupted")
    assert not job.ticket
    ui.go(page, "Runs")
    page.get_by_role("button", name="Start again").click()
    expect(page.get_by_role("button", name="Delete")).to_be_visible(timeout=ui.SLOW)

    ui.go(page, "Home")
    ui.click(page, "Open the sample corpus")
    assert "stand" in ui.answer(page).inner_text() and not jobs.queue()
    ui.go(page, "Runs")
    ui.click(page, "Delete")
    ui.click(page, "Delete it")
    expect(page.get_by_text("There are no runs yet")).to_be_visible()


def test_awkward_files_are_read_in_the_app(app, page):
    inputs = ui.ROOT / "tests" / "fixtures" / "inputs"
    url = app.url
    for name, expected in json.loads((inputs / "expected.json").read_text(encoding="utf-8")).items():
        if "texts" in expected:
            page.goto(f"{url}/corpus")
            ui.upload(page, inputs / name)
            expect(page.get_by_text(f"{name}: {len(expected['texts'])} rows")).to_be_visible()
            expect(page.get_by_test_id("glide-cell-0-0")).to_have_text(expected["texts"][0])
        elif "sentences" in expected:
            page.goto(f"{url}/document")
            ui.upload(page, inputs / name)
            ui.expand(page, "Check the text that was read")
            expect(page.get_by_test_id("stText")).to_have_text(" ".join(expected["sentences"]))


def test_markup_stays_text_and_fetches_nothing(serve, page, sample):
    server, requests = serve(), []
    page.on("request", lambda request: requests.append(request.url))
    markup = "![x](missing.png) **bold** :red[hi] <img src=missing.png> $5 and $10 :smile:"
    table = pd.DataFrame(
        {f"text {markup}": [*sample.texts[:40], markup, f"{markup} zebra okapi"], markup: markup}
    )
    page.goto(f"{server.url}/corpus")
    ui.upload(page, file(f"{markup}.csv", table.to_csv(index=False)))
    ui.expand(page, "Correct how it was read")  # such a header is taken for a row
    ui.enter(page, page.get_by_role("spinbutton", name="Header row"), "1")
    expect(page.get_by_text(f"Texts from “text {markup}”")).to_be_visible()
    ui.click(page, "Find unusual texts")
    ui.finish(page)
    expect(page.locator(".ta-over")).to_have_text(f"{markup}.csv")
    ui.tab(page, "Texts")
    ui.enter(page, page.get_by_placeholder("Search the texts"), "<img")
    expect(page.locator(".ta-excerpt")).to_contain_text([markup, markup])
    ui.slide(page, "Threshold", "Home")
    ui.click(page, "Filters")
    ui.choose(page, "Filter by column", markup)
    page.keyboard.press("Escape")
    page.locator(".ta-over").click()
    for name in ("Overview", "Themes", "Look for", "Map"):
        ui.tab(page, name)
    ui.choose(page, "Colour by", "Column")
    expect(page.locator(".legendtext")).to_contain_text("![x](missing.png) **bold** :red[hi]")
    ui.tab(page, "Try a text")
    page.get_by_role("textbox", name="A new text").fill(markup)
    ui.click(page, "Score it")
    expect(page.locator(".ta-whole")).to_have_text(markup)
    for name in ("Export", "Settings"):
        ui.tab(page, name)
    ui.go(page, "Runs")
    expect(page.get_by_text(f"{markup}.csv")).to_be_visible()

    ui.go(page, "Document")
    essay = (ui.ROOT / "assets" / "sample_document.txt").read_text(encoding="utf-8")
    ui.upload(
        page, [file(f"{markup}.txt", f"{markup}.\n\n{essay}"), file(f"{markup}.pdf", "%PDF-1.4 broken")]
    )
    ui.alerts(page, f"{markup}.pdf")
    ui.click(page, "Analyse")
    ui.finish(page, "differently")
    expect(page.get_by_text(f"{markup}.").last).to_be_visible()
    assert [
        url for url in requests if "missing" in url or not url.startswith((server.url, "blob:", "data:"))
    ] == []


def test_with_no_hub_the_page_says_so_and_carries_on(serve, page, tmp_path):
    nowhere = {"HF_ENDPOINT": f"http://127.0.0.1:{ui.free_port()}", "HF_HUB_CACHE": str(tmp_path)}
    page.goto(serve(**nowhere).url)
    ui.click(page, "Open the sample corpus")
    ui.alerts(page, "Hugging Face can't be reached")
    ui.finish(page)
    expect(page.get_by_role("button", name="Try the download again")).to_be_visible()
    ui.go(page, "Home")
    ui.click(page, "Open the sample essay")
    ui.finish(page, "differently")
    expect(page.get_by_role("alert").first).to_contain_text("could not be downloaded")


def test_an_opened_text_is_highlighted_past_what_was_read_for_its_score(app, page, sample):
    story = (ui.ROOT / "assets" / "sample_document.txt").read_text(encoding="utf-8")
    long = " ".join(story.split()[:900])
    page.goto(f"{app.url}/corpus")
    ui.upload(page, file("long.csv", pd.DataFrame({"text": [long, *sample.texts[:60]]}).to_csv(index=False)))
    ui.click(page, "Find unusual texts")
    ui.finish(page)
    ui.tab(page, "Texts")
    ui.enter(page, page.get_by_placeholder("Search the texts"), long[:40])
    ui.choose(page, "Highlight", "Attention of theme")
    whole = page.locator(".ta-whole")
    expect(whole).to_have_text(long)
    unmarked_end = whole.inner_html().rpartition("</mark>")[2]
    assert len(unmarked_end) < len(long) / 5
