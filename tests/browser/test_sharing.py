import http.client

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser import harness as ui
from textad import CorpusDetector
from textad.hosting import is_loopback


def test_visitors_are_kept_apart_and_held_to_the_operators_encoders(
    serve, new_page, sample, sample_path, tmp_path
):
    server = serve(TEXTAD_SHARED="1", TEXTAD_ENCODERS="corpus")
    owner, stranger = new_page(), new_page()
    owner.goto(server.url)
    ui.click(owner, "Open the sample corpus")
    found = ui.finish(owner)
    owner.reload()
    assert ui.finish(owner) == found

    stranger.goto(owner.url)
    ui.alerts(stranger, "no such run")
    stranger.goto(f"{server.url}/corpus?run=../../runs")
    ui.alerts(stranger, "doesn't name a run")
    stranger.goto(f"{server.url}/runs")
    expect(stranger.get_by_text("There are no runs yet")).to_be_visible()
    ui.go(stranger, "Evaluate")
    ui.pick(stranger, "Reuters")
    expect(stranger.get_by_role("button", name="Evaluate")).to_be_visible()
    expect(stranger.get_by_text("Folder with the data set")).to_have_count(0)

    CorpusDetector().fit(sample).save(tmp_path / "minilm.textad")
    ui.go(stranger, "Corpus")
    ui.upload(stranger, sample_path)
    ui.pick(stranger, "A saved detector")
    ui.upload(stranger, tmp_path / "minilm.textad", nth=1)
    ui.click(stranger, "Find unusual texts")
    ui.alerts(stranger, "doesn't offer the encoder")


def test_two_tabs_of_a_first_visit_are_one_visitor(serve, browser):
    server = serve(TEXTAD_SHARED="1", TEXTAD_ENCODERS="corpus")
    with browser.new_context() as context:
        tabs = [context.new_page() for _ in range(2)]
        for tab in tabs:
            tab.goto(server.url, wait_until="commit")
        ui.click(tabs[0], "Open the sample essay")
        ui.finish(tabs[0], " ")
        ui.go(tabs[1], "Runs")
        expect(tabs[1].get_by_text("Sample essay")).to_be_visible()
        tabs[0].reload()
        ui.finish(tabs[0], " ")
    assert len(list(server.home.glob("visitors/*"))) == 1


def test_by_default_only_this_computer_gets_in(serve):
    server = serve()
    listening = [
        one.laddr.ip for one in psutil.Process(server.process.pid).net_connections() if one.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]

    def handshake(host):
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=20)
        headers = {
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": "13",
            "Host": host,
        }
        connection.request("GET", "/_stcore/stream", headers=headers | {"Sec-WebSocket-Key": "A" * 22 + "=="})
        return connection.getresponse().status

    assert (handshake("localhost"), handshake("elsewhere.example")) == (101, 403)


@pytest.mark.parametrize(
    ("host", "private"), [("::1", True), ("localhost", True), ("0.0.0.0", False), (None, False)]
)
def test_any_address_beyond_loopback_counts_as_shared(host, private):
    assert is_loopback(host) == private
