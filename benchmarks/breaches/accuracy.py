"""The accuracy tables. Each document is scored by parts fitted and calibrated without its writers."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple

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
from .splices import TOPIC_JUMP
from .style_tables import STYLE_TABLES as _OWN_TABLES


def _style_borders(fit: Fit, prose: Prose, fold: Fold) -> dict[str, np.ndarray]:
    """The sentences that start a passage at the default threshold, for each variant."""
    strengths = fit.style.strengths(prose, fold)
    return {name: np.flatnonzero(strength > style.DEFAULT_THRESHOLD) for name, strength in strengths.items()}


def _style_offsets(fit: Fit, text: Text, group: int) -> dict[str, list[int]]:
    found = _style_borders(fit, text.own_prose, fold_without(frozenset({group})))
    return {variant: text.starts[text.kept[sentences]].tolist() for variant, sentences in found.items()}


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
    }
    return _pan17_scores(documents, predictions)


def pan17_style(fit: Fit) -> pd.DataFrame:
    styles = [_style_offsets(fit, document, at % GROUPS) for at, document in enumerate(fit.data.pan17)]
    return _pan17_scores(fit.data.pan17, {name: [it[name] for it in styles] for name in fit.style.variants})


def _pan17_scores(documents: list[Text], predictions: dict[str, Sequence[Sequence[int]]]) -> pd.DataFrame:
    single = [at for at, document in enumerate(documents) if not document.borders]
    rows = {
        name: (*astuple(mean_scores(documents, found)), np.mean([bool(found[at]) for at in single]))
        for name, found in predictions.items()
    }
    columns = ["WindowDiff", "WinP", "WinR", "WinF", f"one-author marked (of {len(single)})"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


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


STYLE_TABLES = _OWN_TABLES | {"PAN 2017 training set, style": pan17_style, "PAN 2023, level hard": pan23}
TABLES = STYLE_TABLES | {
    "Agreement with PAN's scorer": scorer_agreement,
    "PAN 2017 training set": pan17,
    "Subject changes": subject_changes,
}
