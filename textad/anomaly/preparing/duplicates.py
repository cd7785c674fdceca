"""Grouping texts that share nearly all their words, in time linear in the corpus (MinHash)."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from textad.text.words import words

SHARED_WORDS = 0.85
FEWEST_WORDS = 3  # of letters; with fewer, a text's numbers and symbols are what it says
FEWEST_IN_NEAR_COPY = 5
# Texts meet in some band 99 times in 100 if they share 85% of their words, or 75% with the loose width.
BANDS, BAND_WIDTH, LOOSE_WIDTH = 8, 5, 3
PAIRS_AT_ONCE = 20_000
BOILERPLATE_COPIES, BOILERPLATE_SHARE = 5, 0.003


def band_keys(counts: csr_array, width: int = LOOSE_WIDTH) -> np.ndarray:
    """(bands, texts). Two texts that share J of their words have a band's key in common with chance J ** width."""
    multipliers = np.random.default_rng(0).integers(2**31, size=(BANDS, width), dtype=np.uint32) * 2 + 1
    mixed = counts.indices.astype(np.uint32) * np.uint32(2654435761) + np.uint32(1)
    mixed ^= mixed >> 15
    keys = np.zeros((BANDS, counts.shape[0]), np.uint64)
    for band in range(BANDS):
        for multiplier in multipliers[band]:
            keys[band] = keys[band] * np.uint64(1_000_003) + np.minimum.reduceat(
                mixed * multiplier, counts.indptr[:-1]
            )
    return keys


def first_alike(keys: np.ndarray) -> np.ndarray:
    """For each key, the position of the first that equals it."""
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first[inverse]


def candidate_pairs(counts: csr_array, width: int = LOOSE_WIDTH) -> tuple[np.ndarray, np.ndarray]:
    """Texts, in order, each beside an earlier one that is the first with one of its keys."""
    total = counts.shape[0]
    firsts = np.column_stack([first_alike(keys) for keys in band_keys(counts, width)])
    texts, others = np.divmod(np.unique(np.arange(total)[:, None] * total + firsts), total)
    return texts[texts > others], others[texts > others]


def shared_words(
    counts: csr_array, firsts: np.ndarray, seconds: np.ndarray, as_often: bool = False
) -> np.ndarray:
    """For each pair of texts, the words that both have: of those that either has, or `as_often`, of the longer's."""
    blocks = (slice(start, start + PAIRS_AT_ONCE) for start in range(0, max(len(firsts), 1), PAIRS_AT_ONCE))
    both = (counts[firsts[at]].minimum(counts[seconds[at]]) for at in blocks)
    shared = np.concatenate([some.sum(axis=1) if as_often else np.diff(some.indptr) for some in both])
    sizes = counts.sum(axis=1) if as_often else np.diff(counts.indptr)
    return shared / (
        np.maximum(sizes[firsts], sizes[seconds]) if as_often else sizes[firsts] + sizes[seconds] - shared
    )


def _alike(counts: csr_array, *texts: int) -> bool:
    one, other = (set(counts.indices[counts.indptr[row] : counts.indptr[row + 1]].tolist()) for row in texts)
    return len(one & other) >= SHARED_WORDS * len(one | other)


def group_leaders(counts: csr_array) -> np.ndarray:
    """For each text, the first text of its group. Every text must have a word.

    A text joins a group by likeness to its leader, never to another member, so groups can't drift.
    """
    if not (total := counts.shape[0]):
        return np.arange(0)
    texts, others = candidate_pairs(counts, BAND_WIDTH)
    is_alike, leaders = shared_words(counts, texts, others) >= SHARED_WORDS, list(range(total))
    for text, other in np.c_[texts, others][is_alike].tolist():
        if leaders[text] == text and (leaders[other] == other or _alike(counts, leaders[other], text)):
            leaders[text] = leaders[other]
    return np.array(leaders)


def is_near_copy(text: str, other: str, share: float = 0.1) -> bool:
    """Whether at most one word, or that share of them, was changed, added or dropped. Numbers count as they are."""
    for split in (words, str.split):  # a link is one word to whoever edits it
        own, theirs = Counter(split(text)), Counter(split(other))
        changed, length = (
            max((own - theirs).total(), (theirs - own).total()),
            max(own.total(), theirs.total()),
        )
        if not changed or (length >= FEWEST_IN_NEAR_COPY and changed <= max(1, share * length)):
            return _is_wordy(text) or as_typed(text) == as_typed(other)
    return False


def as_typed(text: str) -> str:
    """The same for copies: letter case, spacing and a closing mark make no difference."""
    return " ".join(text.casefold().split()).rstrip(".!?。！ ")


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
        typed = as_typed(texts[text_of_row[row]])
        sets[row] = others.setdefault((groups[row], typed), len(texts) + len(others))
    return sets


def is_boilerplate(copies: np.ndarray, rows: int) -> np.ndarray:
    return copies >= max(BOILERPLATE_COPIES, BOILERPLATE_SHARE * rows)
