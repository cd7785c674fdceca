"""Rows whose text contradicts their category or rating."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from textad.anomaly.findings.finding import LIKELY, WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.inputs import Batch
from textad.anomaly.findings.label_odds import FOLDS, label_odds, tag_odds
from textad.anomaly.neighbours.pooling import widened
from textad.anomaly.notes import LabelsUnchecked, LabelsUnpredictable
from textad.anomaly.preparing import terms
from textad.anomaly.preparing.labels import NO_LABEL, Labels, Tags
from textad.notes import Note
from textad.wording import one_line

FEWEST_TEXTS, MOST_LABELS, MOST_TAGS, MOST_WORDS = 5, 200, 50, 20_000
LEAST_EXPLAINED = 0.1
LIKELY_WRONG, WORTH_AGAINST = 0.75, 20
SCALE_STEPS, SCALE_TEXTS, PAIRS_NAMED = 10, 50_000, 5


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
    classes, numeric = np.full(len(sizes), NO_LABEL), ~np.isnan(first := numbers[codes[: len(vectors)]])
    if numeric.mean() > 0.5 and _is_scale(first[numeric], vectors[numeric]):
        # One star more or less is no contradiction, so only a scale's two ends are told apart.
        low, high = np.nanmin(numbers), np.nanmax(numbers)
        for end in (numbers <= low + (high - low) / 3, numbers >= high - (high - low) / 3):
            classes[end] = end.argmax() if sizes[end].sum() >= FEWEST_TEXTS else NO_LABEL
        return classes, True
    common = np.flatnonzero(sizes >= FEWEST_TEXTS)[:MOST_LABELS]
    classes[common] = common
    return classes, False


@dataclass(frozen=True)
class _Judged:
    """For each case, which is a text with a label."""

    likelier: np.ndarray  # the value that its text suggests; None where it could not be judged
    wrong: np.ndarray  # as in LabelOdds
    against: np.ndarray
    is_scale: bool = False


def _features(batch: Batch, texts: np.ndarray) -> tuple[np.ndarray, csr_array, np.ndarray]:
    """The texts' centred vectors, words and folds."""
    counts = batch.texts.counts[texts]
    frequency = terms.document_frequency(counts)
    known = np.argsort(-frequency, kind="stable")[: min(MOST_WORDS, (frequency > 1).sum())]
    words = terms.tfidf(counts[:, known], np.ones(len(known), np.float32))
    folds = np.random.default_rng(batch.seed).permutation(len(batch.scores))[texts] % FOLDS
    vectors = widened(batch.texts.vectors, texts)
    vectors -= vectors.mean(axis=0, dtype=float).astype(np.float32)
    return vectors, words, folds


def _by_label(batch: Batch, labels: Labels, texts: np.ndarray, codes: np.ndarray) -> _Judged | None:
    classes, is_scale = _classes(labels, codes, batch.texts.vectors[texts[:SCALE_TEXTS]])
    cases = np.flatnonzero(classes[codes] != NO_LABEL)
    standing_for, given = np.unique(classes[codes[cases]], return_inverse=True)
    if len(standing_for) < 2:
        return None
    vectors, words, folds = _features(batch, texts[cases])
    if (odds := label_odds(vectors, words, given, folds)).explained < LEAST_EXPLAINED:
        return None
    odds.chances[np.arange(len(given)), given] = 0
    judged = _Judged(np.full(len(texts), None), np.zeros(len(texts)), np.zeros(len(texts)), is_scale)
    known = odds.is_known[given]
    likelier = np.array(labels.values, object)[standing_for[odds.chances.argmax(axis=1)]]
    judged.likelier[cases[known]] = likelier[known]
    judged.wrong[cases[known]] = odds.wrong[known]
    judged.against[cases[known]] = odds.against[known]
    return judged


