"""`textad breaches --overlaps`."""

from collections.abc import Sequence
from pathlib import Path

from textad.breach.overlaps.pairs import overlaps
from textad.breach.overlaps.results import Sharing
from textad.cli.options import check_output
from textad.cli.terminal import say
from textad.errors import InputError
from textad.files import write_json
from textad.reading import Document, read_documents
from textad.views.overlaps import CAVEAT, WHAT_WAS_CHECKED, extent
from textad.wording import counted

SHOWN = 10


def _all_of(paths: Sequence[Path], encoding: str | None) -> list[Document]:
    """To go on without one would change the answer."""
    documents, problems = read_documents(paths, encoding=encoding) if paths else ([], {})
    if problems:
        raise InputError("\n".join(problems.values()))
    return documents


def compare(
    documents: list[Document],
    task: Sequence[Path],
    source_paths: Sequence[Path],
    out: Path | None,
    read_from: Path,
    encoding: str | None,
    everything: bool,
) -> list[Sharing] | None:
    """What each document shares, or None if there was nothing to compare."""
    if out:
        if out.suffix.lower() != ".json":
            raise InputError(f"--overlaps writes JSON. Give a name that ends in .json, not {out.name}.")
        check_output(out, *(path for path in (read_from, *task, *source_paths) if path.is_file()))
    sources = _all_of(source_paths, encoding)
    found = overlaps(documents, _all_of(task, encoding), sources)
    compared = len(documents) + len(sources) > 1
    if out:
        write_json(out, found.records(documents, sources, everything))
        for pair in found.pairs[:SHOWN]:
            say(f"{' and '.join(side.name for side in pair.sides(documents, sources))}: {extent(pair)}")
        lines = [*found.not_paired(documents), CAVEAT if found.pairs else WHAT_WAS_CHECKED]
        for line in lines if compared else ["There is only one document, so nothing was compared."]:
            say(line)
        say(f"Wrote {counted(len(found.pairs), 'pair')} to {out}.")
    return found.by_document(documents, sources) if compared else None
