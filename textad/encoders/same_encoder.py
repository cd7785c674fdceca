"""Whether an encoder is the one that a model was fitted with. Another would give scores that mean nothing."""

from collections.abc import Mapping

import numpy as np

from textad.encoders.base import Encoder

OBJECT_PREFIX = "<object "  # settings hold only names, so an object stands there as "<object ItsClass>"
PROBES = (
    "The parcel has not arrived, and I would like my money back.",
    "Rain is expected in the north of the country on Tuesday.",
    "She opened the book and began to read.",
)
SAME_VECTOR = 0.95  # 8-bit and float arithmetic agree more closely than this


def name_of(encoder: object) -> str:
    return f"{OBJECT_PREFIX}{type(encoder).__name__}>"


def is_object(name: str) -> bool:
    return name.startswith(OBJECT_PREFIX)


def probe_vectors(encoder: Encoder) -> dict[str, np.ndarray]:
    """For want of a digest: what it gives for a few fixed texts."""
    return dict(zip(PROBES, encoder.embed(list(PROBES)), strict=True))


def reproduces(encoder: Encoder, probes: Mapping[str, np.ndarray], width: int) -> bool:
    again = encoder.embed(list(probes or PROBES))
    if again.shape[1] != width:
        return False
    # A text with no word that the encoder knows has no vector, and tells nothing.
    alike = [new @ old for new, old in zip(again, probes.values(), strict=False) if old.any()]
    return not alike or bool(np.median(alike) > SAME_VECTOR)
