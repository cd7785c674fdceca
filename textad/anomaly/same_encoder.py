"""Whether an encoder is the one that a model was fitted with. Another would give scores that mean nothing."""

from collections.abc import Sequence

import numpy as np

from textad.encoders.base import Encoder

OBJECT_PREFIX = "<object "  # settings hold only names, so an object stands there as "<object ItsClass>"
EXCERPT_CHARACTERS = 300
PROBES = 8
SAME_VECTOR = 0.95  # 8-bit and float arithmetic agree more closely than this


def name_of(encoder: object) -> str:
    return f"{OBJECT_PREFIX}{type(encoder).__name__}>"


def is_object(name: str) -> bool:
    return name.startswith(OBJECT_PREFIX)


def reproduces(encoder: Encoder, excerpts: Sequence[str], vectors: np.ndarray, usable: np.ndarray) -> bool:
    """For want of a digest: whether it gives the stored vectors of some texts that are stored whole."""
    whole = [
        at
        for at in np.flatnonzero(vectors.any(axis=1) & usable).tolist()
        if len(excerpts[at]) < EXCERPT_CHARACTERS
    ][:PROBES]
    if not whole:
        return True
    again = encoder.embed([excerpts[at] for at in whole])
    return bool(np.median((again * vectors[whole]).sum(axis=1)) > SAME_VECTOR)
