"""CSV that Excel opens as UTF-8, and in which no cell is a formula."""

import codecs
import csv
import re
from typing import IO, Any

from textad.export.chunks import Chunks
from textad.export.values import plain_text

FORMULA_START = re.compile(r"[\t\r]|[\s\x00\ufeff]*[-=+@＝＋－＠]")
SIGNED_NUMBER = re.compile(r" *[-+](\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?%? *", re.ASCII)


def write_csv(chunks: Chunks, file: IO[bytes]) -> None:
    file.write(codecs.BOM_UTF8)
    writer = csv.writer(codecs.getwriter("utf-8")(file))
    if chunks.columns:
        writer.writerow(map(_inert, chunks.columns))
    writer.writerows(map(_inert, row) for row in chunks.rows())


def _inert(value: Any) -> str:
    text = plain_text(value)
    if isinstance(value, float) or not FORMULA_START.match(text) or SIGNED_NUMBER.fullmatch(text):
        return text
    return f"'{text}"
