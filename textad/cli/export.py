"""`textad export`: a stored run's table, with its review."""

from pathlib import Path
from typing import Annotated
from urllib.parse import parse_qs, urlsplit

from typer import Argument, Option

from textad.cli.options import check_output
from textad.cli.terminal import say
from textad.errors import InputError
from textad.wording import counted


def export(
    run: Annotated[str, Argument(help="The run's address in the app, or the id after run= in it.")],
    out: Annotated[Path, Option(help="A .csv, .xlsx, .jsonl or .parquet file.")],
) -> None:
    """Write the table of a run that was made in the app, with your marks, labels and notes."""
    from textad.export import format_of, write_table
    from textad.home import home
    from textad.store.jobs import Job
    from textad.store.startup import open_store
    from textad.store.workspace import Workspace
    from textad.views.run_table import run_table

    format_of(out)
    check_output(out)
    run_id = parse_qs(urlsplit(run).query).get("run", [run])[0].strip().lower()
    open_store()
    stored = next((one.run(run_id) for one in Workspace.every() if one.run(run_id).exists), None)
    if stored is None and any(Job(one, run_id).exists for one in Workspace.every()):
        raise InputError("That run has not finished. Open it in the app, and wait for it or start it again.")
    if stored is None:
        raise InputError(
            f"There is no run {run_id} in {home()}. Open it from the Runs page, and copy its address."
        )
    table = run_table(stored)
    write_table(table, out)
    say(f"Wrote {counted(len(table), 'row')} to {out}.")
