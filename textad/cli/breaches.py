"""`textad breaches`."""

from collections import Counter
from pathlib import Path, PurePosixPath
from typing import Annotated

from typer import Argument, Option

from textad.cli.options import Encoding, check_folder
from textad.cli.terminal import Bars, printable, say
from textad.errors import InputError


def _stems(names: list[str]) -> list[str]:
    """NAME for NAME.ext, unless two documents would then share it."""
    stems = [str(PurePosixPath(name.removesuffix(".gz")).with_suffix("")) for name in names]
    uses = Counter(stem.casefold() for stem in stems)
    return [stem if uses[stem.casefold()] == 1 else name for stem, name in zip(stems, names, strict=True)]


def breaches(
    source: Annotated[Path, Argument(metavar="DOCUMENT_OR_FOLDER", help="TXT, Markdown, HTML, DOCX or PDF.")],
    out: Annotated[Path, Option(help="The folder for NAME.truth files.")],
    lens: Annotated[str, Option(help="style, any or outliers.")] = "style",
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
    encoding: Encoding = None,
) -> None:
    """Find where the style of each document changes."""
    from textad.breach.analysis import BreachSettings, analyse
    from textad.breach.verdict import check_threshold, decide
    from textad.encoders.base import DEFAULT_ENCODER
    from textad.errors import LimitError
    from textad.files import replacing, write_json
    from textad.reading import read_documents

    settings = BreachSettings(lens, encoder or DEFAULT_ENCODER, not keep_quoted)
    check_threshold(threshold)
    check_folder(out)
    documents, problems = read_documents(source, encoding=encoding)
    if not documents:
        raise InputError("\n".join(problems) or f"{source} holds no TXT, Markdown, HTML, DOCX or PDF file.")
    for problem in problems:
        say(f"Not read: {problem}")
    said: set[str] = set()
    for document, stem in zip(documents, _stems([document.name for document in documents]), strict=True):
        try:
            with Bars() as bars:
                analysis = analyse(document, settings, bars)
        except LimitError as error:
            if len(documents) == 1:
                raise
            say(f"Not analysed: {error}")
            continue
        verdict = decide(analysis, threshold)
        write_json(out / f"{stem}.truth", {"borders": list(verdict.borders)})
        if report:
            from textad.views.document_report import document_report

            with replacing(out / f"{stem}.report.html") as temporary:
                temporary.write_text(document_report(analysis, verdict), encoding="utf-8")
        for note in (*(f"{document.name}: {note}" for note in document.notes), *analysis.notes):
            if note not in said:
                said.add(note)
                say(note)
        print(printable(f"{document.name}: {verdict.answer}"))
