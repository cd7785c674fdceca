"""Keeping what fitting encoded, so that scoring doesn't encode it again."""

from collections.abc import Sequence

import numpy as np

from textad.encoders.base import TEXTS_PER_STEP, EncodedTexts, Encoder, concatenate
from textad.encoders.transformer.encoder import TransformerEncoder
from textad.encoders.vectors.encoder import StaticEncoder
from textad.notes import Note
from textad.progress import Progress, silent
from textad.threads import in_threads

READING = "Reading the texts"
STATIC_TEXTS_PER_STEP = 5_000  # encoded together, they share one row per distinct word


class RememberingEncoder:
    """Holds only the texts given to `remember`. Fitting gives it a sample of fixed size, which bounds memory."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._blocks: list[EncodedTexts] = []
        self._places: dict[str, tuple[int, int]] = {}  # which block, and where in it

    @property
    def notes(self) -> tuple[Note, ...]:
        return self._encoder.notes

    def remember(self, texts: Sequence[str], progress: Progress = silent, stage: str = READING) -> None:
        fresh = [text for text in dict.fromkeys(texts) if text not in self._places]
        size = STATIC_TEXTS_PER_STEP if isinstance(self._encoder, StaticEncoder) else TEXTS_PER_STEP
        steps = [fresh[start : start + size] for start in range(0, len(fresh), size)]
        encode = self._encoder.encode
        blocks = in_threads(encode, steps) if is_transformer(self) else map(encode, steps)
        for number, step in enumerate(steps):
            progress(stage, number * size, len(fresh))
            self._blocks.append(next(blocks))
            self._places |= {text: (len(self._blocks) - 1, at) for at, text in enumerate(step)}

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """Of texts that are remembered."""
        places = (self._places[text] for text in texts)
        return np.stack([self._blocks[block].vectors[at] for block, at in places])

    def encode(self, texts: Sequence[str]) -> EncodedTexts:
        blocks, places = np.array([self._places.get(text, (-1, 0)) for text in texts]).T
        parts = [
            self._encoder.encode([texts[at] for at in np.flatnonzero(blocks < 0).tolist()])
            if block < 0
            else self._blocks[block].take(places[blocks == block])
            for block in np.unique(blocks)
        ]
        return concatenate(parts).arranged(np.argsort(np.argsort(blocks, kind="stable")))

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        return self._encoder.embed(texts, progress)


def is_transformer(encoder: Encoder) -> bool:
    """It bears threads, so one step's tokenising can overlap another's arithmetic. A user's object may not."""
    if isinstance(encoder, RememberingEncoder):
        return is_transformer(encoder._encoder)
    return isinstance(encoder, TransformerEncoder)
