"""Training CVDD."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from scipy.cluster.vq import kmeans2
from scipy.sparse import csr_array
from torch.optim.adam import adam

from textad.anomaly.cvdd.network import ATTENTION_WIDTH, CVDD
from textad.anomaly.settings import CorpusSettings
from textad.encoders.base import EncodedTexts, unit
from textad.progress import Progress, silent

STARTS = 6
BATCH_SIZE = 64
PAPER_EPOCHS, PAPER_FAST_EPOCHS = 100, 40
FAST_RATE, SLOW_RATE = 0.01, 0.001
THEME_STEPS = 150
MOST_FAST_STEPS, MOST_SLOW_STEPS = 240, 60
GRADIENT_CLIP = 0.5
ANNEALED_ALPHAS = (0.0, 1e-4, 1e-3, 1e-2, 1e-1)
SHARP_ALPHA = 30.0


def alpha_at(schedule: str, share_done: float) -> float:
    if schedule == "annealed":
        return ANNEALED_ALPHAS[int(share_done * len(ANNEALED_ALPHAS))]
    return SHARP_ALPHA if schedule == "sharp" else 0.0


def _phases(steps: int) -> tuple[int, int]:
    """How many of the steps take the fast rate, and how many the slow one."""
    fast = math.ceil(steps * PAPER_FAST_EPOCHS / PAPER_EPOCHS)
    return fast, steps - fast


def learning_rates(texts: int, settings: CorpusSettings) -> list[float]:
    """One for each step. Sharp contexts settle quickly; the paper's need longer, but not its 100 epochs."""
    batches = math.ceil(texts / BATCH_SIZE)
    if settings.epochs:
        fast, slow = _phases(settings.epochs * batches)
    elif settings.alpha_schedule == "sharp":
        fast, slow = _phases(THEME_STEPS)
    else:
        fast, slow = _phases(PAPER_EPOCHS * batches)
        fast, slow = min(fast, MOST_FAST_STEPS), min(slow, MOST_SLOW_STEPS)
    return [FAST_RATE] * fast + [SLOW_RATE] * slow


def mean_word_vectors(texts: EncodedTexts) -> np.ndarray:
    shares = np.repeat(1 / np.maximum(texts.lengths, 1), texts.lengths).astype(np.float32)
    return csr_array((shares, texts.rows, texts.starts), shape=(len(texts), len(texts.table))) @ texts.table


def _centroids(vectors: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """The best of several k-means++ starts: a single one often merges two themes and splits a third."""
    with warnings.catch_warnings(action="ignore"):  # about fewer distinct texts than contexts
        tries = [
            kmeans2(vectors, count, 12, minit="++", seed=random, check_finite=False) for _ in range(STARTS)
        ]
    return min(tries, key=lambda found: np.square(vectors - found[0][found[1]]).sum())[0]


def untrained(texts: EncodedTexts, contexts: int, seed: int) -> CVDD:
    random = np.random.default_rng(seed)

    def uniform(inputs: int, outputs: int) -> np.ndarray:
        return random.uniform(-1, 1, (inputs, outputs)) / math.sqrt(inputs)

    centroids = unit(_centroids(unit(mean_word_vectors(texts)), contexts, random))
    return CVDD(uniform(texts.table.shape[1], ATTENTION_WIDTH), uniform(ATTENTION_WIDTH, contexts), centroids)


def _batches(count: int, seed: int) -> Iterator[np.ndarray]:
    random = np.random.default_rng(seed)
    while True:
        order = random.permutation(count)
        yield from (order[start : start + BATCH_SIZE] for start in range(0, count, BATCH_SIZE))


class _Adam:
    """torch's Adam without its Optimizer class, whose first use imports the compiler: longer than training."""

    def __init__(self, parameters: list[torch.Tensor]) -> None:
        self._parameters = parameters
        self._means, self._squares = ([torch.zeros_like(one) for one in parameters] for _ in range(2))
        self._steps = [torch.zeros(()) for _ in parameters]

    def step(self, loss: torch.Tensor, rate: float) -> None:
        gradients = list(torch.autograd.grad(loss, self._parameters))
        scale = min(1.0, GRADIENT_CLIP / (math.hypot(*(one.norm().item() for one in gradients)) + 1e-6))
        with torch.no_grad():
            adam(
                self._parameters,
                [scale * one for one in gradients],
                self._means,
                self._squares,
                [],
                self._steps,
                fused=True,
                amsgrad=False,
                beta1=0.9,
                beta2=0.999,
                lr=rate,
                weight_decay=0,
                eps=1e-8,
                maximize=False,
            )


@contextmanager
def _one_thread() -> Iterator[None]:
    """Steps this small gain little from threads, and with one a seed gives one result on any core count."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def train_cvdd(
    texts: EncodedTexts, settings: CorpusSettings, progress: Progress = silent
) -> tuple[CVDD, list[float]]:
    """The trained network and its loss at each step. Every text must have a word."""
    model = untrained(texts, min(settings.contexts, len(texts)), settings.seed)
    rates = learning_rates(len(texts), settings)
    steps = len(rates)
    optimiser = _Adam(list(model.parameters()))
    losses: list[float] = []
    with _one_thread():
        for step, batch in zip(range(steps), _batches(len(texts), settings.seed), strict=False):
            alpha = alpha_at(settings.alpha_schedule, step / steps)
            loss = model.loss(texts.take(batch), alpha, settings.penalty_weight, settings.penalty)
            optimiser.step(loss, rates[step])
            losses.append(loss.item())
            progress("Learning the themes", step + 1, steps, losses[-1])
    return model, losses
