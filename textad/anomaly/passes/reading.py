"""Both passes, at fitting and at scoring."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.passes.screen import Screen, needs_screen
from textad.anomaly.passes.skimming import Skimmed
from textad.anomaly.ranking.neighbours import Reference
from textad.anomaly.remembering import RememberingEncoder
from textad.encoders.base import EncodedTexts, Encoder, concatenate
from textad.progress import Progress

# Is told some passages' positions and their scores in the first pass, before their second pass begins.
Skims = Callable[[np.ndarray, np.ndarray], None]


def unheard(passages: np.ndarray, scores: np.ndarray) -> None:
    """The `Skims` of a caller who waits for the end."""


def first_pass_at_fitting(
    texts: Sequence[str],
    words: Reference,
    encoder: RememberingEncoder,
    known_normal: bool,
    seed: int,
    progress: Progress,
    told: Callable[[np.ndarray], None],
) -> tuple[Screen | None, Skimmed]:
    """Last, the texts as they are finally to be read. `words` are theirs, as yet without vectors."""
    if not needs_screen(words.counts):
        return None, Skimmed(texts, {})
    skimmed = Skimmed.of(texts, words.counts, words.word_filter)
    encoder.remember(given := skimmed.texts, progress, "First pass: skimming the texts")
    screen, scores = Screen.fit(
        Reference(encoder.vectors(given), words.counts, words.groups, words.word_filter), known_normal, seed
    )
    told(scores)
    return screen, skimmed.restoring(scores > screen.line)


def both_passes(
    texts: Sequence[str],
    counts: csr_array,
    groups: np.ndarray,
    screen: Screen,
    encoder: Encoder,
    told: Callable[[np.ndarray], None],
) -> EncodedTexts:
    skimmed = Skimmed.of(texts, counts, screen.reference.word_filter)
    first = skimmed.encoded(encoder)
    told(scores := screen.scores(first.vectors, counts, groups))
    again = np.flatnonzero(skimmed.is_skimmed & (scores > screen.line))
    if not len(again):
        return first
    final = np.arange(len(texts))
    final[again] = len(texts) + np.arange(len(again))
    return concatenate([first, encoder.encode([texts[at] for at in again.tolist()])]).take(final)
