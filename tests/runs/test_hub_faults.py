"""A stand-in hub on loopback that is silent, breaks off, and then works."""

import hashlib
import json
import socket
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pandas as pd

from textad.downloads import ANSWER_SECONDS
from textad.encoders.base import DEFAULT_ENCODER
from textad.encoders.transformer.hub import model_folder

FILES = ("config.json", "tokenizer.json", "model.safetensors")


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.partition("?")[0].rpartition("/")[2]
        listing = {
            "id": DEFAULT_ENCODER,
            "sha": "a" * 40,
            "siblings": [{"rfilename": file} for file in FILES],
        }
        body = (self.server.folder / name).read_bytes() if name in FILES else json.dumps(listing).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        return body

    def do_GET(self):
        if self.server.broken and self.path.endswith("safetensors"):
            self.server.attempts += 1
            if self.server.attempts > 1:
                self.send_error(403)
                return
            self.wfile.write(self.do_HEAD()[:100_000])
        else:
            self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


def elsewhere(port, tmp_path):
    folder = str(tmp_path / "hub")
    return {
        "HF_ENDPOINT": f"http://127.0.0.1:{port}",
        "HF_HOME": folder,
        "HF_HUB_CACHE": folder,
        "HF_HUB_DISABLE_XET": "1",
    }


def test_a_download_that_breaks_off_falls_back_and_later_succeeds(textad_process, sample_path, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.folder, hub.broken, hub.attempts = model_folder(DEFAULT_ENCODER), True, 0
        Thread(target=hub.serve_forever, daemon=True).start()
        arguments, environment = (
            ["score", sample_path, "--out", tmp_path / "out.csv"],
            elsewhere(hub.server_port, tmp_path),
        )
        broken = textad_process(*arguments, **environment)
        assert (
            broken.returncode == 0 and "broke off" in broken.stderr and "by their own words" in broken.stderr
        )
        assert pd.read_csv(tmp_path / "out.csv")["anomaly_score"].notna().all()
        hub.broken = False
        mended = textad_process(*arguments, **environment)
        assert mended.returncode == 0 and "by their own words" not in mended.stderr
        hub.shutdown()


def test_a_silent_hub_is_given_up_within_seconds(textad_process, sample_path, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        started = time.monotonic()
        arguments = ["score", sample_path, "--out", tmp_path / "out.csv", "--encoder", "some/model"]
        ended = textad_process(*arguments, **elsewhere(silent.getsockname()[1], tmp_path))
    assert time.monotonic() - started < ANSWER_SECONDS + 20
    assert ended.returncode == 2 and "can't be reached" in ended.stderr and "into a folder" in ended.stderr
