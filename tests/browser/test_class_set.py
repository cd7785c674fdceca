"""A teacher works through a class."""

import re

import pandas as pd
from playwright.sync_api import expect

from tests.breach.test_overlaps import PASSAGE, TASK, essays, prose
from tests.browser import harness as ui


def test_working_through_a_class(app, page, tmp_path):
    texts = essays(4, e0=TASK, e1=PASSAGE, e2=TASK, e3=f"{PASSAGE} {prose(1)} {TASK}")
    page.goto(f"{app.url}/document")
    ui.upload(
        page,
        [*(ui.file(f"{name}.txt", text) for name, text in texts.items()), ui.file("scan.pdf", "%PDF-1.4")],
    )
    ui.click(page, "Analyse")
    ui.finish(page, "shared passages in 4")
    expect(page.get_by_test_id("glide-cell-1-4")).to_contain_text("Not read. scan.pdf is damaged")

    ui.choose(page, "Sort by", "Words shared")
    expect(page.get_by_test_id("glide-cell-0-0")).to_have_text("e3.txt")
    page.get_by_test_id("stDataFrame").click(position={"x": 40, "y": 50})
    expect(page.locator(".ta-over")).to_have_text("e3.txt")
    ui.click(page, "Next")
    expect(page.locator(".ta-over")).to_have_text("e1.txt")
    page.get_by_role("radio", name="Follow up").click()
    ui.settle(page)
    ui.enter(page, page.get_by_role("textbox", name="Your note"), "=Ask **both**")
    assert (
        PASSAGE[:80]
        in ui.download(page, "Report", tmp_path).read_text(encoding="utf-8").split("<h2>Shared")[1]
    )

    ui.click(page, "Side by side")
    expect(page.locator(".ta-side a")).to_have_text([f"1{PASSAGE[:-1]}"] * 2)
    page.locator(".ta-side a").first.click()
    expect(page.locator(".ta-side a:target")).to_have_id("shared-1-1")
    expect(page.locator(".js-plotly-plot .point")).to_have_count(8)

    ui.tab(page, "Add files")
    ui.pick(page, "The task sheet")
    ui.upload(page, ui.file("task.txt", TASK))
    ui.click(page, "Add them")
    ui.finish(page, "shared passages in 2")
    ui.tab(page, "Add files")
    ui.pick(page, "Late essays")
    ui.upload(page, ui.file("late.txt", texts["e0"]))
    ui.click(page, "Add them")
    ui.finish(page, "of 5 documents; shared passages in 4")

    page.get_by_role("radio", name="XLSX").click()
    ui.settle(page)
    table = pd.read_excel(ui.download(page, "Download the table", tmp_path), engine="calamine").set_index(
        "Document"
    )
    assert table.index.tolist() == ["e0.txt", "late.txt", "e1.txt", "e3.txt", "e2.txt", "scan.pdf"]
    assert table.loc["e1.txt", ["Mark", "Note", "Words shared"]].tolist() == [
        "follow up",
        "=Ask **both**",
        60,
    ]
    assert re.fullmatch(r"e0.txt \(same file\)", table["Shared with"]["late.txt"])
