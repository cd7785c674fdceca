"""A stand-in hub on loopback that refuses, is silent, breaks off, and then works."""

import hashlib
import json
import socket
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pandas as pd
import pytest
from huggingface_hub import constants, hf_api

from textad import downloads
from textad.encoders.base import DEFAULT_ENCODER
from textad.encoders.transformer.hub import PINNED, model_folder
from textad.errors import InputError, ModelUnavailableError

FILES = ("config.json", "tokenizer.json", "modules.json", "model.safetensors")
COMMIT = PINNED[DEFAULT_ENCODER]


class Hub(BaseHTTPRequestHandler):
    def body(self):
        name = self.path.partition("?")[0].rpartition("/")[2]
        if name in FILES:
            return (self.server.folder / name).read_bytes()
        if "/tree/" in self.path:
            sizes = {file: (self.server.folder / file).stat().st_size for file in FILES}
            tree = [{"type": "file", "path": file, "oid": "0", "size": size} for file, size in sizes.items()]
            return json.dumps(tree).encode()
        files = [{"rfilename": file} for file in FILES]
        return json.dumps({"id": DEFAULT_ENCODER, "sha": COMMIT, "siblings": files}).encode()

    def do_HEAD(self):
        self.server.asked.append(self.path)
        where, status, code = self.server.refusal
        status, body = (status, b"") if where in self.path else (200, self.body())
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("X-Error-Code", code)
        self.end_headers()
        return body

    def do_GET(self):
        body = self.do_HEAD()
        if self.server.breaks and self.path.endswith("safetensors"):
            self.server.refusal, body = ("safetensors", 403, ""), body[:100_000]
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def use_hub(port, tmp_path, monkeypatch):
    address = f"http://127.0.0.1:{port}"
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(hf_api.api, "endpoint", address)
    # The client's pauses between its attempts.
    monkeypatch.setattr(time, "sleep", lambda seconds, sleep=time.sleep: sleep(min(seconds, 0.01)))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.asked = model_folder(DEFAULT_ENCODER), []
        server.refusal, server.breaks = ("nothing", 200, ""), False
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        use_hub(server.server_port, tmp_path, monkeypatch)
        yield server
        server.shutdown()


def test_a_download_that_breaks_off_falls_back_and_later_succeeds(hub, textad, sample_path, tmp_path):
    hub.breaks = True
    status, printed = textad("score", sample_path, "--out", tmp_path / "out.csv")
    assert status == 0 and "broke off" in printed and "by their own words" in printed
    assert pd.read_csv(tmp_path / "out.csv")["anomaly_score"].notna().all()
    hub.refusal, hub.breaks = ("nothing", 200, ""), False
    folder = model_folder(DEFAULT_ENCODER)
    assert (folder / "model.safetensors").read_bytes() == (hub.folder / "model.safetensors").read_bytes()
    assert all(COMMIT in path for path in hub.asked)
    hub.asked.clear()
    assert model_folder(DEFAULT_ENCODER) == folder and hub.asked == []


def test_a_model_cached_without_its_settings_works_offline_and_is_completed_online(hub):
    settings = model_folder(DEFAULT_ENCODER) / "modules.json"
    settings.unlink()
    hub.refusal = ("/", 503, "")
    assert model_folder(DEFAULT_ENCODER) == settings.parent and not settings.exists()
    hub.refusal = ("nothing", 200, "")
    assert model_folder(DEFAULT_ENCODER) == settings.parent and settings.exists()


@pytest.mark.parametrize(
    ("refusal", "error", "message"),
    [
        (("/resolve/", 401, "GatedRepo"), InputError, "some/model is a gated model.*HF_TOKEN"),
        (("/api/", 403, "GatedRepo"), InputError, "some/model is a gated model"),
        (("/api/", 429, ""), ModelUnavailableError, "rate limit.*some/model"),
        (("/tree/", 429, ""), ModelUnavailableError, "rate limit.*some/model"),
        (("/resolve/", 429, ""), ModelUnavailableError, "rate limit.*some/model"),
        (("/api/", 404, "RepoNotFound"), InputError, "Check the spelling"),
    ],
)
def test_each_refusal_has_its_own_message(hub, refusal, error, message):
    hub.refusal = refusal
    with pytest.raises(error, match=message):
        model_folder("some/model")


def test_a_silent_hub_is_given_up_in_time(textad, sample_path, tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "ANSWER_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        use_hub(silent.getsockname()[1], tmp_path, monkeypatch)
        started = time.monotonic()
        with pytest.raises(ModelUnavailableError, match=r"can't be reached.*into a folder"):
            model_folder("some/model")
        assert time.monotonic() - started < 5
        status, printed = textad(
            "score", sample_path, "--out", tmp_path / "out.csv", "--encoder", "some/model"
        )
    assert status == 2 and "can't be reached" in printed
