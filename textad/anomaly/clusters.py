"""Clustering text vectors."""

import warnings

import numpy as np


def kmeans(vectors: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Centroids from k-means with k-means++ starts."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from threadpoolctl import threadpool_limits

    # Threads add up in any order, which would make one seed give several results.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct vectors than clusters
        return KMeans(count, n_init=2, max_iter=30, random_state=seed).fit(vectors).cluster_centers_
