"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from textad.errors import InputError

TextColumn = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="The column with the texts; repeat to join several. Default: guessed."),
]
Encoding = Annotated[str | None, Option(help="Such as utf-8 or cp1252. Default: detected.")]
Separator = Annotated[str | None, Option(help="A character, or tab, comma, semicolon, pipe, space or none.")]
Header = Annotated[int | None, Option(help="The line with the column names, from 1; 0 for none.")]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook.")]
Split = Annotated[
    str | None, Option(help="One text per line, paragraph or file. Also reads code as plain text.")
]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]


def check_output(path: Path, *inputs: Path | None) -> None:
    """Before the slow step, so that no work is done for nothing."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    if any(source and source.resolve() == path.resolve() for source in inputs):
        raise InputError(
            f"{path} is also given as another file of this command. Choose another name to write to."
        )
    check_outside(path, *inputs)
    check_folder(path.parent)


def check_outside(path: Path, *inputs: Path | None) -> None:
    """A file written into an input folder would replace one of its texts, or be read as one next time."""
    # Where the name stands, and where it leads if it is a link.
    places = (path.parent.resolve() / path.name, path.resolve())
    around = [folder for place in places for folder in (place, *place.parents) if folder.exists()]
    for source in (source for source in inputs if source and source.is_dir()):
        linked = [entry for entry in source.rglob("*") if entry.is_symlink() and entry.exists()]
        if any(read.samefile(folder) for read in (source, *linked) for folder in around):
            raise InputError(
                f"{path} is inside the folder {source}, so it would replace an input or be read as one next "
                "time. Choose a place outside that folder."
            )


def check_folder(path: Path) -> None:
    nearest = next(folder for folder in (path.absolute(), *path.absolute().parents) if folder.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file, so nothing can be written in it. Choose a folder.")
