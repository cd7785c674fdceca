"""Checked by settings and stand-ins: nothing is sent."""

import os
import subprocess
import sys
import tomllib

import pytest

from textad.app_files import APP_FOLDER

TELEMETRY = """
import os, sys

class Watch:
    def find_spec(self, name, *rest):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"))
            from huggingface_hub import constants
            print(constants.HF_HUB_DISABLE_TELEMETRY)
            sys.exit()  # before it is loaded

sys.meta_path.insert(0, Watch())
from textad.encoders.transformer.backends import Int8Backend
Int8Backend(None, {}, 1)
"""

# The command as it is, but for the server's loop. In its place come the two things that look the address up.
LOOK_UPS = """
import socket, sys
import requests
from streamlit.web import bootstrap
from streamlit.web.server.server_util import is_url_from_allowed_origins
from textad.cli import main

def instead_of_serving(*arguments, **options):
    requests.get = lambda url, **options: print("asked", url)
    socket.socket.connect = lambda self, address: print("asked", address)
    bootstrap._print_url(False)
    print("allowed:", is_url_from_allowed_origins("http://elsewhere.invalid"))

bootstrap.run = instead_of_serving
sys.argv = ["textad", "--host", sys.argv[1], "--no-browser"]
main()
"""


def printed(script, *arguments):
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.check_output(command, env=environment, cwd=APP_FOLDER, text=True)


def test_telemetry_is_off_before_onnxruntime_is_imported():
    assert printed(TELEMETRY).split() == ["1", "True"]


@pytest.mark.parametrize(("host", "shown"), [("0.0.0.0", "localhost"), ("127.0.0.1", "127.0.0.1")])
def test_the_server_never_looks_its_address_up(host, shown):
    output = printed(LOOK_UPS, host)
    assert f"http://{shown}:" in output and "allowed: False" in output
    assert "asked" not in output


def test_streamlit_run_has_the_settings_too():
    browser = tomllib.loads((APP_FOLDER / ".streamlit/config.toml").read_text(encoding="utf-8"))["browser"]
    assert browser == {"gatherUsageStats": False, "serverAddress": "127.0.0.1"}
