"""What a text says of its label, judged by models that never saw that text."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, softmax

FOLDS, SHRINKAGE, CALIBRATION_TEXTS = 10, 0.3, 5_000
WORD_SMOOTHING = 0.1


@dataclass(frozen=True)
class LabelOdds:
    chances: np.ndarray  # (texts, labels): of each label being the right one, from the text alone
    wrong: np.ndarray  # (texts,): the chance that the given label is a mistake
    against: np.ndarray  # (texts,): how many times the text lowers the odds of its label
    explained: float  # the share of the labels' entropy that the texts account for
    is_known: np.ndarray  # (labels,): whether its own texts mostly speak for it; if not, none can be judged


def _by_meaning(vectors: np.ndarray, members: csr_array, folds: np.ndarray) -> np.ndarray:
    """Linear discriminants. They come from sums, so leaving a fold out costs a subtraction."""
    products, sums, sizes = vectors.T @ vectors, members.T @ vectors, members.sum(axis=0)
    scores = np.zeros(members.shape, np.float32)
    for fold in range(FOLDS):
        held = np.flatnonzero(folds == fold)
        own = vectors[held]
        counts = np.maximum(sizes - members[held].sum(axis=0), 1)[:, None]
        means = (sums - members[held].T @ own) / counts
        within = (products - own.T @ own - means.T @ (means * counts)) / counts.sum()
        within += (SHRINKAGE * np.trace(within) / len(within) + 1e-6) * np.eye(len(within), dtype=np.float32)
        directions = np.linalg.solve(within, means.T)
        scores[held] = own @ directions - (means.T * directions).sum(axis=0) / 2
    return scores


def _by_words(words: csr_array, members: csr_array, folds: np.ndarray) -> np.ndarray:
    """Naive Bayes, each label's words smoothed towards those of all."""
    totals, scores = (words.T @ members).toarray(), np.zeros(members.shape, np.float32)
    for fold in range(FOLDS):
        held = np.flatnonzero(folds == fold)
        counts = np.maximum(totals - (words[held].T @ members[held]).toarray(), 0)
        sizes = counts.sum(axis=0) + 1e-6
        expected = counts.sum(axis=1, keepdims=True) * sizes / sizes.sum()
        smoothing = WORD_SMOOTHING * sizes / sizes.mean() + expected / 4
        scores[held] = words[held] @ np.log((counts + smoothing) / (expected + smoothing))
    return scores


def _tags_by_meaning(vectors: np.ndarray, has: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Each tag's discriminant against the rest, all from one covariance, by the Sherman-Morrison formula."""
    products, sums, sizes = vectors.T @ vectors, has.T @ vectors, has.sum(axis=0)
    scores = np.zeros(has.shape, np.float32)
    for fold in range(FOLDS):
        own, held = vectors[folds == fold], has[folds == fold]
        total, inside = len(vectors) - len(own), np.maximum(sizes - held.sum(axis=0), 1)[:, None]
        centre, means = -own.sum(axis=0) / total, (sums - held.T @ own) / inside
        others = (total * centre - inside * means) / np.maximum(total - inside, 1)
        spread = (products - own.T @ own) / total - np.outer(centre, centre)
        spread += (SHRINKAGE * np.trace(spread) / len(spread) + 1e-6) * np.eye(len(spread), dtype=np.float32)
        directions, share = np.linalg.solve(spread, (means - others).T), inside[:, 0] / total
        directions /= (1 - share * (1 - share) * ((means - others).T * directions).sum(axis=0)).clip(0.01)
        scores[folds == fold] = own @ directions - ((means + others).T * directions).sum(axis=0) / 2
    return scores


def _members(labels: np.ndarray) -> csr_array:
    return csr_array((np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)))


def label_odds(vectors: np.ndarray, words: csr_array, labels: np.ndarray, folds: np.ndarray) -> LabelOdds:
    """`vectors` are centred, and `labels` count from 0. Duplicates must share a fold."""
    by_meaning = _by_meaning(vectors, _members(labels), folds)
    return _calibrated(by_meaning, words, labels, folds)


def tag_odds(
    vectors: np.ndarray, words: csr_array, has: np.ndarray, folds: np.ndarray
) -> Iterator[LabelOdds]:
    """For each column of `has`, with the labels 1 for having that tag and 0 for lacking it."""
    for scores, own in zip(_tags_by_meaning(vectors, has.astype(np.float32), folds).T, has.T, strict=True):
        yield _calibrated(np.c_[0 * scores, scores], words, own.astype(int), folds)


def _calibrated(by_meaning: np.ndarray, words: csr_array, labels: np.ndarray, folds: np.ndarray) -> LabelOdds:
    from scipy.optimize import minimize  # slow to import, and most runs have no labels

    texts, members = len(labels), _members(labels)
    shares = members.sum(axis=0) / texts
    views = [by_meaning, _by_words(words, members, folds), np.broadcast_to(np.log(shares), members.shape)]
    # A slip of the hand picks any label, and habit picks a common one. But slips can't account for a rare one.
    slip_shares = np.minimum((shares + 1 / len(shares)) / 2, 3 * shares)
    rows = np.argsort(folds, kind="stable")[:CALIBRATION_TEXTS]
    sampled, given = np.stack([view[rows] for view in views]).astype(np.float64), labels[rows]

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        """Of the views' weights and the rate of mistakes, with its gradient."""
        chances, rate = softmax(np.tensordot(values[:-1], sampled, 1), axis=1), expit(values[-1])
        right = chances[np.arange(len(rows)), given]
        likelihood = (1 - rate) * right + rate * slip_shares[given]
        pull = sampled[:, np.arange(len(rows)), given] - (sampled * chances).sum(axis=2)
        slopes = [*((1 - rate) * right * pull), rate * (1 - rate) * (slip_shares[given] - right)]
        return -np.log(likelihood).mean(), -(np.array(slopes) / likelihood).mean(axis=1)

    best = minimize(loss, [0.2, 0.2, 1, -4], jac=True, bounds=[(0, 3), (0, 10), (0, 2), (-7, -1.5)])
    logits = sum(np.float32(weight) * view for weight, view in zip(best.x[:-1], views, strict=True))
    chances, rate = softmax(logits, axis=1), expit(best.x[-1])
    right = chances[np.arange(texts), labels].astype(float).clip(1e-30)
    slipped = rate * slip_shares[labels] * (1 - right)
    against = (1 - right) / right * (shares / (1 - shares))[labels]
    return LabelOdds(
        chances,
        slipped / (slipped + (1 - rate) * right),
        against,
        float(1 + best.fun / np.log(shares[given]).mean()),
        np.bincount(labels, against < 1) > np.bincount(labels) / 2,
    )
