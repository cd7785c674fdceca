"""`textad`: open the app."""

import gc
import socket
from importlib import import_module
from typing import Annotated

import typer

from textad import limits
from textad.app_files import APP_FOLDER
from textad.cli.terminal import say
from textad.errors import InputError
from textad.hosting import is_loopback, listed
from textad.version import __version__

_EVERY_ADDRESS = ("0.0.0.0", "::")


def _check_address(host: str, port: int | None) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port or 0), family=family).close()
    except OSError as error:
        raise InputError(
            f"Can't listen on {host}, port {port or 'any'}: {error.strerror}. Choose another --port or --host."
        ) from error


def _stop_address_look_ups() -> None:
    """Streamlit asks an outside service for this machine's address when a page of another origin connects.
    No setting stops that short of letting every origin in."""
    vars(import_module("streamlit.net_util")).update(
        get_external_ip=lambda: None, get_internal_ip=lambda: None
    )


def serve(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: 8501, or the next free one.")
    ] = None,
    host: Annotated[str, typer.Option(help="Beyond loopback, visitors are kept apart.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Don't open a browser.")] = False,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Find what doesn't belong in text. With no command, open the app."""
    if version:
        print(__version__)
        raise typer.Exit
    from textad.store import startup

    if context.invoked_subcommand:
        startup.clean_up()
        return
    _check_address(host, port)
    startup.open_store()
    names = listed("TEXTAD_ALLOWED_HOSTS")
    if is_loopback(host):
        names += ["localhost", "127.0.0.1", "[::1]", f"[{host}]" if ":" in host else host]
    else:
        say("Anyone who can reach this address can use textad. docs/install.md says how to add a login.")
    arguments = [
        "run",
        str(APP_FOLDER / "app.py"),
        f"--server.address={host}",
        f"--browser.serverAddress={'localhost' if host in _EVERY_ADDRESS else host}",
        f"--server.headless={no_browser}",
    ]
    arguments += [f"--server.allowedHosts={name}" for name in dict.fromkeys(names or ["*"])]
    arguments += [
        f"--server.maxUploadSize={limits.UPLOAD_MB.value}",
        *([f"--server.port={port}"] if port else []),
    ]

    # Collecting among freshly imported modules finds nothing, and is a good part of the start-up time.
    gc.disable()
    streamlit = import_module("streamlit.web.cli")
    gc.freeze()
    gc.enable()
    _stop_address_look_ups()
    # In this process, so that ending the process ends the server.
    streamlit.main(arguments, prog_name="streamlit")