def _by_tag(batch: Batch, labels: Labels, tags: Tags, texts: np.ndarray, codes: np.ndarray) -> _Judged | None:
    """A tag that the texts don't show, such as the channel, is left as it is."""
    has = np.array([[tag in own for tag in range(min(len(tags.names), MOST_TAGS))] for own in tags.of_value])[
        codes
    ]
    common = np.flatnonzero(np.minimum(has.sum(axis=0), (~has).sum(axis=0)) >= FEWEST_TEXTS)
    vectors, words, folds = _features(batch, texts)
    every = zip(common, tag_odds(vectors, words, has[:, common], folds), strict=True)
    shown = {tag: odds for tag, odds in every if odds.explained >= LEAST_EXPLAINED and odds.is_known.all()}
    if not shown:
        return None
    checked = np.array(list(shown))
    has, wrong = has[:, checked], np.column_stack([odds.wrong for odds in shown.values()])
    against = np.column_stack([odds.against for odds in shown.values()])
    # People often leave a fitting tag off, so a missing one is listed only when sure, and is never likely.
    surplus = has & ((wrong >= LIKELY_WRONG) | (against >= WORTH_AGAINST))
    missing = ~has & (wrong >= np.where(surplus.any(axis=1, keepdims=True), 0.5, LIKELY_WRONG))
    likelier = np.array(labels.values, object)[codes]
    for case in np.flatnonzero((surplus | missing).any(axis=1)):
        kept = [tag for tag in tags.of_value[codes[case]] if tag not in checked[surplus[case]]]
        likelier[case] = tags.cell([*checked[missing[case]], *kept], likelier[case])
    # A tag in the place of another is evidence twice.
    sure = 1 - (1 - (wrong * surplus).max(axis=1)) * (1 - (wrong * missing).max(axis=1) * surplus.any(axis=1))
    return _Judged(likelier, sure, (np.maximum(against, WORTH_AGAINST) * (surplus | missing)).max(axis=1))


def _finding(labels: Labels, rows: np.ndarray, suggested: list[str], is_likely: bool) -> Finding:
    given = [labels.values[code] for code in labels.codes[rows]]
    pairs = Counter(zip(given, suggested, strict=True)).most_common(PAIRS_NAMED)
    named = ", ".join(f"“{one_line(a, 40)}” → “{one_line(b, 40)}” ({count:,})" for (a, b), count in pairs)
    about = f"{'' if is_likely else 'perhaps '}at odds with “{one_line(labels.name, 40)}”"
    why = f"Judged by the other rows, each reads like another value. Most confused: {named}."
    details = {"column": labels.name, "confused": [[*pair, count] for pair, count in pairs]}
    key, band, chance = ("labels", LIKELY, 0.8) if is_likely else ("labels-perhaps", WORTH_A_LOOK, 0.35)
    return Finding(
        "mismatch", key, about, why, band, rows, chance, details=details, by_row={"likelier": suggested}
    )


def _find(batch: Batch) -> list[Finding | Note] | None:
    if (labels := batch.columns.labels) is None:
        return None
    text_of_row, count = batch.table.text_of_row, len(labels.values)
    if not len(rows := np.flatnonzero((labels.codes != NO_LABEL) & (text_of_row >= 0))):
        return [LabelsUnpredictable(labels.name)]
    # Duplicates with one label are one case, so that they don't vouch for each other.
    cases, at = np.unique(
        batch.table.groups[text_of_row[rows]] * count + labels.codes[rows], return_inverse=True
    )
    texts, codes = np.divmod(cases, count)
    tags = labels.tags
    if not (
        judged := _by_tag(batch, labels, tags, texts, codes)
        if tags
        else _by_label(batch, labels, texts, codes)
    ):
        return [LabelsUnpredictable(labels.name)]
    is_likely, found = judged.wrong >= LIKELY_WRONG, list[Finding | Note]()
    for sure, strength in (
        (True, judged.wrong * is_likely),
        (False, judged.against * (judged.against >= WORTH_AGAINST) * ~is_likely),
    ):
        order = np.argsort(-strength[at], kind="stable")[: np.count_nonzero(strength[at])]
        found.append(_finding(labels, rows[order], judged.likelier[at[order]].tolist(), sure))
    checked = int(pd.notna(judged.likelier)[at].sum())
    unchecked = int(
        (labels.codes == NO_LABEL).sum() if judged.is_scale else (text_of_row >= 0).sum() - checked
    )
    return found + [LabelsUnchecked(labels.name, unchecked)] * bool(unchecked)


WRONG_LABELS = Finder(
    "wrong_labels",
    "Labels",
    "Texts that read like another value of the label column, or like the other end of its scale; tag by tag.",
    "A mistake that many rows share; a value with fewer than 5 texts, or that its texts don't show; "
    "a middling rating; irony.",
    _find,
)
