"""Training the uni and bi models side by side on the same batches."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from gensim.models import Word2Vec

from textad.encoders.base import unit
from textad.encoders.devices import gpu
from textad.encoders.skip_thoughts.model_file import DIRECTIONS, check_writable, save_model
from textad.encoders.skip_thoughts.network import Padded, SkipThought, padded
from textad.encoders.skip_thoughts.settings import SkipThoughtSettings
from textad.encoders.skip_thoughts.triples import END_ID, Triples, make_triples
from textad.progress import Progress

LEARNING_RATE = 0.004
GRADIENT_NORM = 10.0
TOKENS_READ = 50
TOKENS_WRITTEN = 30
_WORD_PASSES = 5
_WORD_SENTENCES = 100_000
_STEPS_PER_REPORT = 10


def _first_table(triples: Triples, settings: SkipThoughtSettings, progress: Progress) -> torch.Tensor:
    """word2vec learns in seconds what the decoders' gradients would need hours for."""
    sample = triples.sentences[:: math.ceil(len(triples.sentences) / _WORD_SENTENCES)]
    sentences = [[triples.words[word] for word in sentence.tolist()] for sentence in sample]
    model = Word2Vec(vector_size=settings.word_width, window=15, min_count=1, workers=1, seed=settings.seed)
    model.build_vocab([*sentences, triples.words])
    rates = np.linspace(0.05, 0.001, _WORD_PASSES + 1)
    for done in range(_WORD_PASSES):
        progress("Learning the words", done, _WORD_PASSES)
        model.train(
            sentences,
            total_examples=len(sentences),
            epochs=1,
            start_alpha=rates[done],
            end_alpha=rates[done + 1],
        )
    table = model.wv[triples.words]
    return torch.from_numpy(unit(table - table.mean(axis=0))) * math.sqrt(settings.word_width) / 2


def _batch(triples: Triples, middles: np.ndarray, device: str) -> tuple[Padded, Padded, Padded]:
    def to_write(sentences: np.ndarray) -> Padded:
        return padded([np.append(triples.sentences[at], END_ID)[:TOKENS_WRITTEN] for at in sentences], device)

    to_read = padded([triples.sentences[at][:TOKENS_READ] for at in middles], device)
    return to_read, to_write(middles - 1), to_write(middles + 1)


def _losses(
    models: torch.nn.ModuleDict, triples: Triples, settings: SkipThoughtSettings, steps: int, device: str
) -> Iterator[float]:
    """Take one step for each loss yielded."""
    optimizer = torch.optim.Adam(models.parameters(), LEARNING_RATE, fused=device in ("cpu", "cuda"))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(1, 3 * (1 - step / steps)))
    for middles in islice(triples.batches(settings.batch_size, np.random.default_rng(settings.seed)), steps):
        batch = _batch(triples, middles, device)
        loss = torch.stack([model(*batch) for model in models.values()]).mean()
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(models.parameters(), GRADIENT_NORM)
        optimizer.step()
        schedule.step()
        yield loss.item()


def _trained(triples: Triples, settings: SkipThoughtSettings, progress: Progress) -> dict[str, np.ndarray]:
    table = _first_table(triples, settings, progress)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(settings.seed)
        models = torch.nn.ModuleDict(
            {
                name: SkipThought(table, settings.sentence_width, settings.decoder_width, directions)
                for name, directions in DIRECTIONS.items()
            }
        )
    device = gpu() or "cpu"
    steps = settings.steps(math.ceil(len(triples.middles) / settings.batch_size))
    losses, done = _losses(models.to(device), triples, settings, steps, device), 0
    while recent := list(islice(losses, _STEPS_PER_REPORT)):
        done += len(recent)
        progress("Training skip-thoughts", done, steps, sum(recent) / len(recent))
    return {
        name: weights.cpu().numpy()
        for name, weights in models.state_dict().items()
        if name.split(".")[1] in ("table", "reader")
    }


def train(documents: Sequence[str], path: Path, settings: SkipThoughtSettings, progress: Progress) -> None:
    triples = make_triples(documents, settings.vocabulary_size, progress)
    check_writable(path)
    save_model(path, triples.words, _trained(triples, settings, progress), "folded", asdict(settings))
