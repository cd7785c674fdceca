"""Grouping texts that share nearly all their words, in time linear in the corpus (MinHash)."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from textad.text.words import words

SHARED_WORDS = 0.85
FEWEST_WORDS = 3  # of letters; with fewer, a text's numbers and symbols are what it says
BANDS, BAND_WIDTH = 8, 5
BOILERPLATE_COPIES, BOILERPLATE_SHARE = 5, 0.003


def _band_keys(counts: csr_array) -> np.ndarray:
    """(bands, texts). Two texts at the limit of likeness share a key with probability 0.99."""
    multipliers = np.random.default_rng(0).integers(2**31, size=(BANDS, BAND_WIDTH), dtype=np.uint32) * 2 + 1
    mixed = counts.indices.astype(np.uint32) * np.uint32(2654435761) + np.uint32(1)
    mixed ^= mixed >> 15
    keys = np.zeros((BANDS, counts.shape[0]), np.uint64)
    for band in range(BANDS):
        for multiplier in multipliers[band]:
            keys[band] = keys[band] * np.uint64(1_000_003) + np.minimum.reduceat(
                mixed * multiplier, counts.indptr[:-1]
            )
    return keys


def _alike(counts: csr_array, first: int, second: int) -> bool:
    one, other = (counts.indices[counts.indptr[row] : counts.indptr[row + 1]] for row in (first, second))
    shared = len(np.intersect1d(one, other, assume_unique=True))
    return shared >= SHARED_WORDS * (len(one) + len(other) - shared)


def group_leaders(counts: csr_array) -> np.ndarray:
    """For each text, the first text of its group. Every text must have a word.

    A text joins a group by likeness to its leader, never to another member, so groups can't drift.
    """
    leaders = np.arange(counts.shape[0])
    if not len(leaders):
        return leaders
    firsts = []
    for keys in _band_keys(counts):
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        firsts.append(first[inverse])
    candidates = np.array(firsts).T
    for text in np.flatnonzero(candidates.min(axis=1) < leaders).tolist():
        for leader in np.unique(leaders[candidates[text]]):
            if leader < text and _alike(counts, leader, text):
                leaders[text] = leader
                break
    return leaders


def _is_wordy(text: str) -> bool:
    own = words(text[:500])
    lettered = sum(len(word) > 1 and word.isalpha() for word in own)
    return lettered >= max(FEWEST_WORDS, sum(word.isdecimal() for word in own))


def near_copies(groups: np.ndarray, texts: Sequence[str], text_of_row: np.ndarray) -> np.ndarray:
    """The rows' `groups`, split where they were joined on numbers or symbols alone: "7" is no copy of "12"."""
    sets, others = groups.copy(), dict[tuple[int, str], int]()
    joined = np.flatnonzero((np.bincount(groups + 1)[groups + 1] > 1) & (groups >= 0))
    bare = [group for group in np.unique(groups[joined]).tolist() if not _is_wordy(texts[group])]
    for row in joined[np.isin(groups[joined], bare)].tolist():
        typed = " ".join(texts[text_of_row[row]].casefold().split()).rstrip(".!?。！ ")
        sets[row] = others.setdefault((groups[row], typed), len(texts) + len(others))
    return sets


def is_boilerplate(copies: np.ndarray, rows: int) -> np.ndarray:
    return copies >= max(BOILERPLATE_COPIES, BOILERPLATE_SHARE * rows)
