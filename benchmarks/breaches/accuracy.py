"""The accuracy tables. Each document is scored by parts fitted and calibrated without its writers."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from textad.breach.evidence.subject import subject_changed
from textad.breach.lenses import outliers, style
from textad.breach.prose import Prose
from textad.encoders.base import unit
from textad.evaluation.windows import evenly_spaced, window_scores

from .data import GROUPS, PAN23_FITTED, Text, joined
from .fit import Fit
from .fit_gaps import borders_above, mean_scores
from .fit_space import EVERYTHING, Fold, fold_without
from .fit_style import LENGTH_BANDS
from .splices import INSERTED, MODERN_INSERTED, TOPIC_JUMP, book_splices, modern_splices

_NEAR_CHARACTERS, _MOST_BORDERS = 300, 4


def _style_borders(fit: Fit, prose: Prose, fold: Fold) -> dict[str, np.ndarray]:
    """The sentences that start a passage at the default threshold, for each variant."""
    if not style.STYLE.can_compare(prose):
        return dict.fromkeys(fit.style.variants, np.zeros(0, int))
    styles = fit.features.styles(prose, fit.spaces[fold])
    found = {}
    for variant, used in fit.style.variants.items():
        part = fit.style.parts[variant, fold]
        scores = style.style_scores(prose, {feature: styles[feature] for feature in used}, part)
        found[variant] = np.flatnonzero(scores.border_strength > scores.default_threshold)
    return found


def _style_offsets(fit: Fit, text: Text, groups: set[int]) -> dict[str, list[int]]:
    found = _style_borders(fit, text.own_prose, fold_without(frozenset(groups)))
    return {variant: text.starts[text.kept[sentences]].tolist() for variant, sentences in found.items()}


def _found(borders: Sequence[int], true_borders: Sequence[int]) -> bool:
    near = any(abs(border - true) <= _NEAR_CHARACTERS for border in borders for true in true_borders)
    return near and len(borders) <= _MOST_BORDERS


def scorer_agreement(fit: Fit) -> pd.DataFrame:
    cases = pd.read_json(fit.data.folder / "pan17_expected_scores.jsonl", lines=True)
    documents = [fit.data.pan17[problem - 1] for problem in cases.problem]
    ours = [
        astuple(window_scores(document.text, document.borders, predicted))
        for document, predicted in zip(documents, cases.predicted, strict=True)
    ]
    difference = np.abs(cases[["window_diff", "win_p", "win_r", "win_f"]].to_numpy() - ours).max()
    return pd.DataFrame({"cases": [len(cases)], "largest difference": f"{difference:.0e}"})


def pan17(fit: Fit) -> pd.DataFrame:
    documents = fit.data.pan17
    delta = fit.outliers["delta"].item()
    distances = [outliers.known_distances(fit.features.subjects.get(it.prose.sentences)) for it in documents]
    styles = [_style_offsets(fit, document, {at % GROUPS}) for at, document in enumerate(documents)]
    predictions: dict[str, Sequence[Sequence[int]]] = {
        "no borders": [[] for _ in documents],
        "five evenly spaced": [evenly_spaced(document.text) for document in documents],
        f"outliers, delta {delta}": [
            borders_above(document, values, delta)
            for document, values in zip(documents, distances, strict=True)
        ],
        **{
            f"{name}, threshold {gaps.part['threshold'].item()}": gaps.at_default
            for name, gaps in fit.gaps.items()
        },
        **{f"{name}, threshold held out too": gaps.held_out for name, gaps in fit.gaps.items()},
        **{variant: [found[variant] for found in styles] for variant in fit.style.variants},
    }
    single = [at for at, document in enumerate(documents) if not document.borders]
    rows = {
        name: (*astuple(mean_scores(documents, found)), np.mean([bool(found[at]) for at in single]))
        for name, found in predictions.items()
    }
    columns = ["WindowDiff", "WinP", "WinR", "WinF", f"one-author marked (of {len(single)})"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def essays(fit: Fit) -> pd.DataFrame:
    rows = []
    for essay in fit.data.essays.to_dict("records"):
        groups = {fit.data.author_groups[essay[role]] for role in ("host", "guest")}
        predictions = {"no borders": [], "five evenly spaced": evenly_spaced(essay["text"])}
        for name, borders in (predictions | _style_offsets(fit, Text(essay["text"]), groups)).items():
            inserted = essay["kind"] == INSERTED
            result = _found(borders, essay["borders"]) if inserted else bool(borders)
            rows.append((name, f"{essay['kind']} {'found' if inserted else 'marked'}", result))
    frame = pd.DataFrame(rows, columns=["method", "kind", "result"])
    return frame.pivot_table("result", "method", "kind", sort=False)


def _band(words: float) -> int:
    return next(low for low, high in pairwise(LENGTH_BANDS) if words < high)


def false_alarms_by_length(fit: Fit) -> pd.DataFrame:
    rows = [
        (_band(trial.words), variant, trial.splice.kind, score > style.DEFAULT_THRESHOLD)
        for variant, scores in fit.style.held_out_scores.items()
        for trial, score in zip(fit.style.trials, scores, strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["words from", "variant", "kind", "marked"])
    return frame.pivot_table("marked", ["kind", "words from"], "variant").assign(
        documents=frame.groupby(["kind", "words from"]).size() // len(fit.style.variants)
    )


def recall_by_length(fit: Fit) -> pd.DataFrame:
    """Fresh splices; found means a border within two sentences of a true one."""
    random = np.random.default_rng(1)
    splices = [
        *book_splices(fit.data, random, INSERTED, 480, (400, 6000)),
        *book_splices(fit.data, random, INSERTED, 48, (6000, 40_000)),
        *(splice for splice in modern_splices(fit.data, random) if splice.kind == MODERN_INSERTED),
    ]
    rows = []
    for splice in splices:
        for variant, found in _style_borders(fit, splice.prose, fold_without(splice.groups)).items():
            near = np.abs(found[:, None] - np.array(splice.guest)) <= 2
            rows.append((_band(splice.prose.weights.sum()), variant, splice.kind, near.any()))
    frame = pd.DataFrame(rows, columns=["words from", "variant", "kind", "found"])
    return frame.pivot_table("found", ["kind", "words from"], "variant").assign(
        documents=frame.groupby(["kind", "words from"]).size() // len(fit.style.variants)
    )


def _paragraph_distances(fit: Fit, paragraphs: list[Prose], variant: str) -> np.ndarray:
    prose = joined(paragraphs)
    vectors = np.hstack(
        list(fit.features.styles(prose, fit.spaces[EVERYTHING], fit.style.variants[variant]).values())
    )
    firsts = np.cumsum([0, *(len(paragraph.sentences) for paragraph in paragraphs[:-1])])
    sums = unit(np.add.reduceat(vectors * prose.weights[:, None], firsts))
    return 1 - (sums[:-1] * sums[1:]).sum(axis=1)


def _default_changes(fit: Fit, paragraphs: list[Prose], variant: str) -> np.ndarray:
    starts = np.cumsum([len(paragraph.sentences) for paragraph in paragraphs[:-1]])
    return np.isin(starts, _style_borders(fit, joined(paragraphs), EVERYTHING)[variant])


def pan23(fit: Fit) -> pd.DataFrame:
    """Macro F1 over the gaps between paragraphs of the held-out problems."""
    fitted, held_out = fit.data.pan23[:PAN23_FITTED], fit.data.pan23[PAN23_FITTED:]
    known, truth = (np.concatenate([changes for _, changes in part]) for part in (fitted, held_out))

    def predictions() -> Iterator[tuple[str, np.ndarray]]:
        yield "no change anywhere", np.zeros_like(truth)
        yield "a change at every gap", np.ones_like(truth)
        for variant in fit.style.variants:
            yield (
                f"{variant}, default",
                np.concatenate([_default_changes(fit, it, variant) for it, _ in held_out]),
            )
            tuning, distances = (
                np.concatenate([_paragraph_distances(fit, paragraphs, variant) for paragraphs, _ in part])
                for part in (fitted, held_out)
            )
            cuts = np.quantile(tuning, np.linspace(0.2, 0.8, 25))
            cut = cuts[np.argmax([f1_score(known, tuning > tried, average="macro") for tried in cuts])]
            yield f"{variant}, paragraph distance", distances > cut

    return pd.DataFrame(
        {"F1": {name: f1_score(truth, found, average="macro") for name, found in predictions()}}
    )


def subject_changes(fit: Fit) -> pd.DataFrame:
    """How often the evidence says that the subject changed, between neighbouring and far-off paragraphs."""
    random = np.random.default_rng(2)
    rows = []
    for book in fit.data.books.values():
        starts = np.flatnonzero(book.starts_paragraph[12:-12]) + 12
        for start, far in random.choice(starts, (10, 2)):
            before = fit.features.subjects.get(book.sentences[start - 12 : start])
            for name, first in (("next paragraph", start), (TOPIC_JUMP, far)):
                rows.append(
                    (name, subject_changed(before, fit.features.subjects.get(book.sentences[first:][:12])))
                )
    return pd.DataFrame(rows, columns=["gap", "subject changed"]).groupby("gap").mean()


TABLES = {
    "Agreement with PAN's scorer": scorer_agreement,
    "PAN 2017 training set": pan17,
    "Essays": essays,
    "False alarms by length": false_alarms_by_length,
    "Recall by length": recall_by_length,
    "PAN 2023, level hard": pan23,
    "Subject changes": subject_changes,
}
