"""A log has one row for each entry, however many lines that takes."""

import pytest

from tests.reading.makers import TEXTS, in_words, read, zipped
from textad.reading import Upload, iter_corpus

HEADS = [
    "2025-05-06 08:00:{:02}.488 ERROR [main] ",
    "2025-05-06T08:00:{:02}Z\terror\tshop\t",
    "[06/May/2025 08:00:{:02}] ",
    "May  6 08:00:{:02} host shop[12]: ",
    "10.0.0.1 - - [06/May/2025:08:00:{:02} +0000] ",
    " WARN [main] 2025-05-06 08:00:{:02},120 ",
    "\x1b[32m08:00:{:02}\x1b[0m | ",
    "2025-05-06 08:{:02} ",
    "17465184{:02} ",
    "ERROR:shop.{}:",
    "fail: Shop.Orders[{}] ",
]
JAVA = "java.io.IOException: closed\n\tat a.B.c(B.java:8)\nCaused by: a.D: since about 08:00:01\n\t... 4 more"
PYTHON = (
    'Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 1\n\nDuring handling, another:\n\n'
    'Traceback (most recent call last):\n  File "a.py", line 3\nValueError: no'
)


@pytest.mark.parametrize("name", ["a.log", "a.txt"])
@pytest.mark.parametrize("head", HEADS)
def test_further_lines_stay_with_their_entry(name, head):
    rests = ["", f"\n{JAVA}", "", f"\n{PYTHON}", "\nSELECT *\nFROM orders", ""]
    entries = [f"{head.format(number)}Saved order {number}{rest}" for number, rest in enumerate(rests)]
    assert read(name, "\n".join(entries).replace("\n", "\r\n")).texts == entries


def test_a_trace_may_come_late_and_chunks_do_not_cut_it():
    entries = [f"2025-05-06 08:00:00 INFO Saved {number}" for number in range(2000)]
    entries[-1] += f"\n{JAVA}"
    chunks = list(iter_corpus(Upload("a.log", "\n".join(entries * 2).encode()), rows=2000))
    assert [chunk.texts for chunk in chunks] == [entries, entries]
    assert in_words(chunks[-1]) == (
        "Kept with the log entry above: lines 2001, 2002, 2003, 2004, 4005 and 3 more.",
    )


def test_a_level_on_the_second_line_starts_no_entry():
    entries = [f"May 06, 2025 8:00:0{number} AM shop.Orders save\nINFO: Saved" for number in range(4)]
    assert read("a.log", "\n".join(entries)).texts == entries


def test_without_times_only_indented_lines_continue():
    entries = ["started", "Error: no\n    at main (a.js:1:1)", "stopped"]
    assert (
        read("a.zip", zipped({"a.log": "\n".join(entries), "a.log.1": "\n".join(entries)})).texts
        == entries * 2
    )
    assert (
        len(read("a.txt", "\n".join(entries)).texts)
        == len(read("a.log", "\n".join(entries), split="line").texts)
        == 4
    )


def test_texts_that_mention_a_time_are_no_log():
    lines = ["At 08:00:01 it broke", *TEXTS, "2025-05-06 was the day", "At 09:00:01 it worked", *TEXTS]
    assert read("a.txt", "\n".join(lines)).texts == lines


def test_a_dated_table_is_no_log():
    rows = "".join(f"2025-05-06 08:00:0{number}\t{text}\n" for number, text in enumerate(TEXTS))
    assert read("a.log", f"time\ttext\n{rows}").texts == read("a.txt", rows).texts == TEXTS
