"""Training CVDD."""

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
import torch
from scipy.cluster.vq import kmeans2
from scipy.sparse import csr_array
from torch.optim.adam import adam

from textad.anomaly.cvdd.network import ATTENTION_WIDTH, CVDD
from textad.anomaly.settings import DEFAULT_CONTEXTS, CorpusSettings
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
    return csr_array((shares, texts.rows, texts.starts), shape=(len(texts), len(texts.stored))) @ texts.table


def _centroids(vectors: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """The best of several k-means++ starts: a single one often merges two themes and splits a third."""
    with warnings.catch_warnings(action="ignore"):  # about fewer distinct texts than contexts
        tries = [
            kmeans2(vectors, count, 12, minit="++", seed=random, check_finite=False) for _ in range(STARTS)
        ]
    errors = [np.square(vectors - centroids[members]).sum() for centroids, members in tries]
    centroids, _ = tries[np.argmin(errors)]
    return centroids


def untrained(texts: EncodedTexts, contexts: int, seed: int, centres: np.ndarray | None = None) -> CVDD:
    random = np.random.default_rng(seed)

    def uniform(inputs: int, outputs: int) -> np.ndarray:
        return random.uniform(-1, 1, (inputs, outputs)) / math.sqrt(inputs)

    if centres is None:
        centres = _centroids(
            unit(np.concatenate([mean_word_vectors(some) for some in texts.steps()])), contexts, random
        )
    return CVDD(
        uniform(texts.stored.shape[1], ATTENTION_WIDTH), uniform(ATTENTION_WIDTH, len(centres)), unit(centres)
    )


def _batches(count: int, seed: int) -> Iterator[np.ndarray]:
    random = np.random.default_rng(seed)
    while True:
        order = random.permutation(count)
        yield from (order[start : start + BATCH_SIZE] for start in range(0, count, BATCH_SIZE))


def _adam_step(parameters: list[torch.Tensor]) -> Callable[..., None]:
    """torch's Adam in its functional form. The class imports torch's compiler, which takes about 3 s."""
    return partial(
        adam,
        parameters,
        exp_avgs=[torch.zeros_like(one) for one in parameters],
        exp_avg_sqs=[torch.zeros_like(one) for one in parameters],
        max_exp_avg_sqs=[],
        state_steps=[torch.zeros(()) for _ in parameters],
        fused=True,
        amsgrad=False,
        beta1=0.9,
        beta2=0.999,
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
    texts: EncodedTexts,
    settings: CorpusSettings,
    progress: Progress = silent,
    themes: tuple[np.ndarray, np.ndarray] | None = None,
) -> tuple[CVDD, list[float]]:
    """The trained network and its loss at each step. Every text must have a word.

    `themes` are their centres and each text's number, or -1. A context then starts from its theme, and learns
    from that theme's texts alone: left to choose, the contexts drift away from their themes.
    """
    centres, own = themes or (None, np.zeros(len(texts), int))
    model = untrained(texts, min(settings.contexts or DEFAULT_CONTEXTS, len(texts)), settings.seed, centres)
    usable = np.flatnonzero(own >= 0) if (own >= 0).any() else np.arange(len(texts))
    rates = learning_rates(len(texts), settings)
    steps = len(rates)
    parameters: list[torch.Tensor] = list(model.parameters())
    adam_step = _adam_step(parameters)
    losses: list[float] = []
    with _one_thread():
        for step, batch in zip(range(steps), _batches(len(usable), settings.seed), strict=False):
            some, alpha = texts.take(usable[batch]), alpha_at(settings.alpha_schedule, step / steps)
            if themes:
                loss = model(some, torch.from_numpy(own[usable[batch]].clip(0))).distances.mean()
            else:
                loss = model.loss(some, alpha, settings.penalty_weight, settings.penalty)
            model.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parameters, GRADIENT_CLIP)
            with torch.no_grad():
                adam_step([one.grad for one in parameters], lr=rates[step])
            losses.append(loss.item())
            progress("Learning the themes", step + 1, steps, losses[-1])
    return model, losses
