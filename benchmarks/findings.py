"""The finders at default settings.

python -m benchmarks.findings DATA [--parts odd held-out planted topical subjects untuned saved corpus small
                                           defects]
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.corpora import Mixture, arguments, many_subjects, mixtures, untuned_mixtures
from benchmarks.odd_corpora import HELD_OUT, odd_kinds, planted_groups
from textad.anomaly.findings.finding import LIKELY
from textad.anomaly.fitting import Fitting
from textad.anomaly.pipeline import CorpusAnalysis, Fitted, analyse
from textad.anomaly.settings import CorpusSettings
from textad.encoders.base import CORPUS_ENCODER
from textad.encoders.cache import EncodingCache

PARTS = (
    "odd",
    "held-out",
    "planted",
    "topical",
    "subjects",
    "untuned",
    "saved",
    "corpus",
    "small",
    "defects",
)
FIRST = 5
SETTINGS = CorpusSettings(epochs=1)  # CVDD's training, which this cuts short, has no part in these figures
Row = dict[str, object]


def _f1(rows: np.ndarray, odd: np.ndarray) -> float:
    return float(2 * odd[rows].sum() / (len(rows) + odd.sum()))


def _scores(analysis: CorpusAnalysis) -> np.ndarray:
    return np.nan_to_num(analysis.scored.scores.auto, nan=-9)


def _flags(analysis: CorpusAnalysis) -> np.ndarray:
    return analysis.scored.scores.auto > analysis.fitted.model.threshold()


def _normal(mixture: Mixture) -> list[str]:
    return [text for text, odd in zip(mixture.texts, mixture.foreign, strict=True) if not odd]


def _found(analysis: CorpusAnalysis, odd: np.ndarray) -> Row:
    findings = analysis.findings()[:FIRST]
    f1s = [_f1(finding.rows, odd) for finding in findings] or [0.0]
    return {"F1": max(f1s), "place": int(np.argmax(f1s)) + 1, "AUROC": roc_auc_score(odd, _scores(analysis))}


def with_and_without(mixture: Mixture, cache: EncodingCache, settings: CorpusSettings = SETTINGS) -> Row:
    """The corpus as it is, and then without its odd texts. "Subject" is the ranking before any finder."""
    analysis, odd = analyse(mixture.texts, Fitting(settings), cache), mixture.foreign
    flags, subject = _flags(analysis), np.nan_to_num(analysis.scored.subject, nan=-9)
    lower = np.concatenate(
        [np.zeros(0, int), *(one.rows for one in analysis.findings() if one.key == "near")]
    )
    clean = analyse(_normal(mixture), Fitting(settings), cache)
    return _found(analysis, odd) | {
        "AP": average_precision_score(odd, _scores(analysis)),
        "subject AP": average_precision_score(odd, subject),
        "precision": odd[flags].mean() if flags.any() else np.nan,
        "recall": flags[odd].mean(),
        "lower precision": odd[lower].mean() if len(lower) else np.nan,
        "both recall": np.isin(np.flatnonzero(odd), [*lower, *np.flatnonzero(flags)]).mean(),
        "clean flagged": _flags(clean).mean(),
        "clean likely": sum(finding.band == LIKELY for finding in clean.findings()),
    }


def on_new_batch(mixture: Mixture, cache: EncodingCache) -> Row:
    """Fitted on every other text, as they are or only the normal ones, and applied to the rest."""
    first, second = (Mixture("", mixture.texts[at::2], mixture.foreign[at::2]) for at in (0, 1))
    fitted: Fitted = analyse(first.texts, Fitting(SETTINGS), cache, findings=False).fitted
    row: Row = {}
    ways: dict[str, Fitted | Fitting] = {"saved": fitted, "reference": Fitting(SETTINGS, _normal(first))}
    for name, using in ways.items():
        analysis = analyse(second.texts, using, cache)
        flags = _flags(analysis)
        figures = _found(analysis, second.foreign)
        figures |= {"recall": flags[second.foreign].mean(), "false alarms": flags[~second.foreign].mean()}
        row |= {f"{name} {key}": value for key, value in figures.items() if key != "place"}
    return row


def on_twenty(mixture: Mixture, cache: EncodingCache) -> Row:
    """The means of five draws of 17 normal texts with 3 odd ones, and of 20 normal ones."""
    random, rows = np.random.default_rng(0), []
    for _ in range(5):
        normal, odd = (random.permutation(np.flatnonzero(mixture.foreign == side)) for side in (False, True))
        mixed, clean = (
            analyse([mixture.texts[row] for row in drawn], Fitting(SETTINGS), cache)
            for drawn in ([*normal[:17], *odd[:3]], normal[:20])
        )
        rows.append(_found(mixed, np.arange(20) >= 17) | {"clean flagged": _flags(clean).mean()})
    return pd.DataFrame(rows).drop(columns="place").mean().to_dict()


def defects(data: Path, cache: EncodingCache) -> pd.DataFrame:
    table = pd.read_parquet(data / "instructions.parquet")
    analysis = analyse(table["output"].fillna("").tolist(), Fitting(SETTINGS), cache)
    broken = [row for finding in analysis.findings() if finding.kind == "broken" for row in finding.rows]
    marks = pd.DataFrame({"rows": 1, "listed": table.index.isin(broken), "flagged": _flags(analysis)})
    return marks.groupby(table["defect"]).sum()


def _print(title: str, rows: Iterable[tuple[str, Row]]) -> None:
    table = pd.DataFrame(dict(rows)).T.astype(float)
    table.loc["mean"] = table.mean()
    print(f"{title}\n{table.round(3).to_string()}\n", flush=True)


def main() -> None:
    given = arguments(__doc__, PARTS)
    cache = EncodingCache(given.cache / "encodings.sqlite")
    odd = [mixture for mixture in odd_kinds(given.data) if mixture.name != HELD_OUT]
    held_out = [mixture for mixture in odd_kinds(given.data) if mixture.name == HELD_OUT]
    by_words = replace(SETTINGS, encoder=CORPUS_ENCODER)
    parts = {
        "odd": (odd, with_and_without),
        "held-out": (held_out, with_and_without),
        "planted": (planted_groups(given.data), with_and_without),
        "topical": (mixtures(given.data), with_and_without),
        "subjects": (many_subjects(given.data), with_and_without),
        "untuned": (untuned_mixtures(given.data), with_and_without),
        "saved": (odd, on_new_batch),
        "corpus": (odd, lambda mixture, cache: with_and_without(mixture, cache, by_words)),
        "small": (odd, on_twenty),
    }
    for part in given.parts:
        if part == "defects":
            print(defects(given.data, cache).to_string())
        else:
            corpora, measure = parts[part]
            _print(part, ((mixture.name, measure(mixture, cache)) for mixture in corpora))


if __name__ == "__main__":
    main()
