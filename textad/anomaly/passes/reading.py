"""Both passes, at fitting and at scoring."""

from collections.abc import Callable, Sequence
from threading import Lock

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.passes.screen import Screen, needs_screen
from textad.anomaly.passes.skimming import Skimmed
from textad.anomaly.ranking.neighbours import Reference
from textad.anomaly.remembering import RememberingEncoder
from textad.encoders.base import EncodedTexts, Encoder
from textad.progress import Progress

# Is told some passages' positions and their scores in the first pass, before their second pass begins.
Skims = Callable[[np.ndarray, np.ndarray], None]


def unheard(passages: np.ndarray, scores: np.ndarray) -> None:
    """The `Skims` of a caller who waits for the end."""


class FirstPass:
    """The scores of a batch's passages so far. Those that fitting found are not worked out again."""

    def __init__(self, passages: int, listener: Skims = unheard) -> None:
        self.scores, self._listener = np.full(passages, np.nan, np.float32), listener
        self._turn = Lock()

    def record(self, passages: np.ndarray, scores: np.ndarray) -> None:
        with self._turn:
            self.scores[passages] = scores
            self._listener(passages, scores)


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
    positions: np.ndarray,
    first_pass: FirstPass,
    screen: Screen,
    encoder: Encoder,
) -> EncodedTexts:
    """`positions` are the texts' own in `first_pass`."""
    skimmed, once = Skimmed.of(texts, counts, screen.reference.word_filter), RememberingEncoder(encoder)
    if len(new := np.flatnonzero(np.isnan(first_pass.scores[positions]))):
        once.remember(given := skimmed.take(new).texts)
        first_pass.record(positions[new], screen.scores(once.vectors(given), counts[new], groups[new]))
    return skimmed.restoring(first_pass.scores[positions] > screen.line).encoded(once)
