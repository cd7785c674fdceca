"""One clean file, and the list of what was removed or changed to make it. The input is never changed."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from textad.anomaly import reasons
from textad.anomaly.preparing.duplicates import as_typed
from textad.anomaly.review.masking import Cells, with_cells
from textad.reading import cell_text, cells


def sets_of_copies(texts: Sequence[str]) -> np.ndarray:
    """A number for each row, the same for the same text in any case and spacing. Empty rows are no copies."""
    typed = np.array([as_typed(text) or None for text in texts], object)
    return np.where((sets := pd.factorize(typed)[0]) < 0, -1 - np.arange(len(sets)), sets)


def labelled_cells(table: pd.DataFrame, accepted: Mapping[str, Mapping[int, str]]) -> Cells:
    """An accepted label as the column's other rows have it, so that a number stays a number."""
    new = {}
    for name in table.columns.intersection(list(accepted)):
        values = cells(table[name])
        typed = {cell_text(cell).strip(): cell for cell in values}
        is_list = any(isinstance(cell, list) for cell in typed.values())
        new[name] = {
            row: cell
            for row, label in accepted[name].items()
            if (cell := typed.get(label, label.split("\n") if is_list else label)) != values[row]
        }
    return new


@dataclass(frozen=True)
class Cleaning:
    """Each part is empty where that step is not wanted."""

    table: pd.DataFrame
    problems: Collection[int] = ()
    twins: Mapping[int, int] = field(default_factory=dict)  # of the leaks
    copies: np.ndarray | None = None  # as `sets_of_copies`
    masked: Cells = field(default_factory=dict)
    labels: Cells = field(default_factory=dict)

    @cached_property
    def removed(self) -> dict[int, str]:
        """Why each row goes. Of a set of copies the first stays that nothing else has removed."""
        why = dict.fromkeys(self.problems, "Marked as a real problem.")
        for row, twin in sorted(self.twins.items(), reverse=True):
            if twin not in why:  # with its twin gone, it leaks nothing
                why.setdefault(row, f"A leak: row {twin + 1} is its twin in another partition.")
        if self.copies is not None:
            rows = np.setdiff1d(np.arange(len(self.table)), list(why))
            first = pd.Series(rows).groupby(self.copies[rows]).transform("first").to_numpy()
            later = np.c_[rows, first][rows != first].tolist()
            why |= {row: f"A copy of row {kept + 1}." for row, kept in later}
        return why

    @cached_property
    def kept(self) -> np.ndarray:
        return np.setdiff1d(np.arange(len(self.table)), list(self.removed))

    @cached_property
    def changed(self) -> dict[int, str]:
        """What is changed in each row that stays."""
        said = defaultdict[int, list[str]](list)
        for name, new in self.labels.items():
            for row, cell in new.items():
                said[row].append(f"“{name}” became “{cell_text(cell)}”.")
        for name, new in self.masked.items():
            for row in new:
                said[row].append(f"Personal data masked in “{name}”.")
        return {row: " ".join(sentences) for row, sentences in said.items() if row not in self.removed}

    def _masked(self) -> pd.DataFrame:
        return with_cells(self.table, self.masked)

    def clean(self) -> pd.DataFrame:
        return with_cells(self._masked(), self.labels).iloc[self.kept].reset_index(drop=True)

    def changes(self) -> pd.DataFrame:
        """Each removed or changed row as it was, but masked if the clean file is."""
        why = self.changed | self.removed
        rows = sorted(why)
        added = {
            "anomaly_row": np.array(rows, np.int64) + 1,
            "anomaly_change": ["removed" if row in self.removed else "changed" for row in rows],
            "anomaly_why": [why[row] for row in rows],
        }
        return reasons.beside(self._masked().iloc[rows], pd.DataFrame(added))
