"""The weights that turn a run's measures into the odds that another writer wrote it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from textad.breach.features import axes
from textad.breach.fitted_parts import Part
from textad.breach.lenses import scan
from textad.breach.lenses.base import as_matrix
from textad.breach.lenses.style import WEIGHT

from .present_day import PUPILS
from .splices import CHATBOT, Splice

_AUTHOR, _CLASSMATE, _CHATBOT = _GUESTS = range(len(scan.GUESTS))
_SAMPLED_RUNS = 48
_PENALTY = 2.0
_HEAVIEST = 4


@dataclass(frozen=True)
class Example:
    groups: frozenset[int]
    stratum: tuple[str, int]  # its source and, roughly, its length
    names: list[str]
    measures: np.ndarray  # (runs, names): of the true run, if any, then of runs drawn from the prior
    offsets: np.ndarray  # log of the share of the prior that each stands for
    guest: int | None


def example(splice: Splice, blocks: scan.SentenceBlocks, random: np.random.Generator) -> Iterator[Example]:
    """Nothing, if the scan could not have found the guest."""
    first, end, prior = scan.candidate_runs(blocks)
    if not len(first):
        return
    picked = random.choice(len(first), _SAMPLED_RUNS + 1, p=np.exp(prior))
    offsets, guest = np.full(len(picked), -np.log(len(picked))), None
    if splice.guest:
        guest_first, guest_end = splice.guest
        edges = np.append(blocks.firsts, len(splice.prose.sentences))
        misses = np.abs(edges[first] - guest_first) + np.abs(edges[end] - guest_end)
        if misses.min() > 1:
            return
        offsets[picked == misses.argmin()] = -50
        picked[0], offsets[0] = misses.argmin(), prior[misses.argmin()]
        guest = _CHATBOT if splice.kind == CHATBOT else _CLASSMATE if splice.source == PUPILS else _AUTHOR
    measures = scan.run_measures(blocks, first[picked], end[picked])
    stratum = (splice.source, round(2 * np.log2(blocks.words.sum())))
    yield Example(splice.groups, stratum, list(measures), as_matrix(measures), offsets, guest)


def _balance(examples: list[Example]) -> np.ndarray:
    """A guest makes a document longer. Unless clean and mixed ones count alike at each length, the weights
    learn that a long essay has a guest."""
    counts = Counter((it.stratum, it.guest is None) for it in examples)
    halves = [(counts[it.stratum, True] + counts[it.stratum, False]) / 2 for it in examples]
    own = [counts[it.stratum, it.guest is None] for it in examples]
    return np.minimum(np.divide(halves, own), _HEAVIEST).astype(np.float32)


def _basis(moments: np.ndarray, used: np.ndarray) -> np.ndarray:
    """Decorrelated measures converge in a few dozen steps. Those not `used` get no weight."""
    variances, directions = np.linalg.eigh(moments * np.outer(used, used))
    return used[:, None] * directions / np.sqrt(variances + 1e-5)


def fit_weights(examples: list[Example]) -> Part:
    """A softmax over each document's runs, kinds of guest and "no guest", so that a score is log odds."""
    names, measures = examples[0].names, np.vstack([it.measures for it in examples])
    shape = (len(_GUESTS), len(scan.SIZES), len(names))
    offsets = np.array([it.offsets for it in examples], np.float32)
    counts = _balance(examples)
    mixed = np.flatnonzero([it.guest is not None for it in examples])
    true_runs = (np.array([examples[at].guest for at in mixed]), mixed, 0)
    # The style space tells any two authors apart, so the chatbot's weights would learn that from it instead.
    on_axes = np.array(
        [name.startswith((f"{axes.WRITER}.", f"{axes.CHATBOT}.")) or name in scan.SIZES for name in names]
    )
    moments = measures.T.astype(float) @ measures / len(measures)
    bases = np.array([_basis(moments, on_axes | (guest != _CHATBOT)) for guest in _GUESTS])
    sizes = np.ascontiguousarray(measures[:, [names.index(size) for size in scan.SIZES]].T)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = np.einsum("knb,ksb->ksn", bases, flat.reshape(shape)).astype(np.float32)
        weighted = (weights.reshape(-1, len(names)) @ measures.T).reshape(*shape[:2], -1)
        odds = np.einsum("ksr,sr->kr", weighted, sizes).reshape(-1, *offsets.shape) + offsets
        top = np.maximum(odds.max(axis=(0, 2)), 0)
        mass = np.exp(np.maximum(odds - top[:, None], -40))
        total = mass.sum(axis=(0, 2)) + np.exp(-top)
        errors = mass / total[:, None]
        errors[true_runs] -= 1
        errors *= counts[:, None]
        gradient = (errors.reshape(len(_GUESTS), 1, -1) * sizes).reshape(-1, len(measures)) @ measures
        gradient = np.einsum("knb,ksn->ksb", bases, gradient.reshape(shape))
        value = counts @ (np.log(total) + top).astype(float) - counts[mixed] @ odds[true_runs].astype(float)
        return value + _PENALTY * flat @ flat, gradient.ravel() + 2 * _PENALTY * flat

    fitted = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 100})
    weights = np.einsum("knb,ksb->nks", bases, fitted.x.reshape(shape)).astype(np.float32)
    return {WEIGHT + name: values for name, values in zip(names, weights, strict=True)}
