"""From a table with dates and labels to an export with accepted labels."""

import re

import pandas as pd
from playwright.sync_api import expect

from tests.anomaly.test_other_columns import USUAL, tickets
from tests.browser import harness as ui


def test_dates_labels_and_words_to_ignore(app, page, tmp_path):
    table = tickets()
    table["Created"] = [f"{(day.day + 2) // 3:02}/05/2024" for day in table["Created"]]
    table["category"] = "**" + table["category"] + "**"
    page.goto(f"{app.url}/corpus")
    ui.upload(page, ui.file("tickets.csv", table.to_csv(index=False)))
    expect(page.get_by_role("button", name="Find unusual texts")).to_be_disabled()
    ui.pick(page, re.compile("^The day$"))
    expect(page.get_by_text("1 May 2024 to 10 May 2024.")).to_be_visible()
    ui.click(page, "Find unusual texts")
    ui.finish(page, "text")
    expect(page.locator(".ta-theme").first).to_be_visible()
    ui.expand(page, "What was checked, and what that can't see")
    expect(page.locator(".ta-checks th")).to_contain_text(
        ["Texts of another kind", "New over time", "Labels"]
    )
    titles = page.locator(".ta-finding h3").all_inner_texts()
    ui.click(
        page, "Read them", next(at for at, title in enumerate(titles) if "new since 9 May 2024" in title)
    )
    expect(page.locator(".ta-finding .ta-trend .ta-bin")).to_have_count(10)
    for place in (at for at, title in enumerate(titles) if "at odds with" in title):
        ui.tab(page, "Overview")
        ui.click(page, "Read them", place)
        expect(page.locator(".ta-label").first).to_contain_text("→ likelier: **")
        ui.click(page, "Accept all suggestions")
    ui.click(page, "Clear")

    with ui.popover(page, "Filters"):
        ui.slide(page, "Dates", "End")
    last_day = (table["Created"] == "10/05/2024").sum()
    ui.shows(page.get_by_text(" shown · "), f"{last_day} texts shown")
    page.reload()
    expect(page.locator(".st-key-differences .ta-setting")).to_have_text("10 May 2024")

    ui.tab(page, "Themes")
    expect(page.locator(".ta-trend .ta-bin")).to_have_count(10)
    ui.open_list(page, "Words to ignore").press_sequentially("See the")
    page.get_by_role("option", name="Add: See the").click()
    page.keyboard.press("Escape")
    ui.click(page, "Analyse again")
    expect(page.get_by_text("Ignored: see the.")).to_be_visible(timeout=ui.SLOW)
    ui.tab(page, "Export")
    exported = pd.read_csv(ui.download(page, "Download the table", tmp_path))
    assert exported["anomaly_label"].dropna().to_dict() == {row: f"**{USUAL[row % 3]}**" for row in range(5)}
    assert exported["category"].tolist() == table["category"].tolist()
