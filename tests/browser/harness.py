"""A real server and a real browser."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
SLOW = 180_000
expect.set_options(timeout=30_000)


def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("TEXTAD_TEST_BROWSER") or next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    return playwright.chromium.launch(executable_path=chromium(), args=quiet)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def __init__(self, home, **environment):
        self.home, self.port = Path(home), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | {"TEXTAD_HOME": str(home), "PYTHONPATH": str(ROOT)} | environment
        self.home.mkdir(parents=True, exist_ok=True)
        self.log = self.home / "server.log"

    def start(self):
        command = [sys.executable, "-m", "textad", "--no-browser", "--port", str(self.port)]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                command, env=self.environment, cwd=self.home, stdout=log, stderr=log
            )
        for _ in range(1200):
            try:
                urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=5).close()
                return self
            except OSError:
                assert self.process.poll() is None, self.log.read_text()
                time.sleep(0.05)
        raise TimeoutError("the server did not start")

    def check_log(self):
        if "Traceback" in (printed := self.log.read_text()):
            raise AssertionError(re.sub(r"\x1b\[[\d;]*m", "", printed)[-2500:])

    def kill(self):
        self.process.kill()
        self.process.wait()


def settle(page):
    """Wait until the script has run to its end."""
    page.wait_for_timeout(350)
    expect(page.get_by_test_id("stApp")).to_have_attribute(
        "data-test-script-state", "notRunning", timeout=SLOW
    )
    expect(page.get_by_test_id("stException")).to_have_count(0)


def click(page, name, nth=0):
    page.get_by_role("button", name=name).nth(nth).click()
    settle(page)


def pick(page, label):
    """A radio button, a toggle or a segment."""
    page.get_by_text(label).click()
    settle(page)


def enter(page, field, text):
    field.fill(text)
    field.press("Enter")
    settle(page)


def expand(page, title):
    """Waits for the panel to stop opening, or a button in it would slide from under the pointer."""
    page.get_by_text(title, exact=True).click()
    page.wait_for_function(
        """title => [...document.querySelectorAll("details[open]")].some(
            panel => panel.textContent.includes(title) && !panel.style.height && !panel.getAnimations().length
        )""",
        arg=title,
    )


def tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    settle(page)


def go(page, title):
    page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
    settle(page)


def open_list(page, label):
    box = page.get_by_role("combobox", name=label).first
    box.scroll_into_view_if_needed()
    # A scroll is reported at the next frame, and would close a list that had just opened.
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    box.click()
    return box


def choose(page, label, option):
    open_list(page, label)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def upload(page, files, nth=0):
    settle(page)
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").nth(nth).set_input_files(files)
    page.wait_for_timeout(500)
    settle(page)


def answer(page):
    return page.locator(".ta-answer")


def shows(elements, text, **options):
    """Mid-run an element can stand beside its stale copy. A list of one waits that out; a lone text fails at once."""
    expect(elements).to_have_text([re.compile(re.escape(text))], **options)


def alerts(page, text):
    shows(page.get_by_role("alert"), text)


def finish(page, text="stand"):
    shows(answer(page), text, timeout=SLOW)
    settle(page)
    return answer(page).inner_text()


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    path = Path(folder) / started.value.suggested_filename
    started.value.save_as(path)
    return path


def slide(page, label, key, times=1):
    slider = page.get_by_role("slider", name=label).first
    slider.focus()
    for _ in range(times):
        slider.press(key)
    page.wait_for_timeout(300)
    settle(page)


def slider_value(page, label):
    return float(page.get_by_role("slider", name=label).first.input_value())


def drag(page, label, share):
    """To a share of the slider's width."""
    slider = page.get_by_test_id("stSlider").filter(has=page.get_by_role("slider", name=label))
    slider.scroll_into_view_if_needed()
    track, thumb = slider.bounding_box(), slider.get_by_role("slider").locator("../..").bounding_box()
    page.mouse.move(thumb["x"] + thumb["width"] / 2, middle := thumb["y"] + thumb["height"] / 2)
    page.mouse.down()
    page.mouse.move(track["x"] + share * track["width"], middle, steps=4)
    page.mouse.up()
    page.wait_for_timeout(300)
    settle(page)


@contextmanager
def popover(page, label):
    page.get_by_role("button", name=label).click()
    body = page.get_by_test_id("stPopoverBody")
    expect(body).to_be_visible()
    yield
    for _ in range(3):  # the first press may only close a list inside it
        if body.is_visible():
            page.keyboard.press("Escape")
            page.wait_for_timeout(150)
    expect(body).to_be_hidden()
    settle(page)


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def wander(walk, steps=60):
    """Takes the walk's `step_` methods, each as often as the others, in random order, and checks after each."""
    names = [name for name in dir(walk) if name.startswith("step_")]
    names = (names * steps)[:steps]
    walk.random.shuffle(names)
    walk.check()
    for number, name in enumerate(names):
        print(number, name, walk.page.url)  # shown when a check fails
        getattr(walk, name)()
        walk.check()
