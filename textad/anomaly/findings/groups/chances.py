"""The chance that a candidate is from another source: a small network on its measures.

`python -m benchmarks.groups DATA_FOLDER` fits it, and writes `network.json`.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

FILE = Path(__file__).with_name("network.json")
ALIKE = 0.4  # candidates that share so much of their members are one group, and pool their odds


@dataclass(frozen=True)
class Network:
    measures: np.ndarray  # their names
    centre: np.ndarray
    scale: np.ndarray
    hidden: np.ndarray  # (measures + 1, units), with the biases last
    output: np.ndarray  # (units + measures + 1,): of the units, of the measures themselves, and the bias

    def inputs(self, measured: dict[str, np.ndarray]) -> np.ndarray:
        """Clipped, so that a measure far outside what was fitted on can't decide alone."""
        standard = (np.column_stack([measured[name] for name in self.measures]) - self.centre) / self.scale
        return np.c_[standard.clip(-4, 4), np.ones(len(standard))]

    def odds(self, measured: dict[str, np.ndarray]) -> np.ndarray:
        """That each candidate is the best account of another source's texts, against there being none."""
        inputs = self.inputs(measured)
        return np.exp(np.c_[np.tanh(inputs @ self.hidden), inputs] @ self.output)


@cache
def fitted() -> Network:
    return Network(**{name: np.array(values) for name, values in json.loads(FILE.read_bytes()).items()})


def groups(odds: np.ndarray, alike: np.ndarray, nested: np.ndarray) -> list[tuple[float, np.ndarray]]:
    """The likeliest first: each one's chance, and the weight of each candidate in it. None lies within another."""
    found, free = [], np.ones(len(odds), bool)
    for best in np.argsort(-odds, kind="stable"):
        if free[best]:
            own = odds * (alike[best] >= ALIKE)
            found.append((float(own.sum() / (1 + own.sum())), own / own.sum()))
            free &= ~nested[best]
    return sorted(found, key=lambda group: -group[0])
