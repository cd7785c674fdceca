"""WindowDiff and WinPR as PAN 2017's scorer computes them, so that figures compare with published ones."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from textad.errors import InputError
from textad.wording import counted

WINDOW_METRICS = ("WindowDiff", "WinP", "WinR", "WinF")  # the titles of WindowScores' fields


@dataclass(frozen=True)
class WindowScores:
    window_diff: float  # lower is better
    win_p: float
    win_r: float
    win_f: float

    def titled(self) -> dict[str, float]:
        return dict(zip(WINDOW_METRICS, astuple(self), strict=True))


def _word_numbers(text: str) -> np.ndarray:
    """Per offset, the spaces so far that follow a non-space, the first and last character aside."""
    space = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32) == ord(" ")
    word_ends = np.zeros(len(text) + 1, np.int64)
    word_ends[1 : len(text) - 1] = (space[1:] & ~space[:-1])[:-1]
    return np.cumsum(word_ends)


def _borders_per_window(word_numbers: np.ndarray, borders: Sequence[int], size: int) -> np.ndarray:
    marked = np.zeros(word_numbers[-1] + 1, np.int64)
    marked[word_numbers[np.clip(np.array(borders, np.int64), 0, len(word_numbers) - 1)]] = 1
    marked[-1] = 1
    running = np.concatenate([[0], np.cumsum(marked)])
    return running[size:] - running[:-size]


def window_scores(text: str, true_borders: Sequence[int], predicted: Sequence[int]) -> WindowScores:
    """Compare two lists of character offsets in `text`."""
    word_numbers = _word_numbers(text)
    size = max(1, round((word_numbers[-1] + 1) / (len(true_borders) + 1) / 2))
    true = _borders_per_window(word_numbers, true_borders, size)
    found = _borders_per_window(word_numbers, predicted, size)
    hits = np.minimum(true, found).sum()
    precision, recall = float(hits / found.sum()), float(hits / true.sum())
    return WindowScores(
        float(np.mean(true != found)), precision, recall, 2 * precision * recall / (precision + recall)
    )


def read_truth(data: bytes, text_length: int) -> list[int]:
    """The borders in a PAN `.truth` file, in order."""
    shape = 'A truth file looks like {"borders": [810, 2045]}.'
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The truth file is not JSON. {shape}") from error
    borders = content.get("borders") if isinstance(content, dict) else None
    if not isinstance(borders, list) or any(type(border) is not int for border in borders):
        raise InputError(f"The truth file has no list of whole numbers called borders. {shape}")
    for border in borders:
        if not 0 <= border <= text_length:
            raise InputError(
                f"The truth file has a border at {border:,}, outside the document's "
                f"{counted(text_length, 'character')}. Check that it belongs to this document."
            )
    return sorted(set(borders))


def evenly_spaced(text: str, count: int = 5) -> list[int]:
    """A baseline that never reads the text."""
    return sorted({len(text) * step // (count + 1) for step in range(1, count + 1)} - {0})
