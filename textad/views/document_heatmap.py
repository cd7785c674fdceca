"""The sentence distance matrix, pooled to a size that a browser can draw."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textad.breach.analysis import Analysis

MOST_CELLS = 300
# Dark where sentences are alike, so that a passage shows as a block. One hue: safe for every reader.
SCALE = ("#08306b", "#2171b5", "#6baed6", "#c6dbef", "#f7fbff")


@dataclass(frozen=True)
class Heatmap:
    distances: np.ndarray  # (cells, cells); NaN where a cell has no compared sentence
    pool: int  # sentences per cell
    limits: tuple[float, float]  # of the colour scale


def sentence_range(analysis: Analysis, window: tuple[int, int] | None) -> range:
    """`window` is (first, one past the last), counted from 0; it is cut to fit the document."""
    first, stop = window or (0, len(analysis.sentences))
    return range(len(analysis.sentences))[max(first, 0) : max(stop, 0)]


def sentences_at(analysis: Analysis, offsets: Sequence[int]) -> list[int]:
    """The sentence that holds each offset, or else the next one."""
    ends = [end for _, end in analysis.sentences]
    return [bisect_right(ends, offset) for offset in offsets]


def pooled_distances(analysis: Analysis, sentences: range, cells: int = MOST_CELLS) -> Heatmap:
    """Each cell is the mean cosine distance between two blocks, which needs only the blocks' sums."""
    pool = max(1, -(-len(sentences) // cells))
    if not sentences:
        return Heatmap(np.zeros((0, 0), np.float32), pool, (0.0, 1.0))
    shown = slice(sentences.start, sentences.stop)
    vectors = analysis.vectors[shown].astype(np.float32)
    firsts = np.arange(0, len(vectors), pool)
    sums = np.add.reduceat(vectors, firsts)
    counts = np.add.reduceat(np.array([not reason for reason in analysis.skipped[shown]], np.float32), firsts)
    pairs = np.outer(counts, counts)
    distances = np.maximum(1 - (sums @ sums.T) / np.where(pairs > 0, pairs, np.nan), 0)
    others = distances[~np.eye(len(firsts), dtype=bool) & (pairs > 0)]
    low, high = np.quantile(others, [0.01, 0.99]) if others.size else (0.0, 1.0)
    return Heatmap(
        distances.astype(np.float32), pool, (float(low), float(max(high, low + 0.01, analysis.lens.palest)))
    )
