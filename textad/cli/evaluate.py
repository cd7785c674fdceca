"""`textad evaluate`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from textad.cli.options import Encoding, Header, Seed, Separator, Sheet, TextColumn, check_output
from textad.cli.terminal import Bars, printable, say
from textad.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

app = Typer(help="Measure the methods against labels.", no_args_is_help=True, rich_markup_mode=None)
Out = Annotated[Path | None, Option(help="Also write the full table: .csv, .xlsx, .jsonl or .parquet.")]


def _check(out: Path | None, source: Path | None = None) -> None:
    from textad.export import format_of

    if out:
        format_of(out)
        check_output(out, source)


def _finish(
    summary: pd.DataFrame, full: pd.DataFrame, notes: list[str], out: Path | None, digits: int
) -> None:
    from textad.export import write_table

    print(printable(summary.round(digits).to_string(index=False, na_rep="")))
    for note in notes:
        say(note)
    if out:
        write_table(full, out)


@app.command()
def corpus(
    source: Annotated[str, Argument(help="newsgroups, reuters, imdb, or a labelled table.")],
    folder: Annotated[
        Path | None, Option(help="Read the named data set from here; don't download it.")
    ] = None,
    label_column: Annotated[str | None, Option(help="For a table: the column with the classes.")] = None,
    split_column: Annotated[
        str | None, Option(help="Its column of train/test. Default: a 60/40 split.")
    ] = None,
    normal: Annotated[list[str] | None, Option(help="A normal class; may be repeated. Default: all.")] = None,
    method: Annotated[
        list[str] | None,
        Option(help="auto, neighbours, svm-mean, svm-tfidf, svm-max or cvdd-R. Default: all."),
    ] = None,
    encoder: Annotated[str | None, Option(help="The encoder of CVDD and the SVMs.")] = None,
    auto_encoder: Annotated[str | None, Option(help="The encoder of auto and neighbours.")] = None,
    preset: Annotated[str, Option(help="default, or paper for its cleaning and schedule.")] = "default",
    top_words: Annotated[bool, Option("--top-words", help="Print each context's words and AUROC.")] = False,
    seed: Seed = 0,
    out: Out = None,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    separator: Separator = None,
    header: Header = None,
    sheet: Sheet = None,
) -> None:
    """Train on one class and rank the test texts of all, as in the CVDD paper."""
    from textad.encoders.base import DEFAULT_ENCODER
    from textad.encoders.cache import EncodingCache
    from textad.evaluation.datasets import DATASETS, from_corpus, load_dataset
    from textad.evaluation.one_class import METHODS, OneClassSettings, evaluate_one_class
    from textad.files import scratch_folder
    from textad.home import home, private_folder
    from textad.reading import read_corpus
    from textad.views import evaluation_tables as tables

    _check(out, None if source in DATASETS else Path(source))
    encoders = (encoder or DEFAULT_ENCODER, auto_encoder or DEFAULT_ENCODER)
    settings = OneClassSettings(normal or (), method or METHODS, *encoders, preset, seed)
    with Bars() as bars:
        if source in DATASETS:
            labelled = load_dataset(source, folder, bars)
        elif not label_column:
            raise InputError(f"Name one of {', '.join(DATASETS)}, or give a table and its --label-column.")
        else:
            table = read_corpus(
                source,
                text_column=text_column,
                encoding=encoding,
                separator=separator,
                header=header,
                sheet=sheet,
            )
            labelled = from_corpus(table, label_column, split_column, seed)
        with scratch_folder(private_folder(home())) as scratch:  # each class is tested on the same texts
            result = evaluate_one_class(labelled, settings, EncodingCache(scratch / "encodings.sqlite"), bars)
    _finish(
        tables.auroc_table(result), tables.outcome_table(result), [*result.notes, tables.LABELS_USED], out, 1
    )
    if top_words:
        print(printable(tables.context_table(result).round(1).to_string(index=False)))


@app.command()
def documents(
    folder: Annotated[Path, Argument(help="Documents, each with its NAME.truth file.")],
    lens: Annotated[
        list[str] | None, Option(help="style, any or outliers; may be repeated. Default: all.")
    ] = None,
    encoder: Annotated[list[str] | None, Option(help="May be repeated.")] = None,
    out: Out = None,
    encoding: Encoding = None,
) -> None:
    """WindowDiff and WinPR against the threshold."""
    from textad.breach.analysis import BreachSettings
    from textad.breach.lenses import LENSES
    from textad.encoders.base import DEFAULT_ENCODER
    from textad.evaluation.threshold_curves import evaluate_thresholds
    from textad.evaluation.truths import read_with_truths
    from textad.views import evaluation_tables as tables

    _check(out)
    candidates = [
        BreachSettings(one, name) for one in lens or LENSES for name in encoder or [DEFAULT_ENCODER]
    ]
    found = read_with_truths(folder, encoding).labelled()
    with Bars() as bars:
        result = evaluate_thresholds(
            found.documents, [found.truths[d.name] for d in found.documents], candidates, bars
        )
    notes = [*found.problems, *result.notes, tables.THRESHOLD_TUNED]
    _finish(tables.best_table(result), tables.curve_table(result), notes, out, 3)
