"""CPU time and peak memory of reading each kind of file, at a usual size and at ten times that. Linux only.

python -m benchmarks.reading
"""

import json
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Callable
from datetime import date, datetime, timedelta
from email.message import EmailMessage
from pathlib import Path
from random import Random
from zipfile import ZipFile

from xlsxwriter import Workbook

from tests.reading.makers import pdf

WORDS = "the harbour wall was rebuilt three times before anyone thought to measure tides and winds"
# The libraries are loaded by reading a small file first, so that the rest is the cost of the large one.
MEASURE = """
import json, os, re, sys
from textad import reading
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
read = getattr(reading, sys.argv[1])
read(sys.argv[2])
start, before = sum(os.times()[:4]), peak()  # with the time of a workbook's own process
read(sys.argv[3])
print(json.dumps([sum(os.times()[:4]) - start, before, peak()]))
"""


def prose(random: Random, sentences: int) -> str:
    return " ".join(
        " ".join(random.choices(WORDS.split(), k=15)).capitalize() + "." for _ in range(sentences)
    )


def write_mailbox(path: Path, messages: int) -> None:
    """Each message has 150 words. A third are plain text, a third HTML, and a third both."""
    random, kinds = Random(0), []
    for kind in range(300):
        message, text = EmailMessage(), f"{prose(random, 10)} That’s all."
        message["From"], message["Subject"] = "Zoë <zoe@example.org>", "The café"
        message["Date"] = "Fri, 14 Mar 2025 09:10:00 +0100"
        page = f"<html><body><p>{text.replace('. ', '.</p><p>')}</p></body></html>"
        message.set_content(page if kind % 3 == 1 else text, subtype="html" if kind % 3 == 1 else "plain")
        if kind % 3 == 2:
            message.add_alternative(page, subtype="html")
        kinds.append(b"From zoe@example.org Fri Mar 14 09:10:00 2025\n" + message.as_bytes() + b"\n")
    with path.open("wb") as file:
        file.writelines(kinds[number % len(kinds)] for number in range(messages))


def write_pdf(path: Path, pages: int) -> None:
    """Each page has 50 lines, with line numbers, and a page number."""
    random, content = Random(0), []
    for number in range(1, pages + 1):
        lines = [line for _ in range(12) for line in textwrap.wrap(prose(random, 5), 95)][:50]
        page = [(290, 40, 10, str(number))]
        for place, line in enumerate(lines):
            page += [(40, 780 - 14 * place, 8, str(place + 1)), (72, 780 - 14 * place, 10, line)]
        content.append(page)
    path.write_bytes(pdf(*content))


def pieces(start: str, piece: str, end: str = "") -> Callable[[Path, int], None]:
    """A writer of files that repeat `piece`, with its number, a time and a sentence filled in."""

    def write(path: Path, count: int) -> None:
        random, first = Random(0), datetime(2025, 3, 13)
        filled = (
            piece.format(number=number, time=first + timedelta(seconds=number), text=prose(random, 1))
            for number in range(1, count + 1)
        )
        path.write_text(start + "".join(filled) + end, encoding="utf-8")

    return write


def write_slack(path: Path, messages: int) -> None:
    """A hundred messages a day, whose words are in attachments."""
    random = Random(0)
    with ZipFile(path, "w") as archive:
        archive.writestr("users.json", "[]")
        for first in range(0, messages, 100):
            day = [{"ts": "1741910400", "attachments": [{"text": prose(random, 1)}]} for _ in range(100)]
            archive.writestr(f"news/{date(2020, 1, 1) + timedelta(first // 100)}.json", json.dumps(day))


def write_workbook(path: Path, rows: int) -> None:
    random = Random(0)
    with Workbook(path) as workbook:
        workbook.add_worksheet().write_column(0, 0, ["text", *(prose(random, 1) for _ in range(rows))])


TRACE = "\njava.io.IOException: closed\n\tat a.B.c(B.java:8)\n"
CUE = "{number}\n{time:%T},000 --> {time:%T},900\nAnn: {text}\n\n"
RICH = '{{"text": ["{text} ", {{"type": "bold", "text": "caf\\u00c3\\u00a9"}}]}},'
# The file, what it has many of, a usual number of them, and its writer.
KINDS = (
    ("a.mbox", "messages", 2_500, write_mailbox),
    ("_chat.txt", "messages", 10_000, pieces("", "{time:%d/%m/%Y, %I:%M} at night - Ann: {text}\n")),
    ("a.zip", "messages", 5_000, write_slack),
    ("a.xlsx", "rows", 10_000, write_workbook),
    ("a.log", "entries", 20_000, pieces("", "{time} ERROR {text}" + TRACE)),
    ("a.json", "rich texts", 10_000, pieces("[", RICH, "{}]")),
    ("a.srt", "cues", 2_000, pieces("", CUE)),
    ("a.vtt", "cues", 2_000, pieces("WEBVTT\n\n", CUE.replace(",", "."))),
    ("a.tex", "paragraphs", 1_000, pieces("", "{text} \\emph{{So}} it is~\\cite{{a}}.\n\n")),
    (
        "a.rtf",
        "paragraphs",
        2_000,
        pieces("{\\rtf1", "\\pard\\plain\\f0 {text} {{\\b Caf\\'e9}}\\par\n", "}"),
    ),
    ("a.pdf", "pages", 30, write_pdf),
)


def main() -> None:
    print(
        "| file | usual size | CPU time | memory | ten times that | CPU time | memory |\n" + "|---" * 7 + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, unit, usual, write in KINDS:
            small, large = Path(folder, f"small{name}"), Path(folder, name)
            write(small, 3)
            cells = [name.rpartition(".")[2].replace("txt", "WhatsApp").replace("zip", "Slack")]
            for size in (usual, 10 * usual):
                write(large, size)
                reader = "read_document" if unit in ("pages", "paragraphs") else "read_corpus"
                printed = subprocess.check_output([sys.executable, "-c", MEASURE, reader, small, large])
                seconds, before, peak = json.loads(printed)
                amount = f"{size:,} {unit}" if size == usual else f"{large.stat().st_size / 2**20:.1f} MB"
                cells += [amount, f"{seconds:.2f} s", f"{(peak - before) / 1024:.0f} MB"]
            print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
