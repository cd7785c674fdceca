"""What textad does to its data directory whenever it starts."""

from contextlib import suppress

from textad.files import remove_leftovers
from textad.home import home, private_folder
from textad.store import migrations
from textad.store.data_set import INPUT
from textad.store.run import RUNS
from textad.store.trash import erase_expired
from textad.store.workspace import JOBS, Workspace


def clean_up() -> None:
    """Remove the texts that a kill or an earlier release left behind. It is quick enough for every command."""
    if not home().is_dir():
        return
    with suppress(OSError):  # a command can do its work without the data directory
        private_folder(home())
        for workspace in Workspace.every():
            migrations.remove_shared_encodings(workspace)
            places = [workspace.root, workspace.root / RUNS, workspace.root / JOBS]
            places += [*workspace.folders(RUNS), *workspace.folders(JOBS)]
            places += [place for one in workspace.data_sets() for place in (one.folder, one.folder / INPUT)]
            remove_leftovers(places)


def open_store() -> None:
    """Bring the store to today's format, before anything is read from it or added to it."""
    clean_up()
    for workspace in Workspace.every():
        migrations.upgrade(workspace)
        erase_expired(workspace)
