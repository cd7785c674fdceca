"""The command line. Commands import the engine only once they run, so that the app and --help start quickly."""

import atexit
import gc
import io
import sys

import typer

from textad.cli import breaches, evaluate, export, score, serve, skip_thoughts
from textad.cli.terminal import say
from textad.errors import TextadError
from textad.files import tidying_on_sigterm
from textad.threads import rest_idle_threads

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(serve.serve)
app.command()(score.score)
app.command()(breaches.breaches)
app.command()(export.export)
app.add_typer(evaluate.app, name="evaluate")
app.add_typer(skip_thoughts.app, name="skip-thoughts")


def main() -> None:
    rest_idle_threads()
    atexit.register(gc.freeze)  # a last collection among torch's objects would take a second
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with tidying_on_sigterm():
            app(prog_name="textad")
    except TextadError as error:
        say(f"textad: {error}" + (f" The option is {error.option}." if error.option else ""))
        sys.exit(2)
    except MemoryError:
        say("textad: Out of memory. Fit on a sample with --save-model, then stream the rest with --model.")
        sys.exit(2)
