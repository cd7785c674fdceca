"""`textad score`: its options."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from textad.cli.options import (
    Encoding,
    Header,
    Separator,
    Sheet,
    Split,
    TextColumn,
    check_output,
    check_outside,
)
from textad.errors import InputError
from textad.threads import collect_seldom


def score(
    corpus: Annotated[
        Path, Argument(help="A table, a text file, or a folder or ZIP of documents or shards.")
    ],
    out: Annotated[Path, Option(help="A .csv, .xlsx, .jsonl or .parquet file; with --scheduler, a folder.")],
    text_column: TextColumn = None,
    reference: Annotated[
        Path | None, Option(help="Known-normal texts to fit on, instead of the corpus.")
    ] = None,
    model: Annotated[Path | None, Option(help="A saved detector. The corpus is then streamed.")] = None,
    save_model: Annotated[Path | None, Option(help="Save the detector to this file.")] = None,
    findings: Annotated[Path | None, Option(help="Write the list of findings to this .json file.")] = None,
    themes: Annotated[Path | None, Option(help="Write the list of themes to this .json file.")] = None,
    summary: Annotated[
        Path | None, Option(help="Write a summary, then the detail, to this .html file.")
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(metavar="WORD", help="A word or phrase to leave out; repeat for several.")
    ] = None,
    time_column: Annotated[
        str | None, Option(metavar="NAME", help="Dates, to find subjects that are new.")
    ] = None,
    date_order: Annotated[
        str | None, Option(help="day, month or year: what comes first in 01/02/03.")
    ] = None,
    label_column: Annotated[
        str | None, Option(metavar="NAME", help="Categories or ratings, to find texts that contradict them.")
    ] = None,
    answer_column: Annotated[
        str | None, Option(metavar="NAME", help="Of several text columns, the one that answers the others.")
    ] = None,
    partition_column: Annotated[
        str | None,
        Option(metavar="NAME", help="Such as train and test, to find the rows that leak between them."),
    ] = None,
    keep_one: Annotated[
        bool, Option("--keep-one", help="Leave out all but the first of each set of copies.")
    ] = False,
    mask: Annotated[bool, Option("--mask", help="Mask personal data and secrets in every column.")] = False,
    changes: Annotated[
        Path | None,
        Option(help="With --keep-one or --mask: write the removed and changed rows to this table."),
    ] = None,
    method: Annotated[str | None, Option(help="auto (default), cvdd, neighbours or ocsvm.")] = None,
    encoder: Annotated[
        str | None, Option(help="A hub name, model folder, word vectors, or 'corpus'. Default: by language.")
    ] = None,
    contexts: Annotated[int | None, Option(help="So many themes, by CVDD alone. Default: as found.")] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same result (default 0).")] = None,
    threshold: Annotated[
        float | None, Option(help="Flag scores above this. Default: from the scores.")
    ] = None,
    false_alarm_rate: Annotated[
        float | None, Option(help="With known-normal texts (default 0.01, or the saved one).")
    ] = None,
    read_everything: Annotated[
        bool,
        Option(
            "--read-everything",
            help="Have the encoder read all of a large corpus, not a sample and the unusual texts.",
        ),
    ] = False,
    preset: Annotated[str | None, Option(help="default, or paper for CVDD as published.")] = None,
    penalty_weight: Annotated[float | None, Option("--lambda", help="The weight of CVDD's penalty.")] = None,
    penalty: Annotated[
        str | None, Option(help="Keep the contexts (default) or the attention orthogonal.")
    ] = None,
    alpha_schedule: Annotated[str | None, Option(help="sharp, annealed or zero.")] = None,
    epochs: Annotated[int | None, Option(help="CVDD's training length. Default: up to 300 steps.")] = None,
    pooling: Annotated[str | None, Option(help="For ocsvm: mean (default), tfidf or max.")] = None,
    encoding: Encoding = None,
    separator: Separator = None,
    header: Header = None,
    sheet: Sheet = None,
    split: Split = None,
    cache: Annotated[
        bool, Option(help="Keep the encodings, until you delete them on the Runs page.")
    ] = False,
    scheduler: Annotated[str | None, Option(help="With --model: the address of a Dask scheduler.")] = None,
) -> None:
    """Score every text of a corpus. Higher is more anomalous."""
    collect_seldom()
    from textad.anomaly.preparing.other_columns import ColumnChoice
    from textad.anomaly.settings import preset as preset_settings
    from textad.cli.scoring_jobs import ScoringJob
    from textad.export import format_of

    fitting = {
        "encoder": encoder,
        "contexts": contexts,
        "seed": seed,
        "read_everything": read_everything or None,
        "penalty_weight": penalty_weight,
        "penalty": penalty,
        "alpha_schedule": alpha_schedule,
        "epochs": epochs,
        "pooling": pooling,
        "ignore": ignore or None,
    }
    settings = preset_settings(preset or "default", method=method, **fitting)
    if model and reference:
        raise InputError("Give --reference or --model, not both: a saved detector has its reference in it.")
    if scheduler and not model:
        raise InputError("--scheduler needs --model. Fit on a sample with --save-model first.")
    columns = ColumnChoice(time_column, label_column, date_order, answer_column, partition_column)
    if scheduler and (findings or themes or summary or columns != ColumnChoice()):
        raise InputError(
            "Findings compare all the texts at once, so --findings, --themes, --summary and the options for "
            "other columns can't be used with --scheduler. "
            "Each row's anomaly_reason still says what the detector found."
        )
    if scheduler and (keep_one or mask):
        raise InputError(
            "--keep-one and --mask write one clean file, so they can't be used with --scheduler."
        )
    if changes and not (keep_one or mask):
        raise InputError("--changes lists what --keep-one or --mask did. Give one of those too.")
    if changes:
        format_of(changes)
    if threshold is not None and false_alarm_rate is not None:
        raise InputError("Give --threshold or --false-alarm-rate, not both.")
    if false_alarm_rate is not None and not (model or reference):
        raise InputError("--false-alarm-rate needs known-normal texts to measure it on. Give --reference.")
    if scheduler:
        check_outside(out, corpus)
    else:
        format_of(out)
        check_output(out, corpus, reference, model, save_model)
    if save_model:
        check_output(save_model, corpus, reference)
    lists = [path for path in (findings, themes, summary, changes) if path]
    for number, path in enumerate(lists):
        check_output(path, corpus, reference, model, save_model, out, *lists[:number])

    reading = {"encoding": encoding, "separator": separator, "header": header, "sheet": sheet, "split": split}
    job = ScoringJob(
        corpus,
        out,
        reading | {"text_column": text_column},
        save_model,
        findings,
        themes,
        summary,
        threshold,
        false_alarm_rate,
        columns,
        keep_one,
        mask,
        changes,
    )
    if model:
        asked = fitting | {"preset": preset, "ignore": settings.ignore or None}
        given = {name: value for name, value in asked.items() if value is not None}
        job.with_saved_model(model, method, given, scheduler)
    else:
        job.with_fitting(settings, reference, cached=cache)
