"""Themes as communities in the neighbour graph, and the theme of any text by its neighbours' vote."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from textad.anomaly.neighbours.nearest import Neighbours
from textad.anomaly.ranking.cutoff import centre_and_spread
from textad.anomaly.ranking.measures import PLAIN_NEIGHBOURS
from textad.anomaly.themes.theme import NO_THEME

TEXTS_PER_RESOLUTION, FINEST_RESOLUTION = 1_000, 2.0  # at 1, a large corpus's themes are too broad to act on
LEAST_COHESION = 0.6  # of that of a typical text
TEXTS_PER_LINK = 6  # a small corpus has fewer links a text, or all would be one community
FEWEST_TEXTS, MOST_THEMES = 3, 100
LEAST_VOTE = 0.3
SPREADS_OF_REACH = 3.0


@dataclass(frozen=True)
class Membership:
    """Stored with the model, so that a new batch is counted by the same themes."""

    themes: np.ndarray  # of each reference text
    reach: np.ndarray  # for each theme: a text that is further from its neighbours fits none

    def assign(self, links: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """From each text's nearest reference texts, and its distance to the first few."""
        links = links[:, : _links(len(self.themes))]
        # A missing link and a text of no theme both vote for the last column.
        voted, votes = (
            np.append(self.themes, NO_THEME)[links],
            np.zeros((len(links), len(self.reach) + 1), np.float32),
        )
        for rank, column in enumerate(voted.T, 1):
            votes[np.arange(len(links)), column] += rank**-0.5
        best = votes[:, :-1].argmax(axis=1)
        fits = (votes[:, :-1].max(axis=1) >= LEAST_VOTE * votes.sum(axis=1)) & (distances <= self.reach[best])
        return np.where(fits, best, NO_THEME).astype(np.int16)


def _links(texts: int) -> int:
    return max(texts // TEXTS_PER_LINK, 2)


def _louvain(links: np.ndarray, seed: int) -> np.ndarray:
    """Edges are weighted by the Jaccard overlap of their ends' neighbours."""
    from sknetwork.clustering import Louvain

    own = np.arange(len(links))
    ends = np.c_[own, np.where(links >= 0, links, own[:, None])]
    width = ends.shape[1]
    near = csr_matrix((np.ones(ends.size, np.float32), ends.ravel(), np.arange(len(own) + 1) * width)) > 0
    near = csr_matrix(near, shape=(len(own), len(own)), dtype=np.float32)
    edges = (near @ near.T).multiply((near + near.T) > 0).tocsr()
    edges.data /= 2 * width - edges.data
    edges.setdiag(0)
    edges.eliminate_zeros()
    if not edges.nnz:
        return np.zeros(len(own), int)
    resolution = float(np.clip(len(own) / TEXTS_PER_RESOLUTION, 1, FINEST_RESOLUTION))
    # The library's Leiden draws from C's rand(), which no seed reaches.
    return Louvain(resolution, random_state=seed, return_probs=False, return_aggregate=False).fit_predict(
        edges
    )


def find_communities(graph: Neighbours, copies: np.ndarray, seed: int) -> Membership:
    """The themes of a graph's texts, numbered from the one with most rows. There is at least one."""
    links = np.where(graph.best > 0, graph.positions, -1)[:, : _links(len(copies))]
    labels, distances = _louvain(links, seed), graph.distance(PLAIN_NEIGHBOURS)
    centre, spread = centre_and_spread(distances)
    sizes, rows = np.bincount(labels), np.bincount(labels, copies)
    usual = np.array([np.median(distances[labels == label]) for label in range(len(sizes))])
    # Texts that are near nothing end up together too, in a community that is about nothing.
    cohesion = 1 - distances - graph.mean
    is_close = np.bincount(labels, cohesion) >= sizes * LEAST_COHESION * np.median(cohesion)
    is_theme = (rows >= FEWEST_TEXTS) & (is_close | (usual <= centre + SPREADS_OF_REACH * spread))
    kept = np.argsort(-rows * is_theme, kind="stable")[: np.clip(is_theme.sum(), 1, MOST_THEMES)]
    numbers = np.full(len(sizes), NO_THEME, np.int16)
    numbers[kept] = np.arange(len(kept))
    return Membership(numbers[labels], np.maximum(usual[kept], centre) + SPREADS_OF_REACH * spread)
