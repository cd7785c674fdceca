"""The CVDD paper's baseline: a one-class SVM with a cosine kernel on pooled word vectors."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.preparing import terms
from textad.encoders.base import EncodedTexts, unit

DEFAULT_NU = 0.1
PAPER_NUS = (0.05, 0.1, 0.2, 0.5)
FOLDS = 5


def pool(
    texts: Sequence[str], encoded: EncodedTexts, pooling: str, inverse_frequency: np.ndarray
) -> np.ndarray:
    """One unit vector per text; zeros for a text with no words."""
    table = encoded.table
    if pooling == "max":
        pooled = np.zeros((len(encoded), table.shape[1]), np.float32)
        for text in np.flatnonzero(encoded.lengths):
            pooled[text] = table[encoded.rows[encoded.starts[text] : encoded.starts[text + 1]]].max(axis=0)
        return unit(pooled)
    weights = np.ones(len(encoded.rows), np.float32)
    if pooling == "tfidf":
        weights = inverse_frequency[terms.columns(encoded.words(texts))]
    shape = (len(encoded), len(table))
    return unit(csr_array((weights, encoded.rows, encoded.starts), shape=shape) @ table)


def fit_boundary(pooled: np.ndarray, nu: float = DEFAULT_NU) -> np.ndarray:
    """On unit vectors the cosine kernel is linear, so the whole SVM is one plane: its normal, then its offset."""
    from sklearn.svm import OneClassSVM

    svm = OneClassSVM(kernel="precomputed", nu=nu).fit(pooled @ pooled.T)
    plane = np.r_[svm.dual_coef_[0] @ pooled[svm.support_], svm.intercept_]
    return (plane / svm.dual_coef_.sum()).astype(np.float32)


def boundary_scores(pooled: np.ndarray, boundary: np.ndarray) -> np.ndarray:
    normal, offset = boundary[:-1], boundary[-1]
    return -(pooled @ normal + offset)


def held_out_scores(pooled: np.ndarray) -> np.ndarray:
    """Each text's score under an SVM that was fitted without it."""
    folds = np.arange(len(pooled)) % FOLDS
    scores = np.zeros(len(pooled), np.float32)
    for fold in np.unique(folds):
        left_out = folds == fold
        scores[left_out] = boundary_scores(pooled[left_out], fit_boundary(pooled[~left_out]))
    return scores
