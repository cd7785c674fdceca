"""What a user waits for, measured in Chromium. It needs the test requirements.

python -m benchmarks.browser_speed DATA [--parts ...]
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.corpora import arguments, table
from benchmarks.timing import peak_megabytes, posts, short_texts
from tests.browser import harness as ui
from textad.store.data_set import REVIEW

# From the last input event until the changed text is drawn. Polling would take a core from the app.
WATCH = """selector => {
    const read = () => [...document.querySelectorAll(selector)].map(node => node.textContent).join();
    const before = read();
    let input = 0;
    for (const kind of ["keyup", "pointerup"]) addEventListener(kind, () => input = performance.now(), true);
    window.waited = new Promise(done => {
        const observer = new MutationObserver(() => {
            if (read() === before) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => done(performance.now() - input)));
        });
        observer.observe(document.body, {subtree: true, childList: true, characterData: true});
    });
}"""
CARDS, ANSWER, FINDINGS = ".ta-card", ".ta-answer", ".ta-theme"


def report(page: Page, name: str, watched: str, action: Callable[[int], object]) -> None:
    waits = []
    for turn in range(5):
        page.evaluate(WATCH, watched)
        action(turn)
        waits.append(page.evaluate("window.waited") / 1000)
        ui.settle(page)
        page.wait_for_timeout(500)
    print(f"{name}: median {statistics.median(waits):.2f} s, slowest {max(waits):.2f} s", flush=True)


def analyse(page: Page, server: ui.Server, rows: pd.DataFrame, folder: Path) -> None:
    """Upload the rows and wait for the run. A run that is in the cache folder already is only opened."""
    count = len(rows)
    rows.to_parquet(folder / "posts.parquet")
    page.goto(f"{server.url}/corpus")
    ui.upload(page, folder / "posts.parquet")
    page.get_by_role("button", name="Find unusual texts").click(timeout=ui.SLOW)
    started = time.perf_counter()
    page.get_by_text("Provisional ranking").or_(page.locator(FINDINGS)).first.wait_for(timeout=ui.SLOW)
    if page.locator(FINDINGS).count():
        return
    print(
        f"{count:,} texts: provisional ranking {time.perf_counter() - started:.1f} s after the click",
        flush=True,
    )
    address, (worker,) = page.url, psutil.Process(server.process.pid).children()
    page.goto("about:blank")  # on two cores, drawing the progress would slow the worker
    peak = peak_megabytes(worker)
    print(
        f"{count:,} texts: finished after {time.perf_counter() - started:.0f} s, {peak:,.0f} MB",
        flush=True,
    )
    page.goto(address)
    page.locator(FINDINGS).first.wait_for(timeout=ui.SLOW)


def launch(page: Page, server: ui.Server, data: Path, folder: Path) -> None:
    server.kill()
    started = time.perf_counter()
    page.goto(server.start().url)
    page.get_by_role("button", name="Open the sample essay").wait_for()
    print(f"home page: {time.perf_counter() - started:.1f} s after launch")


def medium(page: Page, server: ui.Server, data: Path, folder: Path) -> None:
    analyse(page, server, posts(data, 10_000), folder)


def large(page: Page, server: ui.Server, data: Path, folder: Path) -> None:
    for marks in server.home.rglob(REVIEW):  # of an earlier benchmark
        marks.unlink()
    analyse(page, server, short_texts(data, 1_000_000), folder)
    page.wait_for_timeout(3000)
    ui.tab(page, "Texts")
    slider, search = page.get_by_role("slider", name="Threshold"), page.get_by_placeholder("Search the texts")

    def searching(turn: int) -> None:
        search.fill(("flight", "card", "music", "the", "")[turn])
        search.press("Enter")

    def choosing(label: str, turn: int) -> None:
        page.get_by_role("combobox", name=label, exact=True).click()
        page.get_by_role("option").nth((turn + 1) % 5).click()

    report(page, "threshold", ANSWER, lambda turn: slider.press("ArrowLeft"))
    report(page, "search", CARDS, searching)
    report(page, "theme filter", CARDS, lambda turn: choosing("Theme", turn))
    report(page, "rank by", CARDS, lambda turn: choosing("Rank by", turn))
    report(
        page,
        "select a text",
        ".ta-whole",
        lambda turn: page.get_by_role("button", name="Look closer").nth(turn + 1).click(),
    )
    report(
        page, "mark", CARDS, lambda turn: page.get_by_role("button", name="Real problem").nth(turn).click()
    )
    for name in ("Overview", "Themes", "Export", "Look for"):
        started = time.perf_counter()
        ui.tab(page, name)
        print(f"first visit to {name}: {time.perf_counter() - started:.1f} s", flush=True)
    report(page, "an answer in a search", ".ta-whole", lambda turn: page.keyboard.press("yn"[turn % 2]))
    ui.tab(page, "Map")
    page.wait_for_timeout(2000)

    def lasso(turn: int) -> None:
        area = page.locator(".js-plotly-plot .nsewdrag")
        area.scroll_into_view_if_needed()
        box = area.bounding_box() or {"x": 0.0, "y": 0.0, "width": 0.0, "height": 0.0}
        left, width = box["x"] + box["width"] * (0.2 + 0.12 * turn), box["width"] / 10
        page.mouse.move(left, box["y"] + 5)
        page.mouse.down()
        for x, y in ((width, 5), (width, box["height"] - 5), (0, box["height"] - 5)):
            page.mouse.move(left + x, box["y"] + y, steps=3)
        page.mouse.up()

    report(page, "lasso on the map", CARDS, lasso)
    ui.tab(page, "Export")
    page.set_default_timeout(ui.SLOW)
    for name in ("Download the table", "Download the report"):
        started = time.perf_counter()
        size = ui.download(page, name, folder).stat().st_size / 2**20
        print(f"{name}: {time.perf_counter() - started:.0f} s, {size:,.0f} MB", flush=True)
    print(f"the server: {psutil.Process(server.process.pid).memory_info().rss / 2**20:,.0f} MB")


def thesis(page: Page, server: ui.Server, data: Path, folder: Path) -> None:
    books = table(data, "books")
    text = "\n\n".join([*books.query("author == 'Ford'")["text"], *books.query("author == 'Dewey'")["text"]])
    (folder / "thesis.txt").write_text(text, encoding="utf-8")
    page.goto(f"{server.url}/document")
    ui.upload(page, folder / "thesis.txt")
    ui.click(page, "Analyse")
    slider = page.get_by_role("slider", name="Breach threshold")
    slider.wait_for(timeout=3_600_000)
    page.wait_for_timeout(3000)
    watched = ".ta-answer, .ta-small, .ta-linked"
    report(
        page,
        f"breach threshold, {len(text.split()):,} words",
        watched,
        lambda turn: slider.press(("Home", "End")[turn % 2]),
    )


PARTS = {"launch": launch, "medium": medium, "large": large, "thesis": thesis}

if __name__ == "__main__":
    given = arguments(__doc__, tuple(PARTS))
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = ui.launch(playwright)
        for part in given.parts:
            # The long runs stay in the cache folder. The medium one must not warm their encodings.
            running = ui.Server(Path(scratch) if part == "medium" else given.cache / "browser").start()
            try:
                with browser.new_page(viewport={"width": 1360, "height": 1000}) as tab:
                    PARTS[part](tab, running, given.data, Path(scratch))
            finally:
                running.kill()
