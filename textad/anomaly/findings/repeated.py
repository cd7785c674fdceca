"""Copies, and blocks that many texts share."""

from functools import partial
from statistics import mode

import numpy as np
import pandas as pd

from textad.anomaly.findings.finding import WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.inputs import Batch
from textad.anomaly.preparing.duplicates import is_boilerplate
from textad.wording import counted, one_line

MOST_SETS, MOST_BLOCKS, COMPARED_FORMS = 3, 5, 50
TITLE_CHARACTERS, QUOTED_CHARACTERS = 50, 300


def _priority(rows: np.ndarray, batch: Batch) -> float:
    return 0.1 + 0.8 * min(len(rows) / len(batch.table.rows), 0.5)


def _usual_form(batch: Batch, block: int, rows: np.ndarray) -> str:
    texts, blocks = [batch.table.rows[row] for row in rows], batch.table.trimming.blocks
    return mode(text[slice(*span)] for text in texts for found, span in blocks.within(text) if found == block)


def _blocks(batch: Batch) -> list[Finding]:
    holders, blocks = batch.table.trimmed.blocks.T
    findings = []
    for block in np.unique(blocks).tolist():
        if len(rows := holders[blocks == block]) > 1:
            text = _usual_form(batch, block, rows[:COMPARED_FORMS])
            title = f"{len(rows):,} texts share the passage “{one_line(text, TITLE_CHARACTERS)}”"
            why = f"The texts were compared without it. It reads: “{one_line(text, QUOTED_CHARACTERS)}”"
            findings.append(
                Finding(
                    "repeated", f"block{block + 1}", title, why, WORTH_A_LOOK, rows, _priority(rows, batch)
                )
            )
    return findings[:MOST_BLOCKS]


def _copies(batch: Batch, exact: bool = False) -> list[Finding]:
    table = batch.table
    worded = np.flatnonzero(table.text_of_row >= 0)
    if exact:
        sets, _ = pd.factorize(np.array(table.rows, object)[worded])
    else:
        sets = table.groups[table.text_of_row[worded]]
    sizes = np.bincount(sets)
    alike = "the same" if exact else "the same, or the same but for a number or a word or two"
    largest = np.argsort(-sizes, kind="stable")[:MOST_SETS]
    largest = largest[is_boilerplate(sizes[largest], len(table.rows))]
    findings = []
    for place, chosen in enumerate(largest, 1):
        rows = worded[sets == chosen]
        text = table.rows[rows[0]] if exact else table.texts[chosen]
        title = f"{len(rows):,} copies of “{one_line(text, TITLE_CHARACTERS)}”"
        why = f"They are {alike}. In the comparison they counted as one text."
        findings.append(
            Finding("repeated", f"copies{place}", title, why, WORTH_A_LOOK, rows, _priority(rows, batch))
        )
    others = np.flatnonzero((sizes[sets] > 1) & ~np.isin(sets, largest))
    others = others[np.lexsort((sets[others], -sizes[sets[others]]))]
    title = f"{len(others):,} {'more ' if findings else ''}texts that occur more than once"
    why = f"They fall into {counted(len(np.unique(sets[others])), 'set')} of texts that are {alike}."
    return [*findings, Finding("repeated", "copies", title, why, WORTH_A_LOOK, worded[others], 0.05)]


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
