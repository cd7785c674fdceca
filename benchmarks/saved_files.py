"""How often real texts are misread or refused, saved in the ways that programs save them.

python -m benchmarks.saved_files DATA CATALOGUES

CATALOGUES is any folder with gettext .mo files, such as an installed Django, for sentences in other languages.
"""

import argparse
import csv
import gettext
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import pandas as pd

from textad import TextadError, read_corpus
from textad.reading import Upload

ROWS = (10, 50, 300, 1_000)
WINDOWS = {
    "cp1252": "de fr es pt_BR sv fi",
    "cp1250": "pl cs hu hr",
    "cp1251": "ru uk bg",
    "cp1253": "el",
    "cp1254": "tr",
    "cp1255": "he",
    "cp1256": "ar",
    "cp1257": "lt lv",
    "cp874": "th",
    "cp932": "ja",
    "gbk": "zh_Hans",
    "cp950": "zh_Hant",
    "cp949": "ko",
}
SYMBOLS = ("20 €", "£5", "it’s", "“quick”", "Muñoz", "20°C", "2½", "Visa®", "café", "§ 4", "so…", "Müller")
LAYOUTS: dict[str, Callable[[pd.DataFrame], str]] = {
    "commas.csv": lambda rows: rows.to_csv(index=False),
    "index.csv": lambda rows: rows.to_csv(),
    "semicolons.csv": lambda rows: "\ufeff" + rows.to_csv(index=False, sep=";", lineterminator="\r\n"),
    "tabs.txt": lambda rows: rows.to_csv(index=False, sep="\t"),
    "pipes.csv": lambda rows: rows.to_csv(index=False, sep="|"),
    "quoted.csv": lambda rows: rows.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "no header.csv": lambda rows: rows.to_csv(index=False, header=False),
    "title.csv": lambda rows: "Export of 3 March\n\n" + rows.to_csv(index=False),
    "one column.csv": lambda rows: rows[["text"]].to_csv(index=False),
    "unquoted.csv": lambda rows: "\n".join(["text", *_on_one_line(rows["text"].tolist())]),
    "lines.txt": lambda rows: "\n".join(_on_one_line(rows["text"].tolist())),
    "records.jsonl": lambda rows: rows.to_json(orient="records", lines=True),
}


class Saved(NamedTuple):
    kind: str
    upload: Upload
    texts: list[str]
    encoding: str = "utf-8"


def _on_one_line(texts: list[str]) -> list[str]:
    return [" ".join(unicodedata.normalize("NFC", text).split()) for text in texts]


def _english(data: Path) -> list[pd.DataFrame]:
    names = ("tweets", "product_reviews", "newsgroups", "reuters", "journalists", "books")
    tables = [pd.read_parquet(data / f"{name}.parquet").rename(columns={"review": "text"}) for name in names]
    odd = pd.read_parquet(data / "odd_kinds.parquet").query("corpus != 'chinese_reviews'")
    tables += [pd.read_csv(data / "tickets.csv"), *(rows for _, rows in odd.groupby("corpus"))]
    return [rows[rows["text"].fillna("").str.strip() != ""] for rows in tables]


def _sentences(catalogues: Path, language: str) -> list[str]:
    found: set[str] = set()
    for path in catalogues.glob(f"**/{language}/LC_MESSAGES/*.mo"):
        with path.open("rb") as file:
            found.update(vars(gettext.GNUTranslations(file))["_catalog"].values())
    return sorted(text for text in found if len(text.encode()) > 40 and not set(text) & set("%{<\n"))


def _encoded(kind: str, texts: list[str], encoding: str) -> Iterator[Saved]:
    """Excel writes ? for a letter that the code page lacks. A file that is then all ASCII shows nothing."""
    texts = [text.encode(encoding, "replace").decode(encoding) for text in texts]
    if not all(map(str.isascii, texts)):
        content = pd.DataFrame({"text": texts}).to_csv(index_label="id", lineterminator="\r\n")
        yield Saved(kind, Upload("a.csv", content.encode(encoding)), texts, encoding)


def saved_files(data: Path, catalogues: Path, random: Random) -> Iterator[Saved]:
    queries = [text for text in pd.read_csv(data / "tickets.csv")["text"] if text.isascii()]
    for table in _english(data):
        for size in ROWS:
            rows = table.sample(min(size, len(table)), random_state=random.randrange(2**32))
            texts = rows["text"].tolist()
            for name, write in LAYOUTS.items():
                yield Saved("UTF-8, in twelve layouts", Upload(name, write(rows).encode()), texts)
            yield from _encoded("UTF-16", texts, "utf-16")
            curled = [text.replace("'", "’") for text in texts]
            yield from _encoded("English in Windows-1252", curled, "cp1252")
            yield from _encoded("English in Mac Roman", curled, "mac-roman")
    for size in ROWS:
        for symbol in SYMBOLS:
            texts = random.sample(queries, size)
            texts[random.randrange(size)] = f"I asked about {symbol} at the bank"
            yield from _encoded("English in Windows-1252, with one symbol or accent", texts, "cp1252")
    for encoding, languages in WINDOWS.items():
        for sentences in (_sentences(catalogues, language) for language in languages.split()):
            for size in ROWS:
                foreign = random.choices(sentences, k=size)
                yield from _encoded("another language in its Windows code page", foreign, encoding)
                mixed = random.sample([*random.sample(queries, size), *foreign[: size // 20]], size)
                which = "Windows-1252" if encoding == "cp1252" else "another code page"
                yield from _encoded(f"English with 5% foreign rows, in {which}", mixed, encoding)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("catalogues", type=Path)
    given = parser.parse_args()
    files, misread, refused = Counter[str](), Counter[str](), Counter[str]()
    for kind, upload, texts, _ in saved_files(given.data, given.catalogues, Random(0)):
        files[kind] += 1
        try:
            misread[kind] += _on_one_line(read_corpus(upload).texts) != _on_one_line(texts)
        except TextadError:
            refused[kind] += 1
    print("| saved as | files | misread | refused |\n|---|---|---|---|")
    for kind, count in files.items():
        print(f"| {kind} | {count} | {misread[kind]} | {refused[kind]} |")


if __name__ == "__main__":
    main()
