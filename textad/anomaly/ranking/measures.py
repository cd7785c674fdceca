"""Measuring texts against the reference, a block at a time."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.neighbours.nearest import Neighbours
from textad.anomaly.neighbours.reference import NEIGHBOURS, Comparison, Reference
from textad.anomaly.ranking.signals import SIGNALS
from textad.progress import Progress, silent
from textad.threads import in_threads

PLAIN_NEIGHBOURS = 5
SUSPECT_SHARE = 0.1
OFF_CENTRE_WEIGHT, LONG_TEXT_WORDS = 0.4, 100


@dataclass(frozen=True)
class Measures:
    signals: dict[str, np.ndarray]  # by name, each (texts,)
    neighbours: np.ndarray  # (texts,): mean cosine distance to the 5 nearest normal texts
    nearest: np.ndarray  # as Neighbours.nearest
    links: np.ndarray  # (texts, LINKS): the graph, as positions in the reference; -1 for none
    link_distance: np.ndarray  # (texts,): as `neighbours`, with the suspects too


def measure(
    reference: Reference,
    vectors: np.ndarray | None,
    counts: csr_array,
    groups: np.ndarray,
    progress: Progress = silent,
) -> Measures:
    signals = [signal for signal in SIGNALS if reference.vectors is not None or signal.weights.words]

    def measured(block: Comparison) -> tuple[np.ndarray, ...]:
        values = (signal.measure(block).astype(np.float32) for signal in signals)
        normal, links = block.normal, block.links
        linked = np.where(links.best > 0, links.positions, -1)
        return (
            normal.distance(PLAIN_NEIGHBOURS),
            normal.nearest,
            linked,
            links.distance(PLAIN_NEIGHBOURS),
            *values,
        )

    parts, done = [], 0
    for part in in_threads(measured, reference.compare(vectors, counts, groups)):
        parts.append(part)
        progress("Comparing the texts", done := done + len(part[0]), len(groups))
    neighbours, nearest, links, distance, *values = map(np.concatenate, zip(*parts, strict=True))
    return Measures(
        {one.name: value for one, value in zip(signals, values, strict=True)},
        neighbours,
        nearest,
        links,
        distance,
    )


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + 1e-9)


def suspects_last(texts: Reference, graph: Neighbours) -> tuple[np.ndarray, int]:
    """An order that ends with the most isolated tenth, and their number. Left in, they could hide each other."""
    suspicion = _standardised(graph.distance(NEIGHBOURS))
    if texts.vectors is not None:
        # A tight cluster far from the centre is mostly foreign among long texts, but a small theme among short ones.
        length = min(float(np.median(texts.counts.sum(axis=1))) / LONG_TEXT_WORDS, 1.0)
        suspicion += OFF_CENTRE_WEIGHT * length * _standardised(-texts.vectors @ texts.vectors.mean(axis=0))
    suspects = int(SUSPECT_SHARE * len(texts))
    is_suspect = np.isin(np.arange(len(texts)), np.argsort(-suspicion, kind="stable")[:suspects])
    return np.argsort(is_suspect, kind="stable"), suspects
