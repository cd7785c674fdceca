"""The finders at default settings. Groups are ordered by a network that has seen none of a corpus's sources.

python -m benchmarks.findings DATA [--parts guests clean odd shipped topical saved defects]
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import combinations, islice
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.corpora import Mixture, arguments, many_subjects, mixtures, untuned_mixtures
from benchmarks.groups.fit import LeftOut, cases
from benchmarks.groups.sources import Drawn, family_of
from benchmarks.odd_corpora import odd_kinds
from benchmarks.vector_cache import VectorCache
from textad.anomaly.findings.finding import LIKELY, Finding
from textad.anomaly.findings.groups import chances
from textad.anomaly.fitting import Fitting
from textad.anomaly.pipeline import CorpusAnalysis, Fitted, analyse
from textad.anomaly.settings import CorpusSettings

PARTS = ("guests", "clean", "odd", "shipped", "topical", "saved", "defects")
DRAWN = 60  # corpora with guests, and as many without. The list's order was chosen on so many before them
SETTINGS = CorpusSettings(epochs=1)  # CVDD's training, which this cuts short, has no part in these figures
Row = dict[str, object]


class Runs:
    def __init__(self, data: Path, cache: Path) -> None:
        every = list(cases(data, cache))
        self.drawn = [case.drawn for case in every if not case.drawn.by_words]
        self._left_out, self._cache = LeftOut(every), VectorCache(cache / "passage-vectors.sqlite")

    def __call__(
        self, texts: Sequence[str], families: Collection[str], using: Fitting | Fitted | None = None
    ) -> CorpusAnalysis:
        """With no `families` to leave out, the network is the one that textad ships."""
        network = self._left_out(frozenset(families)) if families else chances.fitted()
        with patch.object(chances, "fitted", lambda: network):
            return analyse(texts, using or Fitting(SETTINGS), self._cache)


def _scores(analysis: CorpusAnalysis) -> np.ndarray:
    return np.nan_to_num(analysis.scored.scores.auto, nan=-9)


def _flags(analysis: CorpusAnalysis) -> np.ndarray:
    return analysis.scored.scores.auto > analysis.fitted.model.threshold()


def _mostly_shared(findings: list[Finding]) -> bool:
    pairs = ((one.rows, other.rows) for one, other in combinations(findings, 2))
    return any(2 * len(np.intersect1d(*pair)) > max(map(len, pair)) for pair in pairs)


def _found(analysis: CorpusAnalysis, odd: np.ndarray) -> Row:
    findings = analysis.findings()
    f1s = [2 * odd[one.rows].sum() / (len(one.rows) + odd.sum()) for one in findings] or [0.0]
    return {"first F1": f1s[0], "best F1": max(f1s), "told twice": _mostly_shared(findings)}


def with_guests(run: Runs, drawn: Drawn) -> Row:
    return _found(run(drawn.texts, drawn.families), drawn.origin > 0)


def clean(run: Runs, drawn: Drawn) -> Row:
    findings = run(drawn.texts, drawn.families).findings()
    return {
        "findings": len(findings),
        "likely": sum(one.band == LIKELY for one in findings),
        "a likely group": any((one.kind, one.band) == ("group", LIKELY) for one in findings),
        "told twice": _mostly_shared(findings),
    }


def ranked(run: Runs, mixture: Mixture, left_out: bool = True) -> Row:
    analysis, odd = run(mixture.texts, [family_of(mixture)] * left_out), mixture.foreign
    flags, precision = _flags(analysis), average_precision_score(odd, _scores(analysis))
    return _found(analysis, odd) | {
        "AUROC": roc_auc_score(odd, _scores(analysis)),
        "AP": precision,
        "AP from raising": precision
        - average_precision_score(odd, np.nan_to_num(analysis.scored.subject, nan=-9)),
        "precision": odd[flags].mean() if flags.any() else np.nan,
        "recall": flags[odd].mean(),
    }


def on_new_batch(run: Runs, mixture: Mixture) -> Row:
    """Fitted on every other text, as they are or only the normal ones, and applied to the rest."""
    first, second = (Mixture("", mixture.texts[at::2], mixture.foreign[at::2]) for at in (0, 1))
    normal, families = np.array(first.texts, object)[~first.foreign].tolist(), [family_of(mixture)]
    ways: dict[str, Fitted | Fitting] = {
        "saved": run(first.texts, families).fitted,
        "reference": Fitting(SETTINGS, normal),
    }
    row: Row = {}
    for name, using in ways.items():
        flags = _flags(run(second.texts, families, using))
        row |= {
            f"{name} recall": flags[second.foreign].mean(),
            f"{name} false alarms": flags[~second.foreign].mean(),
        }
    return row


def defects(run: Runs, data: Path) -> pd.DataFrame:
    table = pd.read_parquet(data / "instructions.parquet")
    analysis = run(table["output"].fillna("").tolist(), ["instructions"])
    broken = [row for finding in analysis.findings() if finding.kind == "broken" for row in finding.rows]
    marks = pd.DataFrame({"rows": 1, "listed": table.index.isin(broken), "flagged": _flags(analysis)})
    return marks.groupby(table["defect"]).sum()


def _print(title: str, rows: Iterable[tuple[str, Row]]) -> None:
    table = pd.DataFrame(dict(rows)).T.astype(float)
    table.loc["mean"] = table.mean()
    print(f"{title}\n{table.round(3).to_string()}\n", flush=True)


def main() -> None:
    given = arguments(__doc__, PARTS)
    data, run = given.data, Runs(given.data, given.cache)
    mixed = (
        one for one in run.drawn if one.kind == "other source" and 0.02 <= (one.origin > 0).mean() <= 0.15
    )
    drawn = {
        "guests": (mixed, with_guests),
        "clean": ((one for one in run.drawn if one.kind == "clean"), clean),
    }
    topical = (one for source in (mixtures, many_subjects, untuned_mixtures) for one in source(data))
    mixtures_for: dict[str, tuple[Iterable[Mixture], Callable[[Runs, Mixture], Row]]] = {
        "odd": (odd_kinds(data), ranked),
        "shipped": (odd_kinds(data), partial(ranked, left_out=False)),
        "topical": (topical, ranked),
        "saved": (odd_kinds(data), on_new_batch),
    }
    for part in given.parts:
        if part in drawn:
            corpora, judge = drawn[part]
            _print(
                part,
                (
                    (f"{at} {one.name}", judge(run, one))
                    for at, one in enumerate(islice(corpora, DRAWN, 2 * DRAWN))
                ),
            )
        elif part in mixtures_for:
            some, measure = mixtures_for[part]
            _print(part, ((one.name, measure(run, one)) for one in some))
        else:
            print(defects(run, data).to_string())


if __name__ == "__main__":
    main()
