"""How well each answer goes with its question, against how well other rows' answers would."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from textad.anomaly.preparing import terms
from textad.text.content_words import WordFilter

# Encoding the fields apart would double a run's time, so it is kept for the pairs that share the fewest words.
SUSPECTS, SUSPECT_SHARE, TRIAL_PAIRS = 1_000, 0.03, 300
OPENING_CHARACTERS, SHUFFLES = 1_000, 10


@dataclass(frozen=True)
class Pairing:
    odds: (
        np.ndarray
    )  # for each pair: how many times likelier its fit is for a stray answer; 0 if not suspected
    separation: float  # AUROC of true pairs against shuffled ones


def pairing(
    questions: Sequence[str],
    answers: Sequence[str],
    embed: Callable[[list[str]], np.ndarray],
    word_filter: WordFilter,
    seed: int,
) -> Pairing:
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import roc_auc_score

    count, random = len(answers), np.random.default_rng(seed)
    texts = [text[:OPENING_CHARACTERS] for text in (*questions, *answers)]
    counts = terms.term_counts(texts)
    weights = terms.inverse_frequency(counts)
    weights[terms.columns(word_filter.stop_list)] = 0
    words = terms.tfidf(counts, weights)

    def shared(asked: np.ndarray, answered: np.ndarray) -> np.ndarray:
        return np.sqrt((words[asked] * words[count + answered]).sum(axis=1))

    shuffled = random.permutation(count)
    trial = shuffled[:TRIAL_PAIRS]
    suspects = shuffled[np.argsort(shared(shuffled, shuffled), kind="stable")]
    read = np.union1d(trial, suspects[: max(SUSPECTS, int(SUSPECT_SHARE * count))])
    asks, says = (embed([texts[at] for at in places]) for places in (read, count + read))
    trial = np.searchsorted(read, trial)
    # A vague question is near every answer, and a vague answer near every question.
    asks, says = asks - asks[trial].mean(axis=0), says - says[trial].mean(axis=0)
    spreads = (asks @ says[trial].T).std(axis=1) + 1e-6

    def fit(asked: np.ndarray, answered: np.ndarray) -> np.ndarray:
        meaning = (asks[asked] * says[answered]).sum(axis=1) / spreads[asked]
        return np.column_stack([meaning, 10 * shared(read[asked], read[answered])])

    strays = [fit(trial, np.roll(trial, shift)) for shift in range(1, min(SHUFFLES + 1, len(trial)))]
    examples = np.concatenate([fit(trial, trial), *strays])
    is_stray = np.arange(len(examples)) >= len(trial)
    model = LogisticRegression(class_weight="balanced").fit(examples, is_stray)
    odds, own = np.zeros(count), np.arange(len(read))
    odds[read] = np.exp(model.decision_function(fit(own, own)).clip(max=30))
    return Pairing(odds, float(roc_auc_score(is_stray, model.decision_function(examples))))
