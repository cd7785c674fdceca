import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.harness import Server, chromium, launch


@pytest.fixture(scope="package")
def browser():
    if not chromium():
        assert not os.environ.get("CI"), "CI must have a browser"
        pytest.skip("needs Chromium on the PATH, or TEXTAD_TEST_BROWSER")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_page(browser):
    """Each is another visitor, with cookies of their own."""
    pages = []

    def make(**options):
        pages.append(browser.new_page(viewport={"width": 1360, "height": 1400}, **options))
        return pages[-1]

    yield make
    for page in pages:
        page.close()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def serve(home):
    servers = []

    def start(**environment):
        servers.append(Server(home, **environment).start())
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
        assert "Traceback" not in server.log.read_text(), server.log.read_text()
