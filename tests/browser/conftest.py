import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.harness import Server, chromium, launch
from textad.progress import silent
from textad.store.execution import run_here
from textad.store.workspace import Workspace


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
        server.check_log()


class App(Server):
    """One server for the tests that only need a finished run to look at."""

    @property
    def workspace(self):
        return Workspace(self.home)

    def make(self, request):
        return self.workspace.run(run_here(self.workspace, request, silent))


@pytest.fixture(scope="package")
def running_app(tmp_path_factory):
    server = App(tmp_path_factory.mktemp("app")).start()
    yield server
    server.kill()


@pytest.fixture
def app(running_app):
    running_app.log.write_text("")
    yield running_app
    running_app.check_log()
