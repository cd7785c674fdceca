"""CVDD the plain way, as a yardstick: padded batches, every word's attention computed anew, 100 epochs."""

import numpy as np
import torch
from torch.nn import functional

from textad.anomaly.cvdd.training import BATCH_SIZE, GRADIENT_CLIP, alpha_at, learning_rates, untrained
from textad.anomaly.settings import CorpusSettings
from textad.encoders.base import EncodedTexts

EPOCHS, CONTEXTS = 100, 3


def padded_scores(training: EncodedTexts, test: EncodedTexts) -> np.ndarray:
    network = untrained(training, CONTEXTS, 0)

    def distances(texts: EncodedTexts, batch: np.ndarray) -> torch.Tensor:
        rows = [torch.from_numpy(texts.rows[texts.starts[text] : texts.starts[text + 1]]) for text in batch]
        padded = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
        words = functional.embedding(padded.clamp(min=0), torch.from_numpy(texts.table))
        logits = (torch.tanh(words @ network.w1) @ network.w2).masked_fill(padded[..., None] < 0, -torch.inf)
        pooled = logits.softmax(dim=1).transpose(1, 2) @ words
        return (1 - functional.cosine_similarity(pooled, network.contexts, dim=2)) / 2

    optimiser, random = torch.optim.Adam(network.parameters()), np.random.default_rng(0)
    for epoch, rate in enumerate(learning_rates(BATCH_SIZE, CorpusSettings(epochs=EPOCHS))):
        optimiser.param_groups[0]["lr"] = rate
        order = random.permutation(len(training))
        for start in range(0, len(order), BATCH_SIZE):
            found = distances(training, order[start : start + BATCH_SIZE])
            fit = (torch.softmax(-alpha_at("annealed", epoch / EPOCHS) * found, dim=1) * found).sum(1).mean()
            optimiser.zero_grad()
            (fit + (network.contexts @ network.contexts.T - torch.eye(CONTEXTS)).square().sum()).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), GRADIENT_CLIP)
            optimiser.step()
    with torch.no_grad():
        batches = np.array_split(np.arange(len(test)), len(test) // BATCH_SIZE)
        return torch.cat([distances(test, batch) for batch in batches]).mean(dim=1).numpy()
