"""Copies, and blocks that many texts share."""

from collections.abc import Sequence
from functools import partial
from statistics import mode

import numpy as np
import pandas as pd
from scipy.sparse import coo_array

from textad.anomaly.findings.finding import LIKELY, WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.inputs import Batch
from textad.anomaly.preparing.duplicates import candidate_pairs, is_boilerplate, is_near_copy, shared_words
from textad.anomaly.preparing.table import TextTable
from textad.text.personal import quoted
from textad.text.words import words
from textad.wording import counted

MOST_LISTED = 3  # of blocks, and of sets of copies
OWN_FINDING = 0.01  # the share of the rows from which a set is listed on its own
TITLE_CHARACTERS = 50
LONG, CHANGED = 25, 0.2  # in words; and the share of a long text's that may differ in one nearly the same
FEW = 0.25  # of the rows


def _usual_form(batch: Batch, block: int, rows: np.ndarray) -> str:
    texts, blocks = [batch.table.rows[row] for row in rows[:50]], batch.table.trimming.blocks
    return mode(text[slice(*span)] for text in texts for found, span in blocks.within(text) if found == block)


def _blocks(batch: Batch) -> list[Finding]:
    table, findings = batch.table, []
    holders, blocks = table.trimmed.blocks.T
    for block in np.unique(blocks).tolist():
        if len(rows := holders[blocks == block]) > 1:
            text = _usual_form(batch, block, rows)
            about = f"sharing the passage “{quoted(text, TITLE_CHARACTERS)}”"
            why = f"The texts were compared without it. It reads: “{quoted(text, 300)}”"
            own = np.median(table.word_counts[table.text_of_row[rows]])
            # Unlike a disclaimer or a prompt, it is nearly all that a few of the texts say.
            is_all = len(words(text)) >= max(LONG, 2 * own) and len(rows) <= FEW * len(table.rows)
            findings.append(
                Finding("repeated", f"block{block + 1}", about, why, LIKELY if is_all else WORTH_A_LOOK, rows)
            )
    return findings[:MOST_LISTED]


def _long_sets(table: TextTable) -> np.ndarray:
    """For each row, the number of its set of long texts that are nearly the same, or -1."""
    from scipy.sparse.csgraph import connected_components

    long = np.flatnonzero((table.word_counts >= LONG) & (np.diff(table.counts.indptr) >= LONG / 2))
    sets = np.full(len(table), -1)
    if len(long):
        counts = table.counts[long]
        texts, others = candidate_pairs(counts)
        pairs = np.c_[texts, others][shared_words(counts, texts, others, as_often=True) >= 1 - CHANGED]
        is_near = [
            is_near_copy(table.texts[one], table.texts[other], CHANGED) for one, other in long[pairs].tolist()
        ]
        links = coo_array((np.ones(sum(is_near)), tuple(pairs[np.array(is_near, bool)].T)), (len(long),) * 2)
        sets[long] = connected_components(links, directed=False)[1]
    sets = table.to_rows(sets, -1)
    return np.where(np.bincount(sets + 1)[sets + 1] > 1, sets, -1)


def _long_copies(batch: Batch) -> Finding:
    sets = _long_sets(batch.table)
    rows, sizes = np.flatnonzero(sets >= 0), np.bincount(sets + 1)[sets + 1]
    count = counted(len(np.unique(sets[rows])), "set")
    why = f"They form {count}. People don't write {LONG} words or more so alike by chance."
    rows = rows[np.lexsort((sets[rows], -sizes[rows]))]
    return Finding(
        "repeated", "long-copies", "that are the same or nearly so", why, LIKELY, rows, 1.0, "long text"
    )


def _copies(batch: Batch, exact: bool = False, told: Sequence[int] | np.ndarray = ()) -> list[Finding]:
    table = batch.table
    worded = np.setdiff1d(np.flatnonzero(table.text_of_row >= 0), np.asarray(told, np.int64))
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
            f"of “{quoted(text, TITLE_CHARACTERS)}”",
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
    long = _long_copies(batch)
    return [*_blocks(batch), long, *_copies(batch, told=long.rows)]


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
