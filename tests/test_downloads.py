import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from textad import downloads
from textad.downloads import download
from textad.errors import ModelUnavailableError, StorageError

BODY = b"0123456789" * 300_000


@contextmanager
def serving(body, fault=None):
    """A server on loopback. Yields its address and the list of paths asked for."""
    asked, finished = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if fault == "silent":
                finished.wait(10)
                return
            self.send_response(404 if fault == "missing" else 200)
            if fault == "broken chunk":
                self.send_header("Transfer-Encoding", "chunked")
            elif fault != "no size":
                self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            if fault == "broken chunk":
                self.wfile.write(b"5\r\nhello\r\nff\r\nabc")
            elif fault != "missing":
                self.wfile.write(body[: len(body) // 2] if fault in ("broken", "stalled") else body)
            if fault == "stalled":
                finished.wait(10)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            finished.set()
            server.shutdown()


def contents(folder):
    return [path.name for path in folder.iterdir() if path.suffix != ".lock"]


@pytest.mark.parametrize("fault", [None, "no size"])
def test_downloads_once_with_progress(tmp_path, fault):
    shares = []
    with serving(BODY, fault) as (address, asked):
        for _ in range(2):
            download(f"{address}/a", tmp_path / "a", lambda stage, done, total: shares.append(done / total))
    assert (tmp_path / "a").read_bytes() == BODY
    assert asked == ["/a"]
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1


def test_simultaneous_callers_share_one_download(tmp_path):
    with serving(BODY) as (address, asked), ThreadPoolExecutor(3) as pool:
        paths = list(pool.map(lambda _: download(f"{address}/a", tmp_path / "a"), range(3)))
    assert asked == ["/a"]
    assert all(path.read_bytes() == BODY for path in paths)


@pytest.mark.parametrize("fault", ["missing", "broken", "broken chunk", "stalled", "silent"])
def test_a_failure_is_quick_leaves_nothing_and_gives_the_way_by_hand(tmp_path, monkeypatch, fault):
    monkeypatch.setattr(downloads, "ANSWER_SECONDS", 0.3)
    start = time.monotonic()
    with serving(BODY, fault) as (address, _), pytest.raises(ModelUnavailableError) as raised:
        download(f"{address}/a", tmp_path / "a")
    assert time.monotonic() - start < 5
    assert f"fetch {address}/a by hand and save it as {tmp_path / 'a'}" in str(raised.value)
    assert contents(tmp_path) == []


def test_a_refused_connection(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads, "ANSWER_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ModelUnavailableError, match="by hand"):
            download(f"http://127.0.0.1:{deaf.getsockname()[1]}/a", tmp_path / "a")


def test_what_a_killed_download_left_is_cleared(tmp_path):
    (tmp_path / ".tmp-0123456789ab-a").write_bytes(b"half")
    with serving(b"whole") as (address, _):
        download(f"{address}/a", tmp_path / "a")
    assert contents(tmp_path) == ["a"]


def test_a_place_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    with serving(BODY) as (address, _), pytest.raises(StorageError, match="Can't write"):
        download(f"{address}/a", tmp_path / "file" / "a")
