"""What is measured of each candidate.

Every corpus is full of groups: its subjects, its writers, the posts in capitals. Each of those differs from the
rest in one way, and shades into it. Texts from another source differ in several ways at once, and have an edge.
"""

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.findings.groups.search import Classifier, Contrast, Overlaps
from textad.anomaly.findings.groups.views import Views
from textad.anomaly.findings.inputs import Sample
from textad.anomaly.neighbours.nearest import highest
from textad.anomaly.preparing import terms

SHORTLIST = 48
COMPARED_TEXTS, COMPARED_MEMBERS = 2_000, 40
HABIT_WORDS, PRIOR_WORDS = 40, 10
FEWEST_READ = 5  # of a candidate's members, for the model's own vectors to tell its variety


def _word_measures(has: csr_array, members: np.ndarray) -> dict[str, np.ndarray]:
    sizes, frequency = members.sum(axis=0), has.sum(axis=0)[:, None]
    inside = has.T @ members.astype(np.float32)
    # The mean surprise of a text's words, going by the texts outside the group other than itself.
    outside, others = frequency - inside, (len(members) - sizes).astype(np.float32)
    as_member, as_other = (has @ -np.log(np.maximum(outside + own, 0.5) / others) for own in (0.5, -0.5))
    surprise = np.where(members, as_member, as_other) / has.sum(axis=1).clip(1)[:, None]
    return {
        "new words": Contrast.of(surprise, members).distance,
        # 0 where one word gives the members away: its precision times its recall.
        "many cues": 1 - (inside**2 / frequency).max(axis=0) / sizes,
    }


def _habits(sample: Sample) -> np.ndarray:
    """How much each text uses the commonest words, which show the writer more than the subject."""
    frequency = terms.document_frequency(sample.counts)
    used = np.flatnonzero(frequency)
    tally = sample.counts[:, used[np.argsort(-frequency[used], kind="stable")[:HABIT_WORDS]]].toarray()
    lengths = sample.counts.sum(axis=1)[:, None].astype(float)
    shares = np.sqrt((tally + PRIOR_WORDS * tally.sum(axis=0) / lengths.sum()) / (lengths + PRIOR_WORDS))
    return (shares - shares.mean(axis=0)) / np.sqrt(shares.var(axis=0).sum() + 1e-9)


def _variety(vectors: np.ndarray, members: np.ndarray) -> np.ndarray:
    """The members' variance as a share of all the texts'."""
    sizes, lengths = members.sum(axis=0).clip(2), np.einsum("ij,ij->i", vectors, vectors)
    variance = (lengths @ members - ((vectors.T @ members) ** 2).sum(axis=0) / sizes) / (sizes - 1)
    return variance / (vectors.var(axis=0).sum() + 1e-9)


def _meaning_measures(sample: Sample, members: np.ndarray) -> dict[str, np.ndarray]:
    vectors, read = sample.vectors, members[: len(sample.exact)]
    rest, lengths = (
        vectors.sum(axis=0)[:, None] - vectors.T @ members,
        np.einsum("ij,ij->i", vectors, vectors),
    )
    to_rest = (vectors @ rest - lengths[:, None] * ~members).astype(float)
    # A student makes the texts of a rare kind look more alike than they are.
    variety = np.where(
        read.sum(axis=0) >= FEWEST_READ, _variety(sample.exact, read), _variety(vectors, members)
    )
    return {"remoteness": -Contrast.of(to_rest, members).distance, "variety": variety}


def _neighbour_measures(vectors: np.ndarray, members: np.ndarray) -> dict[str, np.ndarray]:
    """The graph's few links seldom reach past a group, so the first texts are compared with afresh."""
    similarity = vectors @ vectors[:COMPARED_TEXTS].T
    np.fill_diagonal(similarity, -1)
    best, nearest = highest(similarity, 5)
    estranged = []  # how far the members are from the nearest text outside
    for inside in members.T:
        outside = similarity[np.flatnonzero(inside)[:COMPARED_MEMBERS]][:, ~inside[:COMPARED_TEXTS]]
        usual = best[~inside, 0]
        estranged.append((usual.mean() - outside.max(axis=1).mean()) / (usual.std() + 1e-6))
    pointed_at = Contrast.of(members[nearest].mean(axis=1, dtype=np.float32), members).outside
    return {
        "estranged": np.array(estranged),
        "lonely": Contrast.of(-best[:, :3].mean(axis=1, keepdims=True), members).distance,
        "pull": pointed_at / members.mean(axis=0) + 0.1,
    }


def _edge_measures(views: Views, members: np.ndarray) -> dict[str, np.ndarray]:
    scores = Classifier(views.joined).held_out(members)
    contrast = Contrast.of(scores, members)
    between = abs(scores - (contrast.inside + contrast.outside) / 2) < 0.2 * (
        contrast.inside - contrast.outside
    )
    return {"gap": contrast.gap, "blur": between.sum(axis=0) / members.sum(axis=0) + 0.1}


def _against_the_others(measured: dict[str, np.ndarray], members: np.ndarray) -> dict[str, np.ndarray]:
    """In a corpus of separate subjects each is far from the rest. And a part of a group is not the group."""
    nested, sizes = Overlaps.of(members).nested, members.sum(axis=0)
    estranged, gap = measured["estranged"], measured["gap"]
    usual = [np.quantile(estranged[~own], 0.9) if not own.all() else 0 for own in nested]
    wider = np.where(nested & (sizes > 1.3 * sizes[:, None]), gap, gap.min()).max(axis=1)
    return {"lead": estranged - usual, "wider gap": wider - gap}


def measures(sample: Sample, views: Views, members: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The most promising candidates, and their measures on scales without long tails."""
    measured = _edge_measures(views, members) | _neighbour_measures(sample.vectors, members)
    measured |= _against_the_others(measured, members)
    ranks = np.argsort(
        np.argsort([-measured["gap"], measured["blur"], -measured["estranged"]], kind="stable")
    )
    kept = np.argsort((ranks.T * [1, 1.5, 2]).min(axis=1), kind="stable")[:SHORTLIST]
    measured, members = {name: values[kept] for name, values in measured.items()}, members[:, kept]

    seen = {
        "meaning": views.meaning,
        "spelling": views.spelling,
        "typing": views.typing,
        "habits": _habits(sample),
    }
    for name, points in seen.items():
        measured[f"{name} gap"] = Contrast.of(Classifier(points).held_out(members), members).gap
    measured["odd typing"] = Contrast.of(
        np.linalg.norm(views.typing, axis=1, keepdims=True), members
    ).distance
    measured |= _word_measures(sample.counts[:, np.unique(sample.counts.indices)].sign(), members)
    measured |= _meaning_measures(sample, members) | {
        "size": members.sum(axis=0),
        "share": members.mean(axis=0),
    }
    ratios = ("blur", "pull", "size", "share")
    return kept, {
        name: np.log(values) if name in ratios else np.arcsinh(values) for name, values in measured.items()
    }
