"""Rows that have a copy or a near copy in another partition, as a test row has in the training set."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from textad.anomaly.findings.finding import LIKELY, Finder, Finding
from textad.anomaly.findings.inputs import Batch
from textad.anomaly.notes import OnePartition
from textad.anomaly.preparing.duplicates import band_keys, is_near_copy, shared_words
from textad.anomaly.preparing.labels import NO_LABEL, Labels
from textad.notes import Note
from textad.wording import joined, one_line

LEAST_SHARED = 0.6  # of two rows' words; one changed word of five leaves two thirds


def _without_a_word(counts: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Hashes of each row's words, whole and less any one, and their rows. Rows one word apart share one."""
    mixed = (counts.indices.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    whole = np.add.reduceat(mixed * counts.data.astype(np.uint64), counts.indptr[:-1])
    rows = np.arange(counts.shape[0], dtype=np.int32)
    owners = np.repeat(rows, np.diff(counts.indptr))
    return np.r_[whole, whole[owners] - mixed], np.r_[rows, owners]


def _met(keys: np.ndarray, owners: np.ndarray, partition: np.ndarray) -> np.ndarray:
    """Pairs of a case outside the largest partition and one of another with the same key. Cases go by partition."""
    kept = pd.Index(keys).isin(keys[partition[owners] > 0])
    by_key = pd.Series(owners := owners[kept]).groupby(keys[kept], sort=False)
    first, last = by_key.transform("min").to_numpy(), by_key.transform("max").to_numpy()
    others = np.where(partition[first] != partition[owners], first, last)
    return np.c_[owners, others][(partition[owners] > 0) & (partition[others] != partition[owners])]


def _twins(texts: Sequence[str], counts: csr_array, partition: np.ndarray) -> Iterator[tuple[int, int]]:
    """For each case that has one, a twin: a copy if there is one, or else the most alike."""
    cases = np.arange(len(texts))
    twins = dict(_met(pd.factorize(np.array(texts, object))[0], cases, partition).tolist())
    keyed = [_without_a_word(counts), *((keys, cases) for keys in band_keys(counts))]
    pairs = np.unique(np.concatenate([_met(*one, partition) for one in keyed]), axis=0)
    shared = shared_words(counts, *pairs.T)
    for case, other in pairs[np.argsort(-shared, kind="stable")[: (shared >= LEAST_SHARED).sum()]].tolist():
        if case not in twins and is_near_copy(texts[case], texts[other]):
            twins[case] = other
    return iter(twins.items())


def _disagree(labels: Labels | None, rows: np.ndarray, twins: np.ndarray) -> np.ndarray:
    if labels is None:
        return np.zeros(len(rows), bool)
    own, theirs = labels.codes[rows], labels.codes[twins]
    return (own != theirs) & (own != NO_LABEL) & (theirs != NO_LABEL)


def _find(batch: Batch) -> list[Finding | Note] | None:
    table, labels = batch.table, batch.columns.labels
    if (partitions := batch.columns.partitions) is None:
        return None
    rows = np.flatnonzero((partitions.codes != NO_LABEL) & (table.text_of_row >= 0))
    if len(np.unique(partitions.codes[rows])) < 2:
        return [OnePartition(partitions.name)]
    # A case is a text in one partition. A log's lines have lost their values, so they go as they were typed.
    is_log = bool(table.trimming.templates.patterns)
    same = pd.factorize(np.array(table.rows, object))[0] if is_log else table.text_of_row
    keys = partitions.codes[rows].astype(np.int64) * len(table.rows) + same[rows]
    _, first, case_of_row = np.unique(keys, return_index=True, return_inverse=True)
    standing_for = rows[first]
    own = table.text_of_row[standing_for]
    texts = [table.rows[row] for row in standing_for] if is_log else [table.texts[text] for text in own]
    twin_of = np.full(len(first), -1)
    for case, other in _twins(texts, table.counts[own], partitions.codes[standing_for]):
        twin_of[case] = standing_for[other]
    rows, twins = rows[twin_of[case_of_row] >= 0], twin_of[case_of_row][twin_of[case_of_row] >= 0]

    is_near, disagree = same[rows] != same[twins], _disagree(labels, rows, twins)
    order = np.lexsort((is_near, ~disagree))
    names = [f"“{one_line(partitions.values[code], 30)}”" for code in np.unique(partitions.codes[twins])]
    about = (
        f"with a twin in {joined(names).replace(' and ', ' or ') if len(names) < 3 else 'another partition'}"
    )
    why = f"A model would be tested on what it has seen. Copies: {(~is_near).sum():,}. Near copies: {is_near.sum():,}."
    by_row = {"twin": twins[order].tolist()}
    if labels:
        why += f" With another “{one_line(labels.name, 40)}” than their twin: {disagree.sum():,}."
        by_row["labels_differ"] = disagree[order].tolist()
    details = {"column": partitions.name}
    return [Finding("leak", "leak", about, why, LIKELY, rows[order], 0.95, details=details, by_row=by_row)]


LEAKS = Finder(
    "leaks",
    "Leaks",
    "Rows with a copy in another partition, or a text that differs in one word or in a tenth of them.",
    "The same thing said in other words; a near copy of under five words.",
    _find,
)
