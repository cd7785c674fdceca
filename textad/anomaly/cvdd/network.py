"""Context Vector Data Description (Ruff et al., ACL 2019): the network and its loss.

Texts lie end to end and the softmax runs within each, so there is no padding to attend to.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from textad.anomaly.cvdd.inference import read_contexts
from textad.encoders.base import EncodedTexts

ATTENTION_WIDTH = 150


class Reading(NamedTuple):
    distances: Tensor  # (texts, contexts)
    attention: Tensor  # (words, contexts)
    owners: Tensor  # (words,): the text each word belongs to


class CVDD(nn.Module):
    def __init__(self, w1: np.ndarray, w2: np.ndarray, contexts: np.ndarray) -> None:
        """Shapes: w1 (width, attention width), w2 (attention width, r), contexts (r, width)."""
        super().__init__()
        self.w1, self.w2, self.contexts = (
            nn.Parameter(torch.tensor(value, dtype=torch.float32)) for value in (w1, w2, contexts)
        )

    def forward(self, texts: EncodedTexts, own: Tensor | None = None) -> Reading:
        """With `own`, each text is read only by the head of that number."""
        table = torch.from_numpy(texts.table).float()
        rows, starts = torch.from_numpy(texts.rows), torch.from_numpy(texts.starts)
        count, heads = len(texts), len(self.contexts) if own is None else 1
        owners = torch.repeat_interleave(starts.diff())

        logits = (torch.tanh(table @ self.w1) @ self.w2).index_select(0, rows)
        logits = logits if own is None else logits.gather(1, own[owners, None])
        peaks = torch.zeros(count, heads).scatter_reduce(
            0, owners[:, None].expand(-1, heads), logits.detach(), "amax", include_self=False
        )
        raised = (logits - peaks[owners]).exp()
        attention = raised / torch.zeros(count, heads).index_add(0, owners, raised).index_select(0, owners)

        pooled = [
            functional.embedding_bag(rows, table, starts[:-1], mode="sum", per_sample_weights=weights)
            for weights in attention.T.contiguous()
        ]
        contexts = self.contexts if own is None else self.contexts[own, None]
        distances = (1 - functional.cosine_similarity(torch.stack(pooled, 1), contexts, dim=2)) / 2
        return Reading(distances, attention, owners)

    def loss(
        self, texts: EncodedTexts, alpha: float, penalty_weight: float, penalty: str = "contexts"
    ) -> Tensor:
        distances, attention, owners = self(texts)
        heads = len(self.contexts)
        if penalty == "contexts":
            overlap = (self.contexts @ self.contexts.T)[None]
        else:
            products = attention[:, :, None] * attention[:, None, :]
            overlap = torch.zeros(len(texts), heads, heads).index_add(0, owners, products)
        fit = (torch.softmax(-alpha * distances, dim=1) * distances).sum(1).mean()
        return fit + penalty_weight * (overlap - torch.eye(heads)).square().sum((1, 2)).mean()

    def read(self, texts: EncodedTexts) -> tuple[np.ndarray, np.ndarray]:
        return read_contexts(self.arrays(), texts)

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: value.detach().numpy().copy() for name, value in self.named_parameters()}
