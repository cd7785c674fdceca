"""Time and memory for an essay and a thesis, with the models already loaded and nothing cached."""

import resource
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from textad.breach.analysis import BreachSettings, analyse, plain_document
from textad.breach.verdict import decide
from textad.views.document_figure import breach_figure
from textad.views.document_html import document_html

_WORDS = (2_000, 100_000)


def _opening(paragraphs: pd.Series, words: int) -> str:
    return "\n\n".join(paragraphs[paragraphs.str.split().str.len().cumsum().shift(fill_value=0) < words])


def _peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024 ** (3 if sys.platform == "darwin" else 2)


def speed_lines(folder: Path, settings: BreachSettings) -> Iterator[str]:
    books = pd.read_parquet(folder / "books.parquet")
    longest = books.text[books.author == books.author.mode()[0]]
    started = time.perf_counter()
    analysis = analyse(plain_document(_opening(books.text[::-1], 500)), settings)
    breach_figure(analysis, decide(analysis))
    yield f"loading the models and a first 500 words: {time.perf_counter() - started:.1f} s"
    for words in _WORDS:
        document = plain_document(_opening(pd.concat([longest, books.text.drop(longest.index)]), words))
        started = time.perf_counter()
        analysis = analyse(document, settings)
        analysed = time.perf_counter()
        verdict = decide(analysis)
        decided = time.perf_counter()
        breach_figure(analysis, verdict)
        document_html(analysis, verdict)
        yield (
            f"{len(document.text.split()):,} words: analysis {analysed - started:.1f} s, "
            f"threshold {decided - analysed:.3f} s, figure and text {time.perf_counter() - decided:.2f} s, "
            f"peak memory {_peak_gigabytes():.2f} GB"
        )
