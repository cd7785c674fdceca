"""From the first screen to a renamed theme, and to a tag in an export."""

from dataclasses import replace
from urllib.parse import unquote_plus

import pandas as pd
from playwright.sync_api import expect

from tests.browser import harness as ui
from textad.anomaly.settings import CorpusSettings
from textad.store.corpus_runs import corpus_request


def test_a_theme_is_renamed_and_a_description_becomes_a_tag(app, page, new_page, sample, tmp_path):
    corpus = replace(sample, table=sample.table.assign(file="tags"))  # a data set of its own
    run, other = app.make(corpus_request(corpus, CorpusSettings(epochs=2))), new_page()
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(f"{app.url}/corpus?run={run.id}")
    ui.finish(page)
    box = page.get_by_placeholder("What are you looking for?")
    for part in (box, page.locator(".ta-finding").first, page.locator(".ta-theme").last):
        expect(part).to_be_in_viewport(ratio=1)
    count = page.locator(".ta-theme b").first.inner_text()
    ui.click(page, "Read this theme")
    ui.shows(page.get_by_text(" shown · "), f"{count} texts shown")
    ui.tab(page, "Themes")
    ui.enter(page, page.get_by_role("textbox", name="Its name"), "**Ours**")
    other.goto(f"{app.url}/corpus?run={run.id}")
    expect(other.locator(".ta-theme").first).to_contain_text("**Ours**")

    ui.tab(page, "Overview")
    ui.enter(page, box, "forgotten password")
    reading, said = page.locator(".st-key-being-read"), {}
    for _ in range(8):
        chip = reading.locator(".ta-chip").first.inner_text()
        row = int(chip.split()[1]) - 1
        said[row] = "yes" if "password" in sample.texts[row].lower() else "no"
        page.keyboard.press(said[row][0])
        expect(reading.locator(".ta-chip").first).not_to_have_text(chip)
        ui.settle(page)
    assert "password" not in unquote_plus(page.url)
    ui.click(page, "Apply to the rest")
    ui.click(page, "How many are left?")
    expect(page.get_by_text("100 to go")).to_be_visible()
    expect(page.get_by_text("95% confidence")).to_have_count(0)

    ui.tab(other, "Export")
    table = pd.read_csv(ui.download(other, "Download the table", tmp_path))
    tag = table["tag_forgotten password"]
    assert tag[list(said)].to_dict() == said and set(tag) >= {"guessed yes", "guessed no"}
    assert (table["anomaly_context"] == "**Ours**").sum() == int(count)
