"""A column of categories or ratings."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

NO_LABEL = -1
# With how many times fewer the tags must be than the values. The last are common within one label too.
_SEPARATORS = {"\n": 1, "|": 1, ";": 1, ",": 1, "#": 1, "><": 1, "/": 2, "+": 2, " ": 3}
_AROUND_A_TAG = " []<>'\""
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
class Tags:
    """Of a column with several in a cell."""

    separator: str
    names: list[str]  # commonest first
    of_value: list[list[int]]  # for each of the column's values, positions in `names`

    @classmethod
    def of(cls, values: Sequence[str], separator: str) -> "Tags":
        split = [
            [tag for piece in value.split(separator) if (tag := piece.strip(_AROUND_A_TAG))]
            for value in values
        ]
        spelt = Labels.of("", [tag for own in split for tag in own])
        codes = iter(spelt.codes.tolist())
        return cls(separator, spelt.values, [list(dict.fromkeys(islice(codes, len(own)))) for own in split])

    def cell(self, tags: Sequence[int], like: str) -> str:
        """Typed as the cell `like` is."""
        names = [self.names[tag] for tag in tags]
        if like[0] == "[":
            return json.dumps(names, ensure_ascii=False) if '"' in like else str(names)
        joint = self.separator + " " * (self.separator + " " in like)
        return f"<{joint.join(names)}>" if like[0] == "<" else "#" * (like[0] == "#") + joint.join(names)


@dataclass(frozen=True)
class Labels:
    name: str
    codes: np.ndarray  # for each row, its position in `values`, or NO_LABEL
    values: list[str]  # commonest first, each in its commonest spelling
    numbers: np.ndarray  # of the values; NaN for one that is no number

    @cached_property
    def tags(self) -> Tags | None:
        """Cells are taken for several tags if fewer tags than values account for them: "Food, drink" is one label."""
        for separator, saving in _SEPARATORS.items() if np.isnan(self.numbers).mean() > 0.5 else ():
            if any(separator in value for value in self.values):
                tags = Tags.of(self.values, separator)
                if 1 < saving * len(tags.names) < len(self.values) and max(map(len, tags.of_value)) > 1:
                    return tags
        return None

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
