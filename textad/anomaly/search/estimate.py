"""How many matches are left, from a sample that was drawn by chance."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Draw:
    rows: tuple[int, ...]
    marked_before: tuple[int, ...]  # the sample was drawn from all the other rows


def _log_choices(total: np.ndarray | int, taken: np.ndarray | int) -> np.ndarray:
    return gammaln(total + 1) - gammaln(taken + 1) - gammaln(np.maximum(total - taken, -1) + 1)


def _most_matches(population: int, drawn: int, found: int) -> int:
    """The most matches with which a sample could still have had so few, by the hypergeometric distribution."""
    low, high, hits = found, population - (drawn - found), np.arange(found + 1)
    while low < high:
        middle = (low + high + 1) // 2
        ways = _log_choices(middle, hits) + _log_choices(population - middle, drawn - hits)
        is_possible = np.exp(ways - _log_choices(population, drawn)).sum() > (1 - CONFIDENCE) / 2
        low, high = (middle, high) if is_possible else (low, middle - 1)
    return low


def remaining(draw: Draw, marks: Mapping[int, bool], searchable: np.ndarray) -> tuple[int, int]:
    """An exact interval for the matches that have no mark. A drawn row that has none could be either."""
    population = searchable.copy()
    population[list(draw.marked_before)] = False
    answers, size = [marks.get(row) for row in draw.rows if population[row]], int(population.sum())
    high = _most_matches(size, len(answers), len(answers) - answers.count(False))
    low = size - _most_matches(size, len(answers), len(answers) - answers.count(True))
    found = sum(mark for row, mark in marks.items() if population[row])
    unmarked = int(searchable.sum()) - int(searchable[list(marks)].sum())
    taken_off = sum(bool(searchable[row]) for row in draw.marked_before if row not in marks)
    return min(max(low - found, 0), unmarked), min(max(high - found, 0) + taken_off, unmarked)
