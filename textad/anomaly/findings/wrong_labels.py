"""Rows whose text contradicts their category or rating."""

from collections import Counter

import numpy as np

from textad.anomaly.findings.finding import LIKELY, WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.inputs import Batch
from textad.anomaly.findings.label_odds import FOLDS, label_odds
from textad.anomaly.notes import LabelsUnchecked, LabelsUnpredictable
from textad.anomaly.preparing import terms
from textad.anomaly.preparing.labels import NO_LABEL, Labels
from textad.notes import Note
from textad.wording import one_line

FEWEST_TEXTS, MOST_LABELS, MOST_WORDS = 5, 200, 20_000
LEAST_EXPLAINED = 0.1
LIKELY_WRONG, WORTH_AGAINST = 0.75, 20
SCALE_STEPS, PAIRS_NAMED = 10, 5


def _is_scale(numbers: np.ndarray, vectors: np.ndarray) -> bool:
    """Whether the texts change steadily with the numbers, as with ratings and unlike numbered categories."""
    if np.isnan(numbers).any() or len(np.unique(numbers)) < 3:
        return False
    steps = np.rint(SCALE_STEPS * (numbers - numbers.min()) / np.ptp(numbers))
    levels, sizes = np.unique(steps, return_counts=True)
    means = np.array([vectors[steps == level].mean(axis=0, dtype=np.float32) for level in levels])
    centre, levels = sizes @ means / sizes.sum(), levels - sizes @ levels / sizes.sum()
    noise = 1 - centre @ centre  # what each mean of unit vectors strays by, times its size
    between = sizes @ ((means - centre) ** 2).sum(axis=1) - (len(sizes) - 1) * noise
    trend = (((sizes * levels) @ means) ** 2).sum() / (sizes @ levels**2) - noise
    # A straight line explains 1 / (levels - 1) of the differences between categories, and most on a scale.
    return bool(trend > between * (1 / max(len(sizes) - 1, 1) + 0.8) / 2)


def _classes(labels: Labels, codes: np.ndarray, vectors: np.ndarray) -> tuple[np.ndarray, bool]:
    """For each value, the code of the value that stands for it, or NO_LABEL; and whether they are ratings."""
    sizes, numbers = np.bincount(codes, minlength=len(labels.values)), labels.numbers
    classes, numeric = np.full(len(sizes), NO_LABEL), ~np.isnan(numbers[codes])
    if numeric.mean() > 0.5 and _is_scale(numbers[codes[numeric]], vectors[numeric]):
        # One star more or less is no contradiction, so only a scale's two ends are told apart.
        low, high = np.nanmin(numbers), np.nanmax(numbers)
        for end in (numbers <= low + (high - low) / 3, numbers >= high - (high - low) / 3):
            classes[end] = end.argmax() if sizes[end].sum() >= FEWEST_TEXTS else NO_LABEL
        return classes, True
    common = np.flatnonzero(sizes >= FEWEST_TEXTS)[:MOST_LABELS]
    classes[common] = common
    return classes, False


def _finding(labels: Labels, rows: np.ndarray, likelier: np.ndarray, is_likely: bool) -> Finding:
    given, suggested = ([labels.values[code] for code in codes] for codes in (labels.codes[rows], likelier))
    pairs = Counter(zip(given, suggested, strict=True)).most_common(PAIRS_NAMED)
    named = ", ".join(f"“{one_line(a, 40)}” → “{one_line(b, 40)}” ({count:,})" for (a, b), count in pairs)
    about = f"{'' if is_likely else 'perhaps '}at odds with “{one_line(labels.name, 40)}”"
    why = f"Judged by the other rows, each reads like another value. Most confused: {named}."
    details = {"column": labels.name, "confused": [[*pair, count] for pair, count in pairs]}
    key, band = ("labels", LIKELY) if is_likely else ("labels-perhaps", WORTH_A_LOOK)
    return Finding("mismatch", key, about, why, band, rows, details=details, by_row={"likelier": suggested})


def _find(batch: Batch) -> list[Finding | Note] | None:
    if (labels := batch.columns.labels) is None:
        return None
    text_of_row, unpredictable = batch.table.text_of_row, LabelsUnpredictable(labels.name)
    rows = np.flatnonzero((labels.codes != NO_LABEL) & (text_of_row >= 0))
    if not len(rows):
        return [unpredictable]
    # Duplicates with one label are one case, so that they don't vouch for each other.
    pairs = np.column_stack([batch.table.groups[text_of_row[rows]], labels.codes[rows]])
    cases, case_of_row = np.unique(pairs, axis=0, return_inverse=True)
    texts, codes = cases.T
    classes, is_scale = _classes(labels, codes, batch.texts.vectors[texts])
    judged = np.flatnonzero(classes[codes] != NO_LABEL)
    standing_for, given = np.unique(classes[codes[judged]], return_inverse=True)
    if len(standing_for) < 2:
        return [unpredictable]
    counts = batch.texts.counts[texts[judged]]
    frequency = terms.document_frequency(counts)
    known = np.argsort(-frequency, kind="stable")[: min(MOST_WORDS, (frequency > 1).sum())]
    words = terms.tfidf(counts[:, known], np.ones(len(known), np.float32))
    folds = np.random.default_rng(batch.seed).permutation(len(batch.scores))[texts[judged]] % FOLDS
    odds = label_odds(batch.texts.vectors[texts[judged]], words, given, folds)
    if odds.explained < LEAST_EXPLAINED:
        return [unpredictable]

    odds.chances[np.arange(len(given)), given] = 0
    likelier, is_likely = standing_for[odds.chances.argmax(axis=1)], odds.wrong >= LIKELY_WRONG
    at = np.full(len(cases), -1)
    at[judged] = np.where(odds.is_known[given], np.arange(len(judged)), -1)
    rows, at = rows[at[case_of_row] >= 0], at[case_of_row][at[case_of_row] >= 0]
    found: list[Finding | Note] = []
    for sure, strength in (
        (True, odds.wrong * is_likely),
        (False, odds.against * (odds.against >= WORTH_AGAINST) * ~is_likely),
    ):
        order = np.argsort(-strength[at], kind="stable")[: np.count_nonzero(strength[at])]
        found.append(_finding(labels, rows[order], likelier[at[order]], sure))
    unchecked = int((labels.codes == NO_LABEL).sum() if is_scale else (text_of_row >= 0).sum() - len(rows))
    return found + [LabelsUnchecked(labels.name, unchecked)] * bool(unchecked)


WRONG_LABELS = Finder(
    "wrong_labels",
    "Labels",
    "Texts that read like another value of the label column, or like the other end of its scale.",
    "A mistake that many rows share; a value with fewer than 5 texts, or that its texts don't show; "
    "a middling rating; irony.",
    _find,
)
