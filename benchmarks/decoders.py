"""Which library call misreads the fewest files, and the fewest mail parts.

python -m benchmarks.decoders DATA CATALOGUES

The files are those of `benchmarks.saved_files`. A mail part is one of their rows that is not plain ASCII.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random

import chardet
import chardetng_py
import webencodings
from bs4 import UnicodeDammit

from benchmarks.saved_files import Saved, saved_files
from textad.reading.formats.mail import decoded
from textad.reading.sources.decoding import guess_encoding

Decoder = Callable[[bytes, str], str | None]  # given the bytes and the declared character set
Case = tuple[str, bytes, str, str]  # its kind, bytes, declared set and true encoding

WEB_NAMES = {"cp949": "euc-kr", "cp874": "windows-874", "cp932": "shift_jis", "cp950": "big5"}
SUBSETS = {"cp1252": "iso-8859-1", "cp1254": "iso-8859-9", "cp874": "tis-620", "gbk": "gb2312"}


def _as_a_browser(content: bytes, _: str) -> str:
    name = chardetng_py.detect(content, allow_utf8=True)
    return str(webencodings.decode(content, WEB_NAMES.get(name, name))[0])


FOR_FILES: dict[str, Decoder] = {
    "textad": lambda content, _: content.decode(guess_encoding(content) or "utf-8", "replace"),
    "bare chardet": lambda content, _: content.decode(
        chardet.detect(content)["encoding"] or "utf-8", "replace"
    ),
    "chardetng": _as_a_browser,
}
FOR_MAIL: dict[str, Decoder] = {
    "textad": decoded,
    "as declared": lambda content, declared: webencodings.decode(content, declared)[0],
    "UnicodeDammit": lambda content, declared: UnicodeDammit(content, [declared]).unicode_markup,
    "the same, UTF-8 first": lambda content, declared: (
        UnicodeDammit(content, ["utf-8", declared]).unicode_markup
    ),
}


def _mail_parts(files: list[Saved]) -> Iterator[Case]:
    for kind, _, texts, encoding in files:
        text = next((text for text in texts if not text.isascii()), None)
        if text and "Windows" in kind:
            name, content = WEB_NAMES.get(encoding, encoding), text.encode(encoding)
            yield "declared rightly", content, name, encoding
            yield "UTF-8, declared as a code page", text.encode(), name, "utf-8"
            yield "a code page, declared as UTF-8", content, "utf-8", encoding
            yield "a code page, declared as ASCII", content, "us-ascii", encoding
            if encoding in SUBSETS:
                yield "a code page, declared as its subset", content, SUBSETS[encoding], encoding


def _compare(cases: Iterable[Case], decoders: dict[str, Decoder]) -> None:
    counts, misread = Counter[str](), Counter[tuple[str, str]]()
    for kind, content, declared, encoding in cases:
        counts[kind] += 1
        for name, decode in decoders.items():
            misread[kind, name] += (decode(content, declared) or "").lstrip("\ufeff") != content.decode(
                encoding
            )
    print(f"\n| misread | of | {' | '.join(decoders)} |\n{'|---' * (len(decoders) + 2)}|")
    for kind, count in counts.items():
        print(f"| {kind} | {count} | {' | '.join(str(misread[kind, name]) for name in decoders)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("catalogues", type=Path)
    given = parser.parse_args()
    every = saved_files(given.data, given.catalogues, Random(0))
    files = [one for one in every if one.upload.name in ("a.csv", "commas.csv")]
    _compare(
        ((one.kind.partition(", in twelve")[0], one.upload.data, "", one.encoding) for one in files),
        FOR_FILES,
    )
    _compare(_mail_parts(files), FOR_MAIL)


if __name__ == "__main__":
    main()
