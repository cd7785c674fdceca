"""Fits the network that orders groups, after judging it on sources that it has not seen.

python -m benchmarks.groups DATA [--parts judge fit]
"""

import json
from collections.abc import Sequence

import numpy as np
import pandas as pd

from benchmarks.corpora import arguments
from benchmarks.groups.fit import Case, LeftOut, cases, fit
from textad.anomaly.findings.group import LIKELY_FROM, LISTED_FROM, MOST_GROUPS
from textad.anomaly.findings.groups import chances


def judged(every: Sequence[Case]) -> pd.DataFrame:
    """A row for each of each corpus's first groups."""
    left_out, rows = LeftOut(every), []
    for number, case in enumerate(every):
        odds = left_out(case.drawn.families).odds(case.measured)
        found = chances.groups(odds, case.overlaps.alike, case.overlaps.nested)[:MOST_GROUPS]
        kind = case.drawn.kind + ", corpus encoder" * case.drawn.by_words
        share = (case.drawn.origin > 0).mean()
        rows += [
            (number, kind, case.drawn.name, share, place, chance, parts @ case.f1)
            for place, (chance, parts) in enumerate(found)
        ]
    return pd.DataFrame(rows, columns=["corpus", "kind", "name", "share", "place", "chance", "F1"])


def report(groups: pd.DataFrame) -> None:
    bands = pd.cut(groups["chance"], [LISTED_FROM, LIKELY_FROM, 1], labels=["worth a look", "likely"])
    print("Groups that are from another source (F1 over 0.5):")
    print((groups["F1"] > 0.5).groupby(bands, observed=True).agg(["size", "mean"]).round(2))
    first = groups.query("place == 0 and (share == 0 or 0.02 <= share <= 0.15)")
    first = first.assign(listed=first["chance"] >= LISTED_FROM, likely=first["chance"] >= LIKELY_FROM)
    print("Each corpus's first group, with none or 2 to 15% of guests:")
    print(
        first.groupby("kind")[["F1", "listed", "likely"]].mean().round(2).join(first["kind"].value_counts())
    )


def main() -> None:
    given = arguments(__doc__, ("judge", "fit"))
    every = list(cases(given.data, given.cache))
    if "judge" in given.parts:
        report(judged(every))
    if "fit" in given.parts:
        values = {
            name: (array if name == "measures" else np.round(array.astype(float), 4)).tolist()
            for name, array in vars(fit(every)).items()
        }
        lines = ",\n".join(f" {json.dumps(name)}: {json.dumps(value)}" for name, value in values.items())
        chances.FILE.write_text(f"{{\n{lines}\n}}\n", "utf-8")


if __name__ == "__main__":
    main()
