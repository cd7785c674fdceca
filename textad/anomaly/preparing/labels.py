"""A column of categories or ratings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

NO_LABEL = -1
_RATING = re.compile(r"(-?\d+(?:[.,]\d+)?)(?: ?(?:/|out of) ?\d+)?(?: ?(?:stars?|★))?|([★⭐]+)☆*")


def _number(label: str) -> float | None:
    if match := _RATING.fullmatch(label):
        return float(match[1].replace(",", ".")) if match[1] else float(len(match[2]))
    return None


def _meaning(cell: str) -> str | float:
    """The same for "Billing" and "billing ", and for "4", "4.0" and "4 stars"."""
    label = " ".join(cell.casefold().split())
    return label if (number := _number(label)) is None else number


@dataclass(frozen=True)
class Labels:
    name: str
    codes: np.ndarray  # for each row, its position in `values`, or NO_LABEL
    values: list[str]  # commonest first, each in its commonest spelling
    numbers: np.ndarray  # of the values; NaN for one that is no number

    @classmethod
    def of(cls, name: str, cells: Sequence[str]) -> "Labels":
        spellings = Counter(cells)
        meanings = {cell: _meaning(cell) for cell, _ in spellings.most_common()}
        totals: Counter[str | float] = Counter()
        for cell, meaning in meanings.items():
            totals[meaning] += spellings[cell]
        code_of = {
            meaning: code for code, meaning in enumerate(one for one, _ in totals.most_common() if one != "")
        }
        spelling_of = {meaning: cell.strip() for cell, meaning in reversed(meanings.items())}
        return cls(
            name,
            np.array([code_of.get(meanings[cell], NO_LABEL) for cell in cells], np.int32),
            [spelling_of[meaning] for meaning in code_of],
            np.array([np.nan if isinstance(meaning, str) else meaning for meaning in code_of]),
        )
