"""Copies, and blocks that many texts share."""

from functools import partial
from statistics import mode

import numpy as np
import pandas as pd

from textad.anomaly.findings.finding import WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.inputs import Batch
from textad.anomaly.preparing.duplicates import is_boilerplate
from textad.wording import counted, one_line

MOST_LISTED = 3  # of blocks, and of sets of copies
OWN_FINDING = 0.01  # the share of the rows from which a set is listed on its own
TITLE_CHARACTERS = 50


def _usual_form(batch: Batch, block: int, rows: np.ndarray) -> str:
    texts, blocks = [batch.table.rows[row] for row in rows[:50]], batch.table.trimming.blocks
    return mode(text[slice(*span)] for text in texts for found, span in blocks.within(text) if found == block)


def _blocks(batch: Batch) -> list[Finding]:
    holders, blocks = batch.table.trimmed.blocks.T
    findings = []
    for block in np.unique(blocks).tolist():
        if len(rows := holders[blocks == block]) > 1:
            text = _usual_form(batch, block, rows)
            about = f"sharing the passage “{one_line(text, TITLE_CHARACTERS)}”"
            why = f"The texts were compared without it. It reads: “{one_line(text, 300)}”"
            findings.append(Finding("repeated", f"block{block + 1}", about, why, WORTH_A_LOOK, rows))
    return findings[:MOST_LISTED]


def _copies(batch: Batch, exact: bool = False) -> list[Finding]:
    table = batch.table
    worded = np.flatnonzero(table.text_of_row >= 0)
    same = pd.factorize(np.array(table.rows, object)[worded])[0]
    sets, noun = (same, "line") if exact else (table.duplicates[worded], "text")
    sizes = np.bincount(sets)

    def finding(key: str, at: np.ndarray, text: str | None = None) -> Finding:
        count = len(np.unique(sets[at]))
        is_exact = len(np.unique(same[at])) == count
        alike = "the same" if is_exact else "the same but for a number, a mark or a word or two"
        if text is None:
            why = f"They form {counted(count, 'set')} of {noun}s that are {alike}."
            about = "with copies" if is_exact else "with copies or near copies"
            return Finding("repeated", key, about, why, WORTH_A_LOOK, worded[at], 0.3, noun)
        about, why = (
            f"of “{one_line(text, TITLE_CHARACTERS)}”",
            f"They are {alike}, and counted as one {noun}.",
        )
        return Finding(
            "repeated", key, about, why, WORTH_A_LOOK, worded[at], noun="copy" if is_exact else "near copy"
        )

    largest = np.argsort(-sizes, kind="stable")[:MOST_LISTED]
    largest = largest[
        is_boilerplate(sizes[largest], len(table.rows)) & (sizes[largest] >= OWN_FINDING * len(sets))
    ]
    findings = []
    for place, chosen in enumerate(largest, 1):
        at = np.flatnonzero(sets == chosen)
        findings.append(finding(f"copies{place}", at, mode(table.rows[row] for row in worded[at])))
    others = np.flatnonzero((sizes[sets] > 1) & ~np.isin(sets, largest))
    others = others[np.lexsort((sets[others], -sizes[sets[others]]))]
    return [*findings, finding("copies", others)]


def _find(batch: Batch) -> list[Finding]:
    return [*_blocks(batch), *_copies(batch)]


REPEATED = Finder(
    "repeated",
    "Repeated",
    "Copies and near-copies, and a passage that many texts share, such as a disclaimer or a system prompt.",
    "The same thing said in other words; a passage under 12 words, or in fewer than 5 or 1% of the texts.",
    _find,
)
REPEATED_LINES = Finder(
    "repeated lines",
    "Repeated",
    "Lines that are the same to the letter.",
    "Lines of one pattern with other values, which aren't copies.",
    partial(_copies, exact=True),
)
