"""The skip-thought network: a GRU reads a sentence, and two more write its neighbours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

_SOFTMAX_CUTOFFS = (100, 400, 1000, 2000, 3500, 5500, 8000, 12_000, 16_000, 24_000, 40_000)


class Padded(NamedTuple):
    ids: Tensor  # (steps, sentences), padded with 0, which in training is the end-of-sentence token
    lengths: Tensor  # (sentences,)


def padded(sentences: Sequence[np.ndarray], device: str) -> Padded:
    ids = nn.utils.rnn.pad_sequence([torch.as_tensor(sentence) for sentence in sentences])
    return Padded(ids.long().to(device), torch.tensor(list(map(len, sentences)), device=device))


class Reader(nn.Module):
    """The encoder. With two directions, the second GRU reads each sentence from its end."""

    def __init__(self, word_width: int, state_width: int, directions: int) -> None:
        super().__init__()
        self.grus = nn.ModuleList(nn.GRU(word_width, state_width) for _ in range(directions))
        self.width = state_width * directions

    def forward(self, table: Tensor, batch: Padded) -> Tensor:
        """Last states, shape (sentences, width). Padding comes last either way, so it has no effect."""
        last = batch.lengths - 1
        steps = torch.arange(len(batch.ids), device=last.device)[:, None]
        orders = (batch.ids, batch.ids.gather(0, (last - steps).clamp(min=0)))
        columns = torch.arange(len(last), device=last.device)
        states = [
            gru(nn.functional.embedding(ids, table))[0][last, columns]
            for gru, ids in zip(self.grus, orders, strict=False)
        ]
        return torch.cat(states, dim=1)


class Decoder(nn.Module):
    def __init__(self, word_width: int, thought_width: int, width: int) -> None:
        super().__init__()
        self.gru = nn.GRU(word_width, width)
        self.to_input = nn.Linear(thought_width, word_width)
        self.to_output = nn.Linear(thought_width, width)

    def forward(self, earlier_words: Tensor, thoughts: Tensor) -> Tensor:
        """The thought enters every step's gates, as in the paper. It also joins the output directly,
        which gives the encoder a gradient early in a short training."""
        return self.gru(earlier_words + self.to_input(thoughts))[0] + self.to_output(thoughts)


class SkipThought(nn.Module):
    """One encoder and its two decoders, which share the word table and the softmax."""

    def __init__(self, table: Tensor, sentence_width: int, decoder_width: int, directions: int) -> None:
        super().__init__()
        words, word_width = table.shape
        self.table = nn.Parameter(table.clone())
        self.reader = Reader(word_width, sentence_width // directions, directions)
        self.decoders = nn.ModuleList(Decoder(word_width, self.reader.width, decoder_width) for _ in range(2))
        # A full softmax would cost several times as much as all the GRUs.
        cutoffs = [cutoff for cutoff in _SOFTMAX_CUTOFFS if cutoff < words] or [words - 1]
        self.softmax = nn.AdaptiveLogSoftmaxWithLoss(decoder_width, words, cutoffs, div_value=1.0)
        for name, bias in self.reader.named_parameters():
            if name.endswith("bias_ih_l0"):
                # Update gates start nearly shut, or the last state would hold only the last few words.
                bias.data.chunk(3)[1].uniform_(5, 60).log_()

    def forward(self, middle: Padded, before: Padded, after: Padded) -> Tensor:
        """Mean negative log-likelihood of the neighbours' tokens."""
        thoughts = self.reader(self.table, middle)
        outputs, targets = [], []
        for decoder, (ids, lengths) in zip(self.decoders, (before, after), strict=True):
            earlier = nn.functional.embedding(nn.functional.pad(ids[:-1], (0, 0, 1, 0)), self.table)
            real = torch.arange(len(ids), device=ids.device)[:, None] < lengths
            outputs.append(decoder(earlier, thoughts)[real])
            targets.append(ids[real])
        return self.softmax(torch.cat(outputs), torch.cat(targets)).loss
