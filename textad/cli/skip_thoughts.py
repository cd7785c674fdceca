"""`textad skip-thoughts`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from textad.cli.documents import readable_documents
from textad.cli.options import Encoding, Seed, check_output
from textad.cli.terminal import Bars, say

app = Typer(help="Make a skip-thought encoder for documents.", no_args_is_help=True, rich_markup_mode=None)
Out = Annotated[Path, Option(help="The .skipthoughts file to write.")]


@app.command()
def train(
    documents: Annotated[Path, Argument(help="A document, or a folder or ZIP of them.")],
    out: Out,
    epochs: Annotated[int | None, Option(help="Default: ten, or 1,000 steps if that is fewer.")] = None,
    seed: Seed = 0,
    encoding: Encoding = None,
) -> None:
    """Train one on your own documents."""
    from textad.encoders.skip_thoughts import SkipThoughtSettings, train_skip_thoughts

    check_output(out)
    texts = [one.text for one in readable_documents(documents, encoding)]
    with Bars() as bars:
        train_skip_thoughts(texts, out, SkipThoughtSettings(epochs=epochs, seed=seed), bars)
    say(f"Wrote {out}.")


@app.command("import")
def import_weights(
    folder: Annotated[Path, Argument(help="The folder with the authors' five files.")], out: Out
) -> None:
    """Convert the published weights, once."""
    from textad.encoders.skip_thoughts import import_published

    check_output(out)
    with Bars() as bars:
        import_published(folder, out, bars)
    say(f"Wrote {out}.")
