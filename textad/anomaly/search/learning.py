"""Learning from marks: kernel ridge regression on top of a prior, such as the likeness to a description."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit

from textad.anomaly.search.features import Direction, SearchFeatures

MEANING, CHARACTERS, UNUSUALNESS = 0.5, 0.5, 0.005  # their shares of the kernel
MARK_NOISE = 0.5
# Most texts are not what is sought, so some unread ones count as a doubtful "no".
BACKGROUND_TEXTS, BACKGROUND_NOISE = 200, 3.0
MOST_MARKS = 300  # of each answer, the latest; bounds the time of a step
CALIBRATION_STEPS, CALIBRATION_PENALTY = 25, 0.02


@dataclass(frozen=True)
class Lesson:
    direction: Direction
    scores: np.ndarray  # of every text
    slope: float  # from a score to the log odds that its text is a match
    intercept: float

    @property
    def chances(self) -> np.ndarray:
        return expit(self.slope * self.scores + self.intercept)


def _calibration(scores: np.ndarray, answers: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """Logistic regression by Newton's method, on targets drawn a little from 0 and 1 (Platt)."""
    yes, no = (answers > 0).sum(), weights[answers == 0].sum()
    targets = np.where(answers > 0, (yes + 1) / (yes + 2), 1 / (no + 2))
    inputs, values = np.c_[scores, np.ones(len(scores))], np.zeros(2)
    penalty = np.diag([CALIBRATION_PENALTY, 1e-6])
    for _ in range(CALIBRATION_STEPS):
        chances = expit(inputs @ values)
        curvature = inputs.T * (weights * chances * (1 - chances)) @ inputs + penalty
        step = np.linalg.solve(curvature, inputs.T @ (weights * (chances - targets)) + penalty @ values)
        values -= step / max(np.abs(step).max() / 3, 1)
    return max(float(values[0]), 0.0), float(values[1])


def learn(
    features: SearchFeatures, prior: Direction, prior_scores: np.ndarray, marks: Mapping[int, bool]
) -> Lesson:
    """`marks` go by text, oldest first. The first texts must be a sample of all."""
    yes, no = (
        [text for text, mark in marks.items() if mark == answer][-MOST_MARKS:] for answer in (True, False)
    )
    if not marks:
        return Lesson(prior, prior_scores, 0.0, -np.inf)
    background = [text for text in range(min(BACKGROUND_TEXTS, len(features))) if text not in marks]
    texts, marked = np.array([*yes, *no, *background]), len(yes) + len(no)
    answers = (np.arange(len(texts)) < len(yes)).astype(float)
    is_marked = np.arange(len(texts)) < marked

    shares = np.append(np.full(features.dense.shape[1] - 1, MEANING), UNUSUALNESS)
    dense, runs = features.dense[texts], features.runs[texts]
    used = np.unique(runs.indices)
    full = runs[:, used].toarray()
    usual = full[~is_marked].mean(axis=0) if background else full.mean(axis=0)
    full -= usual
    kernel = (dense * shares) @ dense.T + CHARACTERS * full @ full.T
    kernel += np.diag(np.where(is_marked, MARK_NOISE, BACKGROUND_NOISE))
    inverse = cho_solve(cho_factor(kernel), np.eye(len(texts)))
    weights = inverse @ (answers - prior_scores[texts])

    by_run = np.zeros(runs.shape[1], np.float32)
    by_run[used] = CHARACTERS * weights.astype(np.float32) @ full
    direction = prior + Direction(
        (shares * (weights @ dense)).astype(np.float32), by_run, -float(by_run[used] @ usual)
    )
    # Each text's score had it not been marked shows what a score is worth among the unread.
    held_out = answers - weights / np.diag(inverse)
    line = _calibration(held_out, answers, np.where(is_marked, 1, 0.2)) if yes else (0.0, -np.inf)
    return Lesson(direction, direction(features), *line)
