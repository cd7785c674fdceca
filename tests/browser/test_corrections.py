"""The form shows how a file was read, and lets that be corrected."""

from playwright.sync_api import expect

from tests.browser import harness as ui

POLISH = "Zamówienie nie dotarło, proszę o zwrot pieniędzy."


def test_a_guessed_code_page_and_a_typed_separator(app, page):
    lines = [*(f"Parcel {number} isn’t **here**, and it is late" for number in range(60)), POLISH]
    content = "".join(f"{number}~{line}\r\n" for number, line in enumerate(["text", *lines]))
    page.goto(f"{app.url}/corpus")
    ui.upload(page, {"name": "a.csv", "mimeType": "text/csv", "buffer": content.encode("cp1250")})
    note = page.get_by_text("The file is not UTF-8")
    expect(note).to_contain_text("Parcel 0 isn’t **here**")
    expect(note).to_contain_text("Zamówienie nie dotar")
    assert len(note.inner_text().splitlines()) == 7

    ui.choose(page, "Encoding", "cp1250 (Central European)")
    ui.open_list(page, "Separator").press_sequentially("~")
    page.get_by_role("option", name="Add: ~").click()
    ui.settle(page)
    expect(page.get_by_text("61 rows, CSV, cp1250, separated by ~")).to_be_visible()
    expect(note).to_have_count(0)
