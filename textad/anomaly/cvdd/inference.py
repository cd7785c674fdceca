"""Reading texts with a trained CVDD. It takes no torch, and one product a text however many contexts there are."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from textad.encoders.base import EncodedTexts, unit


def read_contexts(network: Mapping[str, np.ndarray], texts: EncodedTexts) -> tuple[np.ndarray, np.ndarray]:
    """Distances (texts, r) and attention (words, r). A text with no words is at distance 0.5."""
    contexts, distances, attention = unit(network["contexts"]), [], []
    for some in texts.steps():
        table = some.table
        weights = (np.tanh(table @ network["w1"]) @ network["w2"])[some.rows]
        pooled = np.zeros((len(some), *contexts.shape), np.float32)
        for text, (start, end) in enumerate(pairwise(some.starts.tolist())):
            if end > start:
                own = weights[start:end]
                np.exp(own - own.max(axis=0), out=own)
                own /= own.sum(axis=0)
                pooled[text] = own.T @ table[some.rows[start:end]]
        lengths = np.sqrt(np.einsum("trw,trw->tr", pooled, pooled)).clip(1e-12)
        distances.append((1 - np.einsum("trw,rw->tr", pooled, contexts) / lengths) / 2)
        attention.append(weights)
    return np.concatenate(distances, dtype=np.float32), np.concatenate(attention, dtype=np.float32)
