"""The paragraphs of school essays that are left out whole: python -m benchmarks.breaches.quotation_marks DATA"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from textad.breach.analysis import plain_document
from textad.breach.skipping import QUOTATION, skip_reasons
from textad.text.paragraphs import paragraph_spans
from textad.text.sentences import sentence_spans

_FEWEST_WORDS, _NEARLY_WHOLE = 20, 0.9


def lost_paragraphs(data: Path) -> Iterator[list[str]]:
    """For each essay, those that are taken for a quotation, rightly or not."""
    for text in pd.read_parquet(data / "school_essays.parquet").student:
        sentences = sentence_spans(text)
        reasons = skip_reasons(plain_document(text), sentences)
        quoted = [span for span, reason in zip(sentences, reasons, strict=True) if reason == QUOTATION]
        yield [
            text[start:end]
            for start, end in paragraph_spans(text)
            if len(text[start:end].split()) >= _FEWEST_WORDS
            and sum(last - first for first, last in quoted if start <= first < end)
            > _NEARLY_WHOLE * (end - start)
        ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    essays = list(lost_paragraphs(parser.parse_args().data))
    print(*(paragraph for lost in essays for paragraph in lost), sep="\n\n")
    print(f"\n{sum(map(bool, essays))} of {len(essays)} essays")
