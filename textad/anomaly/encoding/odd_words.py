"""The words that make a text unusual. Attention shows what a context read; this shows what didn't fit."""

import math
from collections.abc import Sequence

import numpy as np

from textad.anomaly.neighbours.nearest import Neighbours, NormalVectors
from textad.anomaly.neighbours.reference import Reference
from textad.anomaly.preparing import terms
from textad.encoders.base import EncodedTexts, unit

MOST_WORDS = 5
RARITY_WEIGHT = 0.7


def _pull_away(encoded: EncodedTexts, reference_vectors: np.ndarray, nearest: np.ndarray) -> np.ndarray:
    """To first order, how much nearer its normal neighbours each word's text would be without the word."""
    normal = unit(0.7 * reference_vectors[nearest].mean(axis=1) + 0.3 * reference_vectors.mean(axis=0))
    towards = normal - (normal * encoded.vectors).sum(axis=1, keepdims=True) * encoded.vectors
    bounds = zip(towards, encoded.starts[:-1], encoded.starts[1:], strict=True)
    table = encoded.table
    return np.concatenate([-table[encoded.rows[start:end]] @ step for step, start, end in bounds])


def _standardised(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Each word's value in standard deviations from the mean of its text."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    centred = values - np.bincount(owners, values)[owners] / lengths[owners]
    return centred / (np.sqrt(np.bincount(owners, centred**2)[owners] / lengths[owners]) + 1e-9)


def odd_word_ranks(
    texts: Sequence[str],
    encoded: EncodedTexts,
    reference: Reference,
    inside: np.ndarray,
    normal: NormalVectors | None,
    near: Neighbours | None,
) -> np.ndarray:
    """For each word of `encoded`: 1 for its text's oddest word, 2 for the next, and 0 if it isn't marked.

    `inside` says which texts are part of the reference, and so counted in its word frequencies.
    """
    words = encoded.words(texts)
    rarity = reference.rarity(terms.columns(words), np.repeat(inside, encoded.lengths))
    oddness = RARITY_WEIGHT * _standardised(rarity, encoded.lengths)
    if normal and near:
        oddness += _standardised(_pull_away(encoded, normal.vectors, near.nearest), encoded.lengths)
    ranks = np.zeros(len(words), np.int8)
    for start, end in zip(encoded.starts[:-1].tolist(), encoded.starts[1:].tolist(), strict=True):
        totals: dict[str, float] = {}
        for word, value in zip(words[start:end], oddness[start:end].tolist(), strict=True):
            totals[word] = totals.get(word, 0.0) + value
        ranked = sorted(totals, key=lambda word: -totals[word])[: min(MOST_WORDS, math.ceil(len(totals) / 2))]
        marked = {word: rank for rank, word in enumerate(ranked, 1) if rank == 1 or totals[word] > -1e-6}
        ranks[start:end] = [marked.get(word, 0) for word in words[start:end]]
    return ranks
