"""A teacher works through a class."""

import re
from dataclasses import replace

import pandas as pd
from playwright.sync_api import expect

from tests.breach.test_overlaps import PASSAGE, TASK, essays, prose
from tests.breach.test_present_day import CHATBOT, PUPIL
from tests.browser import harness as ui
from tests.store.test_class_sets import SETTINGS, handed_in
from textad.store.document_runs import documents_request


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


def test_a_widely_shared_passage_marking_in_order_and_an_unreadable_file(app, page):
    texts = {f"{name}.txt": text for name, text in essays(7, **{f"e{at}": TASK for at in range(6)}).items()}
    run = app.make(documents_request(handed_in(texts | {"photo.jpg": "x"}), SETTINGS))
    page.goto(f"{app.url}/document?run={run.id}&sort=Mark")
    ui.finish(page, "1 widely shared passage")
    ui.alerts(page, "photo.jpg was passed over. If it is a document, save it as")
    ui.enter(page, page.get_by_role("textbox", name="Your note"), "Ask for a file")
    ui.choose(page, "Open", "e5.txt")
    for name in ("e6.txt", "photo.jpg"):
        page.get_by_role("radio", name="Fine").click()
        ui.settle(page)
        ui.click(page, "Next")
        expect(page.locator(".ta-over")).to_have_text(name)
    expect(page.get_by_role("textbox", name="Your note")).to_have_value("Ask for a file")

    ui.click(page, "All documents")
    ui.tab(page, "Shared passages")
    expect(page.get_by_text("45 words are in 6 of 7 documents: e0.txt, e1.txt")).to_be_visible()
    ui.click(page, "This is the task")
    expect(page.get_by_text("Left out as the task")).to_be_visible()
    expect(ui.answer(page)).not_to_contain_text("widely")
    ui.click(page, "Put it back")
    ui.finish(page, "1 widely shared passage")


def test_the_first_screen_and_a_click_on_a_border(app, page):
    sample = (ui.ROOT / "assets" / "sample_document.txt").read_text(encoding="utf-8")
    hidden = "\n\n".join([*PUPIL[:2], f"“{CHATBOT}”", PUPIL[2]])
    given = handed_in({"a.txt": sample, "b.txt": hidden})
    run = app.make(documents_request(given, SETTINGS))
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(f"{app.url}/document?run={run.id}&document=1")
    ui.finish(page, "No change of style found")
    expect(page.get_by_role("alert").first).to_contain_text("would have been marked: sentences 11 to 15")
    expect(page.get_by_text("Left out as quotations: 88 of 291 words.")).to_be_in_viewport()
    for part in (page.get_by_test_id("stSlider"), page.get_by_role("button", name="Report")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(page.locator(".ta-linked figure image")).to_be_in_viewport(ratio=0.9)

    run = app.make(documents_request(given, replace(SETTINGS, lens="any")))
    page.goto(f"{app.url}/document?run={run.id}&document=0")
    ui.finish(page, "changes of style or subject")
    strip = page.locator("path[data-border]").nth(1)
    sentence, box = (
        strip.get_attribute("data-border"),
        page.locator(f"rect[data-sentence='{strip.get_attribute('data-border')}']").bounding_box(),
    )
    page.mouse.click(box["x"] - 1, box["y"] + 20)
    expect(page.get_by_role("combobox", name="Border")).to_have_value(
        f"Border 2: sentence {int(sentence) + 1}"
    )
