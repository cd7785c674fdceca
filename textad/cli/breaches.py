"""`textad breaches`."""

from collections import Counter
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from textad.cli.documents import readable_documents
from textad.cli.options import Encoding, check_folder
from textad.cli.terminal import Bars, printable, say
from textad.errors import InputError
from textad.reading import DOCUMENT_TITLES

if TYPE_CHECKING:
    from textad.breach.analysis import Analysis
    from textad.breach.overlaps.results import Sharing
    from textad.breach.verdict import Verdict


def _stems(names: list[str]) -> list[str]:
    """NAME for NAME.ext, unless two documents would then share it."""
    stems = [str(PurePosixPath(name.removesuffix(".gz")).with_suffix("")) for name in names]
    uses = Counter(stem.casefold() for stem in stems)
    return [stem if uses[stem.casefold()] == 1 else name for stem, name in zip(stems, names, strict=True)]


def _write_report(
    analysis: "Analysis", verdict: "Verdict", source: Path, stem: str, out: Path, shares: "Sharing | None"
) -> None:
    from textad.cli.truth_files import given_truth
    from textad.files import replacing
    from textad.reading.selection import REPORT_SUFFIX
    from textad.views.document_report import document_report

    document, folder = analysis.document, source if source.is_dir() else source.parent
    true_borders = None
    on_disk = (folder / document.name).is_file()  # and not in an archive
    if on_disk and (given := given_truth(folder / f"{stem}.truth", len(document.text), out.samefile(folder))):
        file, true_borders = given
        say(f"The report on {document.name} is scored against {file}.")
    with replacing(out / f"{stem}{REPORT_SUFFIX}") as temporary:
        temporary.write_text(document_report(analysis, verdict, true_borders, shares), encoding="utf-8")


def breaches(
    source: Annotated[Path, Argument(metavar="DOCUMENT_OR_FOLDER", help=f"{DOCUMENT_TITLES}.")],
    out: Annotated[Path | None, Option(help="The folder for NAME.truth files.")] = None,
    lens: Annotated[str | None, Option(help="style (the default), any or outliers.")] = None,
    encoder: Annotated[
        str | None, Option(help="A hub name, model folder, word vectors, skip-thought file, or 'corpus'.")
    ] = None,
    threshold: Annotated[
        float | None, Option(help="Higher gives fewer borders. Default: calibrated.")
    ] = None,
    keep_quoted: Annotated[
        bool, Option("--keep-quoted", help="Also compare quotations, headings and references.")
    ] = False,
    report: Annotated[bool, Option("--report", help="Also write a printable NAME.report.html.")] = False,
    overlaps: Annotated[
        Path | None, Option(help="Write the pairs that share passages to this .json file.")
    ] = None,
    all_overlaps: Annotated[
        bool,
        Option(
            "--all-overlaps",
            help="In that file, also list widely shared passages and a student's own drafts.",
        ),
    ] = False,
    task: Annotated[
        list[Path] | None, Option(help="The task sheet, whose wording is no shared passage.")
    ] = None,
    sources: Annotated[
        list[Path] | None,
        Option("--source", help="A text or folder to compare every document with; repeat for several."),
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Find where the style of each document changes, and which documents share passages."""
    from textad.breach.analysis import BreachSettings, analyse_class
    from textad.breach.left_out import limiting_lines
    from textad.breach.lenses import DEFAULT_LENS
    from textad.breach.verdict import check_threshold, decide
    from textad.cli.overlaps import compare
    from textad.cli.truth_files import write_truth
    from textad.encoders.base import DEFAULT_ENCODER
    from textad.errors import LimitError
    from textad.notes import worded

    settings = BreachSettings(lens or DEFAULT_LENS, encoder or DEFAULT_ENCODER, not keep_quoted)
    check_threshold(threshold)
    if not out and (report or not overlaps):
        raise InputError("Give --out, the folder for the results. Only --overlaps works without it.")
    if (task or sources) and not (overlaps or report):
        raise InputError("--task and --source are for shared passages. Add --overlaps or --report.")
    if all_overlaps and not overlaps:
        raise InputError("--all-overlaps adds to the file of --overlaps. Give that too.")
    if out:
        check_folder(out)
    documents = readable_documents(source, encoding)
    shares = (
        compare(documents, task or [], sources or [], overlaps, source, encoding, all_overlaps)
        if overlaps or report
        else None
    )
    if not out:
        return
    said: set[str] = set()
    stems = _stems([document.name for document in documents])
    bars = Bars()
    analyses = analyse_class(documents, settings, bars)
    for number, (document, stem) in enumerate(zip(documents, stems, strict=True)):
        with bars:
            analysis = next(analyses)
        if isinstance(analysis, LimitError):
            if len(documents) == 1:
                raise analysis
            say(f"Not analysed: {analysis}")
            continue
        verdict = decide(analysis, threshold)
        if kept := write_truth(out / f"{stem}.truth", verdict.borders, len(document.text)):
            say(f"{stem}.truth was there already and differs. It is kept as {kept}.")
        if report:
            _write_report(analysis, verdict, source, stem, out, shares[number] if shares else None)
        for note in (
            *(f"{document.name}: {note}" for note in (*document.notes, *limiting_lines(analysis, verdict))),
            *worded(analysis.notes, "command"),
        ):
            if note not in said:
                said.add(note)
                say(note)
        print(printable(f"{document.name}: {verdict.answer}"))
