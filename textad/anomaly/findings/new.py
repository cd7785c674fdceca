"""Subjects that appear or grow late, or that a batch has and its reference lacks."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from textad.anomaly.findings.bursts import FEWEST_TEXTS, BurstSearch
from textad.anomaly.findings.finding import LIKELY, Finder, Finding
from textad.anomaly.findings.inputs import Batch
from textad.anomaly.findings.naming import subject_of
from textad.anomaly.neighbours.pooling import widened
from textad.anomaly.neighbours.reference import Reference
from textad.anomaly.notes import OneMoment, Undated
from textad.anomaly.preparing import terms
from textad.encoders.base import unit
from textad.notes import Note
from textad.wording import counted, day_in_words

CLEAR_GROWTH = 10


def _finding(batch: Batch, key: str, texts: np.ndarray, change: str, why: str) -> Finding:
    """A rise is tested against chance, so it is always likely."""
    ranks = _ranks(batch, texts)
    subject, is_so = subject_of(batch, ranks > 0) or ("of one kind", ranks > 0)
    rows = batch.rows(ranks * (1 + len(texts) * is_so))
    return Finding("new", key, f"{subject}, {change}", why, LIKELY, rows, 0.9)


def _ranks(batch: Batch, texts: np.ndarray) -> np.ndarray:
    """For `Batch.rows`: highest for the first of `texts` and its duplicates, and 0 for all others."""
    groups, ranks = batch.table.groups, np.zeros(len(batch.scores))
    ranks[groups[texts][::-1]] = np.arange(1, len(texts) + 1)
    return ranks[groups]


def _over_time(batch: Batch) -> list[Finding | Note] | None:
    if (dates := batch.columns.dates) is None:
        return None
    undated, text_of_row = np.isnat(dates.times), batch.table.text_of_row
    notes: list[Finding | Note] = [Undated(dates.name, dates.missing)] if dates.missing else []
    notes += dates.notes
    times, rows = dates.times.astype(np.int64), np.flatnonzero(~undated & (text_of_row >= 0))
    if len(np.unique(times[rows])) < 2:
        return [*notes, OneMoment(dates.name)]
    rows = rows[np.lexsort((times[rows], text_of_row[rows]))]
    # A row that was saved twice is no second witness. A flood of one message is, so it keeps its rows.
    groups = batch.table.groups[text_of_row[rows]]
    twice = pd.DataFrame({"group": groups, "time": times[rows]}).duplicated().to_numpy()
    rows = rows[~twice | (np.bincount(groups)[groups] >= FEWEST_TEXTS)]
    texts, findings = text_of_row[rows], []
    search = BurstSearch(
        widened(batch.texts.vectors, texts), batch.texts.counts[texts], times[rows], batch.seed
    )
    for number, burst in enumerate(search.bursts(), 1):
        start = np.datetime64(burst.start, "s")
        before = counted(len(burst.earlier), "text") if len(burst.earlier) else "no text"
        why = (
            f"From then on, {len(burst.late) / (times[rows] >= burst.start).sum():.1%} of the texts are of this kind. "
            f"Of the {(times[rows] < burst.start).sum():,} before, {before} resembled them."
        )
        change = (
            f"{'new' if burst.growth >= CLEAR_GROWTH else 'more common'} since {day_in_words(start.item())}"
        )
        found = _finding(batch, f"new{number}", texts[burst.late], change, why)
        findings.append(replace(found.part(times[found.rows] >= burst.start), details={"since": str(start)}))
    return [*notes, *findings]


def word_vectors(counts: csr_array, width: int = 256) -> np.ndarray:
    """The words folded onto a few columns, with signs that cancel where they meet."""
    weighted = terms.tfidf(counts, terms.inverse_frequency(counts))
    quotient, column = np.divmod(weighted.indices, width)
    folded = (weighted.data * (1 - 2 * (quotient % 2)), column, weighted.indptr)
    return unit(csr_array(folded, (counts.shape[0], width)).toarray())


def _beyond(batch: Batch, reference: Reference) -> Iterator[Finding]:
    texts = np.unique(batch.table.groups)
    known = np.unique(reference.groups[reference.normal], return_index=True)[1]
    counts = vstack([batch.texts.counts[texts], reference.counts[known]], format="csr")
    vectors = (
        word_vectors(counts)
        if reference.vectors is None
        else np.concatenate([batch.texts.vectors[texts], reference.vectors[known]])
    )
    in_batch = (np.arange(len(vectors)) < len(texts)).astype(np.int64)
    for number, burst in enumerate(BurstSearch(vectors, counts, in_batch, batch.seed).bursts(), 1):
        lacks = "lacks" if burst.growth >= CLEAR_GROWTH else "has few of"
        why = (
            f"They are {len(burst.late) / len(texts):.1%} of this batch. "
            f"Of the reference's {len(known):,} texts, {len(burst.earlier) or 'none'} resembled them."
        )
        yield _finding(batch, f"fresh{number}", texts[burst.late], f"which the reference {lacks}", why)


def _in_batch(batch: Batch) -> list[Finding] | None:
    return None if batch.reference is None or not len(batch.scores) else list(_beyond(batch, batch.reference))


NEW_OVER_TIME = Finder(
    "new",
    "New over time",
    "Subjects that appear, or become three times as common, in the later texts: more than chance would give.",
    "A handful of texts; a slow drift; a subject that came and went early.",
    _over_time,
)
NEW_IN_BATCH = Finder(
    "new_in_batch",
    "New in this batch",
    "Subjects that are three times as common here as in the reference: more than chance would give.",
    "A handful of texts; a subject that has gone.",
    _in_batch,
)
