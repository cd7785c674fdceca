"""CPU time and peak memory of reading a mailbox and a PDF, each at two sizes. Linux only.

python -m benchmarks.reading
"""

import json
import subprocess
import sys
import tempfile
import textwrap
from email.message import EmailMessage
from pathlib import Path
from random import Random

from tests.reading.makers import pdf

WORDS = "the harbour wall was rebuilt three times before anyone thought to measure tides and winds"
# The libraries are loaded by reading a small file first, so that the rest is the cost of the large one.
MEASURE = """
import json, re, sys, time
from textad import reading
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
read = getattr(reading, sys.argv[1])
read(sys.argv[2])
start, before = time.process_time(), peak()
read(sys.argv[3])
print(json.dumps([time.process_time() - start, before, peak()]))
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


def main() -> None:
    print("| file | size | CPU time | peak memory | of which for the file |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for unit, suffix, write, reader, sizes in (
            ("messages", "mbox", write_mailbox, "read_corpus", (25_000, 50_000)),
            ("pages", "pdf", write_pdf, "read_document", (150, 300)),
        ):
            small, large = Path(folder, f"small.{suffix}"), Path(folder, f"large.{suffix}")
            write(small, 3)
            for size in sizes:
                write(large, size)
                printed = subprocess.check_output([sys.executable, "-c", MEASURE, reader, small, large])
                seconds, before, peak = json.loads(printed)
                print(
                    f"| {suffix}, {size:,} {unit} | {large.stat().st_size / 2**20:.1f} MB | {seconds:.1f} s "
                    f"| {peak / 1024:.0f} MB | {(peak - before) / 1024:.0f} MB |"
                )


if __name__ == "__main__":
    main()
